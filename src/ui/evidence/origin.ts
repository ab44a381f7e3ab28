import type { Snapshot } from '../../engine/tree/snapshot.ts';

/** Where the rows of a table came from. */
export interface Origin {
  /** The stored run, if there is one. Its values can be lit up in a tab that still shows their page. */
  runId?: string;
  /** The rows are gathered from many runs, so they can be neither corrected nor followed from here. */
  isReadOnly?: boolean;
  /** The saved page behind a cell's `batch`, or undefined where it was not kept. */
  snapshotOf(batch: number): Promise<Snapshot | undefined>;
  /** The PDF that the saved page was read from, where there is one. */
  originalOf?(batch: number): Promise<Blob | undefined>;
}
