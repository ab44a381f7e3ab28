// Writes a crawl's run: each step with its rows, and the verdict once it has halted.
import { readingOrderOf } from '../../engine/job/report.ts';
import type { CrawlReport, Run } from '../../engine/run/run.ts';
import { crawlLock } from '../../protocol/crawl.ts';
import { type CrawlSettings } from '../../model/run-header.ts';
import { appendBatch } from './append.ts';
import { emit } from '../events.ts';
import { headerOf, listOpenCrawls, readCrawl } from './crawl-state.ts';
import { type CrawlHeader } from '../../model/run-header.ts';
import { type CrawlState } from '../../model/run-header.ts';
import { getValues, under, write, type Transaction } from '../database.ts';
import { readRun } from './runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { releaseSnapshots } from '../snapshots.ts';
import type { RunOutcome } from '../../engine/run/builder.ts';
import type { BatchHead } from './chunks.ts';
import {
  deleteRows,
  type NewRun,
  newHeader,
  unfinished,
  type StoredStep,
  addStep,
  withOutcome,
} from './write.ts';

const NO_REPORT: CrawlReport = { pages: [], emptyPages: [], discovered: 0, warnings: [] };

function put(transaction: Transaction, run: CrawlHeader): CrawlHeader {
  transaction.put(['run', run.id], run);
  if (run.crawl.state === 'running' || run.crawl.state === 'paused')
    transaction.put(['crawling', run.id], true);
  else transaction.delete(['crawling', run.id]);
  return run;
}

async function change(
  runId: string,
  edit: (run: CrawlHeader, transaction: Transaction) => CrawlHeader,
): Promise<CrawlHeader> {
  const run = await write(async (each) => put(each, edit(await headerOf(each, runId), each)));
  emit({ topic: 'runs', runId });
  return run;
}

/** False if there is such a run already. */
export function createCrawl(run: Omit<NewRun, 'url'>, settings: CrawlSettings): Promise<boolean> {
  return write(async (transaction) => {
    if (await transaction.get(['run', run.id])) return false;
    const progress = { pages: 0, waiting: 1, rows: 0, failures: 0 };
    transaction.put(['data', run.id, 'report'], NO_REPORT);
    put(transaction, {
      ...(await newHeader(transaction, { ...run, url: settings.url })),
      crawl: { crawlVersion: 1, state: 'running', settings, entries: 0, progress, canRetry: false },
    });
    return true;
  });
}

export function setRunning(runId: string, settings: CrawlSettings): Promise<CrawlHeader> {
  return change(runId, (run) => ({
    ...run,
    ...unfinished(run.url),
    coverage: { verdict: 'unconfirmed', expected: null, observed: run.coverage.observed },
    crawl: { ...run.crawl, state: 'running', settings, pause: undefined },
  }));
}

/** The header as it stands once the run's rows are gone. */
/** The checkpoint, its rows and their snapshot are stored together or not at all. */
export function saveStep(runId: string, step: StoredStep, progress?: CrawlState['progress']): Promise<void> {
  return write(async (transaction) => {
    const { crawl, ...header } = await headerOf(transaction, runId);
    let run: RunHeader = header;
    if (step.checkpoint?.kind === 'restart') {
      const heads = await transaction.values<BatchHead>(under('data', runId, 'batch'));
      await releaseSnapshots(transaction, runId, new Set(heads.map(({ batch }) => batch.sourceVersion)));
      transaction.delete(['data', runId, 'order']);
      run = deleteRows(transaction, run);
    }
    run = await addStep(transaction, run, step, crawl.entries);
    transaction.put(['run', runId], {
      ...run,
      crawl: { ...crawl, progress: progress ?? crawl.progress, entries: crawl.entries + 1 },
    });
  });
}

/**
 * Writes the rows of a run anew in page order, for which `saved` gives the numbers under which its batches were
 * first saved. Returns those numbers as the batches then stand. Only a retry ever saves a page out of its turn, and
 * only an input that was read anew leaves batches out.
 */
async function arrangeBatches(run: CrawlHeader, saved: number[], reorder: boolean): Promise<number[]> {
  const [key, droppedKey] = [
    ['data', run.id, 'order'],
    ['data', run.id, 'dropped'],
  ];
  const [arranged = [], dropped = 0] = (await getValues([key, droppedKey])) as [number[]?, number?];
  const stored = Array.from(
    { length: run.batchCount },
    (_, position) => arranged[position] ?? position + dropped,
  );
  if (!reorder || stored.every((number, position) => number === saved[position])) return stored;
  const { batches } = (await readRun(run.id))!;
  const byNumber = new Map(stored.map((number, position) => [number, batches[position]!]));
  const kept = saved.map((number) => byNumber.get(number)!);
  const unused = new Set(batches.map(({ sourceVersion }) => sourceVersion));
  for (const { sourceVersion } of kept) unused.delete(sourceVersion);
  await write(async (transaction) => {
    await releaseSnapshots(transaction, run.id, unused);
    let header = deleteRows(transaction, await headerOf(transaction, run.id));
    for (const batch of kept) header = await appendBatch(transaction, header, { batch });
    transaction.put(['run', run.id], header);
    transaction.put(key, saved);
    transaction.put(droppedKey, dropped + stored.length - saved.length);
  });
  return saved;
}

/** Stores the verdict of a run that has ended, paused or been stopped. */
export async function setHalted(
  runId: string,
  { batchOrder, ...outcome }: RunOutcome & { batchOrder: number[] },
  state: Pick<CrawlState, 'state' | 'progress' | 'pause' | 'canRetry'>,
): Promise<CrawlHeader> {
  const { report = NO_REPORT, inputs } = outcome.traversal;
  const before = await readCrawl(runId);
  // The batches of a crawl config add to one another's records, and must stay in the order in which they were merged.
  const reorder = (state.state !== 'paused' || !!inputs) && before.definition.engine !== 'crawl';
  const stored = await arrangeBatches(before, batchOrder, reorder);
  const positions = new Map(stored.map((number, position) => [number, position]));
  const pages = report.pages.map((page) =>
    page.batch === undefined ? page : { ...page, batch: positions.get(batchOrder[page.batch]!) },
  );
  return change(runId, (run, transaction) => {
    const halted = { ...run, crawl: { ...run.crawl, ...state } };
    const traversal = {
      ...outcome.traversal,
      report: { ...report, pages, readingOrder: inputs ? report.readingOrder : readingOrderOf(stored) },
    };
    return { ...halted, ...withOutcome(transaction, halted, { ...outcome, traversal }) };
  });
}

/** With `again`, which another definition has read from the run's saved pages, that takes the place of its rows. */
export async function setSettled(runId: string, again?: Run): Promise<void> {
  await write(async (transaction) => {
    const { crawl, ...header } = await headerOf(transaction, runId);
    let run: RunHeader = header;
    if (again) {
      const { definition, columns, batches } = again;
      const heads = await transaction.values<BatchHead>(under('data', runId, 'batch'));
      const unused = new Set(heads.map(({ batch }) => batch.sourceVersion));
      for (const { sourceVersion } of batches) unused.delete(sourceVersion);
      await releaseSnapshots(transaction, runId, unused);
      transaction.delete(['data', runId, 'order']);
      run = deleteRows(transaction, { ...run, definition, columns });
      for (const batch of batches) run = await appendBatch(transaction, run, { batch });
      run = withOutcome(transaction, run, {
        ...again,
        traversal: { ...again.traversal, stop: header.traversal.stop },
      });
    }
    put(transaction, { ...run, crawl: { ...crawl, settings: { ...crawl.settings, settling: 'done' } } });
  });
  emit({ topic: 'runs', runId });
}

/** For a run that could not give its verdict. It can be resumed from its last step. */
export function setInterrupted(runId: string, message: string): Promise<CrawlHeader> {
  return change(runId, (run) => {
    if (run.crawl.state !== 'running') return run;
    const pause = { reason: 'interrupted' as const, message, url: run.url };
    return { ...run, ...unfinished(run.url, message), crawl: { ...run.crawl, state: 'paused', pause } };
  });
}

/** Marks the runs that say they are at work while nobody works on them. */
export async function findInterrupted(): Promise<void> {
  for (const { id, crawl } of await listOpenCrawls()) {
    if (crawl.state !== 'running') continue;
    await navigator.locks.request(crawlLock(id), { ifAvailable: true }, async (lock) => {
      if (lock) await setInterrupted(id, 'The browser closed before the run had ended.');
    });
  }
}

/** For when the Worker that ran them all has been ended. */
export async function markInterrupted(message: string): Promise<void> {
  for (const { id } of await listOpenCrawls()) await setInterrupted(id, message);
}
