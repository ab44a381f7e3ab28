import { holdsMiddle, median } from './geometry.ts';
import type { Word } from './words.ts';

/** A watermark is at least this many times as large as the page's usual text. */
const LEAST_SCALE = 2.2;

/** Sets a level watermark apart as a slanted one is: large words that are printed across smaller ones. */
export function withWatermarksApart(words: Word[]): Word[] {
  if (!words.length) return words;
  const least = LEAST_SCALE * median(words.map(({ size }) => size));
  const sizes = new Set<number>();
  for (const word of words) {
    if (word.size < least || word.text.length < 3 || sizes.has(word.size)) continue;
    if (words.filter((other) => other.size < least && holdsMiddle(word, other)).length > 1)
      sizes.add(word.size);
  }
  return sizes.size ? words.map((word) => (sizes.has(word.size) ? { ...word, slanted: true } : word)) : words;
}
