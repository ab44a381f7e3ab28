/** Tables whose columns are drawn. Their rows may be drawn too, or be left to the lines of text. */
import { around, between, holdsMiddle, middleX, middleY, type Rect, runsOf } from '../text/geometry.ts';
import { phraseOf } from '../text/lines.ts';
import type { Word } from '../text/words.ts';
import { boxesOf, cellsIn, edgeUnderSpanningName, slotOf } from './boxes.ts';
import { type Lattice, latticesOf, withHorizontals } from './lattices.ts';
import { type Cell, type Line, type Scene, type Table, tableOf, textOf } from './model.ts';
import { linesOf } from './phrases.ts';
import { isOnlyHeader, withLabels, withNames } from './surroundings.ts';
import { type CellText, cellTextOf } from './cell-text.ts';
import { groupRows, recordCount } from './rows.ts';
import { COLUMN, TABLE } from './thresholds.ts';
import { isMeasure, isNumber } from './wording.ts';

/** Whether some drawn column holds several columns of numbers. Then alignment is the better guide. */
function hidesColumns(lines: readonly Line[], { xs }: Lattice): boolean {
  const counts = xs.map(() => ({ lines: 0, split: 0 }));
  for (const line of lines) {
    for (const run of runsOf(line, (a, b) => slotOf(xs, middleX(a)) !== slotOf(xs, middleX(b)))) {
      const count = counts[slotOf(xs, middleX(run[0]!))]!;
      count.lines++;
      if (run.slice(1).some(({ text }) => isNumber(text) && !/^\(\d\)$/.test(text))) count.split++;
    }
  }
  return counts.some((count) => count.split >= 2 && count.split * 2 > count.lines);
}

/** The edges between records that share one ruled band. */
function undrawnRowEdges(lines: readonly Line[], { xs, ys }: Lattice): number[] {
  const entries = lines.map((line) => {
    const byColumn = runsOf(
      line.flatMap(({ words }) => words),
      (a, b) => slotOf(xs, middleX(a)) !== slotOf(xs, middleX(b)),
    );
    return cellTextOf(
      byColumn
        .map(phraseOf)
        .map((phrase) => ({ phrase, column: slotOf(xs, middleX(phrase)), columnSpan: 1 })),
    );
  });
  const bandOf = (entry: CellText): number => slotOf(ys, middleY(entry));
  const bands = runsOf(entries, (a, b) => bandOf(a) !== bandOf(b));
  const fewBands = bands.length <= 3;
  const most = Math.max(...bands.map((band, index) => recordCount(band, fewBands && index > 0)));
  if (most < (fewBands ? 2 : TABLE.unruledRecords)) return [];
  return bands
    .filter((band, index) => recordCount(band, fewBands && index > 0) > 1)
    .flatMap((band) => {
      const rows = groupRows(band, []).map(around);
      return rows.slice(1).map((row, index) => (rows[index]!.bottom + row.top) / 2);
    });
}

/** A title or a note that stands inside the frame is no row. */
function withoutBanners(cells: Cell[]): Cell[] {
  const first = cells.reduce((least, { column }) => Math.min(least, column), Infinity);
  const last = cells.reduce((most, { column }) => Math.max(most, column), 0);
  const isRow = ({ column, columnSpan }: Cell): boolean => column > first || column + columnSpan <= last;
  return cells.slice(cells.findIndex(isRow), cells.findLastIndex(isRow) + 1);
}

/** The first row, and the rows that its spanning cells reach into or are divided by. */
function headerEnd(cells: readonly Cell[]): number {
  const rows = runsOf(cells, (a, b) => a.row !== b.row);
  const measures = (row: Cell[]): Cell[] => row.filter((cell) => isMeasure(textOf(cell)));
  const isBold = (row: Cell[]): boolean => row.every(({ words }) => words[0]!.bold);
  const [top, next] = rows;
  const hasCorner =
    rows.slice(1).every((row) => row[0]!.column < top![0]!.column) &&
    !measures(top!).some((cell) => /[.,]\d/.test(textOf(cell)));
  const setApart = hasCorner || (isBold(top!) && !isBold(next!));
  if (measures(top!).length && !setApart) return 0;
  if (top!.length === 2 && textOf(top![0]!).endsWith(':')) return 0;
  let end = 0;
  for (const [index, row] of rows.slice(0, -1).entries()) {
    const divides = rows[index - 1]?.some(
      (upper) =>
        row.filter(({ column }) => column >= upper.column && column < upper.column + upper.columnSpan)
          .length > 1,
    );
    if (index && row[0]!.row >= end && !(divides && measures(row).length * 2 < row.length)) break;
    end = Math.max(end, ...row.map((cell) => cell.row + cell.rowSpan));
  }
  return end > rows.at(-1)![0]!.row ? next![0]!.row : end;
}

/** Leaves out empty columns. Without a header the wide ones stay, since a page before may fill them. */
function withoutSpacers(
  cells: Cell[],
  { xs }: Lattice,
  hasHeader: boolean,
): { cells: Cell[]; edges: number[] } {
  const starts = [...new Set(cells.map(({ column }) => column))].sort((a, b) => a - b);
  // Two starts are one column where no cell ends between them.
  const kept = starts.filter(
    (start, index) =>
      !index ||
      cells.some(
        (cell) =>
          cell.column + cell.columnSpan > starts[index - 1]! && cell.column + cell.columnSpan <= start,
      ),
  );
  const isEmpty = (column: number): boolean =>
    cells.every((cell) => column < cell.column || column >= cell.column + cell.columnSpan);
  for (const [column, right] of hasHeader ? [] : xs.slice(1).entries()) {
    if (right - xs[column]! > COLUMN.leastWidth * cells[0]!.words[0]!.size && isEmpty(column))
      kept.push(column);
  }
  kept.sort((a, b) => a - b);
  const at = (column: number): number => kept.findLastIndex((start) => start <= column);
  return {
    edges: [...kept.map((start) => xs[start]!), xs.at(-1)!],
    cells: cells.map((cell) => ({
      ...cell,
      column: at(cell.column),
      columnSpan: at(cell.column + cell.columnSpan - 1) - at(cell.column) + 1,
    })),
  };
}

function isChart(lattice: Lattice, boxes: readonly Cell[], { figures }: Scene): boolean {
  const filled = boxes.filter(({ words }) => words.length > 0);
  const rows = new Set(filled.map(({ row }) => row));
  const columns = new Set(filled.map(({ column }) => column));
  const used = boxes.filter(({ row, column }) => rows.has(row) && columns.has(column));
  const curves = figures.filter((figure) => holdsMiddle(lattice, figure)).length;
  return (
    filled.length < TABLE.filled * used.length ||
    (curves >= TABLE.figures && filled.length < (1 - TABLE.filled) * boxes.length) ||
    !filled.length
  );
}

function tableIn(lattice: Lattice, words: readonly Word[], scene: Scene): Table | undefined {
  const lines = linesOf(words, scene);
  if (hidesColumns(lines, lattice)) return undefined;
  const byRows = withHorizontals(
    lattice,
    undrawnRowEdges(lines, lattice).map((y) => between(lattice.left, y, lattice.right, y)),
  );
  const underNames = boxesOf(byRows, words).flatMap((box) => {
    const y = edgeUnderSpanningName(box, byRows);
    return y === undefined
      ? []
      : between(lattice.xs[box.column]!, y, lattice.xs[box.column + box.columnSpan]!, y);
  });
  const whole = withHorizontals(byRows, underNames);
  const { ys } = whole;
  const filled = withoutBanners(cellsIn(whole, words));
  const rows = runsOf(filled, (a, b) => a.row !== b.row);
  if (rows.filter((row) => row.length > 1).length < 2) return undefined;
  const headerRows = headerEnd(filled);
  const { cells, edges } = withoutSpacers(filled, lattice, headerRows > 0);
  const columns = edges.slice(1).map((right, index) => ({ left: edges[index]!, right }));
  const bottom = cells.reduce((most, cell) => Math.max(most, ys[cell.row + cell.rowSpan]!), -Infinity);
  return tableOf({ ...lattice, top: ys[cells[0]!.row]!, bottom }, cells, columns, headerRows);
}

/** `charts` are the rules of the lattices that turned out to be axes, bars and grid lines. */
export function findRuledTables(words: readonly Word[], scene: Scene): { tables: Table[]; charts: Rect[] } {
  const tables: Table[] = [];
  let charts: Rect[] = [];
  let free = words;
  const lattices = latticesOf(scene).filter(({ xs, ys }) => xs.length > 2 && ys.length > 2);
  for (const lattice of lattices) {
    const inside = free.filter((word) => holdsMiddle(lattice, word));
    if (isChart(lattice, boxesOf(lattice, inside), scene)) {
      charts = charts.concat(lattice.uprights, lattice.levels);
      continue;
    }
    const table = tableIn(lattice, inside, scene);
    if (!table || isOnlyHeader(table, free, scene)) continue;
    const loose = free.filter((word) => !lattices.some((each) => holdsMiddle(each, word)));
    const whole = withNames(withLabels(lattice, table, loose, scene), table, loose, scene);
    const all = [...inside, ...loose.filter((word) => holdsMiddle(whole, word))];
    tables.push(whole === lattice ? table : (tableIn(whole, all, scene) ?? table));
    const taken = new Set(all);
    free = free.filter((word) => !taken.has(word));
  }
  return { tables, charts };
}
