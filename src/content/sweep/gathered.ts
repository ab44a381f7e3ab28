// The rows and columns that the views of a grid have shown. Rows are told apart by index or position, never by text.
import { attributeOf } from '../../engine/tree/tree.ts';
import type { Column } from '../grids/columns.ts';
import { median, type Piece } from '../grids/drawing.ts';
import type { Measured, Row } from '../grids/measure.ts';
import { viewportOf } from '../grids/scrollers.ts';

type Drawn = Measured['rows'][number];

interface Kept extends Row {
  /** From the top of all that the box scrolls. */
  top: number;
  isBlank: boolean;
  /** The places across at which it has been read. */
  stops: Set<number>;
}

/** The rows of a view that follow each other, by their numbers in the whole list. */
export type Numbered = Map<number, Drawn>;

/**
 * - `past`: the view begins after the last row that is known, so rows may lie between.
 * - `moved`: a known row has another index now.
 * - `unsure`: no row of the view is clearly a known one.
 */
export type Unjoined = 'past' | 'moved' | 'unsure';

/** The share of its values that a row keeps while some of them tick. */
const LIKENESS = 0.75;
/** More rows than a view draws. */
const RECENT_ROWS = 100;

const LOADING = /^(loading|please wait|l[äa]dt|wird geladen|chargement|cargando|caricamento|加载中)\W*$/i;

const textOf = ({ drawing, node }: Piece): string => drawing.text(node);
const rowText = ({ units }: Row): string => units.map(textOf).join('\n');

function showsSame(one: Row, other: Row): boolean {
  if (!one.cells.size && !other.cells.size) return rowText(one) === rowText(other);
  return [...one.cells].every(([key, cell]) => {
    const counterpart = other.cells.get(key);
    return !counterpart || textOf(counterpart) === textOf(cell);
  });
}

const wordsOf = ({ drawing, node }: Piece): string[] =>
  drawing.tree.nodes
    .slice(node.index, node.end)
    .flatMap((each) => (each.kind === 'text' && each.text.trim()) || []);

/** Live prices and "a minute ago" change by themselves. Such a row still begins the same, and keeps a share of its words. */
function resembles(one: Row, other: Row, share: number): boolean {
  const keys = [...one.cells.keys()].filter((key) => other.cells.has(key));
  const [mine, theirs] = [one, other].map(({ cells, units }) =>
    keys.length ? keys.map((key) => textOf(cells.get(key)!)) : units.flatMap(wordsOf),
  ) as [string[], string[]];
  const first = mine.findIndex(Boolean);
  return (
    mine[first] === theirs[first] &&
    mine.filter((text, at) => text === theirs[at]).length >= mine.length * share
  );
}

/** The row says that it is not there yet. */
export function saysLoading(row: Row): boolean {
  const pieces = [...row.units, ...row.cells.values()];
  if (pieces.some(({ node }) => attributeOf(node, 'aria-busy') === 'true')) return true;
  const texts = (row.cells.size ? [...row.cells.values()] : row.units).map(textOf).filter(Boolean);
  return texts.length > 0 && texts.every((text) => LOADING.test(text));
}

export class Gathered {
  readonly rows = new Map<number, Kept>();
  columns: Column[] = [];
  /** The number of the first row that has not been read at every place across. */
  next = 0;
  /** The page's index of row 0, for as long as its indexes can be trusted. */
  #firstIndex: number | undefined;
  /** The shapes of sparse rows that stayed as they were, such as the headings of groups. */
  readonly #realShapes = new Set<string>();
  #usualFill = 0;

  constructor(private readonly box: Element | undefined) {}

  get last(): Kept | undefined {
    return this.rows.get(this.next - 1) ?? this.rows.get(0);
  }

  /** Whether the last row that was read has the highest index that the grid states. */
  reaches(count: number | undefined): boolean {
    return this.#firstIndex !== undefined && count !== undefined && this.#firstIndex + this.next > count;
  }

  #topOf({ band }: Drawn): number {
    return this.box ? band.top - viewportOf(this.box).top + this.box.scrollTop : band.top;
  }

  /** Once it `isLate`, less of a likeness will do for the row that stands in the place of the last known one. */
  number({ rows, pitch }: Measured, isLate: boolean): Numbered | Unjoined {
    const anchor = this.last;
    if (!anchor) return this.#run(rows, 0, 0, pitch);
    const known = Math.max(0, this.next - 1);
    const distance = (row: Drawn): number => Math.abs(this.#topOf(row) - anchor.top);
    const placed = rows.findIndex(
      (row) => distance(row) < Math.min(pitch, row.band.bottom - row.band.top) / 2,
    );
    // Some pages number the elements that they reuse, and not the rows.
    const firstTop = this.rows.get(0)?.top ?? Infinity;
    const [head] = rows as [Drawn];
    if (
      head.band.index === this.#firstIndex &&
      this.#topOf(head) > firstTop + pitch * 2 &&
      !showsSame(head, this.rows.get(0)!)
    )
      this.#firstIndex = undefined;
    const isIndexed = this.#firstIndex !== undefined && head.band.index !== undefined;
    const at = isIndexed ? rows.findIndex(({ band }) => band.index === this.#firstIndex! + known) : placed;
    if (at >= 0 && showsSame(rows[at]!, anchor)) return this.#run(rows, at, known, pitch);
    // Rows of unequal height shift as the page measures them. Two known rows in their order show by how much.
    const before = this.rows.get(known - 1);
    const shifted = rows.flatMap((row, place) =>
      before && place && showsSame(row, anchor) && showsSame(rows[place - 1]!, before) ? place : [],
    );
    if (shifted.length === 1 && !showsSame(before!, anchor))
      return isIndexed ? (at < 0 ? 'unsure' : 'moved') : this.#run(rows, shifted[0]!, known, pitch);
    if (at >= 0 && (resembles(rows[at]!, anchor, isLate ? 0 : LIKENESS) || (isIndexed && isLate)))
      return this.#run(rows, at, known, pitch);
    // After a long jump a page may only guess which rows belong where it has landed.
    const isNew = (row: Drawn): boolean =>
      !row.band.isBlank &&
      !saysLoading(row) &&
      !this.#recent().some((each) => resembles(row, each, LIKENESS));
    if (at >= 0)
      return !isIndexed && isNew(head) && rowText(head) !== rowText(rows.at(-1)!) ? 'past' : 'unsure';
    const isPast = isIndexed
      ? rows.at(-1)!.band.index! > this.#firstIndex! + known
      : this.#topOf(rows.at(-1)!) > anchor.top;
    return isPast ? 'past' : 'unsure';
  }

  #recent(): Kept[] {
    return Array.from({ length: RECENT_ROWS }, (_, back) => this.rows.get(this.next - back) ?? []).flat();
  }

  /** From the row at `start`, which has the given number, to the first gap. */
  #run(rows: readonly Drawn[], start: number, number: number, pitch: number): Numbered {
    const run: Numbered = new Map([[number, rows[start]!]]);
    const usualGap = median(rows.slice(1).map(({ band }, at) => band.top - rows[at]!.band.bottom));
    for (let at = start + 1; at < rows.length; at++) {
      const [{ band }, { band: above }] = [rows[at]!, rows[at - 1]!];
      const follows =
        band.index === undefined
          ? band.top - above.bottom < usualGap + pitch * 0.7
          : band.index === above.index! + 1;
      if (!follows) break;
      run.set(number + at - start, rows[at]!);
    }
    return run;
  }

  /** Whether the row may be a placeholder, or half drawn. */
  looksUnfinished(row: Drawn, { columns, rows }: Measured): boolean {
    if (row.band.isBlank || saysLoading(row)) return true;
    if (this.#realShapes.size && this.#realShapes.has(this.#shapeOf(row))) return false;
    if (!this.columns.length && !columns.length) {
      const text = rowText(row);
      return rows.length > 2 && rows.filter((other) => rowText(other) === text).length * 2 > rows.length;
    }
    const texts = [...row.cells.values()].map(textOf).filter(Boolean);
    const isMarked = row.band.cells[0]?.attributes.includes('role');
    const isHalfDrawn = !!isMarked && row.cells.size < median(rows.map(({ cells }) => cells.size));
    const isUniform = texts.length > 2 && new Set(texts).size === 1;
    return isHalfDrawn || isUniform || texts.length * 3 <= this.#usualFill;
  }

  /** The row has been waited for in vain, so others like it need not be. */
  acceptShapeOf(row: Drawn): void {
    this.#realShapes.add(this.#shapeOf(row));
  }

  #shapeOf(row: Drawn): string {
    if (!row.cells.size) return rowText(row);
    return [...row.cells].map(([key, cell]) => `${key} ${!textOf(cell)}`).join();
  }

  keep(grid: Measured, rows: Numbered, stop: number): void {
    if (!this.rows.size) this.#firstIndex = rows.get(0)?.band.index;
    const fills = [...rows.values()].map(
      ({ cells }) => [...cells.values()].filter(({ drawing, node }) => drawing.hasContent(node)).length,
    );
    this.#usualFill = Math.min(this.#usualFill || Infinity, median(fills));
    for (const [number, row] of rows) {
      const kept = this.rows.get(number) ?? {
        ...row,
        cells: new Map(),
        top: 0,
        isBlank: true,
        stops: new Set(),
      };
      this.rows.set(number, kept);
      kept.top = this.#topOf(row);
      if (number < this.next) continue;
      kept.isBlank &&= row.band.isBlank;
      kept.stops.add(stop);
      for (const [key, cell] of row.cells) if (!kept.cells.has(key)) kept.cells.set(key, cell);
    }
    this.#addColumns(grid.columns);
  }

  /** Moves on past the rows that have been read at all the stops. */
  advance(stops: readonly number[]): void {
    while (stops.every((stop) => this.rows.get(this.next)?.stops.has(stop))) this.next++;
  }

  /** A new column goes before the next one that is known, such as one that is pinned to the right. */
  #addColumns(columns: readonly Column[]): void {
    let before = this.columns.length;
    for (const column of columns.toReversed()) {
      const known = this.columns.findIndex(({ key }) => key === column.key);
      if (known < 0) this.columns.splice(before, 0, column);
      else before = known;
    }
    if (this.columns.every(({ index }) => index !== undefined))
      this.columns.sort((a, b) => a.index! - b.index!);
  }

  /** The rows from `first` up to `end`. All but the last few are forgotten, which are needed to go on. */
  take(first: number, end: number): Row[] {
    const taken: Row[] = [];
    for (let number = first; number < end; number++) {
      const row = this.rows.get(number)!;
      if (!row.isBlank) taken.push(row);
      if (number < end - 2) this.rows.delete(number);
    }
    return taken;
  }
}
