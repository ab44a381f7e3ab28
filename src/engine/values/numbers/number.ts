// Numbers, amounts and percentages as people write them.
import { Unresolved } from '../../refusal.ts';
import { quoted } from '../../wording.ts';
import { RAISED_DIGITS } from '../../tree/typography.ts';
import { isCodeNotNumber } from '../classify.ts';
import { currencyOf } from './currency.ts';
import { type NumberType, parseDecimal } from './decimal.ts';
import type { Locale } from '../locale.ts';
import { plainForm, type TypedReading } from '../reading.ts';
import { scalesOf, type Scale } from './scale.ts';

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

const NOTE_MARK = /(?<=[\d\p{Sc}%)\p{Lu}]) ?(?:[*†‡]{1,3}|(?:\[\w{1,3}\])+)$/u;
const RAISED = new RegExp(
  `^(.*\\d)( ?[\\p{Sc}%)]?) ?([${RAISED_DIGITS}]+(?:, ?[${RAISED_DIGITS}]+)*)\\)?( ?[\\p{Sc}\\p{L}]{1,3})?$`,
  'u',
);
const EXPONENT = new RegExp(
  String.raw`^([-+]?\d(?:[.,]\d+)?)(?:[eE]([-+]\d{1,3}|(?<=[.,]\d+.)\d{1,3})| ?[×x·*] ?10(?:\^([-+]?\d{1,3})|(⁻?[${RAISED_DIGITS}]{1,3})))$`,
);
const SCALE_WORD = /^ ?([十百千万萬億亿兆천백만억조]+|[\p{L}\p{M}]+\.?)/u;
const UNSCALED: Scale[] = [{ power: 0, fits: () => true }];

const lowered = (raised: string): string => raised.normalize('NFKC').replace('−', '-');

/** Whether the number has a footnote of one digit. Then two raised digits elsewhere in its column may be one too. */
export const hasFootnote = (text: string): boolean => RAISED.exec(text)?.[3]!.length === 1;

/** Whether two raised digits follow a whole number, as cents do. */
export const hasRaisedCents = (text: string): boolean => {
  const [, whole = '', , raised = ''] = RAISED.exec(text) ?? [];
  return raised.length === 2 && !/[.,]\d\d?$/.test(whole);
};

/** The text without its footnote or its raised cents, and those cents. Undefined where it cannot be told which they are. */
function withoutRaised(
  text: string,
  type: NumberType,
  amongNotes: boolean,
): { text: string; cents?: string } | undefined {
  const match = RAISED.exec(text);
  if (!match) return { text: text.replace(NOTE_MARK, '') };
  const [, whole = '', unit = '', raised = '', rest = ''] = match;
  const bare = whole + unit + rest;
  if (hasRaisedCents(text)) {
    if (type === 'money') return amongNotes ? undefined : { text: bare, cents: lowered(raised) };
    return amongNotes ? { text: bare } : undefined;
  }
  // 10³ and 2⁸ may be powers, and the 9 of a fuel price is a tenth of a cent.
  return /^(\d|10)$/.test(bare) || (raised === '⁹' && /(?<!\d)\d[.,]\d\d$/.test(whole))
    ? undefined
    : { text: bare };
}

export interface NumberOptions {
  /** Others in the number's column have footnotes. */
  amongNotes?: boolean;
  /** Only digits, a sign and a unit are taken, and any digits are a number. */
  isPlain?: boolean;
}

function readings(
  written: string,
  type: NumberType,
  locale: Locale | undefined,
  { amongNotes = false, isPlain = false }: NumberOptions,
): TypedReading[] {
  if (written.length > MAX_LENGTH) return [];
  const plain = plainForm(written);
  // Most numbers have none of these parts.
  const isSimple = isPlain || /^-?[\d.,]+$/.test(plain);
  const exponent = isSimple ? null : EXPONENT.exec(plain);
  const { text = '', cents } =
    isSimple || exponent
      ? { text: exponent?.[1] ?? plain, cents: undefined }
      : (withoutRaised(plain, type, amongNotes) ?? {});
  const parts = PARTS.exec(text);
  if (!parts) return [];
  const [, before = '', body = ''] = parts;
  let after = parts[3]!;
  const word = after && !isPlain && type !== 'percent' ? SCALE_WORD.exec(after) : null;
  // T€ is a thousand euros in German.
  const isMoney = /\p{Sc}|[A-Z]{3}/u.test(word?.[1] === 'T' ? before : text);
  const named = word ? scalesOf(word[1]!, isMoney) : [];
  if (named.length) after = after.slice(word![0].length);
  const power = exponent && Number(lowered(exponent[2] ?? exponent[3] ?? exponent[4]!));
  const scales = named.length ? named : power ? [{ ...UNSCALED[0]!, power }] : UNSCALED;
  // "100+" and "$9.99+" mean "or more". A ledger's plus follows the cents of a bare amount.
  if (!isPlain && !before && /[.,]\d\d$/.test(body))
    after = after.replace(/^( ?[^-+ ]*) ?\+(?=[^-+]*$)/, '$1');
  const noCents = type === 'percent' ? null : NO_CENTS.exec(after);
  const affixes = readAffixes(before, after.slice(noCents?.[0].length), type, locale);
  if (!affixes) return [];
  const centsMark = /[.,]/.exec(noCents?.[0] ?? '')?.[0];
  const found: TypedReading[] = [];
  for (const mark of centsMark ?? (body.includes(ARABIC_DECIMAL_MARK) ? ARABIC_DECIMAL_MARK : '.,')) {
    const digits = digitsWith(body, mark);
    if (!digits || ((centsMark || cents) && digits.decimalMark) || (exponent && digits.groupMark)) continue;
    // Shops write "12.-" and "12,-" alike, so that mark counts for the locale only beside a group mark.
    if (digits.groupMark) digits.decimalMark ??= centsMark;
    for (const scale of scales) {
      const value = parseDecimal(
        `${affixes.negative ? '-' : ''}${digits.plain}${cents ?? ''}${scale.power ? `e${scale.power}` : ''}`,
      )!;
      if (!found.some((each) => each.value === value))
        found.push({
          value,
          currency: affixes.currency,
          fits: (other) => fits(digits, other) && scale.fits(other),
        });
    }
  }
  return found;
}

/** The problem with a text that is a code. An `integer` is a count, where 08 does mean 8. */
export function asCode(text: string, type: NumberType): Unresolved | undefined {
  if (!isCodeNotNumber(text) || (type === 'integer' && /^0\d$/.test(text))) return undefined;
  if (text.startsWith('0'))
    return new Unresolved(
      'leading_zero',
      `${quoted(text)} begins with a zero, which a number would lose. Make the column text.`,
    );
  const reason = `${quoted(text)} is a code, and would not be the same as a number. Make the column text.`;
  return new Unresolved('code_as_number', reason);
}

/** One reading, or two for a text such as `3.350`. The whole text must be the number. */
export function readNumber(
  text: string,
  type: NumberType,
  locale?: Locale,
  options: NumberOptions = {},
): TypedReading[] | Unresolved {
  const found = readings(text, type, locale, options);
  if (found.length > 0) return options.isPlain ? found : (asCode(plainForm(text), type) ?? found);
  const advice = /\d/.test(text) ? ' If it holds one, pick that out with a pattern.' : '';
  return new Unresolved('not_a_number', `${quoted(text)} is not ${NAMES[type]}.${advice}`);
}
