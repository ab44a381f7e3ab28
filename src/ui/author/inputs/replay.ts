// Replays a recording in a tab of its own, as a schedule would, and holds the rows against those that were recorded.
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { isStep, type Trail, type View } from '../../../engine/infer/inputs/recorded-views.ts';
import type { ReplayCheck } from '../../../engine/infer/inputs/replay-check.ts';
import type { RunHeader } from '../../../model/run-header.ts';
import { isOpen } from '../../../model/run-history.ts';
import { callBackground } from '../../../protocol/panel.ts';
import { onEvent } from '../../../store/events.ts';
import { deleteRun, readBatchInfo, readRunHeader } from '../../../store/runs/runs.ts';
import { ask } from '../../extension.ts';

export interface Replay {
  definition: FactpinDefinition;
  run: RunHeader;
  check: ReplayCheck;
  /** It gave every recorded row, and lost no page. The run of one that did not is deleted. */
  isProved: boolean;
}

/** The recording's definition, with the paging that takes the place of the user's clicks on Next. */
export async function baseOf(recording: RunHeader, text: string, trail: Trail): Promise<FactpinDefinition> {
  const { id: _id, version: _version, actions, ...definition } = JSON.parse(text) as FactpinDefinition;
  const [first] = trail.flatMap((entry) => (isStep(entry) ? [] : entry));
  const [clicked] = trail.flatMap((entry) => (isStep(entry) && entry.paging) || []);
  const snapshot = (await readBatchInfo(recording.id, 0))?.sourceVersion ?? '';
  const offers = await callBackground('findOffers', { text, snapshot });
  const own = clicked && definition.paging?.type === 'none' ? undefined : definition.paging;
  return {
    ...definition,
    name: `${recording.name.replace(/, (as recorded|for each ).*/, '')}, as recorded`,
    url: first?.url,
    // Where the recording began without rows, the user took the definition's steps by hand.
    actions: first?.rows === 'none' ? undefined : actions,
    paging: own ?? (offers.ok ? offers.value.paging : undefined) ?? (clicked && { type: clicked }),
  };
}

/** It waits through a pause too, as for a sign-in. */
function ended(runId: string): Promise<RunHeader | undefined> {
  return new Promise((resolve, reject) => {
    const look = (): void =>
      void readRunHeader(runId).then((run) => isOpen(run) || (stop(), resolve(run)), reject);
    const stop = onEvent(({ topic }) => topic === 'runs' && look());
    look();
  });
}

/** Tries the plans in turn, until one is proved. Nothing, if the user stops it or `isWanted` no longer holds. */
export async function replay(
  recording: RunHeader,
  base: FactpinDefinition,
  plans: View[][],
  { onStart, isWanted }: { onStart: (runId: string) => void; isWanted: () => boolean },
): Promise<Replay | undefined> {
  let best: Replay | undefined;
  for (const views of plans) {
    const definition: FactpinDefinition = { ...base, forEach: [{ type: 'view', views }] };
    const runId = crypto.randomUUID();
    await ask('crawlDraft', { runId, text: JSON.stringify(definition) });
    onStart(runId);
    const run = await ended(runId);
    if (!run) return undefined;
    const check = await ask('compareReplay', { recording: recording.id, replay: runId });
    const isStopped = run.crawl?.state === 'stopped';
    const isProved = !check.missing && !run.traversal.failures.length && !isStopped;
    if (isProved) return { definition, run, check, isProved };
    await deleteRun(runId);
    if (isStopped || !isWanted()) return undefined;
    if (!best || check.missing < best.check.missing) best = { definition, run, check, isProved };
  }
  return best;
}
