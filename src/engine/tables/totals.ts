/**
 * Totals that stand among the rows of the body. A word alone never makes one, since "Total" is also a company
 * and "Total Care" a product: the row must also add up, or be set apart from the rows above it.
 */
import type { Grid } from './grid.ts';
import { kindOf } from '../values/classify.ts';
import { isEmphasised, textOf, type Line } from './lines.ts';
import { ANY_TOTAL, CARRIED_OVER, PLAIN_TOTAL } from './total-words.ts';

/** Near enough to check a sum: a last separator before one or two digits is taken for the decimal mark. */
function amountOf(text: string): number | undefined {
  if (!/^(number|year)$/.test(kindOf(text))) return undefined;
  const decimals = /[.,](\d\d?)\D*$/.exec(text)?.[1]!.length ?? 0;
  return (Number(text.replace(/\D/g, '')) / 10 ** decimals) * (/[-−(]/.test(text) ? -1 : 1);
}

/** Sums of the columns, taken only as far down as a row that might be a total needs them. */
class RunningSums {
  #counted = 0;
  readonly #overall: number[] = [];
  #section: number[] = [];

  addsUp(above: readonly Line[], line: Line): boolean {
    for (; this.#counted < above.length; this.#counted++) {
      for (const cell of above[this.#counted]!.cells) {
        const amount = amountOf(textOf(cell)) ?? 0;
        for (const sums of [this.#overall, this.#section])
          sums[cell.column] = (sums[cell.column] ?? 0) + amount;
      }
    }
    const figures = line.cells.slice(1);
    const matching = figures.filter((cell) => {
      const amount = amountOf(textOf(cell));
      const isSum = (sums: number[]): boolean => Math.abs((sums[cell.column] ?? 0) - amount!) < 0.005;
      return amount !== undefined && (isSum(this.#overall) || isSum(this.#section));
    });
    // One column can add up by chance: 1, 2, 3.
    return matching.length * 2 > figures.filter((cell) => kindOf(textOf(cell)) !== 'none').length;
  }

  endSection(): void {
    this.#section = [];
  }
}

/** Whether the row lacks a value where each of the last few records has one. */
function isSparse({ slots }: Grid, above: readonly Line[], line: Line): boolean {
  const recent = above.slice(-5);
  const fills = ({ row }: Line, column: number): boolean =>
    slots[row]![column]?.column === column && textOf(slots[row]![column]) !== '';
  return slots[line.row]!.some(
    (_, column) => !fills(line, column) && recent.every((each) => fills(each, column)),
  );
}

/** The column after the row's first text. Totals often have their label spanning, or far to the right. */
const labelEnd = ({ cells: [label] }: Line): number => label!.column + label!.columnSpan;

const isDated = ({ cells }: Line): boolean => kindOf(textOf(cells[0])) === 'date';

/** A statement's table may begin and end with a balance. In a table without dates, such rows are its data. */
function withoutBalances({ slots }: Grid, lines: readonly Line[]): readonly Line[] {
  const isBalance = (line: Line | undefined): boolean => {
    const label = line?.cells.map(textOf).find((text) => kindOf(text) !== 'date') ?? '';
    if (!line || !CARRIED_OVER.test(label)) return false;
    // A row at "New Balance" is a purchase if it has a date, or nothing in the last column.
    return !/^new/i.test(label) || (!isDated(line) && textOf(slots[line.row]!.at(-1)) !== '');
  };
  const [start, end] = [Number(isBalance(lines[0])), lines.length - Number(isBalance(lines.at(-1)))];
  if (end - start === lines.length) return lines;
  const inner = lines.slice(start, end);
  return inner.some(isDated) ? inner : lines;
}

/** `continued` is for a later part of a table, which may open with a total. */
export function withoutTotals(grid: Grid, all: readonly Line[], continued: boolean): Line[] {
  const lines = withoutBalances(grid, all);
  const records: Line[] = [];
  const sums = new RunningSums();
  const isTotal = (line: Line): boolean => {
    const label = textOf(line.cells[0]);
    const above = records.at(-1);
    if (!ANY_TOTAL.test(label) || (!above && !continued)) return false;
    const emphasised = isEmphasised(line) && !(above && isEmphasised(above));
    const sparse = isSparse(grid, records, line);
    // "Total deposits" stands where the rows above have their date.
    const endsSection = !!above && isDated(above);
    if (!PLAIN_TOTAL.test(label))
      return (
        (emphasised || endsSection || (sparse && line.cells[0]!.columnSpan > 1)) && sums.addsUp(records, line)
      );
    const isSetApart = sparse && (!above || line === lines.at(-1) || labelEnd(line) > labelEnd(above));
    return emphasised || isSetApart || sums.addsUp(records, line);
  };
  let recordsAtLastTotal = Infinity;
  for (const line of lines) {
    if (!isTotal(line)) {
      records.push(line);
      continue;
    }
    // Tax and shipping between a subtotal and the last total belong to the footer, if they are laid out like it.
    if (line === lines.at(-1) && records.length && labelEnd(line) > labelEnd(records[0]!)) {
      const between = records.slice(recordsAtLastTotal);
      if (between.every((each) => labelEnd(each) === labelEnd(line))) records.length -= between.length;
    }
    recordsAtLastTotal = records.length;
    sums.endSection();
  }
  return records;
}
