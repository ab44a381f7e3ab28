// A typed grid: the one shape that every writer takes, whether it holds a run's rows, a found table or changes.
import type { ValueType } from '../values/value.ts';

export interface SheetColumn {
  name: string;
  type: ValueType;
}

/** Text as a fact holds it, or the items of a list. Null is no value. */
export type Value = string | readonly string[] | null;

/** A cell has its column's type, unless it brings its own. */
export type SheetCell = Value | { type: ValueType; value: Value };

export interface Sheet {
  name: string;
  columns: readonly SheetColumn[];
  /** Read once, so it may be a generator. */
  rows: Iterable<readonly SheetCell[]>;
}

export interface Workbook {
  tables: Sheet[];
  /** Further sheets, for XLSX alone. */
  appendices?: Sheet[];
  /** What a reader should know about the whole, for the formats that have room: XLSX and Markdown. */
  verdicts?: [label: string, text: string][];
}

export function cellValue(cell: SheetCell | undefined): Value {
  return typeof cell === 'object' && cell !== null && 'type' in cell ? cell.value : (cell ?? null);
}

export function typeOf(cell: SheetCell | undefined, column: SheetColumn): ValueType {
  return typeof cell === 'object' && cell !== null && 'type' in cell ? cell.type : column.type;
}

/** For the formats that have no lists. */
export function textOf(value: Value): string {
  return typeof value === 'string' ? value : (value?.join('; ') ?? '');
}

/** Hands out names that differ from each other and from those taken: `total`, `total_2`, `total_3`. */
export function uniqueNames(taken: Iterable<string> = []): (name: string) => string {
  const counts = new Map(Array.from(taken, (name) => [name, 1]));
  return (name) => {
    let unique = name;
    while (counts.has(unique)) unique = `${name}_${counts.set(name, counts.get(name)! + 1).get(name)}`;
    counts.set(unique, 1);
    return unique;
  };
}
