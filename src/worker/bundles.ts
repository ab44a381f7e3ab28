import { makeBundle } from '../engine/bundle/make.ts';
import { verifyBundle } from '../engine/bundle/verify.ts';
import { exportFileName } from '../engine/export/export.ts';
import { checkLimit } from '../engine/limits.ts';
import type { Batch } from '../engine/plan/batch.ts';
import type { Run } from '../engine/run/run.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { fail } from '../model/result.ts';
import { read } from '../store/database.ts';
import { readRun, readRunHeader } from '../store/runs/runs.ts';
import { readSnapshot } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';

async function snapshotOf({ sourceVersion }: Batch): Promise<Snapshot> {
  return (
    (await readSnapshot(sourceVersion)) ??
    fail('snapshot_missing', 'The saved pages of this run are no longer kept.', 'Capture the page again.')
  );
}

/** Batches are stored in page order, but a repeated row stays with the batch read first. Retries make the orders differ. */
async function inOrderOfReading(runId: string, run: Run): Promise<Run> {
  const order = await read((transaction) => transaction.get<number[]>(['data', runId, 'order']));
  const { report } = run.traversal;
  if (!order || !report) return run;
  const numberAt = (position: number): number => order[position] ?? position;
  const batches: Batch[] = [];
  for (const [position, batch] of run.batches.entries()) batches[numberAt(position)] = batch;
  const pages = report.pages.map((page) =>
    page.batch === undefined ? page : { ...page, batch: numberAt(page.batch) },
  );
  return { ...run, batches, traversal: { ...run.traversal, report: { ...report, pages } } };
}

export const bundleHandlers: Handlers<TopicCalls<'bundles'>> = {
  async buildBundle({ runId, definition, keepHidden }) {
    const [header, stored] = await Promise.all([readRunHeader(runId), readRun(runId)]);
    if (!header || !stored) fail('run_missing', 'This run was deleted.', 'Capture the page again.');
    if (stored.traversal.failures.some(({ code }) => code === 'unfinished'))
      fail('run_unfinished', 'This run has not ended.', 'Let it finish, or stop it.');
    const run = await inOrderOfReading(runId, stored);
    const bundle = await makeBundle({
      run,
      definition: definitionOf(definition),
      join: header.join,
      keepHidden,
      snapshotOf,
    });
    return {
      ...bundle,
      fileName: exportFileName(definition.name, run, 'json').replace(/\.json$/, '-evidence.zip'),
    };
  },
  async verifyBundle({ file }) {
    checkLimit('bundleBytes', file.size);
    return verifyBundle(new Uint8Array(await file.arrayBuffer()));
  },
};
