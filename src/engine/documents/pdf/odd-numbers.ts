/** A recognised number that is written unlike the others of its column may have lost or changed its separator. */
import { groupBy } from '../../grouping.ts';
import { type Cell, type Table, textOf } from './tables/model.ts';
import { isValue } from './tables/wording.ts';
import type { Word } from './text/words.ts';

const NUMBER = /^[^\p{L}\d]*\d[\d.,]*[^\p{L}\d]*$/u;
/** So many cells must agree, and so large a share of the column, before the others count as odd. */
const HABIT = { cells: 4, share: 0.8 };
const MIN_COMMA_SHARE = 0.1;

/** The last separator and how many digits follow it, as in `.2`. */
function endingOf(text: string): string {
  const [, separator = '', digits = ''] = /([.,])(\d+)\D*$/.exec(text) ?? [];
  return separator && separator + digits.length;
}

/**
 * In small print a comma loses its tail, which makes a number a thousand times smaller. That may happen to most of a
 * table, so a few commas between thousands cast doubt on all the points.
 */
function markLostCommas(cells: readonly Cell[]): void {
  const words = cells.flatMap((cell) => cell.words);
  const [commas, points] = [/^\D*[1-9]\d{0,2},\d{3}(?!\d)/, /^\D*[1-9]\d{0,2}\.\d{3}(?!\d)/].map((pattern) =>
    words.filter(({ text }) => pattern.test(text)),
  ) as [Word[], Word[]];
  if (commas.length >= MIN_COMMA_SHARE * points.length)
    for (const word of points) word.recognition &&= 'unsure';
}

/** Tesseract prefers words, and may give "an" for 377. */
function markLettersAmongNumbers(cells: readonly Cell[]): void {
  const filled = cells.filter(({ words }) => words.length);
  for (const column of groupBy(filled, (cell) => cell.column).values()) {
    const numbers = column.filter((cell) => NUMBER.test(textOf(cell)));
    if (numbers.length < column.length / 2) continue;
    const short = column.filter((cell) => /^[\p{L}\d.,]{1,3}$/u.test(textOf(cell)) && !isValue(textOf(cell)));
    for (const word of short.flatMap(({ words }) => words)) word.recognition &&= 'unsure';
  }
}

export function markOddNumbers({ cells, headerRows }: Table): void {
  markLostCommas(cells);
  markLettersAmongNumbers(cells.filter(({ row }) => row >= headerRows));
  const numbers = cells.filter((cell) => cell.row >= headerRows && NUMBER.test(textOf(cell)));
  for (const column of groupBy(numbers, (cell) => cell.column).values()) {
    const byEnding = groupBy(column, (cell) => endingOf(textOf(cell)));
    const [usual, most] = [...byEnding].sort(([, a], [, b]) => b.length - a.length)[0]!;
    if (!usual || most.length < HABIT.cells || most.length < HABIT.share * column.length) continue;
    for (const cell of column) {
      const text = textOf(cell);
      const ending = endingOf(text);
      const isOdd = ending
        ? ending !== usual && ending.slice(1) === usual.slice(1)
        : text.replace(/\D/g, '').length > Number(usual.slice(1));
      if (isOdd) for (const word of cell.words) word.recognition &&= 'unsure';
    }
  }
}
