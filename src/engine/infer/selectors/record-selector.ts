// The selector for a set of elements in the whole page: the items of a list, a table, or one control.
import { compileCss } from '../../select/css.ts';
import { isHidden, type ElementNode } from '../../tree/tree.ts';

import { type Anchor } from '../page-index/anchors.ts';
import { commonAncestor, holdsAny, sampleOf } from '../page-index/relations.ts';
import {
  costOf,
  cssOf,
  anchorsBelow,
  matches,
  needsRealRun,
  poolOf,
  positionsTo,
  sharedAnchors,
  stepsOf,
  type Path,
  type PathStep,
} from './paths.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST } from '../weights.ts';

export interface Selection {
  path: Path;
  css: string;
  /** The shown elements that the selector matches. */
  elements: ElementNode[];
}

const ITEM_WORD =
  /(item|card|row|result|product|tile|entry|post|listing|article|job|order|event|thread|topic)[-_]*$/i;
/** A selector that leaves out or takes in the wrong elements loses to any that does not. */
const COST_OF_STRAY = 1000;

/** The ways to say where the elements stand, each as the steps before theirs and how theirs is joined. */
function contextsOf(pageIndex: PageIndex, elements: readonly ElementNode[]): [Path, PathStep['join']][] {
  const contexts: [Path, PathStep['join']][] = [];
  const ancestor = commonAncestor(elements);
  if (ancestor === elements[0]) return contexts;
  const parents = sharedAnchors(
    pageIndex,
    elements.map(({ parent }) => parent),
    2,
  ).map((anchor) => ({ anchors: [anchor] }));
  for (const parent of parents) contexts.push([[parent], '>'], [[parent], undefined]);
  let landmark: [ElementNode, PathStep] | undefined;
  let level = 0;
  for (let above: ElementNode | null = ancestor; above && (level++ < 6 || !landmark); above = above.parent) {
    for (const anchor of sharedAnchors(pageIndex, [above], 2)) {
      if (anchor.isTag && anchor.cost > COST.tellingTag && above !== ancestor && above.parent) continue;
      const step = { anchors: [anchor] };
      if ((anchor.elements.length === 1 && anchor.cost <= COST.tag) || !above.parent)
        landmark ??= [above, step];
      contexts.push([[step], undefined]);
      if (above === elements[0]!.parent) continue;
      for (const parent of parents) contexts.push([[step, parent], '>']);
      if (above === elements[0]!.parent!.parent)
        for (const parent of parents) contexts.push([[step, { ...parent, join: '>' }], '>']);
    }
  }
  const between: Path = [];
  for (let above = elements[0]!.parent!; above !== ancestor; above = above.parent!)
    between.unshift({ join: '>', anchors: [pageIndex.index.tag(above.name)] });
  const placed = [landmark![1], ...positionsTo(pageIndex, ancestor, landmark![0])];
  return [...contexts, [[...placed, ...between], '>'], [placed, undefined]];
}

/** Each of these could tell the elements from a stray match. */
function filtersAgainst(
  pageIndex: PageIndex,
  stray: ElementNode,
  elements: readonly ElementNode[],
  below: Anchor[],
): Partial<PathStep>[] {
  const absent = (anchor: Anchor): boolean =>
    !elements.some((element) => pageIndex.anchors(element).includes(anchor));
  const foreign = anchorsBelow(pageIndex, [stray], 6).filter(
    (anchor) => !elements.some((element) => holdsAny(element, anchor.elements)),
  );
  return [
    ...pageIndex
      .anchors(stray)
      .filter(absent)
      .slice(0, 3)
      .map((not) => ({ not })),
    ...below
      .filter((anchor) => !holdsAny(stray, anchor.elements))
      .slice(0, 4)
      .map((has) => ({ has })),
    ...foreign.slice(0, 2).map((lacks) => ({ lacks })),
  ];
}

function rankingCost(path: Path, single: boolean): number {
  const { anchors } = path.at(-1)!;
  const saysItem = !single && anchors.some(({ name }) => ITEM_WORD.test(name));
  // A bare tag that is exact today matches the first thing that is added to the page.
  const bare = path.every((step) =>
    step.anchors.every(({ cost, isTag }) => isTag && cost >= (path.length > 1 ? COST.tag : COST.tellingTag)),
  );
  const sharedId = !single && anchors.some(({ css }) => css.startsWith('#'));
  return (
    costOf(path) +
    (saysItem ? -0.5 - anchors.at(-1)!.name.length / 500 : 0) +
    (bare ? COST.filter : 0) +
    (sharedId ? COST.step / 2 : 0)
  );
}

export function plainSteps(pageIndex: PageIndex, elements: readonly ElementNode[]): PathStep[] {
  return stepsOf(sharedAnchors(pageIndex, elements, 4));
}

/**
 * The cheapest selector that matches the elements and nothing else that is shown, or else the one with the
 * fewest others. `own` are the ways to write its last step.
 */
export function selectorFor(
  pageIndex: PageIndex,
  elements: readonly ElementNode[],
  own: PathStep[] = plainSteps(pageIndex, elements),
): Selection {
  const { root } = pageIndex.tree;
  const wanted = new Set(elements);
  const single = elements.length === 1;
  const sample = sampleOf(elements, 40);
  const knownFilters = new Map<ElementNode, Partial<PathStep>[]>();
  let below: Anchor[] | undefined;
  let best = { path: [{ anchors: [pageIndex.index.tag(elements[0]!.name)] }] as Path, cost: Infinity };
  const consider = (path: Path, among: readonly ElementNode[]): ElementNode[] => {
    const strays = among.filter((each) => matches(pageIndex, path, each, root));
    const cost = rankingCost(path, single) + strays.length * COST_OF_STRAY;
    if (cost < best.cost && elements.every((each) => matches(pageIndex, path, each, root)))
      best = { path, cost };
    return strays;
  };
  /** What else fits each last step, which many paths share. */
  const others = new Map<Anchor[], ElementNode[]>();
  const search = (paths: Path[], filtering = true): void => {
    const ranked = paths
      .map((path) => ({ path, cost: rankingCost(path, single) }))
      .sort((a, b) => a.cost - b.cost);
    for (const { path, cost } of ranked) {
      if (cost >= best.cost) break;
      const last = path.at(-1)!;
      const isOther = (each: ElementNode): boolean =>
        !wanted.has(each) && !isHidden(each) && matches(pageIndex, [last], each, root);
      if (!others.has(last.anchors)) others.set(last.anchors, poolOf(path).filter(isOther));
      const among = others.get(last.anchors)!;
      // With an exact selector in hand, and no room in the cost for a filter, one stray is enough to know.
      if (cost + COST.filter >= best.cost && among.some((each) => matches(pageIndex, path, each, root)))
        continue;
      const strays = consider(path, among);
      const stray = strays[0];
      if (!stray || !filtering || cost + COST.filter >= best.cost) continue;
      below ??= anchorsBelow(pageIndex, sample, 12);
      if (!knownFilters.has(stray)) knownFilters.set(stray, filtersAgainst(pageIndex, stray, sample, below));
      for (const filter of knownFilters.get(stray)!) {
        const narrowed = [...path.slice(0, -1), { ...path.at(-1)!, ...filter }];
        if (costOf(narrowed) < best.cost) consider(narrowed, strays);
      }
    }
  };
  const inContexts = (last: (step: PathStep, join: PathStep['join']) => Path): Path[] =>
    contextsOf(pageIndex, elements).flatMap(([before, join]) =>
      own.filter((step) => costOf([step]) < best.cost).map((step) => [...before, ...last(step, join)]),
    );
  const alone = own.map((step) => [step]);
  search(alone, false);
  // No step more could beat a name that is exact by itself.
  if (best.cost > COST.className + 2 * COST.step)
    search([...alone, ...inContexts((step, join) => [{ ...step, join }])]);
  if (best.cost > COST.position) {
    const [first] = elements as [ElementNode];
    const tag = pageIndex.index.tag(first.name);
    // A header row may differ from the items by nothing but being first.
    if (!single)
      search(
        inContexts((step, join) => [
          { anchors: [tag], join },
          { ...step, join: '+' },
        ]),
      );
    else if (first.parent)
      search([
        [...contextsOf(pageIndex, elements).at(-1)![0], ...positionsTo(pageIndex, first, first.parent)],
      ]);
  }
  const css = cssOf(best.path);
  const { path } = best;
  const found = needsRealRun(path)
    ? compileCss(css).all(pageIndex.tree)
    : poolOf(path).filter((each) => matches(pageIndex, path, each, root));
  return { path, css, elements: found.filter((each) => !isHidden(each)) };
}
