// Striped, featured and otherwise marked rows have other names than the rest, and are still rows of the same list.
import { findUnreadSections } from '../../signs/sections.ts';
import { ANY_TOTAL } from '../../tables/total-words.ts';
import { isElement, type ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { countIn, holdsAny, sampleOf, shareOf, type Item } from '../page-index/relations.ts';
import { anchorsBelow } from '../selectors/paths.ts';
import { itemsOf } from './groups.ts';
import { isAdvertisement, usualKinds } from './outliers.ts';
import { LIKENESS } from '../weights.ts';

/** The siblings of the elements that are built as they are. */
function markedSiblings(pageIndex: PageIndex, items: readonly Item[]): ElementNode[] {
  const elements = items.map(([first]) => first!);
  const sample = sampleOf(elements, 16);
  const usual = usualKinds(pageIndex, sample);
  const cellsOf = (element: ElementNode): ElementNode[] =>
    element.name === 'tr' ? element.children.filter(isElement) : [];
  const width = cellsOf(elements[0]!).length;
  if (usual.length < 2 && width < 2) return [];
  const namesOf = (element: ElementNode): string =>
    [element, ...cellsOf(element).slice(0, 1)]
      .flatMap((each) => pageIndex.anchors(each).map(({ number }) => number))
      .join();
  const known = new Set(elements);
  const names = new Set(sampleOf(elements, 100).map(namesOf));
  const hasDigit = (element: ElementNode): boolean => /\d/.test(pageIndex.text(element));
  // A featured row may have another tag. It must then have each named part of the others, a link, and little else.
  const hasAllParts = (sibling: ElementNode): boolean => {
    const parts = anchorsBelow(pageIndex, sample, LIKENESS.partsCompared).filter(
      (anchor) => countIn(sample[0]!, anchor.elements) === 1,
    );
    const named = parts.filter(({ name }) => name);
    const size = pageIndex.textNodeCount(sample[0]!);
    return (
      named.length > 0 &&
      named.every((anchor) => countIn(sibling, anchor.elements) === 1) &&
      (named.length > 1 || holdsAny(sibling, pageIndex.tagged('a'))) &&
      pageIndex.textNodeCount(sibling) >= size &&
      pageIndex.textNodeCount(sibling) <= size * 2
    );
  };
  const isAlike = (sibling: ElementNode): boolean => {
    // One that has the rows' own names was left out for what it holds.
    if (
      !pageIndex.textLength(sibling) ||
      known.has(sibling) ||
      cellsOf(sibling).length !== width ||
      names.has(namesOf(sibling))
    )
      return false;
    const kinds = pageIndex.textKinds(sibling);
    const isBuiltAlike =
      sibling.name === elements[0]!.name
        ? shareOf(usual, (kind) => kinds.includes(kind)) >= LIKENESS.marked &&
          shareOf(kinds, (kind) => usual.includes(kind)) >= LIKENESS.ownKinds
        : items[0]!.length === 1 && hasAllParts(sibling);
    return (
      isBuiltAlike &&
      !isAdvertisement(pageIndex.anchors(sibling)) &&
      !pageIndex.anchors(sibling).some(({ name }) => /sponsor/i.test(name)) &&
      !holdsAny(sibling, elements) &&
      !ANY_TOTAL.test(pageIndex.text(sibling)) &&
      (hasDigit(sibling) || !sampleOf(sample, 4).every(hasDigit))
    );
  };
  return [...new Set(elements.map(({ parent }) => parent!))].flatMap(({ children }) =>
    children.filter(isElement).filter(isAlike),
  );
}

/** The items with their marked siblings, and with those of every further section of the same shape. */
export function withAllRows(pageIndex: PageIndex, items: Item[]): Item[] {
  const inOrder = (elements: ElementNode[]): ElementNode[] => elements.sort((a, b) => a.index - b.index);
  const own = items.map(([first]) => first!);
  const marked = inOrder([...own, ...markedSiblings(pageIndex, items)]);
  const all = inOrder([...marked, ...findUnreadSections(pageIndex.tree, marked).flatMap(({ rows }) => rows)]);
  return all.length === own.length ? items : itemsOf(pageIndex, all);
}
