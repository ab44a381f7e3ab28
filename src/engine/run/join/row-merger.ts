// The merger of our own format: rows are joined, detail pages add to them, and counts and totals are checked.
import type { Batch, Fact } from '../../plan/batch.ts';
import { continueGroups, type OpenGroups } from './continued-groups.ts';
import {
  Joiner,
  renameRecords,
  type Joined,
  type JoinMode,
  type JoinState,
  withoutRecords,
  isBrowsing,
} from './join.ts';
import { DetailPages, type DetailChange } from './detail-pages.ts';
import type { FieldPlan } from '../../plan/plan.ts';
import { countRecords, type Issue } from '../run.ts';
import { factsOf, subtotals, totalMismatch, type Amount } from '../../plan/totals.ts';
import type { AddResult, RecordMerger, PageResult, CoverageCheck, Visit, RunScope } from '../crawl-plan.ts';
import type { Pager } from '../../signs/signs.ts';
import { Repeats, type RepeatsChange, isNextPage, repeatsDoubt } from './repeats.ts';

export interface RowRules {
  maxItems: number;
  /** Totals of the page that the rows of one view need not make up. */
  totals: { column: FieldPlan; total: FieldPlan }[];
  /** The record that the page's count is about, if it has one. */
  counted?: string;
}

interface Sum {
  amounts: Amount[];
  /** The last one printed. */
  total?: Fact;
  /** So far each page has had a total of its own, and has added up to it. */
  fitsEachPage: boolean;
}

interface Tally {
  rows: number;
  counted: number;
  expected: number | null;
  sums: Sum[];
  groups?: OpenGroups;
  /** In a union: the pager of the last view, and how many rows without a key were left out as repeats. */
  pager?: Pager;
  repeats?: number;
}

const unjoined = (batch: Batch): Omit<Joined, 'change'> & { change?: JoinState } => ({
  batch,
  idOf: (id) => id,
  repeated: 0,
  cut: false,
});

export class RowMerger implements RecordMerger {
  readonly #joiner = new Joiner();
  readonly #details = new DetailPages();
  readonly #repeats = new Repeats();
  #tally: Tally;

  constructor(
    private readonly rules: RowRules,
    private readonly scope: RunScope,
  ) {
    const sums = rules.totals.map(() => ({ amounts: [], fitsEachPage: true }));
    this.#tally = { rows: 0, counted: 0, expected: null, sums };
  }

  apply(change: unknown): void {
    const { join, detail, repeats, tally } = change as {
      join?: JoinState;
      detail?: DetailChange;
      repeats?: RepeatsChange;
      tally: Tally;
    };
    if (join) this.#joiner.apply(join);
    if (detail) this.#details.apply(detail);
    if (repeats) this.#repeats.apply(repeats);
    this.#tally = tally;
  }

  add(visit: Visit, result: PageResult, mode: JoinMode): AddResult {
    if (visit.owner !== null) return this.#addDetail(visit, visit.owner, result, mode);
    const before = this.#tally;
    // A run of one page has nothing to join, and need not pay for the digests.
    const { batch: shown, groups } =
      this.scope === 'page' ? { batch: result.batch } : continueGroups(before.groups, visit, result, mode);
    const joined =
      this.scope === 'page'
        ? unjoined(shown)
        : this.#joiner.join(shown, mode, this.rules.maxItems - before.rows, !!result.omittedRows);
    const pager = result.signs?.pager;
    const repeats =
      mode === 'union' ? this.#repeats.find(shown, !isNextPage(before.pager, pager)) : undefined;
    const repeated = new Set([...(repeats?.ids ?? [])].flatMap((id) => joined.idOf(id) ?? []));
    const batch = withoutRecords(joined.batch, repeated);
    const keyless = joined.batch.records.filter(({ id, key }) => key === null && repeated.has(id));
    const rows = countRecords(batch);
    this.#tally = {
      rows: before.rows + rows,
      counted: before.counted + batch.records.filter(({ name }) => name === this.rules.counted).length,
      expected: typeof result.count === 'number' ? result.count : before.expected,
      sums: this.#sumsAfter(batch, result.batch, mode === 'page'),
      groups,
      ...(repeats && { pager, repeats: (before.repeats ?? 0) + keyless.length }),
    };
    // A view of known rows adds no values. Its batch still names its page, which a second reading needs.
    const idle =
      (isBrowsing(mode) ? visit.id > 0 : mode === 'overlap' && visit.step > 0) &&
      !rows &&
      batch.resolutions.every(({ code }) => code === 'no_records');
    const hasRecords = batch.columns.some(({ record }) => record !== null);
    return {
      batch:
        idle && (hasRecords || !batch.facts.length) ? renameRecords(batch, () => undefined, false) : batch,
      change: { join: joined.change, repeats: repeats?.change, tally: this.#tally },
      rows: hasRecords ? rows : Math.min(batch.facts.length, 1),
      ownerOf: (id) => joined.idOf(id),
      faults: [],
      gap: mode === 'overlap' && visit.step > 0 && before.rows > 0 && rows > 0 && !joined.repeated,
      full: joined.cut,
    };
  }

  checkCoverage(url: string): CoverageCheck {
    const { rows, counted, sums, repeats } = this.#tally;
    const observed = this.rules.counted === undefined ? rows : counted;
    // A recording may go through several filters, and so gather more rows than the last of them counts.
    const isOutgrown = this.scope === 'recording' && observed > (this.#tally.expected ?? Infinity);
    const expected = isOutgrown ? null : this.#tally.expected;
    const failures: Issue[] = [];
    if (expected !== null && expected !== observed)
      failures.push({
        code: 'count_mismatch',
        message: `The site counts ${expected} records, but ${observed} were read.`,
        url,
      });
    for (const [index, { amounts, total, fitsEachPage }] of (this.scope === 'recording'
      ? []
      : sums
    ).entries()) {
      const rule = this.rules.totals[index]!;
      const message = total
        ? !fitsEachPage && totalMismatch(rule.column.id, amounts, total)?.reason
        : `No page has the total "${rule.total.id}", so "${rule.column.id}" could not be checked.`;
      if (message) failures.push({ code: 'total_mismatch', message, url });
    }
    const verdict = failures.length ? 'failed' : expected === null ? 'unconfirmed' : 'confirmed';
    return {
      coverage: { verdict, expected, observed, failures },
      warnings: [],
      countMissing: this.rules.counted !== undefined && this.#tally.expected === null,
      countConfirmed: verdict === 'confirmed',
      ...(repeats && verdict !== 'confirmed' && { doubts: [repeatsDoubt(repeats, url)] }),
    };
  }

  #addDetail(visit: Visit, owner: string, result: PageResult, mode: JoinMode): AddResult {
    const added = this.#details.add(visit, owner, result, mode);
    this.#tally = { ...this.#tally, sums: this.#sumsAfter(added.batch) };
    return { ...added, change: { detail: added.change, tally: this.#tally } };
  }

  /** `added` has the new rows, and `page` is all that a list page shows. */
  #sumsAfter(added: Batch, page?: Batch, isWholePage = false): Sum[] {
    return this.#tally.sums.map(({ amounts, total, fitsEachPage }, index) => {
      const rule = this.rules.totals[index]!;
      const [printed] = page ? factsOf(page, rule.total) : [];
      const more = factsOf(added, rule.column);
      const fits =
        printed && page && isWholePage
          ? !totalMismatch(rule.column.id, factsOf(page, rule.column), printed)
          : !more.length;
      return {
        amounts: subtotals([...amounts, ...more]),
        total: printed ?? total,
        fitsEachPage: fitsEachPage && fits,
      };
    });
  }
}
