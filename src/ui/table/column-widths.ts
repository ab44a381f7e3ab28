import type { Column } from '../../engine/plan/batch.ts';
import type { Row } from '../../engine/run/rows.ts';
import { cellText, cellUnit, isNumeric } from './cell-text.ts';
import { hasProblem } from './source.ts';

const PADDING_PX = 20;
const ICON_PX = 18;
const NARROWEST_PX = 48;
/** More than fits in the widest column. */
const MEASURED_CHARACTERS = 100;

const ruler = new OffscreenCanvas(0, 0).getContext('2d')!;

/**
 * Widths that fit the headers and these rows. They never shrink from `before`, so that the columns hold still
 * while scrolling. Text is cut at `widestPx`; a number never is, since its front would read as another number.
 */
export function columnWidths(columns: Column[], rows: Row[], widestPx: number, before: number[]): number[] {
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  const measure = (text: string): number => ruler.measureText(text.slice(0, MEASURED_CHARACTERS)).width;
  ruler.font = `600 ${fontSize} ${fontFamily}`;
  const headers = columns.map(({ id }) => Math.min(measure(id), widestPx));
  ruler.font = `${fontSize} ${fontFamily}`;
  return columns.map((column, index) => {
    let width = headers[index]!;
    // The addresses of a column all begin alike, so more of them would only push the values out of sight.
    const widestText = column.type === 'url' ? widestPx / 2 : widestPx;
    for (const { cells } of rows) {
      const cell = cells[index]!;
      // Cells draw every digit as wide as a zero.
      const text = `${cellText(cell).replace(/\d/g, '0')} ${cellUnit(cell, column) ?? ''}`.trim();
      const needed = measure(text) + (hasProblem(cell) ? ICON_PX : 0);
      width = Math.max(width, isNumeric(column) ? needed : Math.min(needed, widestText));
    }
    return Math.max(Math.ceil(width) + PADDING_PX, before[index] ?? NARROWEST_PX);
  });
}
