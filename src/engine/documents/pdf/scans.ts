/** Tells a page whose content cannot be read from one that is merely blank. */
import type { Drawing } from './text/drawing.ts';
import { between, cut, heightOf, widthOf } from './text/geometry.ts';
import type { Word } from './text/words.ts';

/** A scan often carries a stamp, a page number or a scanner's slogan as real text. */
const MAX_STAMP_LETTERS = 80;
/** The share of the page that pictures cover: on a page with a stamp, and on one with no text at all. */
const STAMPED_SCAN_SHARE = 0.5;
const BARE_SCAN_SHARE = 0.1;
/** Text that was turned into outlines leaves a dozen curves for each letter. */
const MIN_OUTLINE_CURVES = 1000;
/** What a font without a map to Unicode gives. */
const UNMAPPED = /[\p{Cc}\p{Co}\ufffd]/gu;
const MAX_UNMAPPED_SHARE = 0.2;

export function isUnreadable({ width, height, pictures, figures }: Drawing, words: readonly Word[]): boolean {
  const text = words.map((word) => word.text).join('');
  if ((text.match(UNMAPPED)?.length ?? 0) > MAX_UNMAPPED_SHARE * text.length) return true;
  if (text.length > MAX_STAMP_LETTERS) return false;
  const area = pictures
    .map((picture) => cut(picture, between(0, 0, width, height)))
    .reduce((sum, part) => sum + Math.max(widthOf(part), 0) * Math.max(heightOf(part), 0), 0);
  const least = text ? STAMPED_SCAN_SHARE : BARE_SCAN_SHARE;
  return area >= least * width * height || (!text && figures.length >= MIN_OUTLINE_CURVES);
}
