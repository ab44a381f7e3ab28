// The words that all the values of a column start or end with: "SKU: " before, " reviews" after.
import { mayBeScale } from '../../values/numbers/scale.ts';

export interface Affixes {
  prefix: string;
  suffix: string;
}

// Today every row says "hours ago", and tomorrow some say "day".
const TIME_AGO = /\bago\b|前|назад|(\bvor|il y a|hace|há) #|# (fa|geleden|[dhwy]|min|hrs?|hours?|days?)$/i;

/** The words as they also stand after the number 1. */
export const singular = (words: string): string => words.replace(/(?<=\p{L}{3})(ies|s|en)$/u, '');

function commonStart(texts: readonly string[]): string {
  let common = texts[0] ?? '';
  for (const text of texts) while (!text.startsWith(common)) common = common.slice(0, -1);
  return common;
}

/** The label that every text starts with, up to its colon. */
export function leadingLabel(texts: readonly string[]): string {
  return /^\p{L}[^:：\d]{0,40}[:：](?!\/)/u.exec(commonStart(texts))?.[0] ?? '';
}

/** Where every text is one number among the same words, those words. A plural ending may differ. */
export function wordsAroundNumber(texts: readonly string[]): Affixes | undefined {
  const [befores, afters] = [new Set<string>(), new Set<string>()];
  for (const text of texts) {
    const parts =
      /^(.*?)((?:(?:[A-Z]{1,3} ?)?\p{Sc} ?)?[-+−]?\d(?:[\d.,'’ :/-]*\d)?(?: ?[\p{Sc}%])?)(.*)$/u.exec(text);
    if (!parts) return undefined;
    befores.add(parts[1]!.trim());
    afters.add(parts[3]!.trim());
    if (befores.size > 1 || afters.size > 2) return undefined;
  }
  const [prefix = ''] = befores;
  const suffix = commonStart([...afters]);
  const plural =
    afters.size === 1 ||
    (suffix.length > 2 && [...afters].every(({ length }) => length <= suffix.length + 3));
  // "k" and "million" are part of the amount, and so is a word that is glued to its front.
  const scales =
    /^[+万億亿]/.test(suffix) || mayBeScale(/^[\p{L}\p{M}]+(?![\p{L}²³23])/u.exec(suffix)?.[0] ?? '');
  return plural && !scales && !TIME_AGO.test(`${prefix} # ${suffix}`) && (prefix || suffix)
    ? { prefix, suffix }
    : undefined;
}
