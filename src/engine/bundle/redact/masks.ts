// What takes the place of blanked text. It always has as many code points, so every offset stays true.
import type { Span } from '../../plan/spans.ts';
import { ASTRAL } from '../../tree/mapped-text.ts';
import { isBlank } from '../../tree/spaces.ts';

export interface Mask {
  (text: string): string;
  /** Whether the definition may be looking for this text. */
  knows(text: string): boolean;
}

const WORDS = /[\p{L}\p{N}\p{M}]+/gu;
const PLAIN_WORD = /^(\d{1,6}|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]{1,11})$/u;
/** A shorter word of the definition is kept only where it stands alone. */
const SHORTEST_PART = 3;

export const filled = (text: string, filler: string): string =>
  filler.repeat(text.length - (text.match(ASTRAL)?.length ?? 0));

/** Not spaces: hidden text parts the quotes on either side of it only as long as it is not blank. */
export const fullMask: Mask = Object.assign((text: string) => (isBlank(text) ? text : filled(text, '*')), {
  knows: () => false,
});

/** For a pager: it keeps punctuation, plain words and page numbers, and nothing that could be a token. */
export const pagerMask = (text: string): string =>
  text.replace(WORDS, (word) => (PLAIN_WORD.test(word) ? word : filled(word, 'x')));

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORDS) ?? [];

export function stringsOf(json: unknown): string[] {
  if (typeof json === 'string') return [json];
  return typeof json === 'object' && json !== null ? Object.values(json).flatMap(stringsOf) : [];
}

/**
 * For a definition that finds its values by what stands around them, as `[data-role=price]` or a pattern in a
 * script does. It keeps punctuation, and the words that the bundle holds anyway: the definition's and `results`'.
 */
export function wordMask(body: unknown, results: Iterable<string>): Mask {
  // In a pattern, `\bprice` looks for "price".
  const own = new Set(stringsOf(body).flatMap((text) => wordsOf(text.replace(/\\[a-z]/gi, ' '))));
  const known = new Set([...own, 'true', 'false', 'null']);
  for (const text of results) for (const word of wordsOf(text)) known.add(word);
  const long = [...own].filter((word) => word.length >= SHORTEST_PART).sort((a, b) => b.length - a.length);
  const parts = new RegExp(`(${long.join('|') || '(?!)'})`, 'i');
  // Not 0, which JSON does not allow at the start of a number.
  const maskPart = (part: string, index: number): string =>
    index % 2 ? part : filled(part, /^\d+$/.test(part) ? '1' : 'x');
  const maskWord = (word: string): string =>
    known.has(word.toLowerCase()) ? word : word.split(parts).map(maskPart).join('');
  return Object.assign((text: string) => text.replace(WORDS, maskWord), {
    knows(text: string) {
      const words = wordsOf(text);
      return words.length > 0 && words.every((word) => known.has(word) || parts.test(word));
    },
  });
}

/** `blanked` has as many code points as `text`. It gets the spans of `text` back. */
export function restore(text: string, blanked: string, spans: readonly Span[]): string {
  if (!spans.length || blanked === text) return blanked;
  let [result, done, doneBlanked] = ['', 0, 0];
  const pass = (end: number): string => {
    const from = doneBlanked;
    for (; done < end; done += text.codePointAt(done)! > 0xffff ? 2 : 1)
      doneBlanked += blanked.codePointAt(doneBlanked)! > 0xffff ? 2 : 1;
    return blanked.slice(from, doneBlanked);
  };
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    result += pass(start);
    const from = done;
    pass(end);
    result += text.slice(from, done);
  }
  return result + blanked.slice(doneBlanked);
}
