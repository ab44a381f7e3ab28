// The one run builder. Every page of every run goes through `add`, and `judge` gives the run's verdict.
// A run of several inputs has one for each, and `judgeInputs` puts their verdicts together.
import type { Batch } from '../plan/batch.ts';
import { figure } from '../wording.ts';
import type { AddResult, CoverageCheck, PageResult, RecordMerger, RunPlan, Visit } from './crawl-plan.ts';
import { afterCredits, creditIssues, type CreditSigns } from './credit-signs.ts';
import { digestOf } from './join/digests.ts';
import { judgeLedger } from './ledger/judge.ts';
import { afterRows, type Ledger } from './ledger/ledger.ts';
import { afterDetail, afterView, judgeEnd, NO_VIEWS, type ListState } from './list-end.ts';
import { isUnsure, recognitionDoubts } from './recognition.ts';
import { countProblems, type Issue, type Run, type Traversal } from './run.ts';
import {
  countCheck,
  decideVerdict,
  driftCode,
  problemsIssue,
  type Findings,
  type Judged,
} from './verdict.ts';
import type { IssueCode } from '../codes.ts';
import { columnOf } from './for-each.ts';
import { type InputLabel, labelBatch, withoutAbsences } from './inputs.ts';
import { type PageBreaks, afterPage, repeatDoubts } from './join/page-breaks.ts';
import { isBrowsing, withoutRecords } from './join/join.ts';
import { repeatsDoubt, type Repeats, type RepeatsChange } from './join/repeats.ts';

/** What the builder knows besides the rows. JSON, so that a checkpoint can hold it. */
export interface BuilderState {
  list: ListState;
  problems: number;
  /** How many records of each name the list's pages have given. */
  records: Record<string, number>;
  /** The fields that a fallback selector has read. */
  fallbacks: string[];
  unreadFrames: number;
  pageBreaks?: PageBreaks;
  /** How many values are marked as unsure. Absent while no text was recognised in a picture. */
  unsure?: number;
  /** In a recording, the digest of the last view's rows and count. */
  recorded?: string;
  /** For rows that seem to be a statement. */
  ledger?: Ledger;
  creditSigns?: CreditSigns;
  /** The only view so far is the first page of one input among several, and has no rows. */
  isEmpty?: boolean;
  /** How many rows were left out because an earlier view has them, and how many of those have no key. */
  repeated?: { rows: number; keyless: number };
}

export interface Added extends AddResult {
  state: BuilderState;
  /** For a view that is joined with others. */
  shared?: RepeatsChange;
}

/** A run without its rows. */
export type RunOutcome = Pick<Run, 'traversal' | 'coverage'> & Judged;

const NOTHING_READ: BuilderState = {
  list: NO_VIEWS,
  problems: 0,
  records: {},
  fallbacks: [],
  unreadFrames: 0,
};

const NO_ROWS: Findings = {
  checks: [{ code: 'no_rows', message: 'The list has no rows.' }],
  doubts: [],
  issues: [],
};

/** It keeps no rows: each batch that it returns is the caller's to store. */
export class RunBuilder {
  readonly #merger: RecordMerger;
  #state = NOTHING_READ;
  /** What it has told `repeats`. */
  readonly #shared: RepeatsChange[] = [];

  constructor(
    readonly plan: RunPlan,
    private readonly input?: InputLabel,
    /** For one of several views of a list: the rows of all of them, so that each is kept once. */
    private readonly repeats?: Repeats,
  ) {
    this.#merger = plan.newMerger(plan.scope);
  }

  /** Takes up what an earlier `add` returned, to resume a run. Checkpoints of version 1 have no `state`. */
  restore({ change, state, shared }: Partial<Pick<Added, 'change' | 'state' | 'shared'>>): void {
    if (shared) {
      this.#shared.push(shared);
      this.repeats?.apply(shared);
    }
    if (change !== undefined) this.#merger.apply(change);
    this.#state = state ?? this.#state;
  }

  add(visit: Visit, page: PageResult): Added {
    const { input } = this;
    if (!input) return this.#addView(visit, page);
    const isEmpty = this.plan.scope === 'list' && !this.#state.list.views && page.empty;
    const own = this.#addView(visit, isEmpty ? { ...page, batch: withoutAbsences(page.batch) } : page);
    const added = visit.owner === null ? this.#withoutRepeats(own) : own;
    if (isEmpty) this.#state = { ...this.#state, isEmpty };
    // Without records, each batch that has a value of the page is a row.
    const isLabelled = visit.owner === null && (this.plan.scope !== 'list' || !!added.batch?.facts.length);
    const batch = added.batch && labelBatch(added.batch, isLabelled ? input : { ...input, params: {} });
    return { ...added, batch, state: this.#state };
  }

  /** Tells another `Repeats` of the rows that this builder has read. */
  addRowsTo(repeats: Repeats): void {
    for (const change of this.#shared) repeats.apply(change);
  }

  #withoutRepeats(added: Added): Added {
    if (!this.repeats || !added.batch) return added;
    const { ids, change: shared } = this.repeats.find(added.batch, !this.#shared.length);
    this.#shared.push(shared);
    const batch = withoutRecords(added.batch, ids);
    const kept = new Set(batch.records.map(({ id }) => id));
    const { rows = 0, keyless = 0 } = this.#state.repeated ?? {};
    const lackKeys = added.batch.records.filter(({ id, key }) => key === null && ids.has(id));
    this.#state = { ...this.#state, repeated: { rows: rows + ids.size, keyless: keyless + lackKeys.length } };
    const ownerOf = (id: string): string | undefined => [added.ownerOf(id)].find((owner) => kept.has(owner!));
    return { ...added, batch, shared, rows: added.rows - ids.size, ownerOf };
  }

  /** It is one input of several, and its list has no rows. */
  get isEmptyInput(): boolean {
    return !!this.#state.isEmpty;
  }

  /** The other formats say themselves what is checked, and a recording has its pages in the user's order. */
  get #checksBalances(): boolean {
    return this.plan.definition.ref.engine === 'factpin' && this.plan.scope !== 'recording';
  }

  #addView(visit: Visit, page: PageResult): Added {
    const { control, detectsRepeats } = this.plan.pageTypes.get(visit.stage)!;
    // Most clicks of a recording leave the list as it was. Such a view is not kept, so it must change nothing here.
    const recorded = isBrowsing(visit.join)
      ? digestOf([page.digest, page.count, page.signs?.count?.total])
      : undefined;
    if (recorded && recorded === this.#state.recorded)
      return { change: undefined, rows: 0, ownerOf: () => undefined, faults: [], state: this.#state };
    // The parts of a grid that was swept follow each other as pages do.
    const isLaterPart = page.signs?.grid?.sweep?.isLater ?? page.signs?.data?.isLater;
    const grows = !isLaterPart && (control ? control.type !== 'next' : visit.step > 0);
    const added = this.#merger.add(visit, page, visit.join ?? (grows ? 'overlap' : 'page'));
    const before = this.#state;
    const isList = visit.owner === null;
    const { batch, ledger } =
      isList && added.batch && this.#checksBalances
        ? afterRows(before.ledger, added.batch, page)
        : { batch: added.batch, ledger: before.ledger };
    const turnsPage = isList && this.plan.scope === 'list' && !!detectsRepeats && !grows && !isLaterPart;
    const records = new Map(Object.entries(before.records));
    for (const { name } of (isList && batch?.records) || []) records.set(name, (records.get(name) ?? 0) + 1);
    const fallbacks = new Set(before.fallbacks);
    for (const { field, fallback } of batch?.facts ?? []) if (fallback) fallbacks.add(field);
    this.#state = {
      list: (isList ? afterView : afterDetail)(before.list, this.plan, visit, page),
      problems: before.problems + (batch ? countProblems(batch) : 0),
      records: Object.fromEntries(records),
      fallbacks: [...fallbacks],
      unreadFrames: Math.max(before.unreadFrames, batch?.unreadFrames?.length ?? 0),
      unsure: page.isRecognised
        ? (before.unsure ?? 0) + (batch?.facts.filter(isUnsure).length ?? 0)
        : before.unsure,
      recorded,
      pageBreaks: turnsPage && batch ? afterPage(before.pageBreaks, batch) : before.pageBreaks,
      creditSigns: turnsPage && batch ? afterCredits(before.creditSigns, batch) : before.creditSigns,
      ledger,
    };
    return { ...added, batch, state: this.#state };
  }

  /** The rows against the definition's own count and totals, or else against the count that the page states. */
  checkCoverage(url: string): CoverageCheck {
    const own = this.#merger.checkCoverage(url);
    const { first, last } = this.#state.list;
    const stated = last?.signs?.count ?? first?.signs?.count;
    if (!stated || own.coverage.expected !== null || this.plan.isOnePageWanted) return own;
    // The site may be counting the orders or their items.
    const counts = Object.values(this.#state.records);
    const observed = counts.includes(stated.total) ? stated.total : own.coverage.observed;
    // A number that is less than the rows was the count of something else.
    if (observed > stated.total) return own;
    const failures = [...(own.coverage.failures ?? [])];
    if (observed < stated.total) {
      const message = `The page says "${stated.wording}", but ${figure(observed)} ${observed === 1 ? 'row was' : 'rows were'} read.`;
      failures.push({ code: 'count_mismatch', message, url });
    }
    const verdict = failures.length ? 'failed' : 'confirmed';
    const coverage = { verdict, expected: stated.total, observed, failures } as const;
    return { ...own, coverage, countConfirmed: !failures.length };
  }

  /** `traversal` says what became of the pages, and `check` is that of `checkCoverage`. */
  judge(traversal: Traversal, check: CoverageCheck, url: string): RunOutcome {
    const { coverage, countMissing } = check;
    const { list, problems, fallbacks, unreadFrames, unsure } = this.#state;
    const isCounted = coverage.verdict === 'confirmed';
    const end = this.isEmptyInput ? NO_ROWS : judgeEnd(list, this.plan, isCounted);
    const findings: Findings = {
      checks: [...(isCounted ? [countCheck(coverage)] : []), ...end.checks],
      doubts: [...(traversal.doubts ?? []), ...end.doubts, ...(check.doubts ?? [])],
      issues: [...traversal.failures, ...end.issues, ...(coverage.failures ?? [])],
    };
    const sums = judgeLedger(this.#state.ledger, url);
    if (sums.checks.some(({ code }) => code === 'balances_agree'))
      findings.doubts = findings.doubts.filter(({ code }) => code !== 'end_unproven');
    findings.checks.push(...sums.checks);
    findings.doubts.push(...sums.doubts);
    findings.issues.push(...sums.issues);
    const note = (list: Issue[], code: IssueCode, message: string): unknown =>
      list.push({ code, message, url });
    if (unsure !== undefined) findings.doubts.push(...recognitionDoubts(unsure, sums, url));
    if (!isCounted) findings.doubts.push(...repeatDoubts(this.#state.pageBreaks));
    findings.issues.push(...creditIssues(this.#state.creditSigns, url));
    if (problems) findings.issues.push(problemsIssue(problems, url));
    // Many sites print no count while the list fits on one page.
    if (countMissing && list.views && !this.isEmptyInput)
      note(
        list.views > 1 ? findings.issues : findings.doubts,
        'count_missing',
        'The count of rows was not found on any page. Check "expectedCount" in the definition.',
      );
    const unchosen =
      this.input || this.plan.levels.length || this.plan.scope === 'recording'
        ? undefined
        : this.plan.forEach?.find(({ type }) => type === 'option' || type === 'link' || type === 'view');
    if (unchosen)
      note(
        findings.issues,
        'unread_inputs',
        `The definition reads each ${columnOf(unchosen)}, and only one was read. Run it as a crawl to get the others.`,
      );
    for (const field of fallbacks)
      note(
        findings.doubts,
        driftCode('fallback'),
        `"${field}" was not in its usual place, so a fallback was used.`,
      );
    const fallback = traversal.report?.pages[0]?.warning;
    if (fallback && findings.checks.length) findings.checks.push({ code: 'data_unused', message: fallback });
    if (unreadFrames && findings.checks.length)
      findings.checks.push({
        code: 'frames_unread',
        message: `The definition needs nothing of the ${unreadFrames === 1 ? 'frame' : 'frames'} that could not be read.`,
      });
    const { rows: repeated = 0, keyless = 0 } = this.#state.repeated ?? {};
    if (keyless) findings.doubts.push(repeatsDoubt(keyless, url));
    // The count was checked with the repeated rows, and the run holds only the others.
    const { expected, observed } = coverage;
    const held = { ...coverage, expected: expected && expected - repeated, observed: observed - repeated };
    const { filters } = list;
    return {
      traversal: { ...traversal, ...(filters && { filters }) },
      coverage: held,
      ...decideVerdict(findings),
    };
  }
}

export function assembleRun({ definition, columns }: RunPlan, batches: Batch[], outcome: RunOutcome): Run {
  return { runVersion: 2, definition: definition.ref, columns, batches, ...outcome };
}
