// Proposes sets of elements that may be the items of a list, and weeds out what only stands among them.
import { isElement, isHidden, type ElementNode } from '../tree/tree.ts';
import { COST, type Hook } from './hooks.ts';
import {
  commonAncestor,
  firstFrom,
  groupBy,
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

function kindOf(survey: Survey, element: ElementNode): string {
  const lead = survey.hooks(element).find((hook) => !hook.isTag && hook.elements.length > 1);
  return element.name + (lead?.css ?? '');
}

function outermost(elements: readonly ElementNode[]): ElementNode[] {
  let end = 0;
  return elements.filter((element) => element.index >= end && (end = element.end));
}

/** Siblings with one tag, cousins with one ancestry (a grid split over rows), and elements with one hook. */
export function proposeGroups(survey: Survey): ElementNode[][] {
  const mayBeItem = (element: ElementNode): boolean =>
    survey.letters(element) > 0 && !isHidden(element) && !NEVER_AN_ITEM.test(element.name);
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
    if (children.length === 1) return descend(children);
    groupBy(children.filter(mayBeItem), ({ name }) => name).forEach(add);
    groupBy(children, (child) => kindOf(survey, child)).forEach(descend);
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
        path += kindOf(survey, above);
      return path;
    };
    const wanted = ancestry(largest);
    const alike = branches.filter((branch) => ancestry(branch) === wanted);
    if (alike.length > 1) return alike.flat();
    elements = largest;
  }
}

/** The kinds of part that an element is made of. */
function partsOf(survey: Survey, element: ElementNode): Set<Hook | string> {
  const parts = new Set<Hook | string>();
  const { nodes } = survey.tree;
  for (let index = element.index + 1; index < Math.min(element.end, element.index + 600);) {
    const node = nodes[index]!;
    const shown = survey.hasContent(node);
    if (shown && isElement(node)) for (const hook of survey.hooks(node)) parts.add(hook);
    index = shown ? index + 1 : node.end;
  }
  if (element.name === 'tr') {
    const cells = element.children.filter(isElement);
    return parts.add(`${cells.length} cells`);
  }
  return parts;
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
  const isAdvertisement = (element: ElementNode): boolean =>
    survey.hooks(element).some(({ name }) => name && ADVERTISEMENT.test(name));
  let elements =
    shareOf(sampleOf(group, 30), isAdvertisement) < 0.5
      ? group.filter((each) => !isAdvertisement(each))
      : group;
  if (elements[0]?.name === 'tr') elements = rowsOnly(survey, elements);
  if (elements.length < 3) return elements;
  const sample = sampleOf(elements, 16);
  const usual = <Part>(lists: Part[][], share: number): Part[] =>
    [...groupBy(lists.flat(), (part) => part)]
      .filter(([, all]) => all.length > sample.length * share)
      .map(([part]) => part);
  const core = usual(
    sample.map((element) => [...partsOf(survey, element)]),
    0.55,
  );
  const names = usual(
    sample.map((element) => survey.hooks(element)),
    0.6,
  ).filter(({ cost }) => cost <= COST.attribute);
  if (!core.length) return elements;
  const [link, image] = [survey.index.tag('a'), survey.index.tag('img')];
  const usualSize = sample.map((element) => survey.pieces(element)).sort((a, b) => a - b)[
    sample.length >> 1
  ]!;
  return elements.filter((element, at) => {
    const named = shareOf(names, (hook) => survey.hooks(element).includes(hook));
    const parts = partsOf(survey, element);
    const likeness = shareOf(core, (part) => parts.has(part));
    // A first row without the link that all others have names the columns.
    if (at === 0 && likeness < 0.6 && core.includes(link) && !parts.has(link) && !parts.has(image))
      return false;
    if (!names.length || named) return likeness >= (named === 1 ? LEAST_LIKENESS_IF_NAMED : LEAST_LIKENESS);
    return likeness >= LEAST_LIKENESS_IF_UNNAMED && survey.pieces(element) <= usualSize * 2;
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
