import type { Pace } from '../engine/job/requests/retry.ts';
import type { Progress } from '../engine/job/job.ts';
import type { Pause } from '../engine/job/host.ts';
import type { Profile } from '../engine/history/profile.ts';
import type { Resolution } from '../engine/plan/batch.ts';
import type { GivenInputs } from '../engine/run/for-each.ts';
import type { JoinMode } from '../engine/run/join/join.ts';
import type { Run } from '../engine/run/run.ts';

export interface RunHeader extends Omit<Run, 'batches' | 'drift'> {
  id: string;
  /** The definition's name. */
  name: string;
  /** The address of the first batch. */
  url: string;
  /** ISO 8601. */
  startedAt: string;
  updatedAt: string;
  batchCount: number;
  /** Every batch is of a file, which may have many pages. */
  ofFiles?: boolean;
  /** In the order of `emptyTables(columns)`. */
  tables: { name: string | null; rowCount: number }[];
  /** The resolutions that make the run incomplete, in cells or not. */
  problemCount: number;
  /** Their codes, each once. */
  problemCodes?: string[];
  /** The first few of those that no cell shows. */
  problemsOutsideRows: Resolution[];
  /** Why the first few totals that the page prints do not agree with the rows. */
  wrongTotals: string[];
  /** The first few addresses of shown frames that could not be read. */
  unreadFrames: string[];

  /** The size of the rows. `bytesOnDisk` adds that of the snapshots. */
  bytes: number;
  /** How commands joined its batches, as in a recording. */
  join?: JoinMode;
  /** The run that captured the pages, where this one read them again. */
  againOf?: string;
  profile: Profile;
  /** The last good run when this one began. `driftOf` compares the two. */
  baseline?: Pick<RunHeader, 'startedAt' | 'profile'> & Pick<Run['traversal'], 'filters'>;
  /** The user has said that what looked like drift is right. */
  driftAccepted?: true;
  /** Only a table of all rows has these: how many it has gained since it was last exported, and when that was. */
  newRows?: number;
  exportedAt?: string;
  /** Only a crawl has one. Its report is stored apart, since it grows with the run. */
  crawl?: CrawlState;
}
export interface CrawlState {
  crawlVersion: 1;
  /** A `stopped` run has pages left, and is not expected to go on. */
  state: 'running' | 'paused' | 'stopped' | 'ended';
  settings: CrawlSettings;
  entries: number;
  progress: Progress;
  /** `tabId` is the tab that is hidden. `interrupted` means that the browser closed or crashed. */
  pause?: Omit<Pause, 'reason'> & { reason: Pause['reason'] | 'interrupted'; tabId?: number };
  canRetry: boolean;
}
export type CrawlHeader = RunHeader & { crawl: CrawlState };
export interface CrawlSettings extends Partial<Pace> {
  url: string;
  tabId?: number;
  waitMs?: number;
  inputs?: GivenInputs;
  /** Hosts that the user allowed for this run. */
  allowed: string[];
  /** For a program's run: the only sites that it may read. */
  sites?: string[];
  /** For the first whole run of a provisional definition, which settles it. */
  settling?: 'due' | 'done';
}
