// The part of a run that its report shows. A browser cannot lay out 100,000 rows, so that is its beginning.
import type { Batch, Column, Evidence, Resolution } from '../../plan/batch.ts';
import { emptyTables, problemsOutsideRows, type RowSource } from '../../run/rows.ts';
import type { Tree } from '../../tree/tree.ts';
import { excerptOf, type Excerpt } from './excerpt.ts';

/** Shared out among the tables. */
const MAX_CELLS = 10_000;
/** Holds also where rows have long lists, or gain nested records from later pages. */
const MAX_FACTS = 3 * MAX_CELLS;
export const MAX_QUOTES = 5;
export const MAX_LISTED = 50;

export class Sample {
  readonly batches: RowSource[] = [];
  readonly pages: Pick<Batch, 'url' | 'observedAt' | 'sourceVersion'>[] = [];
  readonly excerpts = new Map<Evidence, Excerpt>();
  /** The first of those that no cell shows. */
  readonly problems: Resolution[] = [];
  readonly unreadFrames = new Set<string>();
  problemCount = 0;
  values = 0;
  /** For each record that is shown, its table. */
  readonly #tables = new Map<string, string>();
  readonly #cellsLeft: Map<string | null, number>;
  readonly #widths: Map<string | null, number>;

  constructor(readonly columns: Column[]) {
    const tables = emptyTables(columns);
    this.#cellsLeft = new Map(tables.map(({ name }) => [name, MAX_CELLS / tables.length]));
    this.#widths = new Map(tables.map((table) => [table.name, table.columns.length]));
  }

  add(batch: Batch, tree: Tree): void {
    const { url, observedAt, sourceVersion } = batch;
    this.pages.push({ url, observedAt, sourceVersion });
    const records = batch.records.filter(({ id, name, parent }) => {
      const table = parent === null ? name : this.#tables.get(parent);
      const left = table === undefined ? undefined : this.#cellsLeft.get(table);
      // A record that is shown gets its children for a good while longer.
      if (left === undefined || left <= (parent === null ? 0 : -MAX_CELLS)) return false;
      this.#cellsLeft.set(table!, left - this.#widths.get(table!)!);
      return this.#tables.set(id, table!);
    });
    const hasRows = records.length > 0 || (this.#cellsLeft.has(null) && this.values < MAX_CELLS);
    const isShown = ({ groupKey }: { groupKey?: string | null }): boolean =>
      groupKey ? this.#tables.has(groupKey) : hasRows;
    // Of a list only the first items are listed, and so only those count here.
    const facts = batch.facts.filter((fact) => isShown(fact) && (fact.index ?? 0) <= MAX_LISTED);
    const resolutions = batch.resolutions.filter(isShown);
    this.values += facts.filter(({ index = 0 }) => index < MAX_LISTED).length;
    for (const { evidences } of [...facts, ...resolutions])
      for (const evidence of this.excerpts.size < MAX_FACTS ? evidences.slice(0, MAX_QUOTES) : [])
        this.excerpts.set(evidence, excerptOf(tree, evidence));
    this.batches.push({ records, facts, resolutions });

    this.problemCount += batch.resolutions.filter(({ state }) => state !== 'not_applicable').length;
    for (const problem of problemsOutsideRows(this.columns, batch).slice(
      0,
      MAX_LISTED - this.problems.length,
    ))
      this.problems.push(problem);
    for (const frame of batch.unreadFrames ?? []) this.unreadFrames.add(frame);
  }
}
