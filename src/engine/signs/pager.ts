// The pager of a list. It is found anew on each page, and never inside the rows.
import type { Page } from '../plan/page.ts';
import { compileCss } from '../select/css.ts';
import { contains } from '../tree/tree.ts';
import { controlAt, type Control } from './controls.ts';
import type { Pager } from './signs.ts';

const NEXT = compileCss('a[rel~=next i]');
const PREVIOUS = compileCss('a[rel~=prev i]');

export function findPager(page: Page): Pager | undefined {
  const find = (css: typeof NEXT): Control | undefined => {
    const link = css.all(page.tree).find((each) => !page.rows.some((row) => contains(row, each)));
    return link && controlAt(page, link);
  };
  const [next, previous] = [find(NEXT), find(PREVIOUS)];
  return next || previous ? { next, previous } : undefined;
}
