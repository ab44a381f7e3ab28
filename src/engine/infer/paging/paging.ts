// The paging and the count of a definition, from the signs that a run will go by.
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import { pageAt, TRIAL } from '../../plan/extract.ts';
import { findListSigns, type ListSigns } from '../../signs/signs.ts';
import { gridAround } from '../../signs/undrawn.ts';
import { attributeOf, closest, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';
import { expectedCountFor } from './expected-count.ts';

export type PagingOffer = Pick<FactpinDefinition, 'paging' | 'expectedCount'>;

function isScrolled(pageIndex: PageIndex, [first]: readonly ElementNode[]): boolean {
  const scrolls = (element: ElementNode): boolean =>
    attributeOf(element, 'role') === 'feed' ||
    pageIndex.anchors(element).some(({ name }) => /infinite|endless|virtual|sentinel/i.test(name));
  const beside = [first!.parent, first!.parent?.parent].flatMap((parent) => parent?.children.slice(-4) ?? []);
  return !!closest(first!, scrolls) || beside.filter(isElement).some(scrolls);
}

function pagingFor(tree: Tree, rows: ElementNode[], { pager, count }: ListSigns): PagingOffer['paging'] {
  // Where a page has both, Next is the surer: it does not depend on the rows staying.
  if (pager) return { type: pager.more && !pager.next && !pager.previous ? 'more' : 'next' };
  // Rows that the page counts and has no pager for can only come by scrolling.
  const isUndrawn = !!gridAround(tree, rows)?.undrawnRows;
  return isUndrawn || (count?.total ?? 0) > rows.length || isScrolled(pageIndexOf(tree), rows)
    ? { type: 'scroll' }
    : undefined;
}

export function listSignsOf(tree: Tree, rows: ElementNode[]): ListSigns {
  const page = pageAt(tree, TRIAL);
  page.rows = rows;
  return findListSigns(page);
}

/** What the page says of the rest of the list whose records, in page order, are `rows`. */
export function findPaging(tree: Tree, rows: ElementNode[], signs = listSignsOf(tree, rows)): PagingOffer {
  if (tree.snapshot.kind !== 'html' || !rows.length) return {};
  const paging = pagingFor(tree, rows, signs);
  const expectedCount = signs.printedCount && expectedCountFor(pageIndexOf(tree), signs.printedCount);
  return { ...(paging && { paging }), ...(expectedCount && { expectedCount }) };
}
