/** Sorts painted paths into what tables are drawn with and what charts are drawn with. */
import { apply, around, between, cut, heightOf, type Matrix, type Rect, widthOf } from './geometry.ts';

export interface Fill extends Rect {
  colour: string;
}

export interface Ink {
  /** Level and upright lines, as rectangles without thickness. */
  strokes: Rect[];
  fills: Fill[];
  /** The bounds of each curve and sloping line. */
  figures: Rect[];
}

interface Paint {
  transform: Matrix;
  clip: Rect;
  fill: string | undefined;
  stroke: boolean;
}

/** How many numbers follow each of pdf.js's path steps: move, line, cubic curve, quadratic curve, close. */
const OPERANDS = [2, 2, 6, 4, 0];
const MOVE = 0;
const LINE = 1;
const CLOSE = 4;
/** In points. A line that strays less is level or upright. */
const MAX_SLOPE = 1;
/** In points. A smaller curve is a rounded or mitred corner. */
const LARGEST_CORNER = 8;

interface Edge extends Rect {
  straight: boolean;
}

function outlinesOf(steps: ArrayLike<number>, transform: Matrix): Edge[][] {
  const outlines: Edge[][] = [];
  let start: [number, number] = [0, 0];
  let pen = start;
  for (let index = 0; index < steps.length;) {
    const step = steps[index]!;
    index += 1 + (OPERANDS[step] ?? 0);
    const point = step === CLOSE ? start : apply(transform, steps[index - 2]!, steps[index - 1]!);
    if (step === MOVE) {
      start = point;
      outlines.push([]);
    } else {
      const edge = between(...pen, ...point);
      const level = Math.min(widthOf(edge), heightOf(edge)) <= MAX_SLOPE;
      outlines.at(-1)?.push({ ...edge, straight: level && (step === LINE || step === CLOSE) });
    }
    pen = point;
  }
  return outlines.filter((edges) => edges.length > 0);
}

export function tracePath(
  steps: ArrayLike<number>,
  { transform, clip, fill, stroke }: Paint,
  ink: Ink,
): void {
  if (!fill && !stroke) return;
  const seen = (rect: Rect): Rect[] => {
    const part = cut(rect, clip);
    // A border is often drawn on the very edge of the clip.
    return Math.min(widthOf(part), heightOf(part)) < -MAX_SLOPE ? [] : [part];
  };
  for (const edges of outlinesOf(steps, transform)) {
    const straight = edges.filter((edge) => edge.straight);
    const bends = edges.filter((edge) => !edge.straight);
    const boxy =
      straight.length > 0 && bends.every((edge) => Math.max(widthOf(edge), heightOf(edge)) <= LARGEST_CORNER);
    const isFigure = !boxy || bends.length > 4;
    if (isFigure) for (const edge of bends) ink.figures.push(...seen(edge));
    if (stroke) for (const edge of straight) ink.strokes.push(...seen(edge));
    if (fill && !isFigure) ink.fills.push(...seen(around(edges)).map((rect) => ({ ...rect, colour: fill })));
  }
}
