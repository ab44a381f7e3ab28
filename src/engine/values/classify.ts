// What a text looks like: a number, a date, a code, or a mark for "no value". Nothing is converted here, and no
// locale is needed. Table finding, list scoring and column typing all ask these same questions.

/** `none` is a blank, or what people write in place of a value. */
export type ValueKind = 'none' | 'year' | 'number' | 'date' | 'code' | 'address' | 'words';

const LONGEST_VALUE = 200;

/** Digits with their marks, perhaps a currency in front, and a short unit or a debit or credit mark behind. */
const NUMBER = new RegExp(
  String.raw`^(?:[A-Z]{3} (?!.*%)|[A-Z]{1,2}(?=\p{Sc}))?[^\p{L}\p{N}]{0,5}\p{N}[^\p{L}]*` +
    String.raw`(?:\p{L}|[CD][Rr]|DB|OD|[A-Z]{3}|\p{Ll}{2}|Kč|Ft|TL|руб|грн|lei)?[^\p{L}\p{N}]*$`,
  'u',
);
const DATE_IN_FIGURES = /^\d{1,4}([-./])\d\d?(?:\1\d{1,4}\b|\.$)|^\d\d?\/\d\d$|^[\d ]+[年月][\d 月日]+/;
/** With a year, any word may be the month's name. */
const DATE_WITH_YEAR =
  /^(?:\p{L}+,? )?(?:\d\d?\.?[ -]\p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?),?[ -](?:19|20)\d\d\b/u;
const SHORT_DATE = /^(?:\d\d?\.?[ -]?\p{L}{3,9}\.?(?:[ -]?\d{2,4})?|\p{L}{3}\.? \d\d?(?:,? \d\d)?)$/u;
const MONTH = /jan|f[eé][bv]|m[aä]r|a[pbv]r|ma[yi]|ju[nil]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz]/i;
const CODE = /^#?[A-Z]{1,5}[-_/]?\d{3,}[\w-]*$|^[A-Z]{1,5}-\d+$/;
const ADDRESS = /^(https?:\/\/\S+|[^\s@]+@[^\s@]+)$/;
const NO_VALUE = /^([\p{P}\p{Sm}]*|n\/?a|n\.a\.|none|null|tb[acd]|free|unknown|pending|sold out)$/iu;
const FIGURE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr|zł|円|元)|\d[:./-]\d\d|\d.{0,12} 20\d\d\b/u;

export const looksLikeNumber = (text: string): boolean => NUMBER.test(text);

export const looksLikeDate = (text: string): boolean =>
  DATE_IN_FIGURES.test(text) || DATE_WITH_YEAR.test(text) || (SHORT_DATE.test(text) && MONTH.test(text));

/** Whether an amount, a date or a time stands anywhere in the text. */
export const holdsFigure = (text: string): boolean => FIGURE.test(text);

/** Whether a number with a currency sign or with cents stands anywhere in the text. */
export const holdsAmount = (text: string): boolean =>
  /\p{Sc} ?\d|\d ?\p{Sc}|\d[.,]\d\d(?![\d.,])/u.test(text);

/**
 * Digits that would lose something as a number: the zeros of 0042, the plus of a phone number, or the letters of
 * R-100, which is not minus a hundred rand.
 */
export const isCodeNotNumber = (text: string): boolean =>
  /^0\d[\d ]*$|^\+\d{9,}$|^[A-Za-z]{1,3}-\d+$/.test(text);

/** Whether a column of these texts names things, although each text could be read as a number or an amount. */
export function looksLikeCodes(texts: readonly string[]): boolean {
  return (
    texts.some((text) => isCodeNotNumber(text) || /^0\d|^\+\d+ \d[\d ]{6,}$|^\d{12}/.test(text)) ||
    texts.every((text) => /^\d{7,}$/.test(text)) ||
    texts.every(
      (text) => /^(Rp|Rs|RM|kr)\d{3,}$/.test(text) && text.slice(0, -2) === texts[0]!.slice(0, -2),
    ) ||
    // Room R201, and currency codes that are also words: TOP 10, PHP 8.1.
    texts.every((text) => /^(?!Rp|Rs|RM|kr)[A-Za-z]{1,3}\d+$|^(ALL|AMD|CUP|PHP|TOP) \d\d?(\.\d)?$/.test(text))
  );
}

/** A dash, or the NULL of a database. No number, date or address is written so. */
export const isEmptyMark = (text: string): boolean =>
  text.length < 5 && /^(?:[-\u2010-\u2015\u2212\uff0d]{1,3}|NULL)$/.test(text);

/** What else stands for a missing number or date. In a column of words it may be meant as it is. */
export const isPlaceholder = (text: string): boolean =>
  isEmptyMark(text) ||
  /^(?:\?|\(?(?:n\/a|n\.a\.|k\. ?a\.|none|null|nil)\)?|0000-00-00(?: 00:00:00)?)$/i.test(text);

/** A rough kind, good for telling a header from the values below it. */
export function kindOf(text: string): ValueKind {
  if (text.length > LONGEST_VALUE) return 'words';
  if (NO_VALUE.test(text)) return 'none';
  if (/^(19|20)\d\d$/.test(text)) return 'year';
  if (looksLikeDate(text)) return 'date';
  if (looksLikeNumber(text)) return 'number';
  if (ADDRESS.test(text)) return 'address';
  return CODE.test(text) ? 'code' : 'words';
}
