import { makeBundle } from '../engine/bundle/make.ts';
import { verifyBundle } from '../engine/bundle/verify.ts';
import { exportFileName } from '../engine/export/export.ts';
import { checkLimit } from '../engine/limits.ts';
import type { Batch } from '../engine/plan/batch.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { fail } from '../model/result.ts';
import { readSnapshot } from '../store/snapshots.ts';
import { definitionOf } from '../model/compile-cache.ts';
import { runAsRead, storedHeader } from './stored.ts';

async function snapshotOf({ sourceVersion }: Batch): Promise<Snapshot> {
  return (
    (await readSnapshot(sourceVersion)) ??
    fail('snapshot_missing', 'The saved pages of this run are no longer kept.', 'Capture the page again.')
  );
}

export const bundleHandlers: Handlers<TopicCalls<'bundles'>> = {
  async buildBundle({ runId, definition, keepHidden }) {
    const [header, run] = await Promise.all([storedHeader(runId), runAsRead(runId)]);
    if (run.traversal.failures.some(({ code }) => code === 'unfinished'))
      fail('run_unfinished', 'This run has not ended.', 'Let it finish, or stop it.');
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
