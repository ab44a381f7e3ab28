/** Grey pictures, and the few things that are done to all their pixels. */
import { apply, type Matrix } from '../text/geometry.ts';

/** One byte a pixel, row by row. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export const WHITE = 255;
export const PIXELS_PER_POINT = 300 / 72;
/** Room for A3 at that resolution. */
export const MAX_PAGE_PIXELS = 20_000_000;

export const blank = (width: number, height: number): Picture => ({
  width,
  height,
  pixels: new Uint8Array(width * height),
});

/** As it would look on white paper. */
export function greyOf(rgba: Uint8Array | Uint8ClampedArray, width: number, height: number): Picture {
  const picture = blank(width, height);
  const { pixels } = picture;
  for (let index = 0, at = 0; index < pixels.length; index++, at += 4) {
    const grey = (77 * rgba[at]! + 150 * rgba[at + 1]! + 29 * rgba[at + 2]!) >> 8;
    pixels[index] = WHITE - ((WHITE - grey) * rgba[at + 3]!) / WHITE;
  }
  return picture;
}

/** Each pixel is the mean of a square of `factor` pixels a side. */
export function reduced(source: Picture, factor: number): Picture {
  if (factor === 1) return source;
  const result = blank(Math.floor(source.width / factor), Math.floor(source.height / factor));
  const sums = new Uint32Array(result.width);
  for (let y = 0; y < result.height; y++) {
    sums.fill(0);
    for (let row = y * factor; row < (y + 1) * factor; row++) {
      for (let x = 0, at = row * source.width; x < result.width; x++)
        for (let step = 0; step < factor; step++) sums[x]! += source.pixels[at++]!;
    }
    for (let x = 0; x < result.width; x++) result.pixels[y * result.width + x] = sums[x]! / (factor * factor);
  }
  return result;
}

/** `toSource` says where each point of the result is taken from. What lies outside the source is white. */
export function warped(source: Picture, toSource: Matrix, width: number, height: number): Picture {
  const result = blank(width, height);
  const { pixels, width: stride, height: rows } = source;
  const [stepX, stepY] = toSource;
  const target = result.pixels.fill(WHITE);
  for (let row = 0; row < height; row++) {
    const [startX, startY] = apply(toSource, 0.5, row + 0.5);
    for (let column = 0; column < width; column++) {
      const x = startX - 0.5 + column * stepX;
      const y = startY - 0.5 + column * stepY;
      if (x < 0 || y < 0 || x >= stride - 1 || y >= rows - 1) continue;
      const at = (y | 0) * stride + (x | 0);
      const across = x - (x | 0);
      const above = pixels[at]! + (pixels[at + 1]! - pixels[at]!) * across;
      const below = pixels[at + stride]! + (pixels[at + stride + 1]! - pixels[at + stride]!) * across;
      target[row * width + column] = above + (below - above) * (y - (y | 0)) + 0.5;
    }
  }
  return result;
}

/** Fills in all that is darker than its surroundings and thinner than `2 ** doublings` pixels: a morphological closing. */
export function closed({ width, height, pixels: source }: Picture, doublings: number): Picture {
  const pixels = source.slice();
  const steps = Array.from({ length: doublings }, (_, power) => [2 ** power, width * 2 ** power]).flat();
  // Without branches, which noise would make unpredictable.
  for (const step of steps) {
    for (let at = 0, end = pixels.length - step; at < end; at++) {
      const difference = pixels[at]! - pixels[at + step]!;
      pixels[at]! -= difference & (difference >> 31);
    }
  }
  for (const step of steps) {
    for (let at = pixels.length - 1; at >= step; at--) {
      const difference = pixels[at - step]! - pixels[at]!;
      pixels[at]! += difference & (difference >> 31);
    }
  }
  return { width, height, pixels };
}

/** The simplest file that Tesseract reads. */
export function asPgm({ width, height, pixels }: Picture): Uint8Array {
  const head = new TextEncoder().encode(`P5\n${width} ${height}\n${WHITE}\n`);
  const file = new Uint8Array(head.length + pixels.length);
  file.set(head);
  file.set(pixels, head.length);
  return file;
}
