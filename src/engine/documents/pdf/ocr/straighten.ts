/** Puts a page straight, and brings its print to the size that all later measures assume: 10 points at 300 dpi. */
import {
  heightOf,
  mapped,
  type Matrix,
  median,
  multiply,
  type Turn,
  between,
  widthOf,
} from '../text/geometry.ts';
import { INK, separate } from './ink.ts';
import { MAX_PAGE_PIXELS, type Picture, reduced, warped } from './picture.ts';
import { type Shape, shapesOf, type Stretch, stretchesDown, stretchesOf } from './shapes.ts';

/** In pixels. Print between the bounds is left at its size. */
const LETTER = { usual: 27, least: 20, most: 38 };
const SURVEY_PIXELS = 2_500_000;
/** In degrees. */
const MAX_SKEW = 15;
const MIN_LETTERS = 3;

export interface Survey {
  /** In radians, clockwise. */
  skew: number;
  letterSize: number;
  /** The share of the ink that is in shapes as large as letters or words. Straight lines do not count. */
  printShare: number;
}

export interface Straightened {
  page: Picture;
  toSource: Matrix;
}

/** How sharply the ink falls into rows, or into columns on a page that lies on its side, when seen at this angle. */
function sharpness(points: Float32Array, angle: number, reach: number): number {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const [rows, columns] = [new Float32Array(3 * reach), new Float32Array(3 * reach)];
  // A point is shared between two bins, or the pixel grid itself would favour an angle of 0.
  const add = (bins: Float32Array, place: number): void => {
    const bin = place | 0;
    bins[bin]! += 1 - (place - bin);
    bins[bin + 1]! += place - bin;
  };
  for (let at = 0; at < points.length; at += 2) {
    add(rows, reach + points[at + 1]! * cos - points[at]! * sin);
    add(columns, reach + points[at]! * cos + points[at + 1]! * sin);
  }
  let sum = 0;
  for (let bin = 2; bin < rows.length; bin++)
    sum += (rows[bin]! - rows[bin - 2]!) ** 2 + (columns[bin]! - columns[bin - 2]!) ** 2;
  return sum;
}

function skewOf(shapes: readonly Shape[], reach: number): number {
  const every = Math.ceil(shapes.reduce((sum, { area }) => sum + area, 0) / 20_000);
  const sample: number[] = [];
  let count = 0;
  for (const { y, left, right } of shapes.flatMap(({ stretches }) => stretches)) {
    for (let x = left; x < right; x++)
      if (count++ % every === 0) sample.push(x + ((count * 0.755) % 1), y + ((count * 0.57) % 1));
  }
  const points = Float32Array.from(sample);
  const best = (middle: number, range: number, step: number): number => {
    const angles = Array.from(
      { length: (2 * range) / step + 1 },
      (_, index) => middle - range + index * step,
    );
    const scores = angles.map((degrees) => sharpness(points, (degrees * Math.PI) / 180, reach));
    return angles[scores.indexOf(Math.max(...scores))]!;
  };
  return (best(best(0, MAX_SKEW, 1 / 4), 1 / 4, 1 / 64) * Math.PI) / 180;
}

function printShareOf(ink: Picture, shapes: readonly Shape[], size: number): number {
  const lengthOf = (stretches: readonly Stretch[]): number =>
    stretches.reduce((sum, { left, right }) => sum + right - left, 0);
  const [print, rest] = [true, false].map((isPrint) =>
    shapes
      .filter((shape) => {
        const sides = [widthOf(shape), heightOf(shape)];
        return isPrint === (Math.max(...sides) >= size / 2 && Math.min(...sides) <= 3 * size);
      })
      .flatMap(({ stretches }) => stretches),
  ) as [Stretch[], Stretch[]];
  const isLine = ({ left, right }: Stretch): boolean => right - left >= 2 * size;
  const letters = lengthOf(print.filter((stretch) => !isLine(stretch)));
  const upright = lengthOf(stretchesDown(ink, INK.letter, 2 * Math.ceil(size)));
  return letters / (letters + Math.max(0, lengthOf(rest.filter((stretch) => !isLine(stretch))) - upright));
}

/** Nothing for a picture without print. */
export function survey(source: Picture): Survey | undefined {
  const factor = Math.ceil(Math.sqrt(source.pixels.length / SURVEY_PIXELS));
  const small = reduced(source, factor);
  const { ink } = separate(small);
  const shapes = shapesOf(stretchesOf(ink, INK.letter));
  const sizes = shapes.flatMap((shape) => {
    const [short, long] = [widthOf(shape), heightOf(shape)].sort((a, b) => a - b) as [number, number];
    return long >= 5 && long < 2.5 * short ? long : [];
  });
  if (sizes.length < MIN_LETTERS) return undefined;
  const size = median(sizes);
  const skew = skewOf(shapes, small.width + small.height);
  return { skew, letterSize: size * factor, printShare: printShareOf(ink, shapes, size) };
}

/** `turn` is how the print lies in the source. */
export function straighten(source: Picture, { skew, letterSize }: Survey, turn: Turn): Straightened {
  const wanted = letterSize < LETTER.least || letterSize > LETTER.most ? LETTER.usual / letterSize : 1;
  const scale = Math.min(wanted, Math.sqrt(MAX_PAGE_PIXELS / source.pixels.length));
  const angle = skew + (turn * Math.PI) / 2;
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const frame = mapped(between(0, 0, source.width * scale, source.height * scale), [
    cos,
    -sin,
    sin,
    cos,
    0,
    0,
  ]);
  const toSource = multiply(
    [cos / scale, sin / scale, -sin / scale, cos / scale, 0, 0],
    [1, 0, 0, 1, Math.round(frame.left), Math.round(frame.top)],
  );
  // Interpolation alone would skip pixels of a picture that shrinks by much.
  const factor = Math.max(1, Math.floor(1 / scale));
  const toReduced = multiply([1 / factor, 0, 0, 1 / factor, 0, 0], toSource);
  const page = warped(
    reduced(source, factor),
    toReduced,
    Math.ceil(widthOf(frame)),
    Math.ceil(heightOf(frame)),
  );
  return { page, toSource };
}
