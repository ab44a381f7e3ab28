import type { Rect } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import type { Word } from '../text/words.ts';

/** Lines without thickness, each list sorted by its position. */
export interface Rules {
  levels: Rect[];
  uprights: Rect[];
}

/** What is drawn around the text. */
export interface Scene extends Rules {
  figures: Rect[];
}

/** The phrases of one printed line, from the left. */
export type Line = Phrase[];

export interface Interval {
  left: number;
  right: number;
}

export interface Cell {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
  words: Word[];
  /** The rest of its text, which is printed on the next page. */
  overflow?: Word[];
}

export interface Table extends Rect {
  /** Row by row. They cover every slot, and a cell starts in every row. */
  cells: Cell[];
  columns: Interval[];
  headerRows: number;
}

export const textOf = ({ words }: Cell): string => words.map(({ text }) => text).join(' ');

const CONTINUED_MARK = /^\(?(?:continued|cont['’]d\.?|cont\.|fortsetzung)\)?$|^\(suite\)$/i;

/** "Description (continued)" names the same column as "Description". */
function asName(words: Word[]): Word[] {
  return words.length > 1 && CONTINUED_MARK.test(words.at(-1)!.text) ? words.slice(0, -1) : words;
}

/** Completes the cells that have text to a rectangle, leaving out the rows in which none starts. */
export function tableOf(
  rect: Rect,
  filled: readonly Cell[],
  columns: readonly Interval[],
  headerRows: number,
): Table {
  const rows = [...new Set(filled.map(({ row }) => row))].sort((a, b) => a - b);
  const before = (row: number): number => rows.findLastIndex((start) => start < row) + 1;
  const slots = rows.map(() => Array.from<Cell | undefined>({ length: columns.length }));
  for (const source of filled) {
    const row = before(source.row);
    const words = source.row < headerRows ? asName(source.words) : source.words;
    const cell = { ...source, words, row, rowSpan: before(source.row + source.rowSpan) - row };
    const covered = slots.slice(row, row + cell.rowSpan);
    const holder = covered
      .flatMap((line) => line.slice(cell.column, cell.column + cell.columnSpan))
      .find(Boolean);
    // Text is never lost where two cells claim one slot.
    if (holder) holder.words = [...holder.words, ...cell.words];
    else for (const line of covered) line.fill(cell, cell.column, cell.column + cell.columnSpan);
  }
  const kept = slots.filter((line, row) => line.some((cell) => cell?.row === row));
  if (kept.length < slots.length)
    return tableOf(
      rect,
      [...new Set(slots.flat())].filter((cell) => cell !== undefined),
      columns,
      before(headerRows),
    );
  const cells = slots.flatMap((line, row) =>
    line.flatMap((cell, column) => {
      if (!cell) return { row, column, rowSpan: 1, columnSpan: 1, words: [] };
      return cell.row === row && cell.column === column ? cell : [];
    }),
  );
  const { left, top, right, bottom } = rect;
  return { left, top, right, bottom, cells, columns: [...columns], headerRows: before(headerRows) };
}
