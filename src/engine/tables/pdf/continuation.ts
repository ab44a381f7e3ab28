/** Tells when a table is the next part of the last table of the page before. */
import type { Rect } from '../../pdf/geometry.ts';
import type { Word } from '../../pdf/words.ts';
import { type Line, type Span, type Table, textOf } from './model.ts';
import { hasMeasures } from './regions.ts';
import { RULE } from './thresholds.ts';
import { isCaption } from './wording.ts';

const overlaps = (a: Span, b: Span): boolean => a.left < b.right && b.left < a.right;

const headerOf = ({ cells, headerRows }: Table): string =>
  cells
    .filter(({ row }) => row < headerRows)
    .map(textOf)
    .join('|')
    .toLowerCase();

/** Whether lines without a header stand in the columns of a table. */
export function fitsColumns(lines: readonly Line[], { columns }: Table): boolean {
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
    fitting.length >= RULE.across * rows.length &&
    new Set(fitting.flat(2)).size * 2 > columns.length
  );
}

/** `blocks` are the page's paragraphs and tables in the order of reading. */
export function continues(
  earlier: Table,
  table: Table,
  blocks: readonly (Table | (Rect & { lines: Word[][] }))[],
): boolean {
  if (earlier.columns.length !== table.columns.length) return false;
  const above = blocks
    .slice(0, blocks.indexOf(table))
    .flatMap((block) => ('lines' in block ? block.lines : []));
  const titles = above.map((line) => line.map(({ text }) => text).join(' '));
  const saysSo = /continued|cont['’.]|fortsetzung|suite/i.test(titles.join(' '));
  if (titles.some(isCaption) && !saysSo) return false;
  if (table.headerRows) return headerOf(earlier) === headerOf(table);
  return table.columns.every((column, index) => overlaps(column, earlier.columns[index]!));
}
