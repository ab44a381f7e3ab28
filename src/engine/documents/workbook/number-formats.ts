/**
 * The text of a stored number or date. A cell's format is followed as far as it loses nothing: it may add a currency
 * or leading zeros, but it may not round, scale, show a sign by colour alone, or leave out a year.
 */
import { format, getFormatDateInfo, getFormatFromId, isDateFormat, isValidFormat } from 'numfmt';
import { parseDecimal } from '../../values/numbers/decimal.ts';
import type { CellContent } from './sheet.ts';

export type NumberFormat = (stored: number) => CellContent;

const DAYS_FROM_1900_TO_1904 = 1462;
/** The day after 9999-12-31. */
const END_OF_DATES = 2_958_466;
const ISO_DATE = 'yyyy-mm-dd';

const LITERALS = /"[^"]*"|\[[^\]]*\]|[\\_*]./g;
/** Thousands that are left off, an exponent, or a fraction. */
const RESCALING = /[0#?],+(?![0#?,])|E[+-]|[0#?] ?\/ ?[\d#?]/i;
const NUMERAL = /\d+(?:,\d{3})*(?:\.\d+)?|\.\d+/;
const SIGN = /[-−(]/;
const SIGN_WORD = /\b(cr|dr|db|s|h)\b/i;

/** The built-in short date has no one spelling: Excel takes it from each reader's computer. */
export function builtInPattern(id: number): string {
  return (id < 60 ? getFormatFromId(id) : 'General')
    .replace('m/d/yyyy h:mm', `${ISO_DATE} hh:mm`)
    .replace('m/d/yyyy', ISO_DATE);
}

/** The 15 digits that Excel keeps. A narrow column would show 4.00638E+12 for an article number. */
export const inFull = (stored: number): string => parseDecimal(String(Number(stored.toPrecision(15))))!;

const general: NumberFormat = (stored) => ({ text: inFull(stored), value: inFull(stored) });

const grouped = (digits: string): string =>
  digits.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

function numberFormat(pattern: string): NumberFormat {
  const codes = pattern.replace(LITERALS, '');
  const rescales = RESCALING.test(codes);
  const isPercent = codes.includes('%');
  const textOf = (stored: number): string => {
    const shown = format(pattern, stored).trim();
    const digits = inFull(Math.abs(stored) * (isPercent ? 100 : 1));
    const sign = stored < 0 ? '-' : '';
    const plain = sign + (/\p{Sc}/u.exec(shown)?.[0] ?? '') + digits + (isPercent ? '%' : '');
    const numeral = NUMERAL.exec(shown)?.[0];
    if (rescales || numeral === undefined || SIGN_WORD.test(shown)) return plain;
    const number = Number(numeral.replaceAll(',', ''));
    const isExact = number === Number(digits);
    // A postcode or a telephone number, in groups.
    if (!isExact && Number(shown.replace(/\D/g, '')) === stored) return shown;
    const isSigned = SIGN.test(shown);
    if ((isSigned && !sign) || Math.abs(number - Number(digits)) > 0.5) return plain;
    const whole = isExact ? shown : shown.replace(numeral, numeral.includes(',') ? grouped(digits) : digits);
    return isSigned ? whole : sign + whole;
  };
  return (stored) => ({ text: textOf(stored), value: inFull(stored) });
}

function dateFormat(pattern: string, from1904: boolean): NumberFormat {
  const { year, month, day, hours, seconds } = getFormatDateInfo(pattern);
  if (!year && !month && !day)
    return (stored) => ({ text: format(pattern, stored).trim(), value: format('[hh]:mm:ss', stored) });
  const codes = pattern.replace(LITERALS, '');
  // With digits alone, 04/02/2027 could be either of two days.
  const isSpeltOut = day && /yyy/i.test(codes) && /(?<!m)m{3,4}(?!m)/i.test(codes);
  const time = hours ? (seconds ? ' hh:mm:ss' : ' hh:mm') : '';
  return (stored) => {
    const serial = stored + (from1904 ? DAYS_FROM_1900_TO_1904 : 0);
    if (serial < 0 || serial >= END_OF_DATES) return general(stored);
    const label = format(pattern, serial).trim();
    const value = format(hours ? `${ISO_DATE}"T"hh:mm:ss` : ISO_DATE, serial);
    return { text: isSpeltOut ? label : format(ISO_DATE + time, serial), value, label };
  };
}

export function compileFormat(pattern: string, from1904 = false): NumberFormat {
  if (/^(general|@|)$/i.test(pattern) || !isValidFormat(pattern)) return general;
  if (isDateFormat(pattern)) return dateFormat(pattern, from1904);
  // A currency's language tag picks its symbol. It does not change the separators, which stay alike in a sheet.
  return numberFormat(
    pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, (_, symbol: string) => (symbol ? `[$${symbol}]` : '')),
  );
}

/** For a file that stores a date as ISO 8601 text. */
export function isoDateContent(stored: string, label?: string): CellContent {
  const value = stored.replace(/\.0+(?=Z?$)/, '').replace(/T00:00:00Z?$/, '');
  return { text: value.replace('T', ' '), value, label };
}
