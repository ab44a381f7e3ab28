// The control of a pager that leads straight to one of its pages.
import type { Page } from '../../plan/page.ts';
import { closest, contains } from '../../tree/tree.ts';
import type { Pager } from '../signs.ts';
import { Surroundings } from '../surroundings.ts';
import { findParts } from './pager-parts.ts';

/** Its position: "First" or "Last", or else the number of that page beside the pager's Next or Previous. */
export function findPageControl(page: Page, pager: Pager, end: 'first' | 'last'): number | undefined {
  const step = page.tree.nodes[(pager.next ?? pager.previous)?.position ?? -1];
  if (!step || !page.rows.length) return undefined;
  const parts = findParts(page, new Surroundings(page.tree, page.rows)).filter(({ isUsable }) => isUsable);
  const wanted = end === 'first' ? 1 : pager.last;
  const leading = [
    ...parts.filter(({ meaning }) => meaning?.direction === end && meaning.by !== 'double'),
    ...parts.filter(({ number }) => number !== undefined && number === wanted),
  ];
  const around = closest(step, (element) => leading.some(({ node }) => contains(element, node)));
  if (!around || contains(around, page.rows[0]!)) return undefined;
  return leading.find(({ node }) => contains(around, node))!.element.index;
}
