// Statements print a day once: in a row of its own, or in the first of its rows.
import { isEmphasised, textOf } from '../../tables/lines.ts';
import type { GridCell } from '../../tables/grid.ts';
import { attributeOf } from '../../tree/tree.ts';
import { kindOf } from '../../values/classify.ts';
import type { Column } from '../columns/columns.ts';
import type { LaidTable } from './table-records.ts';

/** A heading row fills at most this many cells: its words, and perhaps the sum of its rows. */
const HEADING_CELLS = 2;

/** The table without the headings that pass for rows because they have several cells. */
export function withoutHeadingRows(table: LaidTable): LaidTable {
  const { grid, dataRows } = table;
  const filledIn = (row: number): GridCell[] =>
    grid.slots[row]!.filter(
      (cell, column): cell is GridCell => cell?.column === column && textOf(cell) !== '',
    );
  const [first, second] = dataRows;
  if (second === undefined) return table;
  const [example, usual] = [filledIn(first!), filledIn(second)];
  const isDay = ([cell]: GridCell[]): boolean => kindOf(textOf(cell)) === 'date';
  const marksOf = (row: number, cells: GridCell[]): string =>
    [
      attributeOf(grid.rowNodes[row]!, 'class'),
      cells[0]?.column,
      cells[0]?.columnSpan,
      isEmphasised({ row, node: grid.rowNodes[row]!, cells: cells.slice(0, 1) }),
    ].join();
  const marks = marksOf(first!, example);
  const isSetApart =
    marks !== marksOf(second, usual) && example.length <= HEADING_CELLS && example.length < usual.length;
  if (!isSetApart || !isDay(example) || isDay(usual)) return table;
  const isHeading = (row: number): boolean => {
    const cells = filledIn(row);
    return cells.length <= HEADING_CELLS && marksOf(row, cells) === marks;
  };
  return { ...table, dataRows: dataRows.filter((row) => !isHeading(row)) };
}

/**
 * Fills down the first column if it holds days in order, each printed once, with gaps between. A date that is blank
 * because something has not happened yet stands further right, or is repeated, or is missing from the first row.
 */
export function withDaysFilledDown(column: Column, rows: number): Column {
  const { members, values, typing, field } = column;
  if (typing?.type !== 'date' || members.length === rows || members.length < 2 || members[0]!.row > 0)
    return column;
  if (new Set(values).size < values.length || field.cardinality) return column;
  const isInOrder = (days: string[]): boolean =>
    days.length === values.length &&
    [1, -1].some((sign) => days.every((day, at) => !at || day.localeCompare(days[at - 1]!) * sign > 0));
  return [...typing.byLocale.values()].some(isInOrder)
    ? { ...column, field: { ...field, fillDown: true }, filled: rows }
    : column;
}
