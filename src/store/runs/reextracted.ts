// A run that was made from saved pages is stored whole or not at all.
import type { Run } from '../../engine/run/run.ts';
import { appendBatch } from './append.ts';
import { emit } from '../events.ts';
import { write } from '../database.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { sourceRunId } from '../../model/run-history.ts';

export async function putReextractedRun(
  runId: string,
  name: string,
  run: Run,
  old: RunHeader,
): Promise<void> {
  const { coverage, complete } = run;
  const { report, ...traversal } = run.traversal;
  const about = { runId, name, join: old.join, againOf: sourceRunId(old), startedAt: old.startedAt };
  await write(async (transaction) => {
    if (await transaction.get(['run', runId])) return;
    let header: RunHeader | undefined;
    for (const batch of run.batches)
      header = await appendBatch(transaction, {
        ...about,
        batch,
        traversal: { stop: traversal.stop, failures: [] },
      });
    if (report) transaction.put(['data', runId, 'report'], report);
    transaction.put(['run', runId], { ...header, traversal, coverage, complete });
  });
  emit({ topic: 'runs', runId });
}
