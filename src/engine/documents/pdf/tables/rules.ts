/** Finds the lines that a reader sees: strokes, thin rectangles, and the edges where shading changes. */
import { addTo } from '../../../grouping.ts';
import { between, flipped, heightOf, median, middleY, type Rect, runsOf, widthOf } from '../text/geometry.ts';
import type { Fill } from '../text/paths.ts';
import type { Rules } from './model.ts';
import { RULE } from './thresholds.ts';

const PAPER = '#ffffff';
/** In points: fills are filed by the strips of the page that they touch. */
const STRIP = 8;
/** Where along an edge it is looked at. The steps are uneven, so that they cannot all fall on crossing rules. */
const PROBES = [0.17, 0.46, 0.79];

/** Returns a look-up for the colour that is left showing at a point. */
function colours(fills: readonly Fill[]): (x: number, y: number) => string {
  const strips = new Map<number, Fill[]>();
  for (const fill of fills) {
    for (let strip = Math.floor(fill.top / STRIP); strip <= fill.bottom / STRIP; strip++) {
      addTo(strips, strip, fill);
    }
  }
  return (x, y) =>
    strips
      .get(Math.floor(y / STRIP))
      ?.findLast((fill) => x >= fill.left && x <= fill.right && y >= fill.top && y <= fill.bottom)?.colour ??
    PAPER;
}

/** Word processors shade every line of text again in the colour of its cell: such edges do not show. */
function levelEdges(fills: readonly Fill[]): Rect[] {
  const colourAt = colours(fills);
  return fills.flatMap((fill) => {
    const xs = PROBES.map((share) => fill.left + share * widthOf(fill));
    const level = (y: number): Rect => between(fill.left, y, fill.right, y);
    if (heightOf(fill) > RULE.thickness) {
      if (widthOf(fill) <= RULE.thickness) return [];
      return [fill.top, fill.bottom]
        .filter(
          (y) => xs.filter((x) => colourAt(x, y - RULE.probe) !== colourAt(x, y + RULE.probe)).length > 1,
        )
        .map(level);
    }
    const shows = [fill.top - RULE.probe, fill.bottom + RULE.probe].some((y) =>
      xs.some((x) => colourAt(x, y) !== fill.colour),
    );
    return shows ? level(middleY(fill)) : [];
  });
}

function joinLevels(pieces: readonly Rect[]): Rect[] {
  const sorted = pieces.toSorted((a, b) => middleY(a) - middleY(b));
  return runsOf(sorted, (_, next, run) => middleY(next) - middleY(run[0]!) > RULE.snap).flatMap((row) => {
    const y = median(row.map(middleY));
    const joined: Rect[] = [];
    for (const { left, right } of row.sort((a, b) => a.left - b.left)) {
      const last = joined.at(-1);
      if (last && left - last.right <= RULE.gap) last.right = Math.max(last.right, right);
      else joined.push({ left, right, top: y, bottom: y });
    }
    return joined.filter((rule) => widthOf(rule) >= RULE.length);
  });
}

function levelsOf(strokes: readonly Rect[], fills: readonly Fill[]): Rect[] {
  return joinLevels([
    ...strokes.filter((stroke) => widthOf(stroke) > heightOf(stroke)),
    ...levelEdges(fills),
  ]);
}

export function rulesOf(strokes: readonly Rect[], fills: readonly Fill[]): Rules {
  const flippedFills = fills.map((fill) => ({ ...flipped(fill), colour: fill.colour }));
  return {
    levels: levelsOf(strokes, fills),
    uprights: levelsOf(strokes.map(flipped), flippedFills).map(flipped),
  };
}

/** The level rules between the middles of two lines of text. */
export function rulesBetween(levels: readonly Rect[], above: Rect, below: Rect): Rect[] {
  return levels.filter(({ top }) => top > middleY(above) && top < middleY(below));
}

/** The share of a table's width that these rules cover. */
function coverOf(rules: readonly Rect[], { left, right }: { left: number; right: number }): number {
  let covered = 0;
  let reached = left;
  for (const rule of rules.toSorted((a, b) => a.left - b.left)) {
    const end = Math.min(rule.right, right);
    covered += Math.max(0, end - Math.max(rule.left, reached));
    reached = Math.max(reached, end);
  }
  return covered / (right - left);
}

/** Whether rules cross a table. Those under spanning names may be as long, but leave out the labels. */
export function runsAcross(rules: readonly Rect[], table: Rect): boolean {
  const start = table.left + RULE.inset;
  return (
    coverOf(rules, table) >= RULE.across &&
    rules.some(({ left, right }) => left <= start && right > table.left)
  );
}
