/** The connected patches of a picture: letters, dots, lines and blots. */
import type { Rect } from '../text/geometry.ts';
import type { Picture } from './picture.ts';

/** Pixels side by side in row `y`, from `left` up to but not including `right`. */
export interface Stretch {
  y: number;
  left: number;
  right: number;
}

export interface Shape extends Rect {
  area: number;
  stretches: Stretch[];
}

/** The stretches whose pixels lie from `least` to `most`, from the top down. */
export function stretchesOf({ width, height, pixels }: Picture, least: number, most = 255): Stretch[] {
  const range = most - least;
  const stretches: Stretch[] = [];
  for (let y = 0; y < height; y++) {
    const row = y * width;
    const end = row + width;
    for (let at = row; at < end; at++) {
      if (((pixels[at]! - least) & 255) > range) continue;
      const left = at - row;
      while (at < end && ((pixels[at]! - least) & 255) <= range) at++;
      stretches.push({ y, left, right: at - row });
    }
  }
  return stretches;
}

/** The stretches of at least `length` pixels that run down the picture, with x and y exchanged. */
export function stretchesDown({ width, height, pixels }: Picture, least: number, length: number): Stretch[] {
  const stretches: Stretch[] = [];
  // Every such stretch crosses one of these rows.
  for (let y = length - 1; y < height; y += length) {
    for (let x = 0, at = y * width; x < width; x++, at++) {
      if (pixels[at]! < least) continue;
      let top = y;
      while (top > 0 && y - top < length && pixels[(top - 1) * width + x]! >= least) top--;
      // It was met in the row before.
      if (y - top === length) continue;
      let bottom = y + 1;
      while (bottom < height && pixels[bottom * width + x]! >= least) bottom++;
      if (bottom - top >= length) stretches.push({ y: x, left: top, right: bottom });
    }
  }
  return stretches.sort((a, b) => a.y - b.y || a.left - b.left);
}

/** Joins the stretches that touch, if only at a corner. */
export function shapesOf(stretches: readonly Stretch[]): Shape[] {
  const parents = Int32Array.from(stretches, (_, index) => index);
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]!]!;
    return index;
  };
  let above = 0;
  for (const [index, { y, left, right }] of stretches.entries()) {
    while (stretches[above]!.y < y - 1 || (stretches[above]!.y < y && stretches[above]!.right < left))
      above++;
    for (let other = above; stretches[other]!.y < y && stretches[other]!.left <= right; other++)
      parents[rootOf(index)] = rootOf(other);
  }
  const shapes = new Map<number, Shape>();
  for (const [index, stretch] of stretches.entries()) {
    const { y, left, right } = stretch;
    let shape = shapes.get(rootOf(index));
    if (!shape)
      shapes.set(rootOf(index), (shape = { left, top: y, right, bottom: y, area: 0, stretches: [] }));
    shape.left = Math.min(shape.left, left);
    shape.right = Math.max(shape.right, right);
    shape.bottom = y + 1;
    shape.area += right - left;
    shape.stretches.push(stretch);
  }
  return [...shapes.values()];
}

export function paint({ width, pixels }: Picture, stretches: readonly Stretch[], value: number): void {
  for (const { y, left, right } of stretches) pixels.fill(value, y * width + left, y * width + right);
}
