// Where a stored crawl stands. Any page of the extension may read this.
import type { Progress } from '../engine/crawl/crawl.ts';
import type { Entry } from '../engine/crawl/frontier.ts';
import type { Pause } from '../engine/crawl/host.ts';
import type { CrawlReport } from '../engine/plan/run.ts';
import type { CrawlSettings } from '../protocol/crawl.ts';
import { fail } from '../protocol/result.ts';
import { read, under, type Transaction } from './database.ts';
import type { RunHeader } from './runs.ts';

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
  /** The rows may be of another list than the user meant. */
  warning?: string;
}

export type CrawlHeader = RunHeader & { crawl: CrawlState };

export async function headerOf(transaction: Transaction, runId: string): Promise<CrawlHeader> {
  const run = await transaction.get<RunHeader>(['run', runId]);
  if (!run?.crawl) fail('run_missing', 'This run was deleted.', 'Capture the list again.');
  return run as CrawlHeader;
}

export const readCrawl = (runId: string): Promise<CrawlHeader> => read((each) => headerOf(each, runId));

export const readEntries = (runId: string): Promise<Entry[]> =>
  read((transaction) => transaction.values(under('data', runId, 'entry')));

export const readReport = (runId: string): Promise<CrawlReport | undefined> =>
  read((transaction) => transaction.get(['data', runId, 'report']));

/** Those that are running or paused. */
export function listOpenCrawls(): Promise<CrawlHeader[]> {
  return read(async (transaction) => {
    const keys = await transaction.keys(under('crawling'));
    return Promise.all(keys.map(([, runId]) => headerOf(transaction, runId as string)));
  });
}
