// Searching, filtering and sorting the rows of one table.
import { type Column, isDateColumn } from '../plan/batch.ts';
import type { Cell, RowTable } from '../run/rows.ts';
import { isNumeric } from '../values/value.ts';
import { Refusal } from '../refusal.ts';
import { compareDecimals, parseDecimal } from '../values/numbers/decimal.ts';

export const FILTER_TESTS = ['contains', 'is', 'isNot', 'atLeast', 'atMost', 'empty', 'problem'] as const;

/** `column` is a position in the table. `value` is written as the table has it: a plain decimal, an ISO date. */
export interface Filter {
  column: number;
  test: (typeof FILTER_TESTS)[number];
  value: string;
}

export interface Query {
  /** Each word must stand somewhere in the row, in a value or in its quote. */
  text: string;
  filter?: Filter;
  sort?: { column: number; descending: boolean };
}

const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();

const COLLATOR = new Intl.Collator('en', { numeric: true, sensitivity: 'base' });

/** Compares a value of the column with the one that was typed. A day covers all of its times. */
function comparerTo(column: Column, typed: string): (value: string) => number {
  if (isDateColumn(column)) return (value) => COLLATOR.compare(value.slice(0, typed.length), typed);
  if (!isNumeric(column.type)) return (value) => COLLATOR.compare(value, typed);
  const number = parseDecimal(typed);
  if (!number)
    throw new Refusal(
      'bad_filter',
      `"${typed}" is not a number. Write it as the table does, such as 1250.5.`,
    );
  return (value) => compareDecimals(value, number);
}

function testOf({ test, value }: Filter, column: Column): (cell: Cell) => boolean {
  if (test === 'empty') return ({ facts }) => !facts.length;
  if (test === 'problem') return ({ resolution }) => !!resolution && resolution.state !== 'not_applicable';
  const typed = value.trim();
  const part = folded(typed);
  if (test === 'contains') return ({ facts }) => facts.some((fact) => folded(fact.value).includes(part));
  const compare = comparerTo(column, typed);
  if (test === 'isNot') return ({ facts }) => facts.every((fact) => compare(fact.value) !== 0);
  const allowed = { is: 0, atLeast: 1, atMost: -1 }[test];
  return ({ facts }) => facts.some((fact) => [0, allowed].includes(Math.sign(compare(fact.value))));
}

/** A table that is asked again and again, as at each keystroke. */
export class RowFinder {
  #texts: string[] | undefined;

  constructor(readonly table: RowTable) {}

  /** The positions of the rows that fit, in order. Empty cells come last, and equal ones keep the page's order. */
  find({ text, filter, sort }: Query): number[] {
    const { rows } = this.table;
    let found = rows.map((_, index) => index);
    for (const word of folded(text).split(/\s+/).filter(Boolean)) {
      const texts = (this.#texts ??= rows.map(({ cells }) => folded(cells.map(textOf).join('\n'))));
      found = found.filter((index) => texts[index]!.includes(word));
    }
    if (filter) {
      const test = testOf(filter, this.#column(filter.column));
      found = found.filter((index) => test(rows[index]!.cells[filter.column]!));
    }
    return sort ? this.#sorted(found, sort) : found;
  }

  #column(position: number): Column {
    const column = this.table.columns[position];
    if (!column) throw new Refusal('bad_filter', 'The table has no such column.');
    return column;
  }

  #sorted(found: number[], { column: position, descending }: NonNullable<Query['sort']>): number[] {
    const { type } = this.#column(position);
    const facts = this.table.rows.map(({ cells }) => cells[position]!.facts[0]);
    const toNumber = isNumeric(type) ? Number : type === 'datetime' ? Date.parse : undefined;
    const numbers = facts.map((fact) => (fact && toNumber ? toNumber(fact.value) : 0));
    // Floats give the order quickly, and exact decimals settle what is too close for them.
    const exactly = isNumeric(type) ? compareDecimals : COLLATOR.compare;
    const compare = (a: number, b: number): number => {
      const [x, y] = [facts[a]!.value, facts[b]!.value];
      return numbers[a]! - numbers[b]! || (x === y ? 0 : exactly(x, y));
    };
    const filled = found.filter((index) => facts[index]);
    filled.sort(descending ? (a, b) => compare(b, a) : compare);
    return filled.concat(found.filter((index) => !facts[index]));
  }
}

function textOf({ facts, resolution }: Cell): string {
  const quotes = (resolution ? [...facts, resolution] : facts).flatMap(({ evidences }) =>
    evidences.map(({ wording }) => wording),
  );
  return facts
    .map(({ value, currency = '' }) => `${value} ${currency}`)
    .concat(quotes)
    .join('\n');
}
