/**
 * Where the tables of a sheet are. Blank rows and columns cut it into blocks. A block goes on the table above it
 * unless it brings a header of its own, since people also leave blank rows inside one table.
 */
import { kindOf } from '../../values/classify.ts';
import { PLAIN_TOTAL } from '../../tables/total-words.ts';
import type { SheetCell } from './sheet.ts';

/** Rows of cells, from the top. */
export type Region = SheetCell[][];

interface Block {
  left: number;
  right: number;
  rows: Region;
}

interface Growing extends Block {
  /** Lone cells below the table: section names if it goes on, else notes. */
  pending: Region;
}

const SAMPLED_ROWS = 20;
const SHORT_ROWS = 4;

export function rowsOf(cells: readonly SheetCell[]): Region {
  const rows: Region = [];
  for (const cell of cells) {
    if (rows.at(-1)?.[0]!.top === cell.top) rows.at(-1)!.push(cell);
    else rows.push([cell]);
  }
  return rows;
}

/** Groups ranges of one axis that touch or overlap. The cells must be sorted by `start`. */
function runsOf(cells: readonly SheetCell[], start: 'top' | 'left', end: 'bottom' | 'right'): SheetCell[][] {
  const runs: SheetCell[][] = [];
  let reach = -Infinity;
  for (const cell of cells) {
    if (cell[start] > reach + 1) runs.push([]);
    runs.at(-1)!.push(cell);
    reach = Math.max(reach, cell[end]);
  }
  return runs;
}

function blockOf(cells: readonly SheetCell[]): Block {
  return {
    left: cells.reduce((least, { left }) => Math.min(least, left), Infinity),
    right: cells.reduce((most, { right }) => Math.max(most, right), 0),
    rows: rowsOf(cells.toSorted((a, b) => a.top - b.top || a.left - b.left)),
  };
}

const isValue = ({ text }: SheetCell): boolean => !/^(words|none)$/.test(kindOf(text));
const isWide = (row: readonly SheetCell[]): boolean => row.length > 1;

/** A blank column parts two tables, unless what is beyond it reads as more columns of the same rows. */
function standsApart(left: Block, right: Block): boolean {
  const isHeaded = right.rows[0]![0]!.top === left.rows.find(isWide)?.[0]!.top && right.rows.length > 1;
  if (right.left === right.right) return !isHeaded && right.rows.length * 2 < left.rows.length;
  if (left.left === left.right) return false;
  // A title above and a total below may stand on one side only.
  const [ours, theirs] = [left, right].map(({ rows }) => {
    const wide = rows.filter((row) => isWide(row) && !PLAIN_TOTAL.test(row[0]!.text));
    return wide.length ? wide : rows;
  }) as [Region, Region];
  const lastOf = (rows: Region): number => rows.at(-1)![0]!.top;
  const isLevel =
    ours[0]![0]!.top === theirs[0]![0]!.top &&
    [ours, left.rows].some((one) => [theirs, right.rows].some((other) => lastOf(one) === lastOf(other)));
  // Two tables that merely stand side by side seldom fill the very same rows, unless they are twins or short.
  const mayBeChance = ours.length <= SHORT_ROWS || right.left > left.right + 2;
  const isWhole = (rows: Region): boolean =>
    rows.length > 1 && rows.slice(1).every(([label, ...rest]) => !isValue(label!) && rest.every(isValue));
  return (
    !isLevel ||
    (mayBeChance && isWhole(ours) && isWhole(theirs)) ||
    ours[0]!.some(({ text }) => text === theirs[0]![0]!.text)
  );
}

function blocksOf(band: readonly SheetCell[]): Block[] {
  const groups: Block[][] = [];
  const byColumn = band.toSorted((a, b) => a.left - b.left);
  for (const block of runsOf(byColumn, 'left', 'right').map(blockOf)) {
    const group = groups.at(-1);
    if (group && !standsApart(group.findLast(({ left, right }) => left < right) ?? group[0]!, block))
      group.push(block);
    else groups.push([block]);
  }
  return groups.map((group) =>
    group.length === 1 ? group[0]! : blockOf(group.flatMap(({ rows }) => rows.flat())),
  );
}

function bringsHeader({ rows }: Block, above: Growing): boolean {
  const start = rows.findIndex(isWide);
  const [first, ...below] = rows.slice(start, start + SAMPLED_ROWS);
  if (!first || !below.length || first.some((cell) => !/^(words|year|none)$/.test(kindOf(cell.text))))
    return false;
  const textOf = (row: SheetCell[] | undefined): string => JSON.stringify(row?.map(({ text }) => text));
  const isTitled = start > 0 || above.pending.length > 0;
  if (textOf(first) === textOf(above.rows.find(isWide))) return isTitled;
  const isBold = (row: SheetCell[]): boolean => row.every(({ bold }) => bold);
  if (isBold(first) && !below.every(isBold)) return true;
  const isOverValues = (others: Region, { left, text }: SheetCell): boolean => {
    const column = others.flatMap((row) => row.filter((cell) => cell.left === left));
    return kindOf(text) === 'words' && column.filter(isValue).length * 2 > column.length;
  };
  return first.some(
    (cell) => isOverValues(below, cell) || isOverValues(above.rows.slice(-SAMPLED_ROWS), cell),
  );
}

function continues(block: Block, above: Growing): boolean {
  const isWithin = block.left >= above.left && block.right <= above.right;
  const isRecords = above.rows.length > 1 && above.right > above.left && block.rows[0]!.some(isValue);
  return (isWithin || isRecords) && !bringsHeader(block, above);
}

/** `cells` are sorted row by row. Every one of them is in one region. */
export function regionsOf(cells: readonly SheetCell[]): Region[] {
  const tables: Growing[] = [];
  // The last table to have been seen in each column.
  const latest = new Map<number, Growing>();
  for (const band of runsOf(cells, 'top', 'bottom')) {
    for (const block of blocksOf(band)) {
      const columns = [...new Set(block.rows.flatMap((row) => row.map(({ left }) => left)))];
      let table = columns.map((column) => latest.get(column)).find(Boolean);
      if (table && table.left < table.right && !block.rows.some(isWide)) {
        for (const row of block.rows) table.pending.push(row);
        continue;
      }
      if (table && continues(block, table)) {
        for (const row of [...table.pending.splice(0), ...block.rows]) table.rows.push(row);
        [table.left, table.right] = [Math.min(table.left, block.left), Math.max(table.right, block.right)];
      } else {
        tables.push((table = { ...block, pending: [] }));
      }
      for (const column of columns) latest.set(column, table);
    }
  }
  // Two blocks of one band may have joined the same table, so its rows are put together again.
  return tables.flatMap(({ rows, pending }) =>
    [rows, pending].filter(({ length }) => length).map((part) => blockOf(part.flat()).rows),
  );
}
