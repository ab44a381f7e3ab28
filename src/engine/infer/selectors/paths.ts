/**
 * A path is a selector before it is written. Hundreds are tried for a page, and trying one against the anchor
 * index costs far less than compiling and running it.
 */
import { hasText, wholeText } from '../../select/whole-text.ts';
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import { cssString, xpathString, type Anchor } from '../page-index/anchors.ts';
import { holdsAny, siblingElement } from '../page-index/relations.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST } from '../weights.ts';

export interface PathStep {
  /** How it stands to the step before it: below (the default), directly below, or directly after. */
  join?: '>' | '+';
  anchors: Anchor[];
  has?: Anchor;
  lacks?: Anchor;
  not?: Anchor;
  contains?: string;
  /** Where the words must stand, if not just anywhere: as all of its text, at its start, or as all of a child's. */
  as?: 'whole' | 'start' | 'child';
  /** Words for people in an attribute, such as `aria-label`: all of its value, or a part. */
  attribute?: { name: string; words: string; whole: boolean };
  /** Among the siblings with its tag, from 1. The step's first anchor is then that tag. */
  nth?: number;
  /** A plain tag that happens to be the only one in a box of several values. */
  loose?: boolean;
}

export type Path = PathStep[];

const WORD_TESTS = {
  any: { css: (words: string) => `:contains(${words})`, xpath: (words: string) => `contains(., ${words})` },
  whole: {
    css: (words: string) => `:text-is(${words})`,
    xpath: (words: string) => `normalize-space()=${words}`,
  },
  start: {
    css: (words: string) => `:text-starts(${words})`,
    xpath: (words: string) => `starts-with(normalize-space(), ${words})`,
  },
  child: {
    css: (words: string) => `:has(> :text-is(${words}))`,
    xpath: (words: string) => `*[normalize-space()=${words}]`,
  },
};

const filterCost = (anchor: Anchor | undefined): number =>
  anchor ? COST.filter + (anchor.isTag ? COST.step : anchor.cost) : 0;

export function costOf(path: Path): number {
  let cost = 0;
  let weakest = 0;
  let strongest = Infinity;
  for (let at = 0; at < path.length; at++) {
    const { join, anchors, has, lacks, not, contains, attribute, nth, loose } = path[at]!;
    // Words of the value itself, such as its unit, are less sure than a label.
    if (contains && !contains.endsWith(':') && path[at + 1]?.join !== '+') cost += COST.filter - COST.step;
    if (loose) cost += COST.loose;
    cost += COST.step * anchors.length + (join === '>' ? COST.child : 0) + (nth ? COST.position : 0);
    cost += filterCost(has) + filterCost(lacks) + filterCost(not);
    if (lacks) cost += COST.filter;
    if (contains !== undefined || attribute) strongest = Math.min(strongest, COST.label);
    for (const anchor of anchors) {
      strongest = Math.min(strongest, anchor.cost);
      if (!anchor.isTag) weakest = Math.max(weakest, anchor.cost);
      else if (anchor.cost > COST.tellingTag) cost += COST.step;
    }
  }
  // A path breaks with its weakest name, and bare tags say little about what they find.
  return cost + Math.max(weakest, strongest);
}

export function byCost(paths: Path[]): Path[] {
  return paths
    .map((path) => ({ path, cost: costOf(path) }))
    .sort((one, other) => one.cost - other.cost)
    .map(({ path }) => path);
}

export function cssOf(path: Path): string {
  const write = (
    { join, anchors, has, lacks, not, contains, as, attribute, nth }: PathStep,
    at: number,
  ): string =>
    (join && at ? `${join} ` : '') +
    [...anchors.filter(({ isTag }) => isTag), ...anchors.filter(({ isTag }) => !isTag)]
      .map(({ css }) => css)
      .join('') +
    (attribute ? `[${attribute.name}${attribute.whole ? '' : '*'}=${cssString(attribute.words)}]` : '') +
    (nth ? `:nth-of-type(${nth})` : '') +
    (not ? `:not(${not.css})` : '') +
    (has ? `:has(${has.css})` : '') +
    (lacks ? `:not(:has(${lacks.css}))` : '') +
    (contains === undefined ? '' : WORD_TESTS[as ?? 'any'].css(cssString(contains)));
  return path.map(write).join(' ');
}

/** As CSS does in a record, this starts at or below the context. */
export function xpathOf(path: Path): string {
  const write = (
    { join, anchors, has, lacks, not, contains, as, attribute, nth }: PathStep,
    at: number,
  ): string => {
    const axis = at
      ? { '>': '*', '+': 'following-sibling::*[1]', ' ': 'descendant::*' }[join ?? ' ']
      : 'descendant-or-self::*';
    const tests = [
      ...anchors.map(({ xpath }) => xpath),
      nth && `count(preceding-sibling::*[${anchors[0]!.xpath}])=${nth - 1}`,
      not && `not(${not.xpath})`,
      has && `.//*[${has.xpath}]`,
      lacks && `not(.//*[${lacks.xpath}])`,
      contains !== undefined && WORD_TESTS[as ?? 'any'].xpath(xpathString(contains)),
      attribute &&
        (attribute.whole
          ? `@${attribute.name}=${xpathString(attribute.words)}`
          : `contains(@${attribute.name}, ${xpathString(attribute.words)})`),
    ].filter(Boolean);
    return (axis + tests.map((test) => `[${test}]`).join('')).replace(
      /^((?:[a-z-]+::)?)\*\[self::([a-z\d-]+)\]/,
      '$1$2',
    );
  };
  return path.map(write).join('/');
}

const knownOrdinals = new WeakMap<ElementNode, number>();

function nthOfType(element: ElementNode): number {
  if (!knownOrdinals.has(element)) {
    const counts = new Map<string, number>();
    for (const sibling of (element.parent?.children ?? [element]).filter(isElement)) {
      counts.set(sibling.name, (counts.get(sibling.name) ?? 0) + 1);
      knownOrdinals.set(sibling, counts.get(sibling.name)!);
    }
  }
  return knownOrdinals.get(element)!;
}

export function saysWords(
  { tree }: PageIndex,
  element: ElementNode,
  words: string,
  as: PathStep['as'],
): boolean {
  if (as === 'child')
    return element.children.some((child) => isElement(child) && hasText(tree, child, words, true));
  if (as) return hasText(tree, element, words, as === 'whole');
  const { text, starts } = wholeText(tree);
  return text.slice(starts[element.index], starts[element.end]).includes(words);
}

/** The index knows only the whole names from which a anchor such as `[class*="Card_"]` was made, and CSS may find more. */
export const needsRealRun = (path: Path): boolean =>
  path.some(({ anchors, has, lacks, not }) =>
    [...anchors, has, lacks, not].some((anchor) => anchor && /^\[(rel=|[^=]*[*^]=)/.test(anchor.css)),
  );

function fits(pageIndex: PageIndex, step: PathStep, element: ElementNode): boolean {
  const own = pageIndex.anchors(element);
  for (const anchor of step.anchors) if (!own.includes(anchor)) return false;
  const { attribute } = step;
  const value = attribute && (attributeOf(element, attribute.name) ?? '');
  return (
    (!attribute || (attribute.whole ? value === attribute.words : value!.includes(attribute.words))) &&
    !(step.not && own.includes(step.not)) &&
    (!step.nth || nthOfType(element) === step.nth) &&
    (!step.has || holdsAny(element, step.has.elements)) &&
    !(step.lacks && holdsAny(element, step.lacks.elements)) &&
    (step.contains === undefined || saysWords(pageIndex, element, step.contains, step.as))
  );
}

/** Whether the path leads to the element with all of its steps at or below `scope`. */
export function matches(
  pageIndex: PageIndex,
  path: Path,
  element: ElementNode,
  scope: ElementNode,
  at = path.length - 1,
): boolean {
  const step = path[at]!;
  if (!fits(pageIndex, step, element)) return false;
  if (at === 0) return true;
  if (element === scope) return false;
  if (step.join) {
    const before = step.join === '>' ? element.parent : siblingElement(element, -1);
    return !!before && matches(pageIndex, path, before, scope, at - 1);
  }
  for (let above = element.parent!; ; above = above.parent!) {
    if (matches(pageIndex, path, above, scope, at - 1)) return true;
    if (above === scope) return false;
  }
}

/** The elements among which the path's matches are. */
export function poolOf(path: Path): ElementNode[] {
  return path
    .at(-1)!
    .anchors.reduce((rarest, anchor) => (anchor.elements.length < rarest.elements.length ? anchor : rarest))
    .elements;
}

/** The anchors that all the elements have, cheapest first: the best few, and the tag. */
export function sharedAnchors(
  pageIndex: PageIndex,
  elements: readonly (ElementNode | null | undefined)[],
  most: number,
): Anchor[] {
  if (!elements.every((element) => !!element)) return [];
  return pageIndex
    .anchors(elements[0]!)
    .filter((anchor) => elements.every((element) => pageIndex.anchors(element).includes(anchor)))
    .filter((anchor, at) => at < most || anchor.isTag);
}

/** The best anchors that something below each of the elements has. */
export function anchorsBelow(pageIndex: PageIndex, elements: readonly ElementNode[], most: number): Anchor[] {
  if (!elements[0]!.children.some(isElement)) return [];
  const below = new Set<Anchor>();
  for (const each of pageIndex.shown(elements[0]!)) {
    if (each.index > elements[0]!.index + 300) break;
    if (each !== elements[0])
      for (const anchor of pageIndex.anchors(each)) if (anchor.cost <= COST.tag) below.add(anchor);
  }
  const shared = [...below].filter((anchor) =>
    elements.every((element) => holdsAny(element, anchor.elements)),
  );
  return shared.sort((one, other) => one.cost - other.cost).slice(0, most);
}

/** The steps that one or two of the anchors make. */
export function stepsOf(anchors: readonly Anchor[]): PathStep[] {
  return anchors.flatMap((anchor, at) => [
    { anchors: [anchor] },
    ...anchors.slice(0, at).map((other) => ({ anchors: [other, anchor] })),
  ]);
}

/** Child steps from below `ancestor` down to the element, with a position where its tag is not enough. */
export function positionsTo(pageIndex: PageIndex, element: ElementNode, ancestor: ElementNode): Path {
  const path: Path = [];
  for (let each = element; each !== ancestor; each = each.parent!) {
    const { name } = each;
    const alone = !each.parent!.children.some(
      (other) => other !== each && isElement(other) && other.name === name,
    );
    path.unshift({
      join: '>',
      anchors: [pageIndex.index.tag(name)],
      nth: alone ? undefined : nthOfType(each),
    });
  }
  return path;
}
