import type { Column } from '../engine/plan/batch.ts';
import type { RowTable } from '../engine/run/rows.ts';
import type { Run } from '../engine/run/run.ts';

/** The run of one page, of a size that does not depend on the page. Its batch has only the first values of each field. */
export interface PreviewRun extends Run {
  /** The definition that was tried. */
  text: string;
  /** Each with its first rows. `previewRows` gives the others. */
  tables: (RowTable & { count: number })[];
  /** The first reasons that no cell shows. */
  outsideRows: string[];
  inCells?: { count: number; firstReason: string };
}

/** Some 5 MB. Chrome refuses a message of 64 MiB. */
const CELLS_PER_MESSAGE = 10_000;

export const rowsPerMessage = (columns: readonly Column[]): number =>
  Math.ceil(CELLS_PER_MESSAGE / Math.max(columns.length, 1));
