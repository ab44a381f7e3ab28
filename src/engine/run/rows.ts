// The run as tables. The panel, the exports and the diff all see rows through this one view.
import type { Batch, BatchRecord, Column, Fact, Resolution } from '../plan/batch.ts';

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

/** Cells by field, then by record id or, for the page's own fields, by batch. */
type Cells = Map<string, Map<string | number, Cell>>;

function cellsOf(batches: readonly RowSource[], firstBatch: number): Cells {
  const cells: Cells = new Map();
  for (const [offset, { facts, resolutions }] of batches.entries()) {
    const batch = firstBatch + offset;
    const cellAt = (field: string, group: string | number): Cell => {
      const column = cells.get(field) ?? cells.set(field, new Map()).get(field)!;
      return column.get(group) ?? column.set(group, { facts: [], batch }).get(group)!;
    };
    for (const fact of facts) {
      const cell = cellAt(fact.field, fact.groupKey ?? batch);
      // Most cells have one fact, and a list that grows by `push` keeps room for 17.
      if (cell.facts.length) cell.facts.push(fact);
      else cell.facts = [fact];
    }
    for (const each of resolutions) cellAt(each.field, each.groupKey ?? batch).resolution ??= each;
  }
  return cells;
}

/**
 * One row for each innermost record, and one for a parent without children. `firstBatch` is the position of
 * `batches[0]` in its run, for a caller that holds only a part of it.
 */
export function tablesOf(
  run: { columns: readonly Column[]; batches: readonly RowSource[] },
  firstBatch = 0,
): RowTable[] {
  const tables = emptyTables(run.columns);
  const cells = cellsOf(run.batches, firstBatch);
  const children = new Map<string, BatchRecord[]>();
  for (const record of run.batches.flatMap((batch) => batch.records)) {
    if (record.parent !== null)
      (children.get(record.parent) ?? children.set(record.parent, []).get(record.parent)!).push(record);
  }
  for (const table of tables) {
    const columnCells = table.columns.map((column) => cells.get(column.id));
    for (const [offset, { records, facts, resolutions }] of run.batches.entries()) {
      const batch = firstBatch + offset;
      const empty: Cell = { facts: [], batch };
      const addRows = (lineage: BatchRecord[]): void => {
        const nested = lineage.length ? children.get(lineage.at(-1)!.id) : undefined;
        if (nested) return nested.forEach((child) => addRows([...lineage, child]));
        const cellOf = ({ record }: Column, index: number): Cell => {
          const group = record === null ? batch : lineage.find(({ name }) => name === record)?.id;
          return (group !== undefined && columnCells[index]?.get(group)) || empty;
        };
        table.rows.push({ records: lineage, cells: table.columns.map(cellOf) });
      };
      // A later batch that is empty repeats a page already read.
      if (table.name === null && (batch === 0 || facts.length + resolutions.length > 0)) addRows([]);
      for (const record of records)
        if (record.parent === null && record.name === table.name) addRows([record]);
    }
  }
  return tables;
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
