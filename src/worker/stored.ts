// Stored runs that a request names, and that may have been deleted since.
import type { Run } from '../engine/run/run.ts';
import { fail } from '../model/result.ts';
import { readRun, readRunHeader } from '../store/runs/runs.ts';
import { type RunHeader } from '../model/run-header.ts';

const gone = (): never => fail('run_missing', 'This run was deleted.', 'Capture the page again.');

export async function storedRun(runId: string): Promise<Run> {
  return (await readRun(runId)) ?? gone();
}

export async function storedHeader(runId: string): Promise<RunHeader> {
  return (await readRunHeader(runId)) ?? gone();
}
