// What a page says about the rest of its list, whatever the definition asks for. Signs are plain data, so that a
// checkpoint can hold them.
import type { Page } from '../plan/page.ts';
import { findAriaCount } from './count/aria-count.ts';
import type { Control } from './controls.ts';
import type { FoundCount } from './count/count-words.ts';
import { findCount } from './count/count.ts';
import { dataSigns, type DataSigns } from './data.ts';
import { findHiddenRows } from './hidden-rows.ts';
import { findCutOff, findShortfall } from './omissions.ts';
import { findPager } from './pager/pager.ts';
import { findRange } from './count/range.ts';
import { unreadSections } from './sections.ts';
import { similarRowOmissions } from './similar-rows.ts';
import { Surroundings } from './surroundings.ts';
import { findGridSigns, undrawnOmissions, type GridSigns } from './undrawn.ts';

export interface Pager {
  /** Each is there only if it can be used. */
  next?: Control;
  more?: Control;
  previous?: Control;
  first?: Control;
  /** The number of this page, counted from 1. */
  current?: number;
  /** The highest page number that the pager shows or states. */
  last?: number;
  /** The pager shows that this is the last page, as a disabled Next does. */
  isAtEnd?: boolean;
}

export interface StatedCount {
  /** The rows of the whole list. */
  total: number;
  /** The page's own words. */
  wording: string;
}

/** Something that the page shows to be missing, other than further pages. */
export interface Omission {
  code:
    | 'unread_rows'
    | 'capped_list'
    | 'unread_columns'
    | 'unread_section'
    | 'cut_off'
    | 'hidden_rows'
    | 'similar_rows'
    | 'stray_cells';
  message: string;
}

export interface Signs {
  pager?: Pager;
  count?: StatedCount;
  grid?: GridSigns;
  /** The view is of the page's own data. */
  data?: DataSigns;
  omissions: Omission[];
}

export interface ListSigns extends Signs {
  /** Where the page prints its count. */
  printedCount?: FoundCount;
}

/** For a page whose rows are known. */
export function findListSigns(page: Page): ListSigns {
  const { tree, rows } = page;
  if (tree.snapshot.kind !== 'html' || !rows.length) return { omissions: [] };
  const around = new Surroundings(tree, rows);
  const range = findRange(around);
  const pager = findPager(page, around, range);
  const printedCount = findCount(around, range, pager);
  // Beside a pager, a grid may declare the size of one page.
  const isPaged = !!(pager?.next ?? pager?.previous);
  const count = printedCount
    ? { total: printedCount.total, wording: printedCount.text }
    : isPaged
      ? undefined
      : findAriaCount(tree, rows);
  return {
    pager,
    count,
    printedCount,
    omissions: tree.snapshot.omittedRows ? [] : findShortfall(around, range, pager),
  };
}

/** For a page that has been evaluated. */
export function findSigns(page: Page): Signs {
  if (page.tree.snapshot.data) return dataSigns(page.tree.snapshot.data);
  const { pager, count, omissions } = findListSigns(page);
  const missed =
    page.tree.snapshot.kind === 'html'
      ? [...unreadSections(page.tree, page.rows), ...similarRowOmissions(page)]
      : [];
  const grid = findGridSigns(page);
  return {
    pager,
    count,
    grid,
    omissions: [
      ...omissions,
      ...undrawnOmissions(page, grid),
      ...missed,
      ...findCutOff(page.tree),
      ...findHiddenRows(page),
    ],
  };
}
