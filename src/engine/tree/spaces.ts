// The definition formats fix their own notion of space, which is not that of JavaScript's `\s` or `trim()`.

/** The inside of a character class. */
export const SPACES =
  '\\t-\\r \\u0085\\u00a0\\u1680\\u180e\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

export const SPACE_RUNS = new RegExp(`[${SPACES}]+`, 'g');
const NOT_SPACE = new RegExp(`[^${SPACES}]`);
const TRIMMED = ' \t\n\r\0\v';

/** Strips ASCII spaces and NUL from both ends. A no-break space stays. */
export function trim(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && TRIMMED.includes(text[start]!)) start++;
  while (end > start && TRIMMED.includes(text[end - 1]!)) end--;
  return text.slice(start, end);
}

/** Each run of Unicode spaces becomes one space; the ends are trimmed. */
export function normalise(text: string): string {
  return trim(text.replace(SPACE_RUNS, ' '));
}

export function isBlank(text: string): boolean {
  return !NOT_SPACE.test(text);
}

/** For comparing a definition's words with a page's: an accent may be one character or two, and a space may not break. */
export function likeness(text: string): string {
  return text.normalize().replaceAll('\u00a0', ' ');
}
