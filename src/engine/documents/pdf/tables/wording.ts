/** What the wording of a cell says about its part in a table. Nothing is converted here. */
import { looksLikeDate as isDate, looksLikeNumber as isNumber } from '../../../values/classify.ts';

export { isDate, isNumber };

const PLACEHOLDER = /^(?:[-–—−.…*†‡#x×✓]{1,3}|n\.?\/?a\.?|\([A-Z]{1,2}\))$/i;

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
