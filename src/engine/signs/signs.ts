// What a page says about the rest of its list, whatever the definition asks for. Signs are plain data, so that a
// checkpoint can hold them.
import type { Page } from '../plan/page.ts';
import type { Control } from './controls.ts';
import { findPager } from './pager.ts';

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
  code: 'unread_rows' | 'unread_columns' | 'unread_section' | 'cut_off';
  message: string;
}

export interface Signs {
  pager?: Pager;
  count?: StatedCount;
  omissions: Omission[];
}

/** For a page that has been evaluated, so that its rows are known. */
export function findSigns(page: Page): Signs {
  if (page.tree.snapshot.kind !== 'html' || !page.rows.length) return { omissions: [] };
  return { pager: findPager(page), omissions: [] };
}
