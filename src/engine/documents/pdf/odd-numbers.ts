/** A recognised number that is written unlike the others of its column may have lost or changed its separator. */
import { groupBy } from '../../grouping.ts';
import { type Table, textOf } from './tables/model.ts';

const NUMBER = /^[^\p{L}\d]*\d[\d.,]*[^\p{L}\d]*$/u;
/** So many cells must agree, and so large a share of the column, before the others count as odd. */
const HABIT = { cells: 4, share: 0.8 };

/** The last separator and how many digits follow it, as in `.2`. */
function endingOf(text: string): string {
  const [, separator = '', digits = ''] = /([.,])(\d+)\D*$/.exec(text) ?? [];
  return separator && separator + digits.length;
}

export function markOddNumbers({ cells, headerRows }: Table): void {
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
