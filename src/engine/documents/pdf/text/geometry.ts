/** Layout works in points with y growing downwards, so that reading order is ascending order. */
export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Matrix = readonly [number, number, number, number, number, number];

/** Clockwise quarter turns from upright. */
export type Turn = 0 | 1 | 2 | 3;

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

/** The matrix that applies `inner` first. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    ...apply(outer, inner[4], inner[5]),
  ];
}

export function apply(matrix: Matrix, x: number, y: number): [number, number] {
  return [matrix[0] * x + matrix[2] * y + matrix[4], matrix[1] * x + matrix[3] * y + matrix[5]];
}

export function between(x0: number, y0: number, x1: number, y1: number): Rect {
  return { left: Math.min(x0, x1), top: Math.min(y0, y1), right: Math.max(x0, x1), bottom: Math.max(y0, y1) };
}

/** The box around the rectangle once it is transformed. */
export function mapped({ left, top, right, bottom }: Rect, matrix: Matrix): Rect {
  return around([
    between(...apply(matrix, left, top), ...apply(matrix, right, bottom)),
    between(...apply(matrix, right, top), ...apply(matrix, left, bottom)),
  ]);
}

/** With x and y exchanged. */
export const flipped = ({ left, top, right, bottom }: Rect): Rect => ({
  left: top,
  top: left,
  right: bottom,
  bottom: right,
});

/** The rectangle as seen by a reader who turns the page until text of this turn is upright. */
export function upright({ left, top, right, bottom }: Rect, turn: number): Rect {
  if (turn === 1) return between(top, -left, bottom, -right);
  if (turn === 2) return between(-left, -top, -right, -bottom);
  if (turn === 3) return between(-top, left, -bottom, right);
  return { left, top, right, bottom };
}

/** The inverse of `upright`. */
export function asShown(rect: Rect, turn: Turn): Rect {
  return upright(rect, (4 - turn) % 4);
}

export function around(rects: Iterable<Rect>): Rect {
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const rect of rects) {
    all.left = Math.min(all.left, rect.left);
    all.top = Math.min(all.top, rect.top);
    all.right = Math.max(all.right, rect.right);
    all.bottom = Math.max(all.bottom, rect.bottom);
  }
  return all;
}

export const widthOf = (rect: Rect): number => rect.right - rect.left;
export const heightOf = (rect: Rect): number => rect.bottom - rect.top;
export const middleX = (rect: Rect): number => (rect.left + rect.right) / 2;
export const middleY = (rect: Rect): number => (rect.top + rect.bottom) / 2;

/** Negative where there is a gap between the two. */
export const overlapX = (a: Rect, b: Rect): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const overlapY = (a: Rect, b: Rect): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export function holdsMiddle(outer: Rect, inner: Rect): boolean {
  const x = middleX(inner);
  const y = middleY(inner);
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** The lower median; 0 of nothing. */
export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
}

/** Cuts a list into runs, starting a new one wherever `parts` says so. */
export function runsOf<T>(items: readonly T[], parts: (previous: T, next: T, run: T[]) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && !parts(run.at(-1)!, item, run)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The part of `rect` inside `frame`, with a negative width or height where there is none. */
export function cut(rect: Rect, frame: Rect): Rect {
  return {
    left: Math.max(rect.left, frame.left),
    top: Math.max(rect.top, frame.top),
    right: Math.min(rect.right, frame.right),
    bottom: Math.min(rect.bottom, frame.bottom),
  };
}
