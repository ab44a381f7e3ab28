import type { Batch } from '../../engine/plan/batch.ts';
import type { PreviewRun } from '../../protocol/preview.ts';
import { callBackground } from '../../protocol/panel.ts';
import type { Problem } from '../../model/result.ts';
import { useLoaded } from '../kit/hooks.ts';

/** What the real engine makes of a text. Without a saved page, the text is only checked. */
export interface Trial {
  text: string;
  snapshot?: string;
  /** The run of that one page, and its batch with the first values of each field. */
  run?: PreviewRun;
  batch?: Batch;
  problem?: Problem;
}

async function tryText(text: string, snapshot: string | undefined): Promise<Trial> {
  if (snapshot) {
    const result = await callBackground('preview', { text, snapshot });
    if (result.ok) return { text, snapshot, run: result.value, batch: result.value.batches[0] };
    if (result.problem.code !== 'snapshot_missing') return { text, snapshot, problem: result.problem };
  }
  const checked = await callBackground('checkDefinition', { text });
  return { text, ...(!checked.ok && { problem: checked.problem }) };
}

/** The last trial stays until the next is done. */
export function useTrial(text: string | undefined, snapshot: string | undefined): Trial | undefined {
  return useLoaded(async () => (text === undefined ? undefined : tryText(text, snapshot)), [text, snapshot])
    .value;
}
