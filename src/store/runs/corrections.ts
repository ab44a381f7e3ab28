// A stored run whose rows were read again from a snapshot that the user has corrected.
import type { Run } from '../../engine/run/run.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { write } from '../database.ts';
import { emit } from '../events.ts';
import { putSnapshot, releaseSnapshots } from '../snapshots.ts';
import { appendBatch } from './append.ts';
import { deleteRows, withOutcome } from './write.ts';

export interface CorrectedSnapshot {
  /** The hash of the snapshot that it replaces. */
  before: string;
  hash: string;
  json: Blob;
  original: Blob | undefined;
}

export async function putCorrected(runId: string, again: Run, snapshot: CorrectedSnapshot): Promise<void> {
  await write(async (transaction) => {
    const header = await transaction.get<RunHeader>(['run', runId]);
    if (!header) return;
    await putSnapshot(transaction, snapshot.hash, snapshot.json, runId, snapshot.original);
    await releaseSnapshots(transaction, runId, [snapshot.before]);
    let run = deleteRows(transaction, header);
    for (const batch of again.batches) run = await appendBatch(transaction, run, { batch });
    transaction.put(['run', runId], withOutcome(transaction, run, again));
  });
  emit({ topic: 'runs', runId });
}
