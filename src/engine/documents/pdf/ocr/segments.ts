/**
 * Gathers the shapes of a page into segments: words that stand close together on one line. Each is recognised by
 * itself. Given a whole page, Tesseract drops lone digits and dashes without a word, and mixes up the lines of cells.
 */
import { addTo } from '../../../grouping.ts';
import {
  around,
  between,
  flipped,
  heightOf,
  median,
  middleX,
  middleY,
  overlapX,
  overlapY,
  type Rect,
  widthOf,
} from '../text/geometry.ts';
import { INK } from './ink.ts';
import { blank, type Picture, WHITE } from './picture.ts';
import { type Shape, shapesOf, stretchesOf } from './shapes.ts';

/** In pixels. */
const SIZE = { speck: 5, letter: 12, blot: 130, strip: 16, dot: 9, dotGap: 30, dottedRuleGap: 10 };
/** In heights of a letter: the widest gap inside a segment. */
const MAX_GAP = 1;
const MIN_DOTS = 5;

export interface Segment extends Rect {
  /** From the left. */
  shapes: Shape[];
}

export interface Segmented {
  segments: Segment[];
  /** Shapes too large for letters: drawings, stamps and signatures. */
  blots: Shape[];
  dottedRules: Rect[];
}

export const isLetter = (shape: Rect): boolean => heightOf(shape) >= SIZE.letter;

function stripsOf({ top, bottom }: Rect, margin = 0): number[] {
  const first = Math.floor((top - margin) / SIZE.strip);
  return Array.from(
    { length: Math.floor((bottom + margin) / SIZE.strip) - first + 1 },
    (_, step) => first + step,
  );
}

/** From the left, adds each item to the chain whose last item it fits best. A fit of 0 is none. */
function chains<T extends Rect>(items: readonly T[], fit: (last: T, next: T) => number): T[][] {
  const all: T[][] = [];
  const byStrip = new Map<number, T[][]>();
  for (const item of items.toSorted((a, b) => a.left - b.left)) {
    let [best, bestFit]: [T[] | undefined, number] = [undefined, 0];
    for (const strip of stripsOf(item)) {
      for (const chain of byStrip.get(strip)?.slice(-6) ?? []) {
        const value = fit(chain.at(-1)!, item);
        if (value > bestFit) [best, bestFit] = [chain, value];
      }
    }
    if (!best) all.push((best = []));
    best.push(item);
    for (const strip of stripsOf(item)) if (byStrip.get(strip)?.at(-1) !== best) addTo(byStrip, strip, best);
  }
  return all;
}

const segmentOf = (shapes: Shape[]): Segment => ({
  ...around(shapes),
  shapes: shapes.sort((a, b) => a.left - b.left),
});

/** Rows of dots or dashes: leaders, and dotted lines. */
function dotRows<T extends Rect>(marks: readonly T[], maxGap: number): T[][] {
  const follows = (a: T, b: T): number =>
    Number(overlapY(a, b) > 0 && b.left - a.right <= maxGap && Math.abs(widthOf(a) - widthOf(b)) < SIZE.dot);
  return chains(
    marks.filter((mark) => heightOf(mark) <= SIZE.dot),
    follows,
  ).filter((row) => row.length >= MIN_DOTS);
}

/** Gives each dot, comma, dash and accent to the nearest segment, and returns those that stand alone. */
function attach(
  marks: readonly Shape[],
  segments: Segment[],
  isParted: (a: Rect, b: Rect) => boolean,
): Shape[] {
  const byStrip = new Map<number, Segment[]>();
  for (const segment of segments)
    for (const strip of stripsOf(segment, SIZE.strip)) addTo(byStrip, strip, segment);
  return marks.filter((mark) => {
    let [best, least]: [Segment | undefined, number] = [undefined, Infinity];
    for (const segment of byStrip.get(Math.floor(middleY(mark) / SIZE.strip)) ?? []) {
      const height = heightOf(segment);
      const [aside, off] = [Math.max(0, -overlapX(segment, mark)), Math.max(0, -overlapY(segment, mark))];
      const reach = middleY(mark) < segment.top ? 0.4 : 0.05;
      if (aside > MAX_GAP * height || off > reach * height || isParted(segment, mark)) continue;
      if (aside + 4 * off < least) [best, least] = [segment, aside + 4 * off];
    }
    best?.shapes.push(mark);
    return !best;
  });
}

export function segment(ink: Picture, rules: readonly Rect[]): Segmented {
  const uprights = new Map<number, Rect[]>();
  const addUpright = (rule: Rect): void => {
    if (heightOf(rule) > widthOf(rule)) for (const strip of stripsOf(rule)) addTo(uprights, strip, rule);
  };
  const isParted = (a: Rect, b: Rect): boolean =>
    uprights
      .get(Math.floor(middleY(b) / SIZE.strip))
      ?.some(
        ({ left }) => (left - middleX(a)) * (left - middleX(b)) < 0 && (left >= a.right || left <= a.left),
      ) ?? false;
  const fit = (a: Rect, b: Rect): number => {
    const [low, high] = [Math.min(heightOf(a), heightOf(b)), Math.max(heightOf(a), heightOf(b))];
    const isNear = b.left - a.right <= MAX_GAP * Math.min(high, 1.5 * low) && high < 3.2 * low;
    return isNear && overlapY(a, b) > 0.4 * low && !isParted(a, b) ? overlapY(a, b) / high : 0;
  };

  const all = shapesOf(stretchesOf(ink, INK.letter));
  const blots = all.filter((shape) => heightOf(shape) > SIZE.blot);
  const small = all.filter((shape) => heightOf(shape) <= SIZE.blot);
  const across = dotRows(small, SIZE.dottedRuleGap);
  const down = dotRows(
    small.filter((shape) => heightOf(shape) < 2 * SIZE.letter).map((shape) => ({ ...flipped(shape), shape })),
    SIZE.dottedRuleGap,
  ).filter((row) => row.length >= 2 * MIN_DOTS);
  const dots = new Set([...across.flat(), ...down.flat().map(({ shape }) => shape)]);
  const shapes = small.filter((shape) => shape.area >= SIZE.speck && !dots.has(shape));
  const letters = shapes.filter(isLetter);
  // A leader stands on the line of its text, and a rule does not.
  const isLeader = (row: Rect): boolean =>
    letters.some(
      (letter) => Math.abs(letter.bottom - row.bottom) < 4 && overlapX(letter, row) > -SIZE.dotGap,
    );
  const level = (row: Rect): Rect => between(row.left, middleY(row), row.right, middleY(row));
  const dottedRules = [
    ...across
      .map(around)
      .filter((row) => !isLeader(row))
      .map(level),
    ...down.map(around).map(level).map(flipped),
  ];
  for (const rule of [...rules, ...dottedRules]) addUpright(rule);

  const pieces = chains(letters, fit).map(segmentOf);
  const marks = shapes.filter((shape) => !isLetter(shape));
  const isBetweenLetters = (row: Shape[]): boolean => {
    const span = around(row);
    return letters.some((letter) => overlapX(letter, span) > 0 && overlapY(letter, span) > 0);
  };
  const leaders = new Set(
    dotRows(marks, SIZE.dotGap)
      .filter((row) => !isBetweenLetters(row))
      .flat(),
  );
  const alone = attach(
    marks.filter((mark) => !leaders.has(mark)),
    pieces,
    isParted,
  );
  const joined = chains(
    pieces.map(({ shapes: own }) => segmentOf(own)),
    fit,
  );
  const loose = chains(alone, (a, b) => Number(overlapY(a, b) > 0 && b.left - a.right < SIZE.letter));
  const segments = [...joined.map((chain) => chain.flatMap(({ shapes: own }) => own)), ...loose].map(
    segmentOf,
  );
  return { segments: segments.sort((a, b) => a.top - b.top), blots, dottedRules };
}

/** Where the letters stand, and how far the tall ones rise from there. */
export function measure({ shapes }: Segment): { baseline: number; ascent: number } {
  const tallest = Math.max(...shapes.map(heightOf));
  const letters = shapes.filter((shape) => heightOf(shape) > 0.5 * tallest);
  const baseline = median(letters.map(({ bottom }) => bottom));
  const tops = letters.map(({ top }) => top).sort((a, b) => a - b);
  return { baseline, ascent: Math.max(1, baseline - tops[Math.floor(tops.length / 8)]!) };
}

/** The segment alone, black on white, with a margin in pixels. */
export function cutOut(ink: Picture, { shapes, ...frame }: Segment, margin: number): Picture {
  const picture = blank(widthOf(frame) + 2 * margin, heightOf(frame) + 2 * margin);
  const stretches = shapes.flatMap((shape) => shape.stretches);
  const strongest = stretches.reduce(
    (most, { y, left, right }) => Math.max(most, ink.pixels[y * ink.width + ((left + right) >> 1)]!),
    INK.letter,
  );
  picture.pixels.fill(WHITE);
  // One pixel more all round keeps the soft edge of each letter.
  for (const { y, left, right } of stretches) {
    for (let row = y - 1; row <= y + 1; row++) {
      const start = (row - frame.top + margin) * picture.width - frame.left + margin;
      for (let x = left - 1; x <= right; x++)
        picture.pixels[start + x] =
          WHITE * Math.max(0, 1 - (ink.pixels[row * ink.width + x] ?? 0) / strongest);
    }
  }
  return picture;
}
