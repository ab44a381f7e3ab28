import { around, median, overlapY, type Rect } from '../../pdf/geometry.ts';
import type { Phrase } from '../../pdf/lines.ts';

export interface Placed {
  phrase: Phrase;
  column: number;
  columnSpan: number;
}

/** A printed line with its phrases in their columns. */
export interface Entry extends Rect {
  parts: Placed[];
  size: number;
}

export function entryOf(parts: Placed[]): Entry {
  const phrases = parts.map(({ phrase }) => phrase);
  return { ...around(phrases), parts, size: median(phrases.map(({ size }) => size)) };
}

export const labelOf = ({ parts: [first] }: Entry): Phrase | undefined =>
  first!.column === 0 ? first!.phrase : undefined;

/** In ems; negative where the lines overlap. */
export const gapBetween = (above: Entry, below: Entry): number => -overlapY(above, below) / below.size;
