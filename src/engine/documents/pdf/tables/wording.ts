/** What the wording of a cell says about its part in a table. Nothing is converted here. */

const NUMBER = new RegExp(
  String.raw`^(?:[A-Z]{3} (?!.*%)|[A-Z]{1,2}(?=\p{Sc}))?[^\p{L}\p{N}]{0,5}\p{N}[^\p{L}]*(?:[a-zA-Z]|` +
    String.raw`[CD][Rr]|DB|OD|[A-Z]{3}|[a-z]{2}|[円元])?[^\p{L}\p{N}]*$`,
  'u',
);
const DATE =
  /^(?:\d\d?\.?[ -]?\p{L}{3,9}\.?(?:[ -]?\d{2,4})?|\p{L}{3}\.? \d\d?(?:,? \d{4})?|[\d ]+[年月][\d 月日]+)$/u;
const MONTH = /jan|f[eé][bv]|m[aä]r|a[pbv]r|ma[yi]|ju[nil]|a[uo][gû]|sep|o[ck]t|nov|d[eéi][cz]|月/i;
const PLACEHOLDER = /^(?:[-–—−.…*†‡#x×✓]{1,3}|n\.?\/?a\.?|\([A-Z]{1,2}\))$/i;

export const isNumber = (text: string): boolean => NUMBER.test(text);

export const isDate = (text: string): boolean =>
  /^\d{1,4}[-./]\d\d?(?:[-./]\d{1,4}|\.)$|^\d\d?\/\d\d$/.test(text) || (DATE.test(text) && MONTH.test(text));

/** A number, a date, or the mark that stands for a missing one. Values do not wrap, so each has its own row. */
export const isValue = (text: string): boolean => isNumber(text) || PLACEHOLDER.test(text) || isDate(text);

/** Numbers that name columns: years, ranges, column numbers, and units such as (%) or £000. */
const isNumericName = (text: string): boolean =>
  /^(?:(?:19|20)\d\d(?: ?[-–/] ?\d{2,4})?\D{0,3}|\d\d?[-–]\d\d?|\(\d\d?\)|\D{0,3}000s?\)?)$/.test(text);

/** A value that no header would hold. */
export const isMeasure = (text: string): boolean => (isNumber(text) || isDate(text)) && !isNumericName(text);

export const isBullet = (text: string): boolean => /^[•●○◦▪■□◆❖➢►‣·\p{Co}\p{Cc}]$/u.test(text);

/** What numbers the items of a list, the notes under a page or the sections of a report. */
export const isListMarker = (text: string): boolean =>
  isBullet(text) ||
  /^(?:[-–o*†‡§¶]|\(?(?:\d\d?|[a-zA-Z]|[ivx]{2,4})[.)]|\[\d+\]|\d\d?(?:\.\d\d?)+\.)$/.test(text);

export const isCurrencySign = (text: string): boolean => /^[-−(]?[A-Z]{0,2}\p{Sc}$/u.test(text);

export const isCaption = (text: string): boolean =>
  /^(?:tab(?:le|elle|leau|la|\.)|exhibit|fig(?:ure|\.)|chart|abbildung|[表図图]) ?[A-Z]{0,3}[-. ]?\d|^TABLE\b/i.test(
    text,
  ) && /\d|^TABLE/.test(text);

export const isNote = (text: string): boolean => /^(?:sources?|notes?|quelle) ?[:.]/i.test(text);

export const startsMidSentence = (text: string): boolean => /^[\p{Ll}(&]/u.test(text);

export const endsMidSentence = (text: string): boolean =>
  /(?:\p{L}[-/]|[,&]| (?:and|or|of|the|for|to|in|with|by|on|from))$/u.test(text);
