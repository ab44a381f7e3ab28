// A table for the clipboard, as HTML whose cells state their types in the terms of Excel, LibreOffice and Google Sheets.
import { parseDecimal } from '../values/numbers/decimal.ts';
import { isNumeric, type ValueType } from '../values/value.ts';
import { defused } from './delimited.ts';
import type { Region } from './region.ts';
import { cellValue, textOf, typeOf, type Sheet } from './sheet.ts';
import { asDate } from './xlsx-cells.ts';

/** A spreadsheet would round a number with more digits. */
const MOST_DIGITS = 15;

const escaped = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

function textCell(text: string): string {
  // A telephone number can run nothing, and its cell is marked as text.
  const safe = /^\+[\d ]+$/.test(text) ? text : defused(text);
  const forSheets = escaped(JSON.stringify({ 1: 2, 2: safe }));
  const lines = escaped(safe).replace(/\r?\n/g, '<br style="mso-data-placement:same-cell">');
  return `<td sdnum="1033;0;@" style="mso-number-format:'\\@'" data-sheets-value="${forSheets}">${lines}</td>`;
}

function cellOf(text: string, type: ValueType, { decimalMark }: Region): string {
  if (!text) return '<td></td>';
  const number = isNumeric(type) ? parseDecimal(text) : undefined;
  if (number !== undefined && number.replace(/^[-0.]+|\D/g, '').length <= MOST_DIGITS) {
    const forSheets = escaped(`{"1":3,"3":${number}}`);
    return `<td sdval="${number}" sdnum="1033;" x:num="${number}" data-sheets-value="${forSheets}">${number.replace('.', decimalMark)}</td>`;
  }
  const [serial] = ((type === 'date' || type === 'datetime') && asDate(text)) || [];
  if (serial === undefined) return textCell(text);
  // Every region reads this form of a date.
  const pattern = text.includes('T') ? 'YYYY-MM-DD HH:MM:SS' : 'YYYY-MM-DD';
  return `<td sdval="${serial}" sdnum="1033;1033;${pattern}">${text.replace('T', ' ')}</td>`;
}

export function* clipboardPieces({ columns, rows }: Sheet, region: Region): Generator<string> {
  yield '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>';
  // Google Sheets heeds the stated values only inside this element.
  yield `<google-sheets-html-origin><table><tr>${columns.map(({ name }) => textCell(name)).join('')}</tr>`;
  for (const row of rows) {
    const cells = columns.map((column, at) =>
      cellOf(textOf(cellValue(row[at])), typeOf(row[at], column), region),
    );
    yield `<tr>${cells.join('')}</tr>`;
  }
  yield '</table></google-sheets-html-origin></body></html>';
}
