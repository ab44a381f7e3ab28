// Searching and comparing stored runs. The panel gets only the part that it shows.
import { exportChanges } from '../engine/diff/export.ts';
import { diffRuns, type Diff } from '../engine/diff/diff.ts';
import { exportFileName } from '../engine/export/export.ts';
import { allFindings, decideVerdict } from '../engine/run/verdict.ts';
import { countChanges, listChanges } from '../engine/diff/list.ts';
import { relationOf } from '../engine/diff/same-list.ts';
import type { RunHeader } from '../model/run-header.ts';
import { RowFinder } from '../engine/history/query.ts';
import { numberIn } from '../engine/history/trend.ts';
import { tablesOf } from '../engine/run/rows.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import type { RunPair, TrendPoint } from '../protocol/history.ts';
import { fail } from '../model/result.ts';
import { listRuns, readRun } from '../store/runs/runs.ts';
import { captures, latestFirst, listOf, runsOf } from '../model/run-history.ts';
import { storedHeader, storedRun } from './stored.ts';

const IDLE_MS = 120_000;
const TREND_RUNS = 52;

/** Remembers the last answer, since the panel asks for one part of it after another, until it has been idle a while. */
function lastAnswer<T>(): (question: unknown, work: () => T | Promise<T>) => Promise<T> {
  let last: { key: string; answer: T } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  return async (question, work) => {
    const key = JSON.stringify(question);
    clearTimeout(timer);
    if (last?.key !== key) {
      last = undefined;
      last = { key, answer: await work() };
    }
    timer = setTimeout(() => (last = undefined), IDLE_MS);
    return last.answer;
  };
}

const finders = lastAnswer<RowFinder>();
const orders = lastAnswer<number[]>();
const diffs = lastAnswer<Diff>();

/** Changes whenever the run does. */
async function stateOf(runId: string): Promise<unknown> {
  const { updatedAt, batchCount, complete } = await storedHeader(runId);
  return [runId, updatedAt, batchCount, complete];
}

async function diffOf({ before, after }: RunPair): Promise<Diff> {
  const question = [await stateOf(before), await stateOf(after)];
  return diffs(question, async () => {
    const [earlier, later] = [await storedRun(before), await storedRun(after)];
    const diff = diffRuns(earlier, later);
    const warnings = (later.drift ?? []).map(({ reason }) => `The site may have changed: ${reason}`);
    return warnings.length ? { ...diff, notes: [...(diff.notes ?? []), ...warnings] } : diff;
  });
}

export const runQueryHandlers: Handlers<TopicCalls<'runQueries'>> = {
  async findRows({ runId, table, query, start, end }) {
    const question = [await stateOf(runId), table];
    const finder = await finders(question, async () => {
      const rows = tablesOf(await storedRun(runId)).find(({ name }) => name === table);
      return new RowFinder(rows ?? fail('bad_request', 'The run has no such table.', ''));
    });
    const order = await orders([question, query], () => finder.find(query));
    return { count: order.length, rows: order.slice(start, end).map((index) => finder.table.rows[index]!) };
  },
  async compareRuns({ kind, start, end, ...pair }) {
    const diff = await diffOf(pair);
    return {
      counts: countChanges(diff),
      notes: diff.notes ?? [],
      changes: listChanges(diff, kind, start, end),
    };
  },
  async exportChanges({ format, region, ...pair }) {
    const [before, after] = [await storedHeader(pair.before), await storedHeader(pair.after)];
    const { verdict } = decideVerdict(allFindings([before.verdict, after.verdict]));
    const about = { verdict, batches: [{ observedAt: after.startedAt }] };
    return {
      blob: await exportChanges(await diffOf(pair), format, region),
      fileName: exportFileName(`Changes ${after.name}`, about, format),
    };
  },
  async followField({ runId, ...followed }) {
    const header = await storedHeader(runId);
    // The same key in another list, such as another customer's, may be another thing.
    const isOfList = (run: RunHeader): boolean => {
      const [later, earlier] = [run, header].sort(latestFirst).map(listOf);
      return relationOf(earlier!, later!).kind !== 'other';
    };
    const runs = captures(runsOf(await listRuns(), header.definition)).filter(isOfList);
    const points: TrendPoint[] = [];
    for (const { id, startedAt } of runs.slice(0, TREND_RUNS).reverse()) {
      const run = await readRun(id);
      if (run) points.push({ runId: id, startedAt, ...numberIn(run, followed) });
    }
    return points;
  },
};
