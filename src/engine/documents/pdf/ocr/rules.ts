/** Finds the lines of a straightened page, and erases them, since they would be read as letters. Lengths are pixels. */
import { between, flipped, heightOf, middleY, overlapX, type Rect, widthOf } from '../text/geometry.ts';
import { INK, type Separated } from './ink.ts';
import { blank, type Picture } from './picture.ts';
import { paint, type Shape, shapesOf, type Stretch, stretchesDown, stretchesOf } from './shapes.ts';

const RULE = {
  /** Longer than a dash, and than the stem of a letter. */
  level: 70,
  upright: 60,
  /** An upright line may be this short if it joins two level ones. */
  joining: 30,
  /** No letter is this large, so only a larger or a thin shape holds lines. */
  shape: 130,
  thickness: 14,
  /** How near a line must come to another to join it. */
  reach: 3,
};
/** The change of tone, of 255, that makes the edge of a shaded area. */
const SHADE_STEP = 14;

const isLong = ({ left, right }: Stretch): boolean => right - left >= RULE.level;
const isThin = (line: Shape): boolean => line.area / widthOf(line) <= RULE.thickness;
const centreLine = (line: Rect): Rect => between(line.left, middleY(line), line.right, middleY(line));

function shadeEdges({ width, height, pixels }: Picture): Rect[] {
  const steps = (offset: number): Picture => {
    const edges = blank(width, height);
    for (let at = offset, end = pixels.length - offset, target = edges.pixels; at < end; at++)
      target[at] = Math.abs(pixels[at + offset]! - pixels[at - offset]!);
    return edges;
  };
  const lines = (stretches: Stretch[]): Rect[] => shapesOf(stretches).filter(isThin).map(centreLine);
  return [
    ...lines(stretchesOf(steps(2 * width), SHADE_STEP).filter((edge) => edge.right - edge.left > RULE.shape)),
    ...lines(stretchesDown(steps(2), SHADE_STEP, Math.round(RULE.upright * 0.7))).map(flipped),
  ];
}

/** `along` and `across` are the steps between pixels. A stroke that crosses the line is kept whole. */
function erase({ pixels }: Picture, line: Shape, along: number, across: number): void {
  const tops = new Int32Array(widthOf(line)).fill(line.bottom);
  const bottoms = new Int32Array(widthOf(line));
  for (const { y, left, right } of line.stretches) {
    for (let x = left - line.left; x < right - line.left; x++) {
      tops[x] = Math.min(tops[x]!, y);
      bottoms[x] = y;
    }
  }
  for (const [x, top] of tops.entries()) {
    const start = (line.left + x) * along;
    const isInk = (y: number): boolean => pixels[start + y * across]! >= INK.letter;
    if (along === 1 && isInk(top - 2) && isInk(bottoms[x]! + 2)) continue;
    for (let y = top - 1; y <= bottoms[x]! + 1; y++) pixels[start + y * across] = 0;
  }
}

export function takeRules({ ink, paper }: Separated): Rect[] {
  const candidates = blank(ink.width, ink.height);
  for (const shape of shapesOf(stretchesOf(ink, INK.rule))) {
    const sides = [widthOf(shape), heightOf(shape)];
    const [short, long] = [Math.min(...sides), Math.max(...sides)];
    if (long > RULE.shape || (long >= RULE.upright && short < long / 10))
      paint(candidates, shape.stretches, 1);
  }
  // Bold letters run together along their serifs, but leave the rest of such a line ragged.
  const isClean = (line: Shape): boolean => {
    const inked = (y: number): number =>
      candidates.pixels
        .subarray(y * ink.width + line.left, y * ink.width + line.right)
        .reduce((a, b) => a + b, 0);
    return (
      widthOf(line) > 2 * RULE.shape || inked(line.top - 3) + inked(line.bottom + 2) < 0.35 * widthOf(line)
    );
  };
  const levels = shapesOf(stretchesOf(candidates, 1).filter(isLong)).filter(isThin).filter(isClean);
  const isOnLevel = (x: number, y: number): boolean =>
    levels.some(
      (level) =>
        y >= level.top - RULE.reach &&
        y <= level.bottom + RULE.reach &&
        overlapX(level, between(x, y, x, y)) >= -RULE.reach,
    );
  const uprights = shapesOf(
    stretchesDown(candidates, 1, RULE.joining).filter(
      ({ y: x, left, right }) => right - left >= RULE.upright || (isOnLevel(x, left) && isOnLevel(x, right)),
    ),
  ).filter(isThin);
  for (const line of uprights) erase(ink, line, ink.width, 1);
  for (const line of levels) erase(ink, line, 1, ink.width);
  return [...levels.map(centreLine), ...uprights.map(centreLine).map(flipped), ...shadeEdges(paper)];
}
