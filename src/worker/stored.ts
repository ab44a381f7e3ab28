// Stored runs that a request names, and that may have been deleted since.
import type { Run } from '../engine/run/run.ts';
import { fail } from '../model/result.ts';
import { getValue } from '../store/database.ts';
import { readRun, readRunHeader } from '../store/runs/runs.ts';
import { type RunHeader } from '../model/run-header.ts';
import { type Tree, buildTree } from '../engine/tree/tree.ts';
import { readSnapshot } from '../store/snapshots.ts';

const gone = (): never => fail('run_missing', 'This run was deleted.', 'Capture the page again.');

export async function storedRun(runId: string): Promise<Run> {
  return (await readRun(runId)) ?? gone();
}

/** With the order in which its batches were read, which the report of a crawl of version 1 lacks. */
export async function runAsRead(runId: string): Promise<Run> {
  const run = await storedRun(runId);
  const { report } = run.traversal;
  const order = await getValue<number[]>(['data', runId, 'order']);
  if (report && order && !run.traversal.inputs)
    report.readingOrder ??= run.batches.map((_, position) => order[position] ?? position);
  return run;
}

export async function storedHeader(runId: string): Promise<RunHeader> {
  return (await readRunHeader(runId)) ?? gone();
}

export async function storedTree(hash: string): Promise<Tree> {
  const snapshot = await readSnapshot(hash);
  return buildTree(
    snapshot ?? fail('snapshot_missing', 'The saved pages of this run are no longer kept.', ''),
  );
}
