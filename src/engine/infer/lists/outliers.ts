// Weeds out what only stands among the items of a list: headers, advertisements, pagers.
import { groupBy } from '../../grouping.ts';
import { kindOf } from '../../values/classify.ts';
import { isElement, type ElementNode } from '../../tree/tree.ts';
import { type Anchor } from '../page-index/anchors.ts';
import { countIn, holdsAny, maxBy, sampleOf, shareOf } from '../page-index/relations.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST, GROUPS, LIKENESS, LIST } from '../weights.ts';

const ADVERTISEMENT = /(^|[-_])(ads?|advert\w*|adslot|werbung|promo|banner|skeleton|placeholder)$|^ads?[-_]/i;

/** The anchors that something in most of the elements has. */
function usualParts(pageIndex: PageIndex, sample: readonly ElementNode[]): Anchor[] {
  const { nodes } = pageIndex.tree;
  const parts = new Set<Anchor>();
  for (const element of sampleOf(sample, 3)) {
    for (let index = element.index + 1; index < Math.min(element.end, element.index + 600);) {
      const node = nodes[index]!;
      const shown = pageIndex.hasContent(node);
      if (shown && isElement(node)) for (const anchor of pageIndex.anchors(node)) parts.add(anchor);
      index = shown ? index + 1 : node.end;
    }
  }
  const common = sampleOf(
    [...parts].filter(({ elements }) => elements.length > sample.length / 2),
    24,
  );
  return common.filter(
    (anchor) => shareOf(sample, (element) => holdsAny(element, anchor.elements)) > LIKENESS.usualPart,
  );
}

/** A first row without the link or the figures that all others have names the columns. */
function isHeaderRow(pageIndex: PageIndex, [first, ...others]: readonly ElementNode[]): boolean {
  const holds = (element: ElementNode, name: string): boolean =>
    element.name === name || holdsAny(element, pageIndex.tagged(name));
  if (
    holds(first!, 'img') ||
    pageIndex.textLength(first!) > 200 ||
    pageIndex.textLength(first!) >= pageIndex.textNodeCount(first!) * 16 ||
    /\d/.test(pageIndex.text(first!))
  )
    return false;
  if (
    pageIndex
      .anchors(first!)
      .some((anchor) => /head/i.test(anchor.name) && !pageIndex.anchors(others[0]!).includes(anchor))
  )
    return true;
  if (holds(first!, 'a') || pageIndex.textNodeCount(first!) < 2) return false;
  return others.every((each) => holds(each, 'a')) || others.every((each) => /\d/.test(pageIndex.text(each)));
}

/** A table's row with a day in a cell of its own, as in a statement or a log. */
export function isDatedRow(pageIndex: PageIndex, row: ElementNode): boolean {
  const cells = row.name === 'tr' ? row.children.filter((cell) => pageIndex.textLength(cell)) : [];
  return (
    cells.length > 1 &&
    cells
      .slice(0, 3)
      .some(
        (cell) => pageIndex.textLength(cell) < GROUPS.dayLength && kindOf(pageIndex.text(cell)) === 'date',
      )
  );
}

function rowsOnly(pageIndex: PageIndex, rows: ElementNode[]): ElementNode[] {
  const width = (row: ElementNode): number => row.children.filter(isElement).length;
  const usual = width(maxBy(groupBy(sampleOf(rows, 30), width).values(), ({ length }) => length)![0]!);
  const tables = new Set(rows.filter((row) => width(row) === usual).map(({ parent }) => parent));
  // A row that only holds a table belongs to the row above.
  const isInsert = (row: ElementNode): boolean =>
    holdsAny(row, pageIndex.tagged('table')) &&
    row.children.filter((cell) => pageIndex.textLength(cell)).length === 1;
  const mostAreInserts = shareOf(sampleOf(rows, 30), isInsert) > 0.5;
  return rows.filter(
    (row) =>
      holdsCell(row) &&
      tables.has(row.parent) &&
      (mostAreInserts || !isInsert(row)) &&
      !/^t(head|foot)$/.test(row.parent!.name) &&
      (width(row) * 2 > usual || width(row) > 2),
  );
  function holdsCell(row: ElementNode): boolean {
    return row.children.some((cell) => isElement(cell) && cell.name === 'td' && pageIndex.hasContent(cell));
  }
}

export const isAdvertisement = (anchors: readonly Anchor[]): boolean =>
  anchors.some(({ name }) => ADVERTISEMENT.test(name));

/** The kinds of element in which most of the items have a text. */
export function usualKinds(pageIndex: PageIndex, sample: readonly ElementNode[]): number[] {
  const counts = new Map<number, number>();
  for (const element of sample)
    for (const kind of new Set(pageIndex.textKinds(element))) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts.keys()].filter((kind) => counts.get(kind)! * 2 > sample.length);
}

/** Tells an element whose texts stand in other kinds of element than those of most items. No name is needed for it. */
function builtOtherwise(
  pageIndex: PageIndex,
  sample: readonly ElementNode[],
): (element: ElementNode) => boolean {
  const usual = usualKinds(pageIndex, sample);
  if (!usual.length) return () => false;
  return (element) => {
    const kinds = pageIndex.textKinds(element);
    const shared = shareOf(usual, (kind) => kinds.includes(kind));
    return shared < LIKENESS.sharedKinds && shareOf(kinds, (kind) => usual.includes(kind)) < 0.5;
  };
}

/** Without the headings, advertisements and pagers that stand among the items. */
export function withoutOutliers(pageIndex: PageIndex, group: ElementNode[]): ElementNode[] {
  const isAd = pageIndex.perAnchors(isAdvertisement);
  let elements = shareOf(sampleOf(group, 30), isAd) < 0.5 ? group.filter((each) => !isAd(each)) : group;
  if (elements[0]?.name === 'tr') elements = rowsOnly(pageIndex, elements);
  if (elements.length < 3) return elements;
  const sample = sampleOf(elements, 16);
  if (isHeaderRow(pageIndex, sample)) elements = elements.slice(1);
  const names = [...new Set(sampleOf(sample, 4).flatMap((element) => pageIndex.anchors(element)))].filter(
    (anchor) =>
      anchor.cost <= COST.attribute &&
      shareOf(sample, (element) => pageIndex.anchors(element).includes(anchor)) > LIKENESS.usual,
  );
  const usualSize = sample.map((element) => pageIndex.textNodeCount(element)).sort((a, b) => a - b)[
    sample.length >> 1
  ]!;
  const core = usualParts(pageIndex, sample);
  const opening = (element: ElementNode): readonly Anchor[] | undefined => {
    const first = element.children.find((child) => pageIndex.textLength(child));
    return first && isElement(first) ? pageIndex.anchors(first) : undefined;
  };
  // An item that has only its heading is still an item.
  const opensAlike = (element: ElementNode): boolean =>
    !!opening(element)?.some(({ cost }) => cost <= COST.tellingTag) &&
    shareOf(sample, (each) => opening(each) === opening(element)) > LIKENESS.usual;
  const namedParts = core.filter(({ isTag }) => !isTag);
  const likeness = (element: ElementNode, parts: Anchor[]): number =>
    parts.length ? shareOf(parts, (anchor) => holdsAny(element, anchor.elements)) : 1;
  const isBuiltOtherwise = builtOtherwise(pageIndex, sample);
  const links = pageIndex.tagged('a');
  const mostAreLinked = shareOf(sample, (element) => holdsAny(element, links)) > LIKENESS.linked;
  // Such as a block of advertisements, or a carousel, with cards like the items.
  const isBundle = (element: ElementNode): boolean => {
    const single = core.filter(
      (anchor) =>
        holdsAny(element, anchor.elements) &&
        shareOf(sample, (each) => countIn(each, anchor.elements) === 1) > LIKENESS.usual,
    );
    return (
      single.length > 1 && shareOf(single, (anchor) => countIn(element, anchor.elements) > 2) > LIKENESS.usual
    );
  };
  const isHeader = (element: ElementNode): boolean =>
    !holdsAny(element, links) &&
    pageIndex.textLength(element) < pageIndex.textNodeCount(element) * 10 &&
    !/\d/.test(pageIndex.text(element));
  const areDated = shareOf(sample, (element) => isDatedRow(pageIndex, element)) > LIST.datedShare;
  return elements.filter((element) => {
    if (areDated && isDatedRow(pageIndex, element)) return true;
    if (isBuiltOtherwise(element) || (mostAreLinked && element.name !== 'tr' && isHeader(element)))
      return false;
    const named = shareOf(names, (anchor) => pageIndex.anchors(element).includes(anchor));
    const size = pageIndex.textNodeCount(element) / usualSize;
    if (size > 2 && isBundle(element)) return false;
    if (named === 1) {
      // The name may be that of a grid's cell, which also holds teasers.
      const isForeign =
        namedParts.length > 2 && !namedParts.some((anchor) => holdsAny(element, anchor.elements));
      if ((size > LIKENESS.size && !isForeign) || opensAlike(element)) return true;
      return likeness(element, core) >= (isForeign ? LIKENESS.parts : LIKENESS.partsIfNamed);
    }
    if (!names.length || named) return likeness(element, core) >= LIKENESS.parts;
    return likeness(element, core) >= LIKENESS.partsIfUnnamed && size <= 2;
  });
}
