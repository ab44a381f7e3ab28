/** Tells a page whose content cannot be read from one that is merely blank, and printed text from recognised text. */
import { isMisshapen } from './ocr/spelling.ts';
import type { Drawing } from './text/drawing.ts';
import { between, cut, heightOf, holdsMiddle, type Rect, widthOf } from './text/geometry.ts';
import type { Word } from './text/words.ts';

/** A scan often carries a stamp, a page number or a scanner's slogan as real text. */
const MAX_STAMP_LETTERS = 80;
/** The share of the page that pictures cover: on a page with a stamp, and on one with no text at all. */
const STAMPED_SCAN_SHARE = 0.5;
const BARE_SCAN_SHARE = 0.1;
const WHOLE_PAGE_SHARE = 0.85;
/** Text that was turned into outlines leaves a dozen curves for each letter. */
const MIN_OUTLINE_CURVES = 1000;
/** What a font without a map to Unicode gives. */
const UNMAPPED = /[\p{Cc}\p{Co}\ufffd]/gu;
const MAX_UNMAPPED_SHARE = 0.2;

/** In points: a smaller picture has no room for a table. */
const MIN_PICTURE = { width: 150, height: 40 };
/** A picture with more printed words on it is their background, or a scan that was recognised already. */
const MAX_WORDS_ON_PICTURE = 3;
/** A page with more is an album or a catalogue. */
const MAX_PICTURES = 6;

export function isUnmapped(words: readonly Word[]): boolean {
  const text = words.map((word) => word.text).join('');
  return (text.match(UNMAPPED)?.length ?? 0) > MAX_UNMAPPED_SHARE * text.length;
}

/** The pictures among printed text that may show a table, the largest first. */
export function picturesWithoutText({ width, height, pictures }: Drawing, words: readonly Word[]): Rect[] {
  const large = pictures
    .map((picture) => cut(picture, between(0, 0, width, height)))
    .filter((part) => widthOf(part) >= MIN_PICTURE.width && heightOf(part) >= MIN_PICTURE.height)
    .sort((a, b) => widthOf(b) * heightOf(b) - widthOf(a) * heightOf(a))
    .slice(0, MAX_PICTURES)
    .filter((part) => words.filter((word) => holdsMiddle(part, word)).length <= MAX_WORDS_ON_PICTURE);
  return large.filter((part, index) => !large.slice(0, index).some((larger) => holdsMiddle(larger, part)));
}

function coveredShare({ width, height }: Drawing, pictures: readonly Rect[]): number {
  const area = pictures
    .map((picture) => cut(picture, between(0, 0, width, height)))
    .reduce((sum, part) => sum + Math.max(widthOf(part), 0) * Math.max(heightOf(part), 0), 0);
  return area / (width * height);
}

/** Whether the page's content is not there as text. It is `perhaps` so where a large picture may be a figure with its caption. */
export function isUnreadable(drawing: Drawing, words: readonly Word[]): boolean | 'perhaps' {
  if (isUnmapped(words)) return true;
  const text = words.map((word) => word.text).join('');
  if (text.length > MAX_STAMP_LETTERS) return false;
  const share = coveredShare(drawing, drawing.pictures);
  if (text) return share >= WHOLE_PAGE_SHARE || (share >= STAMPED_SCAN_SHARE && 'perhaps');
  return share >= BARE_SCAN_SHARE || drawing.figures.length >= MIN_OUTLINE_CURVES;
}

/** A scanner hides what it has recognised: as invisible text on the picture, or as plain text beneath it. */
export function markTextLayer(drawing: Drawing, words: readonly Word[]): void {
  const { pictures, glyphs, strokes, fills } = drawing;
  // A page with lines or shades of its own is printed, and a picture over it is a watermark.
  const isCovered =
    strokes.length + fills.length <= 1 &&
    pictures.some(
      (picture) =>
        picture.glyphsBelow === glyphs.length && coveredShare(drawing, [picture]) >= WHOLE_PAGE_SHARE,
    );
  for (const word of words) {
    if (isCovered || (word.isInvisible && pictures.some((picture) => holdsMiddle(picture, word))))
      word.recognition = isMisshapen(word.text) ? 'unsure' : 'likely';
  }
}
