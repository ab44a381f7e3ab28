// Proposes sets of elements that may be the items of a list, and weeds out what only stands among them.
import { isElement, isHidden, type ElementNode } from '../tree/tree.ts';
import { COST, type Hook } from './hooks.ts';
import {
  commonAncestor,
  firstFrom,
  groupBy,
  holdsAny,
  maxBy,
  sampleOf,
  shareOf,
  siblingElement,
  type Item,
} from './kin.ts';
import type { Regions } from './regions.ts';
import type { Survey } from './survey.ts';

const NEVER_AN_ITEM = /^(html|body|td|th|option|b|i|em|strong|sup|sub|thead|tfoot|label|button|svg|path|br)$/;
const ADVERTISEMENT = /(^|[-_])(ads?|advert\w*|adslot|werbung|promo|banner|skeleton|placeholder)$|^ads?[-_]/i;
const MOST_FOLLOWERS = 6;
/** An item has at least this share of the parts that most items have. */
const LEAST_LIKENESS = 0.4;
/** The same, for one that the page itself gives the name of the others. */
const LEAST_LIKENESS_IF_NAMED = 0.2;
/** The same, for one that lacks the name which the others have. */
const LEAST_LIKENESS_IF_UNNAMED = 0.7;

function kindsIn(survey: Survey): (element: ElementNode) => string {
  return survey.perHooks(
    (hooks) =>
      hooks.find(({ isTag }) => isTag)!.css +
      (hooks.find(({ isTag, elements }) => !isTag && elements.length > 1)?.css ?? ''),
  );
}

function outermost(elements: readonly ElementNode[]): ElementNode[] {
  let end = 0;
  return elements.filter((element) => element.index >= end && (end = element.end));
}

/** Siblings with one tag, cousins with one ancestry (a grid split over rows), and elements with one hook. */
export function proposeGroups(survey: Survey): ElementNode[][] {
  const mayBeItem = (element: ElementNode): boolean =>
    survey.letters(element) > 0 && !isHidden(element) && !NEVER_AN_ITEM.test(element.name);
  const kindOf = kindsIn(survey);
  const groups = new Map<string, ElementNode[]>();
  const add = (group: ElementNode[]): void => {
    if (group.length > 1) groups.set(`${group[0]!.index} ${group.at(-1)!.index} ${group.length}`, group);
  };
  const descend = (parents: ElementNode[]): void => {
    const children: ElementNode[] = [];
    for (const parent of parents) {
      const from = children.length;
      for (const child of parent.children)
        if (isElement(child) && survey.letters(child)) children.push(child);
      if (parents.length > 1 && children.length - from > 2)
        groupBy(children.slice(from).filter(mayBeItem), ({ name }) => name).forEach(add);
    }
    if (children.length < 2) return children.length ? descend(children) : undefined;
    groupBy(children.filter(mayBeItem), ({ name }) => name).forEach(add);
    groupBy(children, kindOf).forEach(descend);
  };
  descend([survey.tree.root]);
  for (const hook of survey.index.all()) {
    if (hook.elements.length > 1 && (!hook.isTag || hook.cost <= COST.tellingTag))
      add(outermost(hook.elements.filter(mayBeItem)));
  }
  return [...groups.values()];
}

/** Leaves out the same kind of card where it stands elsewhere, as under "recently viewed". */
export function inOnePlace(survey: Survey, regions: Regions, group: ElementNode[]): ElementNode[] {
  if (group.every(({ parent }) => parent === group[0]!.parent)) return group;
  const inContent = group.filter(({ parent }) => regions.isContent(parent));
  let elements = inContent.length > 1 ? inContent : group;
  for (;;) {
    const ancestor = commonAncestor(elements);
    const branches = [...groupBy(elements, ({ index }) => firstFrom(ancestor.children, index + 1)).values()];
    const largest = maxBy(branches, ({ length }) => length)!;
    if (largest.length < 3 || largest.length * 2 <= elements.length) return elements;
    const ancestry = ([first]: ElementNode[]): string => {
      let path = '';
      for (let above = first!.parent!; above !== ancestor; above = above.parent!)
        path += kindsIn(survey)(above);
      return path;
    };
    const wanted = ancestry(largest);
    const alike = branches.filter((branch) => ancestry(branch) === wanted);
    if (alike.length > 1) return alike.flat();
    elements = largest;
  }
}

/** The hooks that something in most of the elements has. */
function usualParts(survey: Survey, sample: readonly ElementNode[]): Hook[] {
  const { nodes } = survey.tree;
  const parts = new Set<Hook>();
  for (const element of sampleOf(sample, 3)) {
    for (let index = element.index + 1; index < Math.min(element.end, element.index + 600);) {
      const node = nodes[index]!;
      const shown = survey.hasContent(node);
      if (shown && isElement(node)) for (const hook of survey.hooks(node)) parts.add(hook);
      index = shown ? index + 1 : node.end;
    }
  }
  const common = sampleOf(
    [...parts].filter(({ elements }) => elements.length > sample.length / 2),
    24,
  );
  return common.filter((hook) => shareOf(sample, (element) => holdsAny(element, hook.elements)) > 0.55);
}

/** A first row without the link or the figures that all others have names the columns. */
function isHeaderRow(survey: Survey, [first, ...others]: readonly ElementNode[]): boolean {
  const holds = (element: ElementNode, name: string): boolean =>
    element.name === name || holdsAny(element, survey.tagged(name));
  if (
    holds(first!, 'img') ||
    survey.letters(first!) > 200 ||
    survey.letters(first!) >= survey.pieces(first!) * 16 ||
    /\d/.test(survey.text(first!))
  )
    return false;
  if (
    survey.hooks(first!).some((hook) => /head/i.test(hook.name) && !survey.hooks(others[0]!).includes(hook))
  )
    return true;
  if (holds(first!, 'a') || survey.pieces(first!) < 2) return false;
  return others.every((each) => holds(each, 'a')) || others.every((each) => /\d/.test(survey.text(each)));
}

function rowsOnly(survey: Survey, rows: ElementNode[]): ElementNode[] {
  const width = (row: ElementNode): number => row.children.filter(isElement).length;
  const usual = width(maxBy(groupBy(sampleOf(rows, 30), width).values(), ({ length }) => length)![0]!);
  return rows.filter(
    (row) =>
      holdsCell(row) &&
      !/^t(head|foot)$/.test(row.parent!.name) &&
      (width(row) * 2 > usual || width(row) > 2),
  );
  function holdsCell(row: ElementNode): boolean {
    return row.children.some((cell) => isElement(cell) && cell.name === 'td' && survey.hasContent(cell));
  }
}

/** Without the headings, advertisements and pagers that stand among the items. */
export function withoutStrangers(survey: Survey, group: ElementNode[]): ElementNode[] {
  const isAdvertisement = survey.perHooks((hooks) => hooks.some(({ name }) => ADVERTISEMENT.test(name)));
  let elements =
    shareOf(sampleOf(group, 30), isAdvertisement) < 0.5
      ? group.filter((each) => !isAdvertisement(each))
      : group;
  if (elements[0]?.name === 'tr') elements = rowsOnly(survey, elements);
  if (elements.length < 3) return elements;
  const sample = sampleOf(elements, 16);
  if (isHeaderRow(survey, sample)) elements = elements.slice(1);
  const names = [...new Set(sampleOf(sample, 4).flatMap((element) => survey.hooks(element)))].filter(
    (hook) =>
      hook.cost <= COST.attribute && shareOf(sample, (element) => survey.hooks(element).includes(hook)) > 0.6,
  );
  const usualSize = sample.map((element) => survey.pieces(element)).sort((a, b) => a - b)[
    sample.length >> 1
  ]!;
  const core = usualParts(survey, sample);
  const opening = (element: ElementNode): readonly Hook[] | undefined => {
    const first = element.children.find((child) => survey.letters(child));
    return first && isElement(first) ? survey.hooks(first) : undefined;
  };
  // An item that has only its heading is still an item.
  const opensAlike = (element: ElementNode): boolean =>
    !!opening(element)?.some(({ cost }) => cost <= COST.tellingTag) &&
    shareOf(sample, (each) => opening(each) === opening(element)) > 0.6;
  const namedParts = core.filter(({ isTag }) => !isTag);
  const likeness = (element: ElementNode, parts: Hook[]): number =>
    parts.length ? shareOf(parts, (hook) => holdsAny(element, hook.elements)) : 1;
  return elements.filter((element) => {
    const named = shareOf(names, (hook) => survey.hooks(element).includes(hook));
    const size = survey.pieces(element) / usualSize;
    if (named === 1) {
      // The name may be that of a grid's cell, which also holds teasers.
      const isForeign = namedParts.length > 2 && !namedParts.some((hook) => holdsAny(element, hook.elements));
      if ((size > 0.6 && !isForeign) || opensAlike(element)) return true;
      return likeness(element, core) >= (isForeign ? LEAST_LIKENESS : LEAST_LIKENESS_IF_NAMED);
    }
    if (!names.length || named) return likeness(element, core) >= LEAST_LIKENESS;
    return likeness(element, core) >= LEAST_LIKENESS_IF_UNNAMED && size <= 2;
  });
}

/** The element and the siblings after it, up to the next item. */
export function followersOf(
  element: ElementNode,
  isItem: (sibling: ElementNode) => boolean,
  most: number,
): Item {
  const item = [element];
  for (
    let next = siblingElement(element, 1);
    next && !isItem(next) && item.length <= most;
    next = siblingElement(next, 1)
  )
    item.push(next);
  return item;
}

/** Where each element is followed by the same kind of sibling, as a `dt` is by its `dd`, those belong to it. */
export function itemsOf(survey: Survey, elements: readonly ElementNode[]): Item[] {
  const isItem = (sibling: ElementNode): boolean => elements[firstFrom(elements, sibling.index)] === sibling;
  const alone = (): Item[] => elements.map((element) => [element]);
  const sample = sampleOf(elements, 20).map((element) => followersOf(element, isItem, MOST_FOLLOWERS + 1));
  const leading = sample.filter(
    (item) => item.length <= MOST_FOLLOWERS + 1 && siblingElement(item.at(-1)!, 1),
  );
  if (leading.length < 2 || leading.length < (sample.length - 1) * 0.6) return alone();
  const kinds = (item: Item): string[] =>
    item.slice(1).flatMap((each) => (survey.letters(each) ? each.name : []));
  // The last one tells a record's second half from a heading that stands before the next record.
  const [kind] = kinds(sample.at(-1)!);
  if (!kind || shareOf(leading, (item) => kinds(item).includes(kind)) < 0.75) return alone();
  const longest = Math.max(...leading.map(({ length }) => length));
  return elements.map((element) => followersOf(element, isItem, longest - 1));
}
