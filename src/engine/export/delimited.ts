// CSV, and the tab-separated text that a spreadsheet takes from the clipboard.
import { stringify } from 'csv-stringify/browser/esm/sync';
import { isNumeric } from '../values/value.ts';
import { parseDecimal } from '../values/decimal.ts';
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
function defused(text: string): string {
  const inner = text.replace(INNER_FORMULA_START, "$&'");
  return FORMULA_START.test(text) && !HARMLESS.test(text) ? `'${inner}` : inner;
}

function fieldOf(cell: SheetCell | undefined, column: SheetColumn): string {
  const text = textOf(cellValue(cell));
  return (isNumeric(typeOf(cell, column)) ? parseDecimal(text) : undefined) ?? defused(text);
}

export function* delimitedLines({ columns, rows }: Sheet, format: 'csv' | 'tsv'): Generator<string> {
  const options = {
    delimiter: format === 'csv' ? ',' : '\t',
    record_delimiter: '\r\n',
    quoted_match: /[\r\n\t;]/,
    // Readers skip an empty line, which would lose a row of one empty cell.
    quoted_empty: columns.length === 1,
  };
  if (format === 'csv') yield BYTE_ORDER_MARK;
  let pending = [columns.map(({ name }) => defused(name))];
  for (const row of rows) {
    if (pending.push(columns.map((column, index) => fieldOf(row[index], column))) < ROWS_AT_A_TIME) continue;
    yield stringify(pending, options);
    pending = [];
  }
  yield stringify(pending, options);
}
