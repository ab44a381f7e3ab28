// The run as tables. The panel, the exports and the diff all see rows through this one view.
import type { Batch, BatchRecord, Column, Fact, Resolution } from '../plan/batch.ts';
import type { Batches } from './run.ts';

/** Empty `facts` without a resolution is an optional value that the page does not have. */
export interface Cell {
  /** One fact, or the items of a list. */
  facts: Fact[];
  resolution?: Resolution;
  /** The position in the run of the batch, and so of the snapshot, that the cell came from. */
  batch: number;
}

export interface Row {
  /** The row's records, outermost first. Empty where the definition has no records. */
  records: BatchRecord[];
  /** One for each of the table's columns. */
  cells: Cell[];
}

export interface RowTable {
  /** The top-level record's name, or null where the definition has no records. */
  name: string | null;
  columns: Column[];
  rows: Row[];
}

export type RowSource = Pick<Batch, 'facts' | 'resolutions' | 'records'>;

const topRecordOf = (column: Column): string | null => column.within?.[0] ?? column.record;

/** Each table with its columns and no rows: the page's fields, then the record's, then nested records'. */
export function emptyTables(columns: readonly Column[]): RowTable[] {
  const names = [...new Set(columns.map(topRecordOf))].filter((name) => name !== null);
  return (names.length ? names : [null]).map((name) => ({
    name,
    columns: columns.filter((column) => column.record === null || topRecordOf(column) === name),
    rows: [],
  }));
}

/** Each column's position, by its record's name and then its id. */
export function placesOf(columns: readonly Column[]): Map<string | null, Map<string, number>> {
  const places = new Map(columns.map(({ record }) => [record, new Map<string, number>()]));
  for (const [place, { record, id }] of columns.entries()) places.get(record)!.set(id, place);
  return places;
}

/** What one batch says about one record, or about its page. */
interface Share {
  batch: number;
  facts: Fact[];
  resolutions: Resolution[] | undefined;
  children: BatchRecord[] | undefined;
}

/** By record id or, for a page's own fields, by batch. */
type Shares = Map<string | number, Share[]>;

function addShares(shares: Shares, { facts, resolutions, records }: RowSource, batch: number): void {
  const shareOf = (group: string | number): Share => {
    const known = shares.get(group);
    const last = known?.at(-1);
    if (last?.batch === batch) return last;
    const share = { batch, facts: [], resolutions: undefined, children: undefined };
    if (!known?.push(share)) shares.set(group, [share]);
    return share;
  };
  for (const fact of facts) shareOf(fact.groupKey ?? batch).facts.push(fact);
  for (const each of resolutions) (shareOf(each.groupKey ?? batch).resolutions ??= []).push(each);
  for (const each of records) if (each.parent !== null) (shareOf(each.parent).children ??= []).push(each);
}

/** The rows of the top-level records that one batch holds. A cell that several rows show is one object. */
function* rowsAt(
  { name, columns }: Omit<RowTable, 'rows'>,
  shares: Shares,
  { records, facts, resolutions }: RowSource,
  position: number,
): Generator<Row> {
  const places = placesOf(columns);
  const empty: Cell = { facts: [], batch: position };
  const filled = (outer: Cell[], record: string | null, own: readonly Share[] = []): Cell[] => {
    const cells = outer.slice();
    const placeOf = places.get(record);
    for (const { batch, facts, resolutions = [] } of own) {
      for (const fact of facts) {
        const place = placeOf?.get(fact.field);
        if (place === undefined) continue;
        if (cells[place] === empty) cells[place] = { facts: [fact], batch };
        else cells[place]!.facts.push(fact);
      }
      for (const resolution of resolutions) {
        const place = placeOf?.get(resolution.field);
        if (place === undefined) continue;
        if (cells[place] === empty) cells[place] = { facts: [], batch };
        cells[place]!.resolution ??= resolution;
      }
    }
    return cells;
  };
  function* rowsOf(record: BatchRecord, around: BatchRecord[], outer: Cell[]): Generator<Row> {
    const own = shares.get(record.id) ?? [];
    // Inside a record of its own name, the columns are the outer one's.
    const cells = around.some((each) => each.name === record.name) ? outer : filled(outer, record.name, own);
    const lineage = around.length ? [...around, record] : [record];
    if (!own.some(({ children }) => children)) yield { records: lineage, cells };
    for (const { children = [] } of own) for (const child of children) yield* rowsOf(child, lineage, cells);
  }
  const cells = filled(
    columns.map(() => empty),
    null,
    shares.get(position),
  );
  // A later batch that is empty repeats a page already read.
  if (name === null && (position === 0 || facts.length + resolutions.length > 0))
    yield { records: [], cells };
  for (const record of records)
    if (record.parent === null && record.name === name) yield* rowsOf(record, [], cells);
}

/**
 * One row for each innermost record, and one for a parent without children. `firstBatch` is the position of
 * `batches[0]` in its run, for a caller that holds only a part of it.
 */
export function tablesOf(
  { columns, batches }: { columns: readonly Column[]; batches: readonly RowSource[] },
  firstBatch = 0,
): RowTable[] {
  const shares: Shares = new Map();
  for (const [offset, batch] of batches.entries()) addShares(shares, batch, firstBatch + offset);
  const tables = emptyTables(columns);
  for (const table of tables)
    for (const [offset, batch] of batches.entries())
      for (const row of rowsAt(table, shares, batch, firstBatch + offset)) table.rows.push(row);
  return tables;
}

/** The rows of `tablesOf` for a run of any length. It holds one page at a time, with the pages that add to its records. */
export class RowReader {
  /** For a record, the other batches that add to it. */
  readonly #additions = new Map<string, number[]>();
  /** The batches that may begin a row. */
  readonly #starts: number[] = [];

  /** Every batch is read once here, and `look` sees it, so that the caller need not read it again. */
  constructor(
    private readonly batches: Batches,
    look?: (batch: Batch) => void,
  ) {
    for (let position = 0; position < batches.length; position++) {
      const batch = batches.at(position)!;
      look?.(batch);
      if (batch.records.some(({ parent }) => parent === null)) this.#starts.push(position);
      if (batches.length === 1) break;
      const known = new Set(batch.records.map(({ id }) => id));
      const note = (id: string | null | undefined): void => {
        if (typeof id !== 'string' || known.has(id)) return;
        known.add(id);
        if (!this.#additions.get(id)?.push(position)) this.#additions.set(id, [position]);
      };
      for (const { groupKey } of batch.facts) note(groupKey);
      for (const { groupKey } of batch.resolutions) note(groupKey);
      for (const { parent } of batch.records) note(parent);
    }
  }

  *rowsOf(table: Omit<RowTable, 'rows'>): Generator<Row> {
    for (const position of table.name === null ? Array(this.batches.length).keys() : this.#starts) {
      const family = this.#familyOf(position);
      const shares: Shares = new Map();
      for (const [at, batch] of [...family].sort(([a], [b]) => a - b)) addShares(shares, batch, at);
      yield* rowsAt(table, shares, family.get(position)!, position);
    }
  }

  /** The batch, and those that add to its records or to records nested in them, by position. */
  #familyOf(position: number): Map<number, Batch> {
    const first = this.batches.at(position)!;
    const family = new Map([[position, first]]);
    const wanted = new Set(this.#additions.size ? first.records.map(({ id }) => id) : []);
    const children = new Map<string, string[]>();
    for (const id of wanted) {
      for (const at of this.#additions.get(id) ?? []) {
        if (family.has(at)) continue;
        family.set(at, this.batches.at(at)!);
        for (const { id: child, parent } of family.get(at)!.records)
          if (parent !== null && !children.get(parent)?.push(child)) children.set(parent, [child]);
      }
      for (const child of children.get(id) ?? []) wanted.add(child);
    }
    return family;
  }
}

/** The problems that no cell shows, such as a record selector that matched nothing. */
export function problemsOutsideRows(columns: readonly Column[], batch: RowSource): Resolution[] {
  const names = new Map(batch.records.map((record) => [record.id, record.name]));
  const hasRows = batch.records.length > 0 || columns.every((column) => column.record === null);
  return batch.resolutions.filter(({ state, field, groupKey }) => {
    if (state === 'not_applicable') return false;
    if (groupKey === null)
      return !hasRows || !columns.some(({ id, record }) => id === field && record === null);
    // A record of an earlier batch has no name here, and any record's column may be its.
    const name = names.get(groupKey);
    return !columns.some(({ id, record }) => id === field && record !== null && record === (name ?? record));
  });
}
