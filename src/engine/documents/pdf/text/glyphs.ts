/** Places the glyphs of one text operator on the page. */
import { apply, between, type Matrix, type Rect, type Turn } from './geometry.ts';

export interface Glyph extends Rect {
  text: string;
  /** The font size as printed, in points. */
  size: number;
  turn: Turn;
  bold: boolean;
  /** Set at an angle that is no quarter turn, as watermarks and chart labels are. */
  slanted: boolean;
  /** The even letter spacing that follows it, in points. */
  tracking: number;
  /** It leaves no ink, as does the text that a scanner lays over its picture. */
  isInvisible: boolean;
}

interface Font {
  /** Text space per unit of glyph width. */
  unit: number;
  /** The em per unit of font size: 1, but for Type 3 fonts, which choose their own scale. */
  em: number;
  vertical: boolean;
  bold: boolean;
}

export interface TextState {
  font: Font;
  size: number;
  leading: number;
  charSpacing: number;
  wordSpacing: number;
  stretch: number;
  rise: number;
  /** Its letters are neither filled nor stroked. */
  isUnpainted: boolean;
  isTransparent: boolean;
}

/** As pdf.js lists them. A number moves the pen back, in thousandths of the font size. */
export type ShownGlyph = number | { unicode: string; width: number; isSpace: boolean; vmetric?: number[] };

/** Fonts state their ascent unreliably, so every glyph gets the usual share of the em above its baseline. */
export const ASCENT = 0.8;
/** Wider spacing than this many ems is a way to place columns, not letters. */
export const MAX_TRACKING = 0.35;
/** Shorter strings use letter spacing to make the gap between two words. */
const MIN_TRACKED_GLYPHS = 4;
/** In quarter turns: about 9 degrees, more than the skew of a recognised scan. */
const MAX_SKEW = 0.1;

export function fontFrom(loaded: unknown): Font {
  const { fontMatrix, vertical, bold, black, name, isType3Font, bbox } = Object(loaded) as {
    fontMatrix?: number[];
    bbox?: number[];
    name?: string;
  } & Record<'vertical' | 'bold' | 'black' | 'isType3Font', boolean | undefined>;
  const height = isType3Font && bbox && fontMatrix ? Math.abs((bbox[3]! - bbox[1]!) * fontMatrix[3]!) : 1;
  return {
    unit: fontMatrix?.[0] ?? 0.001,
    em: height > 2 ? height : 1,
    vertical: vertical === true,
    bold: bold === true || black === true || /bold|black|heavy|demi/i.test(name ?? ''),
  };
}

export const NEW_TEXT_STATE: TextState = {
  font: fontFrom(undefined),
  size: 0,
  leading: 0,
  charSpacing: 0,
  wordSpacing: 0,
  stretch: 1,
  rise: 0,
  isUnpainted: false,
  isTransparent: false,
};

/** Returns how far the pen has moved, in text space. */
export function showText(
  shown: readonly ShownGlyph[],
  { font, size, charSpacing, wordSpacing, stretch, rise, isUnpainted, isTransparent }: TextState,
  matrix: Matrix,
  emit: (glyph: Glyph) => void,
): [number, number] {
  const [a, b, c, d] = matrix;
  const sign = Math.sign(size * stretch);
  const quarters = (font.vertical ? Math.atan2(-d, -c) : Math.atan2(b * sign, a * sign)) / (Math.PI / 2);
  const turn = ((Math.round(quarters) + 4) % 4) as Turn;
  const slanted = Math.abs(quarters - Math.round(quarters)) > MAX_SKEW;
  const em = size * font.em;
  const printedSize = Math.abs((em * (a * d - b * c)) / Math.hypot(a, b));
  const tracked = shown.length >= MIN_TRACKED_GLYPHS && charSpacing > 0 && charSpacing < MAX_TRACKING * em;
  const tracking = tracked && shown.every(isGlyph) ? (charSpacing / em) * printedSize : 0;
  let pen = 0;
  for (const glyph of shown) {
    if (!isGlyph(glyph)) {
      pen += ((font.vertical ? glyph : -glyph) * size) / 1000;
      continue;
    }
    const width = (font.vertical && glyph.vmetric ? -glyph.vmetric[0]! : glyph.width) * size * font.unit;
    const from = font.vertical
      ? apply(matrix, -em / 2, -pen)
      : apply(matrix, pen * stretch, rise + em * (ASCENT - 1));
    const to = font.vertical
      ? apply(matrix, em / 2, -pen - width)
      : apply(matrix, (pen + width) * stretch, rise + em * ASCENT);
    const { left, top, right, bottom } = between(from[0], from[1], to[0], to[1]);
    if (printedSize > 0) {
      emit({
        left,
        top,
        right,
        bottom,
        text: glyph.unicode,
        size: printedSize,
        turn,
        bold: font.bold,
        slanted,
        tracking,
        isInvisible: isUnpainted || isTransparent,
      });
    }
    pen += width + (charSpacing + (glyph.isSpace ? wordSpacing : 0)) * (font.vertical ? -1 : 1);
  }
  return font.vertical ? [0, -pen] : [pen * stretch, 0];
}

function isGlyph(shown: ShownGlyph): shown is Exclude<ShownGlyph, number> {
  return typeof shown !== 'number';
}
