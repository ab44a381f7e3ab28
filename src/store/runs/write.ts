// How any run is stored: a header, then each step with its rows and its snapshot, and last the verdict.
import { addToProfile } from '../../engine/history/profile.ts';
import type { Checkpoint } from '../../engine/job/frontier.ts';
import type { RunOutcome } from '../../engine/run/builder.ts';
import { emptyTables } from '../../engine/run/rows.ts';
import { decideVerdict, problemsIssue, withDrift } from '../../engine/run/verdict.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { driftOf } from '../../model/run-history.ts';
import { under, type Transaction } from '../database.ts';
import { appendBatch, type BatchToStore, type RowSummary } from './append.ts';
import { baselineOf } from './baseline.ts';
import type { Issue } from '../../engine/run/run.ts';

/** `startedAt` is for a run that is dated as an earlier one. */
export type NewRun = Pick<RunHeader, 'id' | 'name' | 'definition' | 'columns' | 'url' | 'join' | 'againOf'> &
  Partial<Pick<RunHeader, 'startedAt' | 'newRows' | 'exportedAt'>>;

export interface StoredStep extends Partial<BatchToStore> {
  checkpoint?: Checkpoint;
}

/** A run that is stored in one transaction. If there is one of that id, the steps are added to it. */
export interface WholeRun extends NewRun {
  steps: StoredStep[];
  outcome: RunOutcome;
}

/** Until the engine has given its verdict, a run has an issue, so that nothing can take it for complete. */
export function unfinished(url: string, message = 'The run was still going.'): Omit<RunOutcome, 'coverage'> {
  const issues: Issue[] = [{ code: 'unfinished', message, url }];
  return { traversal: { complete: false, stop: message, failures: issues }, ...decideVerdict({ issues }) };
}

export function withoutRows({ columns }: Pick<RunHeader, 'columns'>): RowSummary {
  return {
    batchCount: 0,
    tables: emptyTables(columns).map(({ name }) => ({ name, rowCount: 0 })),
    problemCount: 0,
    problemCodes: [],
    problemsOutsideRows: [],
    wrongTotals: [],
    unreadFrames: [],
    bytes: 0,
    coverage: { verdict: 'unconfirmed', expected: null, observed: 0 },
    profile: addToProfile(undefined, { columns, records: [], facts: [] }),
  };
}

export function deleteRows(transaction: Transaction, run: RunHeader): RunHeader {
  for (const kind of ['index', 'batch', 'groups', 'part', 'ids', 'home'])
    transaction.delete(under('data', run.id, kind));
  return { ...run, ...withoutRows(run) };
}

export async function newHeader(transaction: Transaction, run: NewRun): Promise<RunHeader> {
  const updatedAt = new Date().toISOString();
  const dated = { ...run, startedAt: run.startedAt ?? updatedAt, updatedAt };
  const baseline = await baselineOf(transaction, dated);
  return { runVersion: 2, ...dated, baseline, ...withoutRows(run), ...unfinished(run.url) };
}

/** Returns the header as it then stands, for the caller to put. `number` is that of the step's checkpoint. */
export async function addStep(
  transaction: Transaction,
  run: RunHeader,
  step: StoredStep,
  number: number,
): Promise<RunHeader> {
  if (step.checkpoint) transaction.put(['data', run.id, 'entry', number], step.checkpoint);
  return step.batch ? appendBatch(transaction, run, { ...step, batch: step.batch }) : run;
}

/** The header with the run's verdict. Drift can be judged only here, where the earlier runs are. */
export function withOutcome(transaction: Transaction, run: RunHeader, outcome: RunOutcome): RunHeader {
  const { report, ...traversal } = outcome.traversal;
  if (report) transaction.put(['data', run.id, 'report'], report);
  const judged = { ...run, traversal, coverage: outcome.coverage };
  // Checkpoints of version 1 do not say what problems their rows had, so a run that goes on from them has not counted those.
  const { issues } = outcome.verdict;
  const isUncounted = run.problemCount > 0 && !issues.some(({ code }) => code === 'value_problems');
  const verdict = {
    ...outcome.verdict,
    issues: isUncounted ? [...issues, problemsIssue(run.problemCount, run.url)] : issues,
  };
  return { ...judged, ...withDrift(verdict, driftOf(judged), run.url) };
}

export async function putRun(
  transaction: Transaction,
  { steps, outcome, ...about }: WholeRun,
): Promise<RunHeader> {
  const [earlier, fresh] = await Promise.all([
    transaction.get<RunHeader>(['run', about.id]),
    newHeader(transaction, about),
  ]);
  let run = earlier ?? fresh;
  let number = earlier ? (await transaction.keys(under('data', about.id, 'entry'))).length : 0;
  for (const step of steps) run = await addStep(transaction, run, step, number++);
  run = withOutcome(transaction, run, outcome);
  transaction.put(['run', run.id], run);
  return run;
}
