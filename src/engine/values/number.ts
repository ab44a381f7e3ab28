// Numbers, amounts and percentages as people write them.
import { Unresolved } from '../refusal.ts';
import { quoted } from '../wording.ts';
import { currencyOf } from './currency.ts';
import { type NumberType, parseDecimal } from './decimal.ts';
import type { Locale } from './locale.ts';
import { plainForm, type TypedReading } from './reading.ts';

const NAMES: Record<NumberType, string> = {
  number: 'a number',
  integer: 'a whole number',
  money: 'an amount of money',
  percent: 'a percentage',
};

const MAX_LENGTH = 1000;
const ARABIC_DECIMAL_MARK = '٫';

/** What stands before the digits, the digits with their marks, and the rest. The dot of "Rs.5" is no mark. */
const PARTS = /^(\D*?)((?:(?<![\p{L}/])[.,٫])?\d(?:[\d.,٫٬' ]*\d)?)(\D*)$/u;
const WESTERN_GROUPS = /^[1-9]\d{0,2}([.,٬' ])\d{3}(?:\1\d{3})*$/;
const INDIAN_GROUPS = /^[1-9]\d?(,)(?:\d\d,)+\d{3}$/;

/** The dash that stands for no cents: "12,–", "12.-", the Swedish "12:-" and the Indian "12/-". */
const NO_CENTS = /^([.,:/])--?/;

/** Where a sign may stand, with `n` for the digits and `u` for a currency or percent sign. */
const POSITIVE = /^(?:u*\+?u*n)u*$/;
const NEGATIVE = /^(?:u*-u*nu*|u*nu*-u*|u*\(u*nu*\)u*)$/;

interface Digits {
  plain: string;
  decimalMark: string | undefined;
  groupMark: string | undefined;
  indian: boolean;
}

/** The digits, if they can be read with this decimal mark. */
function digitsWith(text: string, mark: string): Digits | undefined {
  const [whole = '', fraction, ...more] = text.split(mark);
  if (more.length > 0 || (fraction !== undefined && !/^\d+$/.test(fraction))) return undefined;
  const western = /^\d*$/.test(whole) ? [] : WESTERN_GROUPS.exec(whole);
  const groups = western ?? INDIAN_GROUPS.exec(whole);
  if (!groups) return undefined;
  return {
    plain: `${whole.replace(/\D/g, '')}.${fraction ?? ''}`,
    decimalMark: fraction === undefined ? undefined : mark,
    groupMark: groups[1],
    indian: !western,
  };
}

function fits({ decimalMark, groupMark, indian }: Digits, locale: Locale): boolean {
  if (indian && !locale.indianGrouping) return false;
  // Beside the locale's own decimal mark, no group mark can mislead.
  if (decimalMark) return decimalMark === ARABIC_DECIMAL_MARK || locale.decimalMarks.includes(decimalMark);
  return (groupMark !== '.' && groupMark !== ',') || locale.groupMarks.includes(groupMark);
}

/** Reads what surrounds the digits. Undefined if anything there is not a sign or a unit of this type. */
function readAffixes(
  before: string,
  after: string,
  type: NumberType,
  locale: Locale | undefined,
): { negative: boolean; currency?: string } | undefined {
  if (!before && !after) return { negative: false };
  const units: string[] = [];
  const shapeOf = (affix: string): string =>
    affix.replace(/[^-+() ]+| /g, (unit) => (unit === ' ' ? '' : (units.push(unit), 'u')));
  const shape = `${shapeOf(before)}n${shapeOf(after)}`;
  const negative = NEGATIVE.test(shape);
  if (!negative && !POSITIVE.test(shape)) return undefined;
  if (units.length === 0) return { negative };
  if (type === 'percent') return /^[%٪]$/.test(units.join('')) ? { negative } : undefined;
  const currency = type === 'money' ? currencyOf(units, locale?.region) : undefined;
  return currency === undefined ? undefined : { negative, currency };
}

function readings(text: string, type: NumberType, locale: Locale | undefined): TypedReading[] {
  const parts = text.length > MAX_LENGTH ? null : PARTS.exec(plainForm(text));
  if (!parts) return [];
  const [, before = '', body = '', after = ''] = parts;
  const noCents = type === 'percent' ? null : NO_CENTS.exec(after);
  const affixes = readAffixes(before, after.slice(noCents?.[0].length), type, locale);
  if (!affixes) return [];
  const centsMark = /[.,]/.exec(noCents?.[0] ?? '')?.[0];
  const found: TypedReading[] = [];
  for (const mark of centsMark ?? (body.includes(ARABIC_DECIMAL_MARK) ? ARABIC_DECIMAL_MARK : '.,')) {
    const digits = digitsWith(body, mark);
    if (!digits || (centsMark && digits.decimalMark)) continue;
    // Shops write "12.-" and "12,-" alike, so that mark counts for the locale only beside a group mark.
    if (digits.groupMark) digits.decimalMark ??= centsMark;
    const value = parseDecimal((affixes.negative ? '-' : '') + digits.plain)!;
    if (found[0]?.value !== value)
      found.push({ value, currency: affixes.currency, fits: (other) => fits(digits, other) });
  }
  return found;
}

/** One reading, or two for a text such as `3.350`. The whole text must be the number. */
export function readNumber(text: string, type: NumberType, locale?: Locale): TypedReading[] | Unresolved {
  const found = readings(text, type, locale);
  if (found.length > 0) return found;
  const advice = /\d/.test(text) ? ' If it holds one, pick that out with a pattern.' : '';
  return new Unresolved('not_a_number', `${quoted(text)} is not ${NAMES[type]}.${advice}`);
}
