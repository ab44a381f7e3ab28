// Writes a crawl's run: each step with its rows, and the verdicts once it has halted.
import type { Checkpoint } from '../../engine/job/frontier.ts';
import { addToProfile } from '../../engine/history/profile.ts';
import type { Batch, Column, DefinitionRef } from '../../engine/plan/batch.ts';
import { emptyTables } from '../../engine/run/rows.ts';
import { isComplete, type Coverage, type CrawlReport, type Traversal } from '../../engine/run/run.ts';
import { crawlLock } from '../../protocol/crawl.ts';
import { type CrawlSettings } from '../../model/run-header.ts';
import { appendBatch } from './append.ts';
import { emit } from '../events.ts';
import { headerOf, listOpenCrawls, readCrawl } from './crawl-state.ts';
import { type CrawlHeader } from '../../model/run-header.ts';
import { type CrawlState } from '../../model/run-header.ts';
import { read, under, write, type Transaction } from '../database.ts';
import { baselineOf } from './baseline.ts';
import { readRun } from './runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { putSnapshot } from '../snapshots.ts';

const NO_REPORT: CrawlReport = { pages: [], emptyPages: [], discovered: 0, warnings: [] };

/** Until the engine has given its verdicts, a run has a failure, so that nothing can take it for complete. */
function unfinished(url: string, message: string): Pick<RunHeader, 'traversal' | 'complete'> {
  const failures = [{ code: 'unfinished', message, url }];
  return { traversal: { complete: false, stop: message, failures }, complete: false };
}

const STILL_GOING = 'The run was still going.';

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

function withoutRows({ columns }: Pick<RunHeader, 'columns'>) {
  return {
    batchCount: 0,
    tables: emptyTables(columns).map(({ name }) => ({ name, rowCount: 0 })),
    problemCount: 0,
    problemsOutsideRows: [],
    wrongTotals: [],
    unreadFrames: [],
    batchesComplete: true,
    bytes: 0,
    coverage: { verdict: 'unconfirmed', expected: null, observed: 0 },
    profile: addToProfile(undefined, { columns, records: [], facts: [] }),
  } satisfies Partial<RunHeader>;
}

/** False if there is such a run already. */
export function createCrawl(
  id: string,
  { name, ref: definition, columns }: { name: string; ref: DefinitionRef; columns: Column[] },
  settings: CrawlSettings,
): Promise<boolean> {
  return write(async (transaction) => {
    if (await transaction.get(['run', id])) return false;
    const place = { definition, url: settings.url, startedAt: new Date().toISOString() };
    const progress = { pages: 0, waiting: 1, rows: 0, failures: 0 };
    transaction.put(['data', id, 'report'], NO_REPORT);
    put(transaction, {
      runVersion: 1,
      id,
      name,
      columns,
      ...place,
      updatedAt: place.startedAt,
      baseline: await baselineOf(transaction, place),
      ...withoutRows({ columns }),
      ...unfinished(settings.url, STILL_GOING),
      crawl: { crawlVersion: 1, state: 'running', settings, entries: 0, progress, canRetry: false },
    });
    return true;
  });
}

export function setRunning(runId: string, settings: CrawlSettings): Promise<CrawlHeader> {
  return change(runId, (run) => ({
    ...run,
    ...unfinished(run.url, STILL_GOING),
    coverage: { verdict: 'unconfirmed', expected: null, observed: run.coverage.observed },
    crawl: { ...run.crawl, state: 'running', settings, pause: undefined },
  }));
}

/** The entry, its rows and their snapshot are stored together or not at all. */
export function saveStep(
  runId: string,
  {
    entry,
    batch,
    snapshot,
    original,
  }: { entry: Checkpoint; batch?: Batch; snapshot?: Blob; original?: Blob },
  news: Partial<Pick<CrawlState, 'progress' | 'warning'>>,
): Promise<void> {
  return write(async (transaction) => {
    const before = await headerOf(transaction, runId);
    const { name, crawl } = before;
    if (batch && original) await putSnapshot(transaction, batch.sourceVersion, snapshot, runId, original);
    const traversal = { stop: before.traversal.stop, failures: [] };
    const run = batch ? await appendBatch(transaction, { runId, name, batch, snapshot, traversal }) : before;
    transaction.put(['data', runId, 'entry', crawl.entries], entry);
    transaction.put(['run', runId], {
      ...run,
      crawl: { ...crawl, ...news, entries: crawl.entries + 1 },
    });
  });
}

/**
 * Writes the rows of a run anew in page order, for which `saved` gives the numbers under which its batches were
 * first saved. Returns those numbers as the batches then stand. Only a retry ever saves a page out of its turn.
 */
async function arrangeBatches(runId: string, saved: number[], reorder: boolean): Promise<number[]> {
  const key = ['data', runId, 'order'];
  const arranged = (await read((transaction) => transaction.get<number[]>(key))) ?? [];
  const stored = saved.map((_, position) => arranged[position] ?? position);
  if (!reorder || stored.every((number, position) => number === saved[position])) return stored;
  const { batches } = (await readRun(runId))!;
  const byNumber = new Map(stored.map((number, position) => [number, batches[position]!]));
  await write(async (transaction) => {
    const run = await headerOf(transaction, runId);
    for (const kind of ['index', 'batch', 'groups', 'part', 'ids', 'home'])
      transaction.delete(under('data', runId, kind));
    transaction.put(['run', runId], { ...run, ...withoutRows(run) });
    const traversal = { stop: run.traversal.stop, failures: [] };
    for (const number of saved)
      await appendBatch(transaction, { runId, name: run.name, batch: byNumber.get(number)!, traversal });
    transaction.put(key, saved);
  });
  return saved;
}

/** Stores the verdicts of a run that has ended, paused or been stopped. */
export async function setHalted(
  runId: string,
  account: { traversal: Traversal; coverage: Coverage; batchOrder: number[] },
  state: Pick<CrawlState, 'state' | 'progress' | 'pause' | 'canRetry'>,
): Promise<CrawlHeader> {
  const { coverage, batchOrder } = account;
  const { report = NO_REPORT, ...traversal } = account.traversal;
  // The batches of a crawl config add to one another's records, and must stay in the order in which they were merged.
  const reorder = state.state !== 'paused' && (await readCrawl(runId)).definition.engine !== 'crawl';
  const stored = await arrangeBatches(runId, batchOrder, reorder);
  const positions = new Map(stored.map((number, position) => [number, position]));
  const pages = report.pages.map((page) =>
    page.batch === undefined ? page : { ...page, batch: positions.get(batchOrder[page.batch]!) },
  );
  return change(runId, (run, transaction) => {
    const warnings = report.warnings.concat(run.crawl.warning ?? []);
    transaction.put(['data', runId, 'report'], { ...report, pages, warnings });
    const complete = isComplete(run.batchesComplete, traversal, coverage);
    return { ...run, traversal, coverage, complete, crawl: { ...run.crawl, ...state } };
  });
}

/** For a run that could not give its verdicts. It can be resumed from its last step. */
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
