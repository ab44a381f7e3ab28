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
    const alpha = rgba[at + 3]!;
    pixels[index] = alpha === WHITE ? grey : WHITE - ((WHITE - grey) * alpha) / WHITE;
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

/** The highest bit of each of the four pixels in a word. */
const TOPS = 0x80808080 | 0;

/** For pixels of seven bits, four at a time: all the bits of those in which `a` is at least `b`. */
function whereAtLeast(a: number, b: number): number {
  const tops = ((a | TOPS) - b) & TOPS;
  return (tops - (tops >>> 7)) | 0;
}

/**
 * Fills in all that is darker than its surroundings and thinner than `2 ** doublings` pixels: a morphological closing.
 * It gives up the lowest bit of each pixel, which leaves room to compare four of them in one subtraction.
 */
export function closed({ width, height, pixels: source }: Picture, doublings: number): Picture {
  const words = new Int32Array(Math.ceil(source.length / 4));
  const pixels = new Uint8Array(words.buffer, 0, source.length);
  const view = new DataView(words.buffer);
  pixels.set(source);
  for (let at = 0; at < words.length; at++) words[at] = (words[at]! >>> 1) & ~TOPS;
  const steps = Array.from({ length: doublings }, (_, power) => [2 ** power, width * 2 ** power]).flat();
  for (const step of steps) {
    for (let at = 0, end = (pixels.length - step) >> 2; at < end; at++) {
      const own = words[at]!;
      const other = view.getInt32(4 * at + step, true);
      words[at] = other ^ ((own ^ other) & whereAtLeast(own, other));
    }
  }
  for (const step of steps) {
    for (let at = words.length - 1, end = Math.ceil(step / 4); at >= end; at--) {
      const own = words[at]!;
      const other = view.getInt32(4 * at - step, true);
      words[at] = own ^ ((own ^ other) & whereAtLeast(own, other));
    }
  }
  for (let at = 0; at < words.length; at++) words[at] = (words[at]! << 1) | 0x01010101;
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
