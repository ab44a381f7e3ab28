// The outcome of a job, from those of its inputs.
import type { RunOutcome } from '../../run/builder.ts';
import type { RunPlan } from '../../run/crawl-plan.ts';
import { labelOf, paramsOf } from '../../run/for-each.ts';
import { judgeInputs } from '../../run/inputs.ts';
import type { CrawlReport, InputReport, Issue, Traversal } from '../../run/run.ts';
import { figure } from '../../wording.ts';
import { accountOf, readingOrderOf, type Halt, type TraversalAccount } from '../report.ts';
import { limitOf, type InputQueue, type Reading } from './queue.ts';

export type JobOutcome = RunOutcome & Pick<TraversalAccount, 'batchOrder'>;

export interface InputOutcome extends InputReport {
  /** Absent for an input that was not read. Its `batchOrder` has the run's numbers. */
  outcome?: JobOutcome;
}

export const halted = (code: 'item' | 'page' | 'duration'): Halt => {
  const [what, limit] = {
    item: ['records', 'maxItems'],
    page: ['pages', 'maxPages'],
    duration: ['time', 'maxDurationSeconds'],
  }[code];
  return {
    code: `${code}_limit_exhausted`,
    message: `The limit of ${what} was reached. Raise limits.${limit}.`,
  };
};

/** The settings of the page that are the same for all inputs, and so are those of the run. */
function sharedFilters(parts: readonly InputOutcome[]): Pick<Traversal, 'filters'> {
  const each = parts.flatMap(({ outcome }) =>
    outcome?.traversal.filters ? [outcome.traversal.filters] : [],
  );
  const shared = Object.entries(each[0] ?? {}).filter(([name, value]) =>
    each.every((other) => other[name] === value),
  );
  return each.length > 1 && shared.length ? { filters: Object.fromEntries(shared) } : {};
}

/** One run of the inputs' outcomes. `failures` are those of no single input. */
export function joinOutcomes(
  parts: readonly InputOutcome[],
  { stop, failures: own, isCrawl }: { stop: string; failures: Issue[]; isCrawl: boolean },
): JobOutcome {
  const [failures, doubts] = [[] as Issue[], [] as Issue[]];
  const report: CrawlReport = { pages: [], emptyPages: [], discovered: 0, warnings: [] };
  const batchOrder: number[] = [];
  // Inputs share no rows, so the order of reading matters only within each.
  const turns: number[] = [];
  const inputs = parts.map((part, input): InputReport => {
    const { outcome, batch: _, batchCount: __, ...about } = part;
    if (!outcome) return about;
    const { traversal } = outcome;
    const first = batchOrder.length;
    for (const [position, number] of outcome.batchOrder.entries()) {
      batchOrder.push(number);
      turns.push(first + (traversal.report?.readingOrder?.[position] ?? position));
    }
    for (const failure of traversal.failures) failures.push({ ...failure, input });
    for (const doubt of traversal.doubts ?? []) doubts.push({ ...doubt, input });
    for (const page of traversal.report?.pages ?? [])
      report.pages.push({ ...page, input, ...(page.batch !== undefined && { batch: first + page.batch }) });
    report.emptyPages.push(...(traversal.report?.emptyPages ?? []));
    report.warnings.push(...(traversal.report?.warnings ?? []));
    report.discovered += traversal.report?.discovered ?? 0;
    const batchCount = batchOrder.length - first;
    return { ...about, ...(batchCount > 0 && { batch: first }), ...(batchCount > 1 && { batchCount }) };
  });
  failures.push(...own);
  const readingOrder = readingOrderOf(turns);
  const traversal = {
    complete: !failures.length,
    stop,
    failures,
    ...(doubts.length > 0 && { doubts }),
    inputs,
    ...(isCrawl && sharedFilters(parts)),
    ...(isCrawl && { report: { ...report, ...(readingOrder && { readingOrder }) } }),
  };
  const read = parts.map(({ outcome }) => outcome);
  return { ...judgeInputs(traversal, read), batchOrder };
}

function outcomeOfReading(plan: RunPlan, { frontier, builder, saved }: Reading, stopped: Halt): JobOutcome {
  const check = builder.checkCoverage(frontier.startUrl);
  const limit = limitOf(plan, frontier);
  const halt = frontier.waitingCount || frontier.full ? (limit ? halted(limit) : stopped) : undefined;
  const { traversal, batchOrder } = accountOf(plan, frontier, check, halt);
  return {
    ...builder.judge(traversal, check, frontier.startUrl),
    batchOrder: batchOrder.map((position) => saved[position]!),
  };
}

/** Labels of `only` that no menu had. One account may well lack a year that another has. */
function unoffered({ levels }: RunPlan, { all }: InputQueue): Issue[] {
  if (all.some(({ labels }) => labels.length < levels.length)) return [];
  return levels.flatMap((level, depth) =>
    (('only' in level && level.only) || [])
      .filter((label) => !all.some(({ labels }) => labels[depth] === label))
      .map((label): Issue => {
        const message = `The page offers no ${level.column} "${label}". Correct it in "only", or take it out.`;
        return { code: 'input_missing', message, url: all[0]!.url };
      }),
  );
}

/** `stopped` says why pages are left waiting, if any are. It takes time in proportion to the run. */
export function outcomeOf(plan: RunPlan, queue: InputQueue, stopped: Halt): JobOutcome {
  if (!plan.levels.length) return outcomeOfReading(plan, queue.current.reading, stopped);
  const parts = queue.all.map(({ labels, url, reading }): InputOutcome => {
    const label = labelOf(paramsOf(plan.levels, labels));
    if (!reading) return { ...label, url, note: stopped.message };
    const outcome = outcomeOfReading(plan, reading, stopped);
    return { ...label, url: reading.frontier.firstUrl ?? url, outcome };
  });
  const failures = unoffered(plan, queue);
  const unread = parts.filter(({ outcome }) => !outcome);
  if (unread.length) {
    const message = `${figure(unread.length)} further ${unread.length === 1 ? 'input was' : 'inputs were'} not read.`;
    failures.push({ code: stopped.code, message, url: unread[0]!.url });
  }
  const whole = parts.filter(({ outcome }) => outcome?.traversal.complete).length;
  const rows = parts.reduce((sum, { outcome }) => sum + (outcome?.coverage.observed ?? 0), 0);
  const inputs = `${figure(whole)} of ${figure(parts.length)} ${parts.length === 1 ? 'input was' : 'inputs were'} read`;
  return joinOutcomes(parts, {
    stop: `${rows} ${rows === 1 ? 'record' : 'records'}; ${inputs}`,
    failures,
    isCrawl: true,
  });
}
