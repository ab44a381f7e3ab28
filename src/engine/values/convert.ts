// Text to typed values. It works on a whole column, because one value can show that the page's `lang` is wrong.
import type { ValueType } from './value.ts';
import { isNumeric } from './value.ts';
import { Unresolved } from '../refusal.ts';
import { quoted } from '../wording.ts';
import { readBoolean } from './boolean.ts';
import { inNearCentury, putsYearLast, readDate } from './date.ts';
import { canonicalDecimal, type NumberType, parseDecimal } from './decimal.ts';
import { checkLocale, findLocale, type Locale } from './locale.ts';
import { readNumber } from './number.ts';
import type { TypedReading, Typed } from './reading.ts';
import { readUrl } from './url.ts';

export { checkLocale, type Typed };

export interface Input {
  text: string;
  /** Written for programs, so that a number has a decimal point whatever the locale. */
  machine: boolean;
  baseUrl: string;
}

export interface Locales {
  /** The field's or the definition's. */
  written?: string;
  /** The page's `lang`. */
  page?: string;
  /** That of machine-written numbers with separators, where it is known. */
  machine?: string;
  /** When the page was seen. With a written locale, it gives a year of two digits its century. */
  year?: number;
}

type LocalType = NumberType | 'date' | 'datetime';

function read(type: LocalType, text: string, locale: Locale | undefined): TypedReading[] | Unresolved {
  return isNumeric(type) ? readNumber(text, type, locale) : readDate(text, type, locale);
}

function distinct(readings: TypedReading[]): TypedReading[] {
  if (readings.length < 2) return readings;
  return readings.filter((each, index) => readings.findIndex(({ value }) => value === each.value) === index);
}

const fitting = (readings: TypedReading[], locale: Locale | undefined): TypedReading[] =>
  distinct(locale ? readings.filter((reading) => reading.fits(locale)) : readings);

const typed = ({ value, currency }: Typed): Typed => (currency ? { value, currency } : { value });

function ambiguous(text: string, readings: TypedReading[], doubt: string): Unresolved {
  const values = readings.map(({ value }) => value);
  const advice = readings.some(({ assumedYear }) => assumedYear)
    ? 'Its year has two digits. Set "locale", with its region, or add the century with a transform.'
    : `${doubt}Set "locale", with its region, to say which.`;
  return new Unresolved('ambiguous', `${quoted(text)} can be read as ${values.join(' or ')}. ${advice}`);
}

function choose(
  text: string,
  readings: TypedReading[],
  locale: Locale | undefined,
  doubt = '',
): Typed | Unresolved {
  const fit = fitting(readings, locale);
  if (fit.length === 0) {
    const reason = `${quoted(text)} does not fit the locale ${locale?.tag}. Set "locale" to the one it is written in.`;
    return new Unresolved('locale_mismatch', reason);
  }
  const open = doubt ? distinct(readings) : fit;
  return open.length === 1 ? typed(fit[0]!) : ambiguous(text, open, doubt);
}

/** Why the page's `lang` must not choose between two readings in this column, or nothing if it may. */
function doubtAbout(page: Locale, column: Map<string, TypedReading[] | Unresolved>): string {
  for (const [text, readings] of column) {
    if (readings instanceof Unresolved) continue;
    if (!readings.some((reading) => reading.fits(page)))
      return `The page says it is in ${page.tag}, but ${quoted(text)} is not. `;
    // Spain writes 1.299,00 and Mexico 1,299.00, and pages of both say just "es".
    if (page.tag === 'es' && readings.length > 1 && readings[0]!.currency === '$' && text.includes(','))
      return 'Spanish is written with either decimal mark. ';
  }
  return '';
}

/** Each distinct text is read once. */
function convertTexts(type: LocalType, texts: string[], locales: Locales): Map<string, Typed | Unresolved> {
  const written = locales.written === undefined ? undefined : checkLocale(locales.written);
  const locale = written ?? (locales.page === undefined ? undefined : findLocale(locales.page));
  const column = new Map<string, TypedReading[] | Unresolved>();
  const year = written && !isNumeric(type) && putsYearLast(written) ? locales.year : undefined;
  for (const text of texts) {
    if (column.has(text)) continue;
    const readings = read(type, text, locale);
    column.set(text, year && !(readings instanceof Unresolved) ? inNearCentury(readings, year) : readings);
  }
  const doubt = locale && !written ? doubtAbout(locale, column) : '';
  const results = new Map<string, Typed | Unresolved>();
  for (const [text, readings] of column)
    results.set(text, readings instanceof Unresolved ? readings : choose(text, readings, locale, doubt));
  return results;
}

function wholeNumber(result: Typed | Unresolved, text: string): Typed | Unresolved {
  if (result instanceof Unresolved || !result.value.includes('.')) return result;
  const value = canonicalDecimal(result.value);
  return value.includes('.')
    ? new Unresolved('not_an_integer', `${quoted(text)} is not a whole number.`)
    : { value };
}

function convertNumbers(
  type: NumberType,
  inputs: readonly Input[],
  locales: Locales,
): (Typed | Unresolved)[] {
  const literals = inputs.map(({ text, machine }) => (machine ? parseDecimal(text) : undefined));
  const textsOf = (machine: boolean): string[] =>
    inputs.filter((input, index) => input.machine === machine && !literals[index]).map(({ text }) => text);
  const shown = convertTexts(type, textsOf(false), locales);
  // Such as "$1,299.00" in JSON: the language of the page around it says nothing about it.
  const embedded = convertTexts(type, textsOf(true), { written: locales.machine ?? locales.written });
  return inputs.map(({ text, machine }, index) => {
    const literal = literals[index];
    const result = literal ? { value: literal } : (machine ? embedded : shown).get(text)!;
    return type === 'integer' ? wholeNumber(result, text) : result;
  });
}

/** One result for each input, in order. Equal texts may share one result object. */
export function convertColumn(
  type: ValueType,
  inputs: readonly Input[],
  locales: Locales,
): (Typed | Unresolved)[] {
  if (type === 'string') return inputs.map(({ text }) => ({ value: text }));
  if (type === 'boolean') return inputs.map(({ text }) => readBoolean(text));
  if (type === 'url') return inputs.map(({ text, baseUrl }) => readUrl(text, baseUrl));
  if (isNumeric(type)) return convertNumbers(type, inputs, locales);
  const texts = inputs.map(({ text }) => text);
  const results = convertTexts(type, texts, locales);
  return texts.map((text) => results.get(text)!);
}
