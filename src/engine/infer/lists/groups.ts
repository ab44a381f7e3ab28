// Proposes sets of elements that may be the items of a list.
import { groupBy } from '../../grouping.ts';
import { closest, isElement, isHidden, type ElementNode } from '../../tree/tree.ts';
import {
  commonAncestor,
  depthOf,
  firstFrom,
  holdsAny,
  maxBy,
  sampleOf,
  shareOf,
  siblingElement,
  type Item,
} from '../page-index/relations.ts';
import type { Regions } from '../page-index/regions.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST, LIKENESS } from '../weights.ts';

const NEVER_AN_ITEM = new Set(
  'html body td th option b i em strong sup sub thead tfoot label button svg path br'.split(' '),
);
const MAX_FOLLOWERS = 6;
function kindsIn(pageIndex: PageIndex): (element: ElementNode) => string {
  return pageIndex.perAnchors(
    (anchors) =>
      anchors.find(({ isTag }) => isTag)!.css +
      (anchors.find(({ isTag, elements }) => !isTag && elements.length > 1)?.css ?? ''),
  );
}

function outermost(elements: readonly ElementNode[]): ElementNode[] {
  let end = 0;
  return elements.filter((element) => element.index >= end && (end = element.end));
}

/** Where a record takes several rows of a table, only what is in its first row may mark it. */
function leadingRows(group: readonly ElementNode[]): ElementNode[] {
  const rowOf = (element: ElementNode): ElementNode | undefined =>
    closest(element, ({ name }) => name === 'tr');
  const [first, second] = [rowOf(group[0]!), rowOf(group[1]!)];
  if (!first || first === second || first.parent !== second?.parent || siblingElement(first, 1) === second)
    return [];
  return outermost(group.flatMap((element) => rowOf(element) ?? []));
}

/** Siblings with one tag, cousins with one ancestry (a grid split over rows), and elements with one anchor. */
export function proposeGroups(pageIndex: PageIndex): ElementNode[][] {
  // Old shops lay their grid out as a table.
  const isTile = (cell: ElementNode): boolean =>
    cell.name === 'td' &&
    pageIndex.textNodeCount(cell) > 1 &&
    ['a', 'img'].every((name) => holdsAny(cell, pageIndex.tagged(name)));
  const mayBeItem = (element: ElementNode): boolean =>
    pageIndex.textLength(element) > 0 &&
    !isHidden(element) &&
    (!NEVER_AN_ITEM.has(element.name) || isTile(element));
  const kindOf = kindsIn(pageIndex);
  const groups = new Map<string, ElementNode[]>();
  const add = (group: ElementNode[]): void => {
    if (group.length > 1) groups.set(`${group[0]!.index} ${group.at(-1)!.index} ${group.length}`, group);
  };
  const descend = (parents: ElementNode[]): void => {
    const children: ElementNode[] = [];
    for (const parent of parents) {
      const from = children.length;
      for (const child of parent.children)
        if (isElement(child) && pageIndex.textLength(child)) children.push(child);
      if (parents.length > 1 && children.length - from > 2)
        groupBy(children.slice(from).filter(mayBeItem), ({ name }) => name).forEach(add);
    }
    if (children.length < 2) return children.length ? descend(children) : undefined;
    groupBy(children.filter(mayBeItem), ({ name }) => name).forEach(add);
    groupBy(children, kindOf).forEach(descend);
  };
  descend([pageIndex.tree.root]);
  const { nodes } = pageIndex.tree;
  const extents = new Set<number>();
  for (const anchor of pageIndex.index.all()) {
    const { elements, isTag, cost } = anchor;
    if (elements.length < 2 || (isTag && cost > COST.tellingTag)) continue;
    // The classes of one element mostly come together.
    const extent = (elements[0]!.index * nodes.length + elements.at(-1)!.index) * 64 + (elements.length % 64);
    if (extents.size === extents.add(extent).size) continue;
    const group = outermost(elements.filter(mayBeItem));
    add(group);
    if (group.length > 2 && group[0]!.name === 'a') add(leadingRows(group));
  }
  return [...groups.values()];
}

/** Where most branches hold one card, a branch with several that lie deeper is a carousel among them. */
function withoutInserts(branches: ElementNode[][]): ElementNode[] {
  const singles = branches.filter(({ length }) => length === 1);
  if (
    singles.length < 3 ||
    singles.length < branches.length * LIKENESS.singleCards ||
    singles.length === branches.length
  )
    return branches.flat();
  const depth = depthOf(singles[singles.length >> 1]![0]!);
  return branches.filter((branch) => branch.length < 3 || depthOf(branch[0]!) <= depth + 1).flat();
}

/** Leaves out the same kind of card where it stands elsewhere, as under "recently viewed". */
export function inOnePlace(pageIndex: PageIndex, regions: Regions, group: ElementNode[]): ElementNode[] {
  if (group.every(({ parent }) => parent === group[0]!.parent)) return group;
  const inContent = group.filter(({ parent }) => regions.isContent(parent));
  let elements = inContent.length > 1 ? inContent : group;
  for (;;) {
    const ancestor = commonAncestor(elements);
    const branches = [...groupBy(elements, ({ index }) => firstFrom(ancestor.children, index + 1)).values()];
    const own = withoutInserts(branches);
    if (own.length < elements.length) return own;
    const largest = maxBy(branches, ({ length }) => length)!;
    if (largest.length < 3 || largest.length * 2 <= elements.length) return elements;
    const ancestry = ([first]: ElementNode[]): string => {
      let path = '';
      for (let above = first!.parent!; above !== ancestor; above = above.parent!)
        path += kindsIn(pageIndex)(above);
      return path;
    };
    const wanted = ancestry(largest);
    const length = (branch: ElementNode[]): number =>
      branch.reduce((sum, each) => sum + pageIndex.textLength(each), 0) / branch.length;
    const usual = length(largest);
    const alike = branches.filter((branch) => ancestry(branch) === wanted && length(branch) * 3 > usual);
    if (alike.length > 1) return alike.flat();
    elements = largest;
  }
}

/** The element and the siblings after it, up to the next item. */
function followersOf(element: ElementNode, isItem: (sibling: ElementNode) => boolean, most: number): Item {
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
export function itemsOf(pageIndex: PageIndex, elements: readonly ElementNode[]): Item[] {
  const isItem = (sibling: ElementNode): boolean => elements[firstFrom(elements, sibling.index)] === sibling;
  const alone = (): Item[] => elements.map((element) => [element]);
  const sample = sampleOf(elements, 20).map((element) => followersOf(element, isItem, MAX_FOLLOWERS + 1));
  const leading = sample.filter(
    (item) => item.length <= MAX_FOLLOWERS + 1 && siblingElement(item.at(-1)!, 1),
  );
  if (leading.length < 2 || leading.length < (sample.length - 1) * LIKENESS.followed) return alone();
  const kinds = (item: Item): string[] =>
    item.slice(1).flatMap((each) => (pageIndex.textLength(each) ? each.name : []));
  // The last one tells a record's second half from a heading that stands before the next record.
  const [kind] = kinds(sample.at(-1)!);
  if (!kind || shareOf(leading, (item) => kinds(item).includes(kind)) < LIKENESS.followedAlike)
    return alone();
  // Every fourth item may be marked, and the three after it are then no parts of it.
  const isAnotherItem = ([first, ...followers]: Item): boolean => {
    const own = pageIndex.textKinds(first!);
    const isLinked = (element: ElementNode): boolean => holdsAny(element, pageIndex.tagged('a'));
    return followers.some(
      (each) =>
        (isLinked(each) ||
          (each.name === first!.name &&
            each.name !== 'tr' &&
            own.length > 1 &&
            pageIndex.textKinds(each).join() === own.join())) &&
        pageIndex.textNodeCount(each) >= own.length - 2 &&
        shareOf(pageIndex.textKinds(each), (one) => own.includes(one)) > LIKENESS.anotherItem,
    );
  };
  if (shareOf(sampleOf(leading, 4), isAnotherItem) >= 0.5) return alone();
  const longest = Math.max(...leading.map(({ length }) => length));
  return elements.map((element) => followersOf(element, isItem, longest - 1));
}
