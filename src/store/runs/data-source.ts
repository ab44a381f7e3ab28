// What a run has learned of the page's own data, for its definition to keep.
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { readSnapshot } from '../snapshots.ts';
import { readBatchInfo } from './runs.ts';

/** The same text, if the run was read from drawn rows. */
export async function withDataSource(text: string, runId: string): Promise<string> {
  const first = await readBatchInfo(runId, 0);
  const { url, list, columns, isGrid, seen } =
    (first && (await readSnapshot(first.sourceVersion)))?.data ?? {};
  if (!url || list === undefined || !columns?.length) return text;
  const definition = JSON.parse(text) as FactpinDefinition;
  return JSON.stringify({
    ...definition,
    data: { url, list, columns, isGrid, seen },
  } satisfies FactpinDefinition);
}
