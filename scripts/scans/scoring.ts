// Holds the tables that were read from a document against its true ones.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { groupBy } from '../../src/engine/grouping.ts';

const place = z.object({ row: z.int(), col: z.int() });
const span = place.extend({ rowSpan: z.int(), colSpan: z.int() });

export const trueTables = z.array(z.object({ cells: z.array(span.extend({ text: z.string() })) }));

/** As `factpin tables` prints them. */
export const foundTables = z.array(
  z.object({
    cells: z.array(z.array(z.string())),
    spans: z.array(span).default([]),
    unsure: z.array(place).default([]),
  }),
);

type Cell = z.infer<typeof span> & { text: string; isUnsure?: boolean };
/** A table is its filled cells. */
export type Table = Cell[];

export function tableOf({ cells, spans, unsure }: z.infer<typeof foundTables>[number]): Table {
  return cells.flatMap((texts, row) =>
    texts.flatMap((text, col) => {
      const cover = spans.find(
        (each) =>
          row >= each.row &&
          row < each.row + each.rowSpan &&
          col >= each.col &&
          col < each.col + each.colSpan,
      );
      const isUnsure = unsure.some((each) => each.row === row && each.col === col);
      const cell = { row, col, rowSpan: 1, colSpan: 1, ...cover, text, isUnsure };
      return text.trim() && cell.row === row && cell.col === col ? [cell] : [];
    }),
  );
}

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Each cell with its nearest neighbours to the right and below, by their letters and digits. */
function adjacencies(table: Table): string[] {
  const axes = [
    ['row', 'rowSpan', 'col'],
    ['col', 'colSpan', 'row'],
  ] as const;
  return axes.flatMap(([line, length, along]) => {
    const slots = table.flatMap((cell) =>
      Array.from({ length: cell[length] }, (_, step) => ({ at: cell[line] + step, cell })),
    );
    const pairs = new Map<string, string>();
    for (const inLine of groupBy(slots, ({ at }) => at).values()) {
      const cells = inLine.map(({ cell }) => cell).sort((a, b) => a[along] - b[along]);
      for (const [index, next] of cells.slice(1).entries()) {
        const cell = cells[index]!;
        pairs.set(
          [cell.row, cell.col, next.row, next.col].join(),
          [line, lettersOf(cell.text), lettersOf(next.text)].join(),
        );
      }
    }
    return [...pairs.values()];
  });
}

export interface Structure {
  precision: number;
  recall: number;
}

export const f1Of = ({ precision, recall }: Structure): number =>
  (2 * precision * recall) / (precision + recall) || 0;

export function scoreStructure(found: readonly Table[], truth: readonly Table[]): Structure {
  const [given, wanted] = [found.flatMap(adjacencies), truth.flatMap(adjacencies)];
  const left = groupBy(wanted, (pair) => pair);
  const right = given.filter((pair) => left.get(pair)?.pop()).length;
  return { precision: right / given.length || 0, recall: right / wanted.length };
}

/** Spaces and the length of a dash are no part of a number. Its sign and separators are. */
const spelling = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\s/g, '')
    .replace(/[‐-―−]/g, '-');
const isNumeric = (text: string): boolean => /^\P{L}*\d\P{L}*$/u.test(text);

function likeness(a: Cell, b: Cell): number {
  const [x, y] = [spelling(a.text), spelling(b.text)];
  return 1 - distance(x, y) / Math.max(x.length, y.length);
}

interface Alignment {
  score: number;
  pairs: [truth: Cell, found: Cell][];
}

/** Pairs the cells of two rows in their order. Any pair is better than none, so that garbled cells count as misread. */
function align(truth: readonly Cell[], found: readonly Cell[]): Alignment {
  const none: Alignment = { score: 0, pairs: [] };
  let above = [none, ...found.map(() => none)];
  for (const cell of truth) {
    const line = [none];
    for (const [index, other] of found.entries()) {
      const { score, pairs } = above[index]!;
      const paired: Alignment = {
        score: score + 0.01 + likeness(cell, other),
        pairs: [...pairs, [cell, other]],
      };
      line.push([above[index + 1]!, line[index]!].reduce((a, b) => (b.score > a.score ? b : a), paired));
    }
    above = line;
  }
  return above.at(-1)!;
}

export interface NumberReading {
  truth: string;
  found?: string;
  /** A number is `misplaced` if it was read rightly but is not a cell by itself, or if no cell of its row pairs with it. */
  outcome: 'right' | 'misread' | 'misplaced';
  isUnsure?: boolean;
}

/** Each true row takes the found row that is most like it, the best matches first. */
export function scoreNumbers(found: readonly Table[], truth: readonly Table[]): NumberReading[] {
  const rowsOf = (tables: readonly Table[]): Cell[][] =>
    tables.flatMap((table) => [
      ...groupBy(
        table.toSorted((a, b) => a.col - b.col),
        ({ row }) => row,
      ).values(),
    ]);
  const foundRows = rowsOf(found);
  const matches = rowsOf(truth).flatMap((row) =>
    foundRows.map((other) => {
      const { score, pairs } = align(row, other);
      return { row, other, pairs, share: (2 * score) / (row.length + other.length) };
    }),
  );
  const taken = new Set<Cell[]>();
  const partners = new Map<Cell, Cell>();
  for (const { row, other, pairs, share } of matches.sort((a, b) => b.share - a.share)) {
    if (share < 0.5 || taken.has(row) || taken.has(other)) continue;
    taken.add(row).add(other);
    for (const [cell, partner] of pairs) partners.set(cell, partner);
  }
  const wordsOf = (text: string): string[] => text.split(/\s+/).map(spelling);
  return truth.flat().flatMap((cell): NumberReading[] => {
    if (!isNumeric(cell.text)) return [];
    const { text, isUnsure } = partners.get(cell) ?? {};
    const reading = { truth: cell.text, found: text, isUnsure };
    if (text !== undefined && spelling(text) === spelling(cell.text))
      return [{ ...reading, outcome: 'right' }];
    const isMisplaced =
      text === undefined ||
      wordsOf(text).includes(spelling(cell.text)) ||
      wordsOf(cell.text).includes(spelling(text));
    return [{ ...reading, outcome: isMisplaced ? 'misplaced' : 'misread' }];
  });
}
