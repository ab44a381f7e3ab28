// How the word lists of this folder become regular expressions.

/** Alternatives parted by spaces. An underscore is a space within one. */
export const anyOf = (words: string): string => words.trim().split(/\s+/).join('|').replaceAll('_', ' ');

/** Anything but digits, spaces, punctuation and symbols. */
const LETTER = '[^\\0-@[-`{-¿×÷\\u2000-\\u2bff\\u3000-\\u303f\\ue000-\\uf8ff\\uff00-\\uff20]';

/** As long as the text, which "İ" in lower case is not. */
const lowered = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();

export type Pattern = Pick<RegExp, 'test' | 'exec'>;

/**
 * Matches in any case; `source` is in lower case, with `\p{L}` outside brackets for a letter. The flags `i` and `u`
 * would do the same, but make these long expressions take a tenth of a second to compile, in every command.
 */
export function pattern(source: string): Pattern {
  const expression = new RegExp(
    source.replaceAll('\\p{L}', () => LETTER),
    'd',
  );
  return { test: (text) => expression.test(lowered(text)), exec: (text) => expression.exec(lowered(text)) };
}

export const word = (words: string): string => `(?<!\\p{L})(?:${words})(?!\\p{L})`;
