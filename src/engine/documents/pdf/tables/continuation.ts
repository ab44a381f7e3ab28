/** Follows tables from page to page, and past notes that interrupt them. */
import { around } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';
import type { Word } from '../text/words.ts';
import { type Line, type Interval, type Table, textOf } from './model.ts';
import { hasMeasures } from './regions.ts';
import { TABLE } from './thresholds.ts';
import { isCaption, isDate } from './wording.ts';

const CONTINUED = /continued|cont['’.]|fortsetzung|suite/i;

const overlaps = (a: Interval, b: Interval): boolean => a.left < b.right && b.left < a.right;

const headerOf = ({ cells, headerRows }: Table): string =>
  cells
    .filter(({ row }) => row < headerRows)
    .map(textOf)
    .join('|')
    .toLowerCase();

/** Whether lines without a header stand in the columns of a table. */
function fitsColumns(lines: readonly Line[], columns: readonly Interval[]): boolean {
  const rows = lines.filter((line) => line.length > 1);
  const placesOf = (line: Line): number[][] =>
    line.map((phrase) => columns.flatMap((column, index) => (overlaps(column, phrase) ? index : [])));
  const fitting = rows
    .map(placesOf)
    .filter(
      (places) => places.every((each) => each.length === 1) && new Set(places.flat()).size === places.length,
    );
  return (
    rows.some(hasMeasures) &&
    fitting.length >= TABLE.nearlyAll * rows.length &&
    new Set(fitting.flat(2)).size * 2 > columns.length
  );
}

/** The columns of a table, moved to where lines without a header stand in them. A page may be printed to one side. */
export function columnsGoingOn(lines: readonly Line[], { columns }: Table): Interval[] | undefined {
  const rows = lines.filter((line) => line.length > 1);
  const { left, right } = around(rows.flat());
  const [atLeft, atRight] = [left - columns[0]!.left, right - columns.at(-1)!.right];
  const em = rows[0]![0]!.size;
  const isDated = rows.some(([first]) => isDate(first!.text));
  const shifts = Math.abs(atLeft - atRight) < em / 2 ? [atRight, 0] : isDated ? [0, atLeft] : [0];
  return shifts
    .map((shift) => columns.map((column) => ({ left: column.left + shift, right: column.right + shift })))
    .find((moved) => fitsColumns(lines, moved));
}

/** A header without the lone lines above it that name a section: they are larger, say "continued", or top a known header. */
export function withoutSectionName(header: Line[], tables: readonly Table[]): Line[] {
  const start = header.findIndex((line) => line.length > 1);
  if (start <= 0) return header;
  const [title, names] = [header[start - 1]![0]!, header.slice(start)];
  const [first] = names[0] as [Phrase];
  const isTitle =
    (title.left < first.right && title.size > first.size * 1.05) ||
    CONTINUED.test(title.text) ||
    repeatedHeaderLength(names, tables) === names.length;
  return isTitle ? names : header;
}

/** How many lines repeat the header of one of the tables, if any do. What follows them may be half a row. */
export function repeatedHeaderLength(lines: readonly Line[], tables: readonly Table[]): number | undefined {
  const spell = (holders: readonly { words: Word[] }[]): string =>
    holders
      .flatMap(({ words }) => words.map(({ text }) => text))
      .sort()
      .join(' ');
  const headers = new Set(
    tables.map(({ cells, headerRows }) => spell(cells.filter(({ row }) => row < headerRows))),
  );
  const last = lines.findIndex((_, index) => headers.has(spell(lines.slice(0, index + 1).flat())));
  return last < 0 ? undefined : last + 1;
}

interface Series {
  id: number;
  /** The latest part with a header, or else the first part. */
  model: Table;
  lastPage: number;
  /** Whether its latest part was the last or the largest table of its page. */
  open: boolean;
}

function resembles(model: Table, table: Table): boolean {
  if (model.columns.length !== table.columns.length) return false;
  if (table.headerRows) return headerOf(model) === headerOf(table);
  return [0, model.columns[0]!.left - table.columns[0]!.left].some((shift) =>
    table.columns.every(({ left, right }, index) =>
      overlaps({ left: left + shift, right: right + shift }, model.columns[index]!),
    ),
  );
}

/** Numbers the tables of a document. The parts of one table get the same number. */
export class TableNumbers {
  #series: Series[] = [];
  #count = 0;
  #page = 0;

  /** The tables that may go on, the latest first. */
  get open(): Table[] {
    return this.#series
      .filter(({ open }) => open)
      .map(({ model }) => model)
      .reverse();
  }

  /** Takes a page's tables and its other lines of text, in the order of reading. */
  addPage(items: readonly (Table | string)[]): Map<Table, number> {
    const page = ++this.#page;
    const tables = items.filter((item) => typeof item !== 'string');
    const largest = tables.toSorted((a, b) => b.cells.length - a.cells.length)[0];
    const numbers = new Map<Table, number>();
    let titled = false;
    for (const item of items) {
      if (typeof item === 'string') {
        titled = (titled || isCaption(item)) && !CONTINUED.test(item);
        continue;
      }
      // A page's own small tables, such as the details of the account, may stand before the one that runs on.
      const leads = item === tables[0] || item === largest;
      const earlier = this.#series.findLast(
        ({ model, lastPage, open }) =>
          (lastPage === page
            ? !item.headerRows && model.headerRows > 0
            : open && (leads || !item.headerRows)) && resembles(model, item),
      );
      const series = titled ? undefined : earlier;
      const id = series?.id ?? ++this.#count;
      const model = series && !item.headerRows ? series.model : item;
      this.#series = this.#series.filter((each) => each !== series);
      this.#series.push({ id, model, lastPage: page, open: item === tables.at(-1) || item === largest });
      numbers.set(item, id);
      titled = false;
    }
    // One page without tables may come between: statements print their terms on the back.
    this.#series = this.#series.filter(({ lastPage }) => lastPage >= (tables.length ? page : page - 1));
    return numbers;
  }
}
