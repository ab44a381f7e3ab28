// What the panel asks about a crawl. The run itself is made as protocol/job.ts describes.
import type { Pace } from '../engine/job/requests/retry.ts';
import type { GivenInputs } from '../engine/run/for-each.ts';
import type { Identity } from '../engine/plan/batch.ts';

export interface CrawlRequest extends Partial<Pace> {
  /** Chosen by the sender. The same id again starts nothing. */
  runId: string;
  definition: Identity;
  /** The tab to start in, as it stands. */
  tabId?: number;
  /** Where to start, in place of the definition's `url` and the tab's address. */
  url?: string;
  /** The longest wait on a page. */
  waitMs?: number;
  /** Addresses or search terms, in place of the definition's own. */
  inputs?: GivenInputs;
}

export interface Steering {
  runId: string;
  /** `skip` gives up the page that the run is paused at. `retry` visits the failed pages alone. */
  move: 'pause' | 'resume' | 'skip' | 'retry' | 'stop';
  /** With `resume`: an address whose host the user has granted, and allows for this run. */
  allow?: string;
}

/** Held while a run is at work, so that one whose document has died can be told from it. */
export const crawlLock = (runId: string): string => `crawl:${runId}`;
