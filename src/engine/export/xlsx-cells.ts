// Cells as SpreadsheetML. A value becomes a number or a date only where Excel can hold it exactly.
import type { ValueType } from '../values/value.ts';
import { isNumeric } from '../values/value.ts';
import { parseDecimal } from '../values/numbers/decimal.ts';
import { textOf, type Value } from './sheet.ts';

export const NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
export const MAX_CELL_LENGTH = 32_767;

const EXACT_DIGITS = 15;
const MAX_PLACES = 30;
const DAY_MS = 86_400_000;
const EPOCH_MS = Date.UTC(1899, 11, 30);
/** Excel counts a 29 February 1900, so earlier serial numbers differ between programs. */
const FIRST_DATE = '1900-03-01';
const LOCAL_TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d{1,3})?)?$/;

const FIRST_CUSTOM_FORMAT = 164;
const FIXED_STYLES = [
  '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>',
  '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>',
  '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0" quotePrefix="1"/>',
];
export const HEADER_STYLE = 1;
/** Keeps text that looks like a formula or a number as text, also after someone edits the cell. */
const LITERAL_STYLE = 2;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML cannot hold most control characters. The format spells them `_x0001_`, and so must escape that too. */
export function xmlText(text: string): string {
  return text.replace(
    /[&<>"]|[^\t\n -\ufffd]|_(?=x[\dA-Fa-f]{4})/g,
    (character) =>
      ENTITIES[character] ?? `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
}

export function textCell(reference: string, text: string, style?: number): string {
  style ??= /^[-=+@\d]/.test(text) ? LITERAL_STYLE : 0;
  const space = /^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : '';
  return `<c r="${reference}"${style ? ` s="${style}"` : ''} t="inlineStr"><is><t${space}>${xmlText(text)}</t></is></c>`;
}

type Formatted = [number: string | number, format: string];

function asNumber(text: string, type: ValueType): Formatted | undefined {
  const decimal = parseDecimal(text);
  if (decimal === undefined) return undefined;
  const [whole = '', fraction = ''] = decimal.split('.');
  if (fraction.length > MAX_PLACES) return undefined;
  const digits = (whole + fraction.replace(/0+$/, '')).replace(/^-?0*/, '');
  if (digits.length > EXACT_DIGITS) return undefined;
  const places = fraction && `.${'0'.repeat(fraction.length)}`;
  // The escaped percent sign is only shown: the cell holds 4.25, as every other export does.
  return [decimal, `${type === 'money' ? '#,##0' : '0'}${places}${type === 'percent' ? '\\%' : ''}`];
}

/** A time with a zone stays text, because Excel has nowhere to keep the zone. */
export function asDate(text: string): Formatted | undefined {
  const match = LOCAL_TIME.exec(text);
  if (!match || text < FIRST_DATE) return undefined;
  const [, time, fraction] = match;
  const serial = (Date.parse(time ? `${text}Z` : text) - EPOCH_MS) / DAY_MS;
  if (Number.isNaN(serial)) return undefined;
  return [serial, `yyyy\\-mm\\-dd${time ? '\\ hh:mm:ss' : ''}${fraction ? '.000' : ''}`];
}

/** Writes cells, and gathers the number formats that they use. */
export class CellWriter {
  private readonly styles = new Map<string, number>();

  cell(reference: string, value: Value, type: ValueType): string {
    const text = textOf(value);
    if (text === '') return '';
    if (type === 'boolean' && (text === 'true' || text === 'false'))
      return `<c r="${reference}" t="b"><v>${Number(text === 'true')}</v></c>`;
    const isDate = type === 'date' || type === 'datetime';
    const formatted = isNumeric(type) ? asNumber(text, type) : isDate ? asDate(text) : undefined;
    if (!formatted) return textCell(reference, text);
    const [number, format] = formatted;
    if (!this.styles.has(format)) this.styles.set(format, FIXED_STYLES.length + this.styles.size);
    return `<c r="${reference}" s="${this.styles.get(format)}"><v>${number}</v></c>`;
  }

  /** Complete once every cell has been written. */
  styleSheet(): string {
    const list = (name: string, items: string[]): string =>
      items.length > 0 ? `<${name} count="${items.length}">${items.join('')}</${name}>` : '';
    const codes = [...this.styles.keys()];
    const formats = codes.map(
      (code, index) => `<numFmt numFmtId="${FIRST_CUSTOM_FORMAT + index}" formatCode="${code}"/>`,
    );
    const styles = codes.map(
      (_, index) =>
        `<xf numFmtId="${FIRST_CUSTOM_FORMAT + index}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`,
    );
    const fonts = ['', '<b/>'].map((bold) => `<font>${bold}<sz val="11"/><name val="Calibri"/></font>`);
    // Excel reserves these two fills.
    const fills = ['none', 'gray125'].map((type) => `<fill><patternFill patternType="${type}"/></fill>`);
    return [
      `<styleSheet xmlns="${NAMESPACE}">`,
      list('numFmts', formats),
      list('fonts', fonts),
      list('fills', fills),
      list('borders', ['<border><left/><right/><top/><bottom/><diagonal/></border>']),
      list('cellStyleXfs', ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
      list('cellXfs', [...FIXED_STYLES, ...styles]),
      list('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
      '</styleSheet>',
    ].join('');
  }
}
