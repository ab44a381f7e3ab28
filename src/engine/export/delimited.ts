// CSV, and the tab-separated text that a spreadsheet takes from the clipboard.
import { stringify } from 'csv-stringify/browser/esm/sync';
import { isNumeric } from '../values/value.ts';
import { parseDecimal } from '../values/numbers/decimal.ts';
import type { Region } from './region.ts';
import { type Sheet, type SheetCell, type SheetColumn, textOf, typeOf, cellValue } from './sheet.ts';

const ROWS_AT_A_TIME = 1000;

/** Without it, Excel reads a CSV file in the machine's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

const FORMULA_START = /^(?:[\t\r]|[\s\0]*[-=+@－＝＋＠])/;
/** Starts like a formula, but can only be a negative amount or a dash for "none". */
const HARMLESS = /^-\p{Sc}?[\d.,\u00a0\u202f ]*[%\p{Sc}]?$/u;
/** Where the list separator is a semicolon, Excel ignores our quotes and starts a cell at these places too. */
const INNER_FORMULA_START = /[;\r\n](?="*=)|;(?=[-+@][^;(|]*[(|])/g;

/** An apostrophe makes a spreadsheet take the cell as text. */
export function defused(text: string): string {
  const inner = text.replace(INNER_FORMULA_START, "$&'");
  return FORMULA_START.test(text) && !HARMLESS.test(text) ? `'${inner}` : inner;
}

/** Digits that a spreadsheet would change: 007, +4930123, 1E5, 3-4, and more of them than it shows or keeps. */
const FRAGILE = /^(?:0\d+|\+\d+|\d{12,}|\d+E\d+|\d\d?[-/]\d\d?)$/i;

function fieldOf(
  cell: SheetCell | undefined,
  column: SheetColumn,
  region: Region | undefined,
  guardsDigits: boolean,
): string {
  const text = textOf(cellValue(cell));
  const number = isNumeric(typeOf(cell, column)) ? parseDecimal(text) : undefined;
  // A formula that only gives a text is the one way to keep such digits in CSV.
  if (guardsDigits && (number === undefined ? FRAGILE : /^\d{16,}$/).test(text)) return `="${text}"`;
  return number?.replace('.', region?.decimalMark ?? '.') ?? defused(text);
}

/** With a `region` the text is for a spreadsheet program there, and without one for programs anywhere. */
export function* delimitedLines(
  { columns, rows }: Sheet,
  format: 'csv' | 'tsv',
  region?: Region,
): Generator<string> {
  const guardsDigits = !!region && format === 'csv';
  const options = {
    delimiter: format === 'csv' ? (region?.separator ?? ',') : '\t',
    record_delimiter: '\r\n',
    quoted_match: /[\r\n\t;]/,
    // Readers skip an empty line, which would lose a row of one empty cell.
    quoted_empty: columns.length === 1,
  };
  if (format === 'csv') yield BYTE_ORDER_MARK;
  let pending = [columns.map(({ name }) => defused(name))];
  for (const row of rows) {
    if (
      pending.push(columns.map((column, index) => fieldOf(row[index], column, region, guardsDigits))) <
      ROWS_AT_A_TIME
    )
      continue;
    yield stringify(pending, options);
    pending = [];
  }
  yield stringify(pending, options);
}
