// Where a stored crawl stands. Any page of the extension may read this.
import type { Checkpoint } from '../../engine/job/frontier.ts';
import type { CrawlReport } from '../../engine/run/run.ts';
import { fail } from '../../model/result.ts';
import { getValue, read, under, type Transaction } from '../database.ts';
import type { CrawlHeader, RunHeader } from '../../model/run-header.ts';

export async function headerOf(transaction: Transaction, runId: string): Promise<CrawlHeader> {
  const run = await transaction.get<RunHeader>(['run', runId]);
  if (!run?.crawl) fail('run_missing', 'This run was deleted.', 'Capture the list again.');
  return run as CrawlHeader;
}

export const readCrawl = (runId: string): Promise<CrawlHeader> => read((each) => headerOf(each, runId));

export const readCheckpoints = (runId: string): Promise<Checkpoint[]> =>
  read((transaction) => transaction.values(under('data', runId, 'entry')));

export const readReport = (runId: string): Promise<CrawlReport | undefined> =>
  getValue(['data', runId, 'report']);

/** Those that are running or paused. */
export function listOpenCrawls(): Promise<CrawlHeader[]> {
  return read(async (transaction) => {
    const keys = await transaction.keys(under('crawling'));
    return Promise.all(keys.map(([, runId]) => headerOf(transaction, runId as string)));
  });
}
