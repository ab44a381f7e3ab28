// The ledger of our own format: rows are joined, detail pages add to them, and counts and totals are checked.
import type { Batch, Fact } from '../plan/batch.ts';
import { Joiner, renameRecords, type JoinMode, type JoinState } from './join.ts';
import type { FieldPlan } from '../plan/plan.ts';
import { countRecords, type Issue } from './run.ts';
import { factsOf, subtotals, totalMismatch, type Amount } from '../plan/totals.ts';
import type { AddResult, RecordMerger, PageResult, CoverageCheck, Visit } from './crawl-plan.ts';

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
}

export class RowMerger implements RecordMerger {
  readonly #joiner = new Joiner();
  #tally: Tally;

  constructor(private readonly rules: RowRules) {
    const sums = rules.totals.map(() => ({ amounts: [], fitsEachPage: true }));
    this.#tally = { rows: 0, counted: 0, expected: null, sums };
  }

  apply(change: unknown): void {
    const { join, tally } = change as { join?: JoinState; tally: Tally };
    if (join) this.#joiner.apply(join);
    this.#tally = tally;
  }

  add(visit: Visit, reading: PageResult, mode: JoinMode): AddResult {
    if (visit.owner !== null) return this.#enterDetail(visit, visit.owner, reading.batch);
    const before = this.#tally;
    const joined = this.#joiner.join(reading.batch, mode, this.rules.maxItems - before.rows);
    const { batch } = joined;
    const rows = countRecords(batch);
    this.#tally = {
      rows: before.rows + rows,
      counted: before.counted + batch.records.filter(({ name }) => name === this.rules.counted).length,
      expected: typeof reading.count === 'number' ? reading.count : before.expected,
      sums: this.#sumsAfter(batch, reading.batch, mode === 'page'),
    };
    // A view that scrolled over known rows has nothing to keep but what is wrong with it.
    const idle =
      mode === 'overlap' &&
      visit.step > 0 &&
      !rows &&
      batch.resolutions.every(({ code }) => code === 'no_records');
    const hasRecords = batch.columns.some(({ record }) => record !== null);
    return {
      batch: idle && (hasRecords || !batch.facts.length) ? undefined : batch,
      change: { join: joined.change, tally: this.#tally },
      rows: hasRecords ? rows : Math.min(batch.facts.length, 1),
      ownerOf: (id) => joined.idOf(id),
      faults: [],
      gap: mode === 'overlap' && visit.step > 0 && before.rows > 0 && rows > 0 && !joined.repeated,
      full: joined.cut,
    };
  }

  checkCoverage(url: string): CoverageCheck {
    const { rows, counted, expected, sums } = this.#tally;
    const observed = this.rules.counted === undefined ? rows : counted;
    const failures: Issue[] = [];
    if (expected !== null && expected !== observed)
      failures.push({
        code: 'count_mismatch',
        message: `The site counts ${expected} records, but ${observed} were read.`,
        url,
      });
    for (const [index, { amounts, total, fitsEachPage }] of sums.entries()) {
      const rule = this.rules.totals[index]!;
      const message = total
        ? !fitsEachPage && totalMismatch(rule.column.id, amounts, total)?.reason
        : `No page has the total "${rule.total.id}", so "${rule.column.id}" could not be checked.`;
      if (message) failures.push({ code: 'total_mismatch', message, url });
    }
    const verdict = failures.length ? 'failed' : expected === null ? 'unconfirmed' : 'confirmed';
    const uncounted = this.rules.counted !== undefined && expected === null;
    return {
      coverage: { verdict, expected, observed, failures },
      warnings: uncounted
        ? ['"expectedCount" found no whole number on any page, so the rows were not counted against it.']
        : [],
      countConfirmed: verdict === 'confirmed',
    };
  }

  #enterDetail(visit: Visit, owner: string, page: Batch): AddResult {
    const standIn = page.records[0]?.id;
    const ownerOf = (id: string): string => (id === standIn ? owner : `d${visit.id}/${id}`);
    const renamed = renameRecords(page, ownerOf);
    const batch = { ...renamed, records: renamed.records.slice(1) };
    this.#tally = { ...this.#tally, sums: this.#sumsAfter(page) };
    return { batch, change: { tally: this.#tally }, rows: batch.records.length, ownerOf, faults: [] };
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
