// One run of a schedule, and what there is to say about it.
import { hasChanges, type ChangeCounts } from '../../engine/diff/list.ts';
import { attempt, fail, type Problem } from '../../model/result.ts';
import { notReviewed, reviewOf } from '../../store/definitions/review.ts';
import { listRuns } from '../../store/runs/runs.ts';
import type { Outcome, Schedule } from '../../model/schedule.ts';
import { isDoubtful, previousRun, sameListBefore, sourceRunId } from '../../model/run-history.ts';
import { settleRun } from '../authoring/settling.ts';
import { captureAt, type Blocked } from './capture-at.ts';
import { callEngine } from '../engine.ts';
import { latestVersion } from '../../store/definitions/latest-version.ts';

export interface Ended {
  /** Absent if the site asked to sign in before any row was read. */
  outcome?: Outcome;
  wall?: Blocked;
  /** The page showed another list than at the schedule's last run, and one that was never read before. */
  isOtherList?: boolean;
}

async function compare(before: string, after: string): Promise<{ before: string; counts: ChangeCounts }> {
  return { before, counts: (await callEngine('compareRuns', { before, after, start: 0, end: 0 })).counts };
}

async function judge(runId: string, { news, last }: Schedule): Promise<Ended> {
  await settleRun(runId);
  const runs = await listRuns();
  const run = runs.find(({ id }) => id === runId) ?? fail('run_missing', 'The run was deleted.', '');
  const about = { at: run.startedAt, runId };
  if (isDoubtful(run)) return { outcome: { kind: 'doubtful', ...about } };
  const alike = new Set(sameListBefore(runs, run).map(sourceRunId));
  const isOfList = (id: string): boolean =>
    runs.some((each) => each.id === id && alike.has(sourceRunId(each)));
  const before = previousRun(runs, run)?.id;
  if (!before) {
    const lastRun = runs.find(({ id }) => last && 'runId' in last && id === last.runId);
    const isOtherList = lastRun?.url === run.url && !isDoubtful(lastRun) && !isOfList(lastRun.id);
    return { outcome: { kind: 'first', ...about }, isOtherList };
  }
  const latest = await compare(before, runId);
  if (!hasChanges(latest.counts)) return { outcome: { kind: 'same', ...about, ...latest } };
  // Changes that the user has not looked at yet are told together with these.
  const unseen = news?.kind === 'changed' && isOfList(news.before) && (await compare(news.before, runId));
  return {
    outcome: { kind: 'changed', ...about, ...(unseen && hasChanges(unseen.counts) ? unseen : latest) },
  };
}

const failure = (problem: Problem): Ended => ({
  outcome: { kind: 'failed', at: new Date().toISOString(), problem },
});

export async function runOnce(schedule: Schedule): Promise<Ended> {
  const captured = await attempt(async () => {
    const definition = await latestVersion(schedule.definition);
    // A schedule is made from a run, but takes whichever version is the latest.
    if ((await reviewOf(definition)) === 'changed') notReviewed(definition);
    return captureAt(schedule.id, definition, schedule.url);
  });
  if (!captured.ok) return failure(captured.problem);
  const { runId, wall } = captured.value;
  if (!runId) return { wall };
  const judged = await attempt(() => judge(runId, schedule));
  if (judged.ok) return { ...judged.value, wall };
  // This code tells the panel that the rows are stored all the same.
  const isStored = judged.problem.code !== 'run_missing';
  return { ...failure(isStored ? { ...judged.problem, code: 'nothing_to_compare' } : judged.problem), wall };
}
