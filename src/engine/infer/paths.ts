/**
 * A path is a selector before it is written. Hundreds are tried for a page, and trying one against the hook
 * index costs far less than compiling and running it.
 */
import { hasText, wholeText } from '../select/whole-text.ts';
import { attributeOf, isElement, type ElementNode } from '../tree/tree.ts';
import { COST, cssString, xpathString, type Hook } from './hooks.ts';
import { holdsAny, siblingElement } from './kin.ts';
import type { Survey } from './survey.ts';

export interface Step {
  /** How it stands to the step before it: below (the default), directly below, or directly after. */
  join?: '>' | '+';
  hooks: Hook[];
  has?: Hook;
  lacks?: Hook;
  not?: Hook;
  contains?: string;
  /** Where the words must stand, if not just anywhere: as all of its text, at its start, or as all of a child's. */
  as?: 'whole' | 'start' | 'child';
  /** Words for people in an attribute, such as `aria-label`: all of its value, or a part. */
  attribute?: { name: string; words: string; whole: boolean };
  /** Among the siblings with its tag, from 1. The step's first hook is then that tag. */
  nth?: number;
  /** A plain tag that happens to be the only one in a box of several values. */
  loose?: boolean;
}

export type Path = Step[];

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

const filterCost = (hook: Hook | undefined): number =>
  hook ? COST.filter + (hook.isTag ? COST.step : hook.cost) : 0;

export function costOf(path: Path): number {
  let cost = 0;
  let weakest = 0;
  let strongest = Infinity;
  for (let at = 0; at < path.length; at++) {
    const { join, hooks, has, lacks, not, contains, attribute, nth, loose } = path[at]!;
    // Words of the value itself, such as its unit, are less sure than a label.
    if (contains && !contains.endsWith(':') && path[at + 1]?.join !== '+') cost += COST.filter - COST.step;
    if (loose) cost += COST.loose;
    cost += COST.step * hooks.length + (join === '>' ? COST.child : 0) + (nth ? COST.position : 0);
    cost += filterCost(has) + filterCost(lacks) + filterCost(not);
    if (lacks) cost += COST.filter;
    if (contains !== undefined || attribute) strongest = Math.min(strongest, COST.label);
    for (const hook of hooks) {
      strongest = Math.min(strongest, hook.cost);
      if (!hook.isTag) weakest = Math.max(weakest, hook.cost);
      else if (hook.cost > COST.tellingTag) cost += COST.step;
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
  const write = ({ join, hooks, has, lacks, not, contains, as, attribute, nth }: Step, at: number): string =>
    (join && at ? `${join} ` : '') +
    [...hooks.filter(({ isTag }) => isTag), ...hooks.filter(({ isTag }) => !isTag)]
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
    { join, hooks, has, lacks, not, contains, as, attribute, nth }: Step,
    at: number,
  ): string => {
    const axis = at
      ? { '>': '*', '+': 'following-sibling::*[1]', ' ': 'descendant::*' }[join ?? ' ']
      : 'descendant-or-self::*';
    const tests = [
      ...hooks.map(({ xpath }) => xpath),
      nth && `count(preceding-sibling::*[${hooks[0]!.xpath}])=${nth - 1}`,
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

export function saysWords({ tree }: Survey, element: ElementNode, words: string, as: Step['as']): boolean {
  if (as === 'child')
    return element.children.some((child) => isElement(child) && hasText(tree, child, words, true));
  if (as) return hasText(tree, element, words, as === 'whole');
  const { text, starts } = wholeText(tree);
  return text.slice(starts[element.index], starts[element.end]).includes(words);
}

/** The index knows only the whole names from which a hook such as `[class*="Card_"]` was made, and CSS may find more. */
export const needsRealRun = (path: Path): boolean =>
  path.some(({ hooks, has, lacks, not }) =>
    [...hooks, has, lacks, not].some((hook) => hook && /^\[(rel=|[^=]*[*^]=)/.test(hook.css)),
  );

function fits(survey: Survey, step: Step, element: ElementNode): boolean {
  const own = survey.hooks(element);
  for (const hook of step.hooks) if (!own.includes(hook)) return false;
  const { attribute } = step;
  const value = attribute && (attributeOf(element, attribute.name) ?? '');
  return (
    (!attribute || (attribute.whole ? value === attribute.words : value!.includes(attribute.words))) &&
    !(step.not && own.includes(step.not)) &&
    (!step.nth || nthOfType(element) === step.nth) &&
    (!step.has || holdsAny(element, step.has.elements)) &&
    !(step.lacks && holdsAny(element, step.lacks.elements)) &&
    (step.contains === undefined || saysWords(survey, element, step.contains, step.as))
  );
}

/** Whether the path leads to the element with all of its steps at or below `scope`. */
export function matches(
  survey: Survey,
  path: Path,
  element: ElementNode,
  scope: ElementNode,
  at = path.length - 1,
): boolean {
  const step = path[at]!;
  if (!fits(survey, step, element)) return false;
  if (at === 0) return true;
  if (element === scope) return false;
  if (step.join) {
    const before = step.join === '>' ? element.parent : siblingElement(element, -1);
    return !!before && matches(survey, path, before, scope, at - 1);
  }
  for (let above = element.parent!; ; above = above.parent!) {
    if (matches(survey, path, above, scope, at - 1)) return true;
    if (above === scope) return false;
  }
}

/** The elements among which the path's matches are. */
export function poolOf(path: Path): ElementNode[] {
  return path
    .at(-1)!
    .hooks.reduce((rarest, hook) => (hook.elements.length < rarest.elements.length ? hook : rarest)).elements;
}

/** The hooks that all the elements have, cheapest first: the best few, and the tag. */
export function sharedHooks(
  survey: Survey,
  elements: readonly (ElementNode | null | undefined)[],
  most: number,
): Hook[] {
  if (!elements.every((element) => !!element)) return [];
  return survey
    .hooks(elements[0]!)
    .filter((hook) => elements.every((element) => survey.hooks(element).includes(hook)))
    .filter((hook, at) => at < most || hook.isTag);
}

/** The best hooks that something below each of the elements has. */
export function hooksBelow(survey: Survey, elements: readonly ElementNode[], most: number): Hook[] {
  if (!elements[0]!.children.some(isElement)) return [];
  const below = new Set<Hook>();
  for (const each of survey.shown(elements[0]!)) {
    if (each.index > elements[0]!.index + 300) break;
    if (each !== elements[0])
      for (const hook of survey.hooks(each)) if (hook.cost <= COST.tag) below.add(hook);
  }
  const shared = [...below].filter((hook) => elements.every((element) => holdsAny(element, hook.elements)));
  return shared.sort((one, other) => one.cost - other.cost).slice(0, most);
}

/** The steps that one or two of the hooks make. */
export function stepsOf(hooks: readonly Hook[]): Step[] {
  return hooks.flatMap((hook, at) => [
    { hooks: [hook] },
    ...hooks.slice(0, at).map((other) => ({ hooks: [other, hook] })),
  ]);
}

/** Child steps from below `ancestor` down to the element, with a position where its tag is not enough. */
export function positionsTo(survey: Survey, element: ElementNode, ancestor: ElementNode): Path {
  const path: Path = [];
  for (let each = element; each !== ancestor; each = each.parent!) {
    const { name } = each;
    const alone = !each.parent!.children.some(
      (other) => other !== each && isElement(other) && other.name === name,
    );
    path.unshift({ join: '>', hooks: [survey.index.tag(name)], nth: alone ? undefined : nthOfType(each) });
  }
  return path;
}
