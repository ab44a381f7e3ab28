/** Groups rules that meet into lattices, and finds the boxes that a lattice encloses. */
import { groupBy } from '../../../grouping.ts';
import { around, heightOf, type Rect, runsOf, widthOf } from '../text/geometry.ts';
import type { Rules } from './model.ts';
import { RULE } from './thresholds.ts';

export interface Lattice extends Rules, Rect {
  /** The edges of its columns and rows. The outer ones need not be drawn. */
  xs: number[];
  ys: number[];
}

/** Disjoint sets over the numbers below `count`. */
export class Groups {
  readonly #parents: number[];

  constructor(count: number) {
    this.#parents = Array.from({ length: count }, (_, index) => index);
  }

  find(member: number): number {
    const parents = this.#parents;
    while (parents[member] !== member) member = parents[member] = parents[parents[member]!]!;
    return member;
  }

  join(a: number, b: number): void {
    this.#parents[this.find(a)] = this.find(b);
  }

  all(): number[][] {
    return [...groupBy(this.#parents.keys(), (member) => this.find(member)).values()];
  }
}

function meet(level: Rect, upright: Rect): boolean {
  return (
    upright.left >= level.left - RULE.reach &&
    upright.left <= level.right + RULE.reach &&
    level.top >= upright.top - RULE.reach &&
    level.top <= upright.bottom + RULE.reach
  );
}

function edgesOf(positions: number[], apart = RULE.edge): number[] {
  return runsOf(
    positions.sort((a, b) => a - b),
    (a, b) => b - a > apart,
  ).map((run) => (run[0]! + run.at(-1)!) / 2);
}

/** The smallest come first, so that a table is found before the frame around it. */
export function latticesOf(rules: Rules): Lattice[] {
  const count = rules.levels.length;
  const groups = new Groups(count + rules.uprights.length);
  for (const [a, level] of rules.levels.entries()) {
    for (const [b, upright] of rules.uprights.entries()) if (meet(level, upright)) groups.join(a, count + b);
  }
  const lattices = groups.all().flatMap((members): Lattice | [] => {
    const levels = members.flatMap((member) => rules.levels[member] ?? []);
    const uprights = members.flatMap((member) => rules.uprights[member - count] ?? []);
    if (members.length < 3) return [];
    const rect = around([...levels, ...uprights]);
    const xs = edgesOf([rect.left, rect.right, ...uprights.map(({ left }) => left)]);
    const ys = edgesOf([rect.top, rect.bottom, ...levels.map(({ top }) => top)]);
    return { ...rect, levels, uprights, xs, ys };
  });
  return lattices.sort((a, b) => widthOf(a) * heightOf(a) - widthOf(b) * heightOf(b));
}

/** The lattice with level rules that its text implies. */
export function withHorizontals(lattice: Lattice, levels: readonly Rect[]): Lattice {
  const ys = edgesOf([...lattice.ys, ...levels.map(({ top }) => top)], RULE.snap);
  return { ...lattice, ys, levels: [...lattice.levels, ...levels] };
}

/** For each edge, whether it is drawn along each stretch between two of the `stops`. */
function drawn(
  edges: number[],
  stops: number[],
  rules: [at: number, from: number, to: number][],
): boolean[][] {
  return edges.map((edge) => {
    const near = rules.filter(([at]) => Math.abs(at - edge) <= RULE.edge);
    return stops.slice(1).map((end, index) => {
      const start = stops[index]!;
      return near.some(
        ([, from, to]) => Math.min(to, end) - Math.max(from, start) >= RULE.cover * (end - start),
      );
    });
  });
}

/** `above[row][column]` and `before[column][row]` say whether that side of a slot is drawn. */
export function sidesOf({ xs, ys, levels, uprights }: Lattice): Record<'above' | 'before', boolean[][]> {
  return {
    above: drawn(
      ys,
      xs,
      levels.map(({ top, left, right }) => [top, left, right]),
    ),
    before: drawn(
      xs,
      ys,
      uprights.map(({ left, top, bottom }) => [left, top, bottom]),
    ),
  };
}
