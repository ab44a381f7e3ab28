/** Boxes are often drawn around only a part of a table: its values, its body, or its header. */
import {
  around,
  between,
  holdsMiddle,
  middleX,
  middleY,
  overlapY,
  type Rect,
  runsOf,
} from '../text/geometry.ts';
import type { Word } from '../text/words.ts';
import { slotOf } from './boxes.ts';
import type { Lattice } from './lattices.ts';
import { type Line, type Scene, type Table, textOf } from './model.ts';
import { linesOf } from './phrases.ts';
import { COLUMN, LEADING, TABLE } from './thresholds.ts';
import { isCaption, isMeasure, isValue, startsMidSentence } from './wording.ts';

const emOf = ({ cells }: Table): number => cells.find(({ words }) => words.length)!.words[0]!.size;

const linesIn = (area: Rect, words: readonly Word[], scene: Scene): Line[] =>
  linesOf(
    words.filter((word) => holdsMiddle(area, word)),
    scene,
  );

/** Whether the boxes are only the header of a table whose rows follow unruled. */
export function isOnlyHeader(table: Table, words: readonly Word[], scene: Scene): boolean {
  if (table.cells.some((cell) => cell.row >= table.headerRows && isMeasure(textOf(cell)))) return false;
  const [below] = linesIn(
    { ...table, top: table.bottom, bottom: table.bottom + (1 + LEADING.blank) * emOf(table) },
    words,
    scene,
  );
  return (
    table.cells.at(-1)!.row < TABLE.unruledRecords &&
    below !== undefined &&
    below.length > 1 &&
    below.some(({ text }) => isMeasure(text))
  );
}

/** The lattice with a column for the labels to its left, if it holds values only and each row has a label. */
export function withLabels(lattice: Lattice, table: Table, words: readonly Word[], scene: Scene): Lattice {
  const firsts = table.cells.filter(({ row, column }) => column === 0 && row >= table.headerRows);
  if (firsts.filter((cell) => isValue(textOf(cell))).length < COLUMN.values * firsts.length) return lattice;
  const area = { ...lattice, left: lattice.left - TABLE.labelWidth * emOf(table), right: lattice.left };
  const lines = linesIn(area, words, scene);
  const rows = runsOf(
    lines.flat(),
    (a, b) => slotOf(lattice.ys, middleY(a)) !== slotOf(lattice.ys, middleY(b)),
  );
  const labels = rows.filter((row) => !startsMidSentence(row[0]!.text));
  if (
    lines.some((line) => line.length > 1) ||
    labels.length < TABLE.nearlyAll * Math.max(firsts.length, rows.length)
  )
    return lattice;
  const { left } = around(lines.flat());
  return {
    ...lattice,
    left,
    xs: [left, ...lattice.xs],
    levels: [...lattice.levels, ...lattice.ys.map((y) => between(left, y, lattice.left, y))],
    uprights: [...lattice.uprights, { ...lattice, right: lattice.left }],
  };
}

/** The lattice with a row for the names that stand right above its columns, if it has no header within. */
export function withNames(lattice: Lattice, table: Table, words: readonly Word[], scene: Scene): Lattice {
  if (table.headerRows) return lattice;
  const em = emOf(table);
  const area = { ...lattice, top: lattice.top - TABLE.headerLines * em, bottom: lattice.top };
  let names: Rect = { ...lattice, bottom: lattice.top };
  for (const line of linesIn(area, words, scene).reverse()) {
    const columns = new Set(line.map((name) => slotOf(lattice.xs, middleX(name))));
    const isNames =
      columns.size === line.length &&
      line.length * 2 > table.columns.length &&
      !line.some(({ text }) => isMeasure(text) || isCaption(text));
    if (!isNames || -overlapY(around(line), names) > LEADING.blank * em) break;
    names = around([names, ...line]);
  }
  const { top } = names;
  if (top === lattice.top) return lattice;
  return {
    ...lattice,
    top,
    ys: [top, ...lattice.ys],
    levels: [...lattice.levels, { ...lattice, bottom: lattice.top }],
    uprights: [...lattice.uprights, ...lattice.xs.map((x) => between(x, top, x, lattice.top))],
  };
}
