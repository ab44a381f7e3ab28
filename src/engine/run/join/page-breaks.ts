// A row that is added to a list while it is read pushes the last rows of one page onto the next. Without a key they
// cannot be told from rows that are equal by chance, so both are kept, and the run cannot be called Complete.
import type { Batch } from '../../plan/batch.ts';
import { overlaps, recordDigests } from './join.ts';
import type { Issue } from '../run.ts';

/** How many rows may have been pushed at once. */
const ROWS_COMPARED = 10;

/** JSON, so that a checkpoint can hold it. */
export interface PageBreaks {
  /** The digests of the last rows of the latest page. */
  lastRows: string[];
  /** The first page that began with the last rows of the one before. */
  repeatsAt?: string;
}

export function afterPage(before: PageBreaks | undefined, batch: Batch): PageBreaks {
  const rows = recordDigests(batch, ROWS_COMPARED);
  const repeats = !!before && overlaps(before.lastRows, rows.slice(0, ROWS_COMPARED)).length > 0;
  return {
    lastRows: rows.slice(-ROWS_COMPARED),
    repeatsAt: before?.repeatsAt ?? (repeats ? batch.url : undefined),
  };
}

export function repeatDoubts({ repeatsAt: url }: PageBreaks = { lastRows: [] }): Issue[] {
  const message =
    'A page begins with the last row of the page before. Both are kept, but it may be one row that moved while the list was read.';
  return url === undefined ? [] : [{ code: 'possible_repeat', message, url }];
}
