/** Makes cells of the boxes of a lattice. */
import { around, middleX, middleY, overlapY, runsOf } from '../text/geometry.ts';
import { intoLines } from '../text/lines.ts';
import type { Word } from '../text/words.ts';
import { Groups, type Lattice, sidesOf } from './lattices.ts';
import type { Cell } from './model.ts';
import { GAP, LEADING } from './thresholds.ts';
import { isValue, startsMidSentence } from './wording.ts';

export function slotOf(edges: readonly number[], position: number): number {
  return Math.max(
    0,
    Math.min(
      edges.length - 2,
      edges.findLastIndex((edge) => edge <= position),
    ),
  );
}

/** Where a box covers several columns and its words keep clear of an edge between them, the edge is meant. */
function splitAcross(box: Cell, { xs }: Lattice): Cell[] {
  const cuts = [box.column];
  for (let column = box.column + 1; column < box.column + box.columnSpan; column++) {
    const x = xs[column]!;
    const before = box.words.filter((word) => middleX(word) < x);
    const after = box.words.filter((word) => middleX(word) >= x);
    if (!after.length || !before.some((word) => middleX(word) > xs[cuts.at(-1)!]!)) continue;
    const [end, start] = [around(before).right, around(after).left];
    if (end <= x + 1 && start >= x - 1 && start - end > GAP.tight * after[0]!.size) cuts.push(column);
  }
  return cuts.map((column, index) => {
    const end = cuts[index + 1] ?? box.column + box.columnSpan;
    const words = box.words.filter(
      (word) => cuts.length === 1 || (slotOf(xs, middleX(word)) >= column && slotOf(xs, middleX(word)) < end),
    );
    return { ...box, column, columnSpan: end - column, words };
  });
}

/** The edge between a name over several columns and the names below it, where they share one box. */
export function edgeUnderSpanningName(box: Cell, lattice: Lattice): number | undefined {
  if (box.columnSpan === 1 || box.rowSpan > 1) return undefined;
  const lines = intoLines(box.words);
  const count = (words: Word[]): number => splitAcross({ ...box, words }, lattice).length;
  if (lines.length < 2 || count(lines[0]!) > 1 || count(lines.slice(1).flat()) < Math.max(2, box.columnSpan))
    return undefined;
  return (around(lines[0]!).bottom + around(lines[1]!).top) / 2;
}

/** Labels and values are often left unruled beside rows that are ruled. A wrapped text stays whole. */
function splitDown(box: Cell, { ys }: Lattice): Cell[] {
  if (box.rowSpan === 1 || box.words.some(({ turn }) => turn !== 0)) return [box];
  const lines = intoLines(box.words);
  const rowOf = (line: Word[]): number => slotOf(ys, middleY(line[0]!));
  const textOf = (line: Word[]): string => line.map(({ text }) => text).join(' ');
  const rows = new Set(lines.map(rowOf));
  const onePerRow = rows.size === box.rowSpan && box.rowSpan > 2;
  const parts = runsOf(lines, (above, below) => {
    const [edge, first] = [ys[rowOf(below)]!, below[0]!];
    if (rowOf(above) === rowOf(below) || first.top < edge - LEADING.overhang * first.size) return false;
    if (isValue(textOf(above)) && isValue(textOf(below))) return true;
    if (-overlapY(above[0]!, first) > LEADING.wrapped * first.size) return true;
    return (
      (onePerRow || box.rowSpan > 4) && !startsMidSentence(textOf(below)) && lines.length * 3 > box.rowSpan
    );
  });
  if (parts.length < 2) return [box];
  const starts = parts.map((part, index) => (index ? rowOf(part[0]!) : box.row));
  return parts.map((part, index) => ({
    ...box,
    row: starts[index]!,
    rowSpan: (starts[index + 1] ?? box.row + box.rowSpan) - starts[index]!,
    words: part.flat(),
  }));
}

/** Cuts a box that is no rectangle into rectangles: its runs in each row, stacked where they are alike. */
function rectanglesOf(slots: number[], width: number): Cell[] {
  const rectangles: Cell[] = [];
  for (const run of runsOf(slots, (a, b) => b !== a + 1 || b % width === 0)) {
    const [row, column] = [Math.floor(run[0]! / width), run[0]! % width];
    const above = rectangles.findLast(
      (each) => each.column === column && each.columnSpan === run.length && each.row + each.rowSpan === row,
    );
    if (above) above.rowSpan++;
    else rectangles.push({ row, column, rowSpan: 1, columnSpan: run.length, words: [] });
  }
  return rectangles;
}

/** Every box, with or without text. */
export function boxesOf(lattice: Lattice, words: readonly Word[]): Cell[] {
  const { xs, ys } = lattice;
  const { above, before } = sidesOf(lattice);
  const [width, height] = [xs.length - 1, ys.length - 1];
  const groups = new Groups(width * height);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const slot = row * width + column;
      if (row && !above[row]![column]) groups.join(slot, slot - width);
      if (column && !before[column]![row]) groups.join(slot, slot - 1);
    }
  }
  const boxes = groups.all().flatMap((slots) => rectanglesOf(slots, width));
  const owners = Array.from<Cell>({ length: width * height });
  for (const box of boxes) {
    for (let row = box.row; row < box.row + box.rowSpan; row++) {
      owners.fill(box, row * width + box.column, row * width + box.column + box.columnSpan);
    }
  }
  for (const word of words)
    owners[slotOf(ys, middleY(word)) * width + slotOf(xs, middleX(word))]!.words.push(word);
  return boxes;
}

/** The boxes that hold text, divided where they hold the text of several cells. */
export function cellsIn(lattice: Lattice, words: readonly Word[]): Cell[] {
  return boxesOf(lattice, words)
    .filter((box) => box.words.length > 0)
    .flatMap((box) => splitAcross(box, lattice))
    .flatMap((box) => splitDown(box, lattice))
    .sort((a, b) => a.row - b.row || a.column - b.column);
}
