import { around, median, overlapY, type Rect } from '../text/geometry.ts';
import type { Phrase } from '../text/lines.ts';

export interface PositionedPhrase {
  phrase: Phrase;
  column: number;
  columnSpan: number;
}

/** A printed line with its phrases in their columns. */
export interface CellText extends Rect {
  parts: PositionedPhrase[];
  size: number;
}

export function cellTextOf(parts: PositionedPhrase[]): CellText {
  const phrases = parts.map(({ phrase }) => phrase);
  return { ...around(phrases), parts, size: median(phrases.map(({ size }) => size)) };
}

export const labelOf = ({ parts: [first] }: CellText): Phrase | undefined =>
  first!.column === 0 ? first!.phrase : undefined;

/** In ems; negative where the lines overlap. */
export const gapBetween = (above: CellText, below: CellText): number => -overlapY(above, below) / below.size;
