// Text to typed values. It works on a whole column, because one value can show that the page's `lang` is wrong.
import type { ValueType } from './value.ts';
import { isNumeric } from './value.ts';
import { Unresolved } from '../refusal.ts';
import { quoted } from '../wording.ts';
import { readBoolean } from './boolean.ts';
import { inNearCentury, putsYearLast, readDate, type Century } from './dates/date.ts';
import { canonicalDecimal, negated, type NumberType, parseDecimal } from './numbers/decimal.ts';
import { checkLocale, findLocale, type Locale } from './locale.ts';
import { asCode, hasFootnote, readNumber } from './numbers/number.ts';
import {
  isAboveZero,
  isLetterMark,
  markOf,
  marksOnlyCredits,
  splitSides,
  type Side,
} from './numbers/sign.ts';
import type { TypedReading, Typed } from './reading.ts';
import { readUrl } from './url.ts';

export { checkLocale, type Typed };

export interface Input {
  text: string;
  /** Written for programs, so that a number has a decimal point whatever the locale. */
  machine: boolean;
  baseUrl: string;
  /** The sign of an amount, where that is printed apart from it. */
  mark?: string;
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
  century?: Century;
  /** Which of an amount's marks makes it negative. */
  negative?: Side;
  /** Takes no marks, raised digits, scales or named hours, and refuses no codes, as bundles of version 1 were made. */
  isVersion1?: boolean;
}

type LocalType = NumberType | 'date' | 'datetime';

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
function doubtAbout(
  page: Locale,
  column: Map<string, TypedReading[] | Unresolved>,
  doubtsDots: boolean,
): string {
  for (const [text, readings] of column) {
    if (readings instanceof Unresolved) continue;
    if (!readings.some((reading) => reading.fits(page)))
      return `The page says it is in ${page.tag}, but ${quoted(text)} is not. `;
    if (doubtsDots && page.dayFirst === false && readings.length > 1 && /^\d\d?\.\d\d?\.\d/.test(text))
      return `The page says it is in ${page.tag}, but dates with dots mostly begin with the day. `;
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
  const hasCentury = locales.century !== undefined || (written && putsYearLast(written));
  const year = hasCentury && !isNumeric(type) ? locales.year : undefined;
  const amongNotes = isNumeric(type) && texts.some(hasFootnote);
  for (const text of texts) {
    if (column.has(text)) continue;
    const readings = isNumeric(type)
      ? readNumber(text, type, locale, { amongNotes, isPlain: locales.isVersion1 })
      : readDate(text, type, locale, locales.isVersion1);
    column.set(
      text,
      year && !(readings instanceof Unresolved) ? inNearCentury(readings, year, locales.century) : readings,
    );
  }
  const doubt = locale && !written ? doubtAbout(locale, column, !locales.isVersion1) : '';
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

function convertUnsigned(
  type: NumberType,
  inputs: readonly Input[],
  locales: Locales,
): (Typed | Unresolved)[] {
  const literals = inputs.map(({ text, machine }) =>
    machine && (locales.isVersion1 || !asCode(text, type)) ? parseDecimal(text) : undefined,
  );
  const textsOf = (machine: boolean): string[] =>
    inputs.filter((input, index) => input.machine === machine && !literals[index]).map(({ text }) => text);
  const shown = convertTexts(type, textsOf(false), locales);
  // Such as "$1,299.00" in JSON: the language of the page around it says nothing about it.
  const embedded = convertTexts(type, textsOf(true), {
    written: locales.machine ?? locales.written,
    isVersion1: locales.isVersion1,
  });
  return inputs.map(({ text, machine }, index) => {
    const literal = literals[index];
    const result = literal ? { value: literal } : (machine ? embedded : shown).get(text)!;
    return type === 'integer' ? wholeNumber(result, text) : result;
  });
}

function convertNumbers(
  type: NumberType,
  inputs: readonly Input[],
  locales: Locales,
): (Typed | Unresolved)[] {
  if (locales.isVersion1) return convertUnsigned(type, inputs, locales);
  const split = splitSides(inputs.map(({ text }) => text)).map((each) =>
    each.word && type !== 'percent' && (type === 'money' || !isLetterMark(each.word)) ? each : undefined,
  );
  if (!split.some(Boolean) && inputs.every(({ mark }) => mark === undefined) && !locales.negative)
    return convertUnsigned(type, inputs, locales);
  const amounts = inputs.map((input, at) => ({ ...input, text: split[at]?.amount ?? input.text }));
  const results = convertUnsigned(type, amounts, locales);
  const marks = inputs.map(({ mark = '' }, at) => split[at]?.side ?? markOf(mark));
  const isCard = marksOnlyCredits(
    results.flatMap((result, at) =>
      result instanceof Unresolved ? [] : { mark: marks[at], value: result.value },
    ),
  );
  const negative = locales.negative ?? (isCard ? 'credit' : 'debit');
  return results.map((result, at) => {
    const [{ text, mark: printed }, mark] = [inputs[at]!, marks[at]];
    if (result instanceof Unresolved || !isAboveZero(result.value)) return result;
    if (printed && !mark)
      return new Unresolved(
        'not_a_sign',
        `${quoted(printed)} is no sign or debit or credit mark, so ${quoted(text)} has none.`,
      );
    if (!mark && isCard && negative === 'debit') {
      const reason = `${quoted(text)} has no mark, where others are marked as credits. If it is a charge, set "negative" to "credit".`;
      return new Unresolved('ambiguous', reason);
    }
    return mark === 'minus' || mark === negative ? { ...result, value: negated(result.value) } : result;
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
