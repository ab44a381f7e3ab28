// The table's columns, as the definition's change from version to version.
import { groupBy } from '../../grouping.ts';
import type { Column } from '../../plan/batch.ts';
import { columnKey, everyRecord, type SeenRecord } from './model.ts';

export interface Renaming {
  record: string | null;
  from: string;
  to: string;
}

/** The later columns, then those that only the earlier have. Outer records come before those inside them. */
export function unionOf(later: readonly Column[], earlier: readonly Column[]): Column[] {
  const keys = new Set(later.map(columnKey));
  const depthOf = ({ record, within = [] }: Column): number => (record === null ? 0 : within.length + 1);
  const union = [...later];
  for (const column of earlier.filter((each) => !keys.has(columnKey(each)))) {
    const last = union.findLastIndex((each) => depthOf(each) <= depthOf(column));
    union.splice(last + 1, 0, column);
  }
  return union;
}

export interface Side {
  columns: readonly Column[];
  records: readonly SeenRecord[];
}

function* valuesIn({ records }: Side, { record, id }: Column): Generator<string> {
  for (const { name, cells } of everyRecord(records))
    if (name === record) for (const { value } of cells.get(id)?.facts ?? []) yield value;
}

/** A column was renamed if it has gone, and a new one has its place, its type and some of its values. */
export function renamings(from: Side, to: Side): Renaming[] {
  const [fromKeys, toKeys] = [from, to].map(({ columns }) => new Set(columns.map(columnKey)));
  const before = groupBy(from.columns, ({ record }) => record);
  return [...groupBy(to.columns, ({ record }) => record)].flatMap(([record, columns]) =>
    columns.flatMap((column, at) => {
      const old = before.get(record)?.[at];
      if (old?.type !== column.type || toKeys!.has(columnKey(old)) || fromKeys!.has(columnKey(column)))
        return [];
      const values = new Set(valuesIn(to, column));
      for (const value of valuesIn(from, old))
        if (values.has(value)) return { record, from: old.id, to: column.id };
      return [];
    }),
  );
}

export const renamedColumns = (columns: readonly Column[], { record, from, to }: Renaming): Column[] =>
  columns.map((column) => (column.record === record && column.id === from ? { ...column, id: to } : column));

export function renameCells(records: readonly SeenRecord[], { record, from, to }: Renaming): void {
  for (const { name, cells } of everyRecord(records)) {
    const cell = name === record && cells.get(from);
    if (cell && cells.delete(from)) cells.set(to, cell);
  }
}
