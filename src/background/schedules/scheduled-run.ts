// One run of a schedule, and what there is to say about it.
import { totalOf } from '../../engine/diff/list.ts';
import { attempt, fail } from '../../model/result.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { notReviewed, reviewOf } from '../../store/definitions/review.ts';
import { listRuns } from '../../store/runs/runs.ts';
import type { Outcome, Schedule } from '../../model/schedule.ts';
import { isDoubtful, latestOf, previousRun, type DefinitionId } from '../../model/run-history.ts';
import { settleRun } from '../authoring/settling.ts';
import { captureAt, type Blocked } from './capture-at.ts';
import { callEngine } from '../engine.ts';

export async function latestVersion(family: DefinitionId): Promise<DefinitionRecord> {
  return (
    latestOf(await definitions.list(), family) ??
    fail('no_definition', `"${family.parser_id}" is no longer in the library.`, 'Add it again.')
  );
}

async function judge(runId: string, { news }: Schedule): Promise<Outcome> {
  await settleRun(runId);
  const runs = await listRuns();
  const run = runs.find(({ id }) => id === runId) ?? fail('run_missing', 'The run was deleted.', '');
  const about = { at: run.startedAt, runId };
  if (isDoubtful(run)) return { kind: 'doubtful', ...about };
  const before = previousRun(runs, run)?.id;
  if (!before) return { kind: 'first', ...about };
  const compare = async (earlier: string) => {
    const request = { before: earlier, after: runId, start: 0, end: 0 };
    return {
      before: earlier,
      counts: (await callEngine('compareRuns', request)).counts,
    };
  };
  const latest = await compare(before);
  if (!totalOf(latest.counts)) return { kind: 'same', ...about, ...latest };
  // Changes that the user has not looked at yet are told together with these.
  const unseen =
    news?.kind === 'changed' && runs.some(({ id }) => id === news.before) && (await compare(news.before));
  return { kind: 'changed', ...about, ...(unseen && totalOf(unseen.counts) ? unseen : latest) };
}

export async function runOnce(schedule: Schedule): Promise<Outcome | { wall: Blocked }> {
  const result = await attempt(async () => {
    const definition = await latestVersion(schedule.definition);
    // A schedule is made from a run, but takes whichever version is the latest.
    if ((await reviewOf(definition)) === 'changed') notReviewed(definition);
    const ended = await captureAt(schedule.id, definition, schedule.url);
    return 'wall' in ended ? ended : judge(ended.runId, schedule);
  });
  return result.ok ? result.value : { kind: 'failed', at: new Date().toISOString(), problem: result.problem };
}
