// The selector for a set of elements in the whole page: the items of a list, a table, or one control.
import { compileCss } from '../select/css.ts';
import { isHidden, type ElementNode } from '../tree/tree.ts';

import { COST, type Hook } from './hooks.ts';
import { commonAncestor, holdsAny, sampleOf } from './kin.ts';
import {
  costOf,
  cssOf,
  hooksBelow,
  matches,
  needsRealRun,
  poolOf,
  positionsTo,
  sharedHooks,
  stepsOf,
  type Path,
  type Step,
} from './paths.ts';
import type { Survey } from './survey.ts';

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
function contextsOf(survey: Survey, elements: readonly ElementNode[]): [Path, Step['join']][] {
  const contexts: [Path, Step['join']][] = [];
  const ancestor = commonAncestor(elements);
  if (ancestor === elements[0]) return contexts;
  const parents = sharedHooks(
    survey,
    elements.map(({ parent }) => parent),
    2,
  ).map((hook) => ({ hooks: [hook] }));
  for (const parent of parents) contexts.push([[parent], '>'], [[parent], undefined]);
  let anchor: [ElementNode, Step] | undefined;
  let level = 0;
  for (let above: ElementNode | null = ancestor; above && (level++ < 6 || !anchor); above = above.parent) {
    for (const hook of sharedHooks(survey, [above], 2)) {
      if (hook.isTag && hook.cost > COST.tellingTag && above !== ancestor && above.parent) continue;
      const step = { hooks: [hook] };
      if ((hook.elements.length === 1 && hook.cost <= COST.tag) || !above.parent) anchor ??= [above, step];
      contexts.push([[step], undefined]);
      if (above === elements[0]!.parent) continue;
      for (const parent of parents) contexts.push([[step, parent], '>']);
      if (above === elements[0]!.parent!.parent)
        for (const parent of parents) contexts.push([[step, { ...parent, join: '>' }], '>']);
    }
  }
  const between: Path = [];
  for (let above = elements[0]!.parent!; above !== ancestor; above = above.parent!)
    between.unshift({ join: '>', hooks: [survey.index.tag(above.name)] });
  const placed = [anchor![1], ...positionsTo(survey, ancestor, anchor![0])];
  return [...contexts, [[...placed, ...between], '>'], [placed, undefined]];
}

/** Each of these could tell the elements from a stray match. */
function filtersAgainst(
  survey: Survey,
  stray: ElementNode,
  elements: readonly ElementNode[],
  below: Hook[],
): Partial<Step>[] {
  const absent = (hook: Hook): boolean => !elements.some((element) => survey.hooks(element).includes(hook));
  const foreign = hooksBelow(survey, [stray], 6).filter(
    (hook) => !elements.some((element) => holdsAny(element, hook.elements)),
  );
  return [
    ...survey
      .hooks(stray)
      .filter(absent)
      .slice(0, 3)
      .map((not) => ({ not })),
    ...below
      .filter((hook) => !holdsAny(stray, hook.elements))
      .slice(0, 4)
      .map((has) => ({ has })),
    ...foreign.slice(0, 2).map((lacks) => ({ lacks })),
  ];
}

function rankingCost(path: Path, single: boolean): number {
  const { hooks } = path.at(-1)!;
  const saysItem = !single && hooks.some(({ name }) => ITEM_WORD.test(name));
  // A bare tag that is exact today matches the first thing that is added to the page.
  const bare = path.every((step) =>
    step.hooks.every(({ cost, isTag }) => isTag && cost >= (path.length > 1 ? COST.tag : COST.tellingTag)),
  );
  const sharedId = !single && hooks.some(({ css }) => css.startsWith('#'));
  return (
    costOf(path) +
    (saysItem ? -0.5 - hooks.at(-1)!.name.length / 500 : 0) +
    (bare ? COST.filter : 0) +
    (sharedId ? COST.step / 2 : 0)
  );
}

export function plainSteps(survey: Survey, elements: readonly ElementNode[]): Step[] {
  return stepsOf(sharedHooks(survey, elements, 4));
}

/**
 * The cheapest selector that matches the elements and nothing else that is shown, or else the one with the
 * fewest others. `own` are the ways to write its last step.
 */
export function selectorFor(
  survey: Survey,
  elements: readonly ElementNode[],
  own: Step[] = plainSteps(survey, elements),
): Selection {
  const { root } = survey.tree;
  const wanted = new Set(elements);
  const single = elements.length === 1;
  const sample = sampleOf(elements, 40);
  const knownFilters = new Map<ElementNode, Partial<Step>[]>();
  let below: Hook[] | undefined;
  let best = { path: [{ hooks: [survey.index.tag(elements[0]!.name)] }] as Path, cost: Infinity };
  const consider = (path: Path, among: readonly ElementNode[]): ElementNode[] => {
    const strays = among.filter((each) => matches(survey, path, each, root));
    const cost = rankingCost(path, single) + strays.length * COST_OF_STRAY;
    if (cost < best.cost && elements.every((each) => matches(survey, path, each, root)))
      best = { path, cost };
    return strays;
  };
  /** What else fits each last step, which many paths share. */
  const others = new Map<Hook[], ElementNode[]>();
  const search = (paths: Path[], filtering = true): void => {
    const ranked = paths
      .map((path) => ({ path, cost: rankingCost(path, single) }))
      .sort((a, b) => a.cost - b.cost);
    for (const { path, cost } of ranked) {
      if (cost >= best.cost) break;
      const last = path.at(-1)!;
      const isOther = (each: ElementNode): boolean =>
        !wanted.has(each) && !isHidden(each) && matches(survey, [last], each, root);
      if (!others.has(last.hooks)) others.set(last.hooks, poolOf(path).filter(isOther));
      const among = others.get(last.hooks)!;
      // With an exact selector in hand, and no room in the cost for a filter, one stray is enough to know.
      if (cost + COST.filter >= best.cost && among.some((each) => matches(survey, path, each, root)))
        continue;
      const strays = consider(path, among);
      const stray = strays[0];
      if (!stray || !filtering || cost + COST.filter >= best.cost) continue;
      below ??= hooksBelow(survey, sample, 12);
      if (!knownFilters.has(stray)) knownFilters.set(stray, filtersAgainst(survey, stray, sample, below));
      for (const filter of knownFilters.get(stray)!) {
        const narrowed = [...path.slice(0, -1), { ...path.at(-1)!, ...filter }];
        if (costOf(narrowed) < best.cost) consider(narrowed, strays);
      }
    }
  };
  const inContexts = (last: (step: Step, join: Step['join']) => Path): Path[] =>
    contextsOf(survey, elements).flatMap(([before, join]) =>
      own.filter((step) => costOf([step]) < best.cost).map((step) => [...before, ...last(step, join)]),
    );
  const alone = own.map((step) => [step]);
  search(alone, false);
  // No step more could beat a name that is exact by itself.
  if (best.cost > COST.className + 2 * COST.step)
    search([...alone, ...inContexts((step, join) => [{ ...step, join }])]);
  if (best.cost > COST.position) {
    const [first] = elements as [ElementNode];
    const tag = survey.index.tag(first.name);
    // A header row may differ from the items by nothing but being first.
    if (!single)
      search(
        inContexts((step, join) => [
          { hooks: [tag], join },
          { ...step, join: '+' },
        ]),
      );
    else if (first.parent)
      search([[...contextsOf(survey, elements).at(-1)![0], ...positionsTo(survey, first, first.parent)]]);
  }
  const css = cssOf(best.path);
  const { path } = best;
  const found = needsRealRun(path)
    ? compileCss(css).all(survey.tree)
    : poolOf(path).filter((each) => matches(survey, path, each, root));
  return { path, css, elements: found.filter((each) => !isHidden(each)) };
}
