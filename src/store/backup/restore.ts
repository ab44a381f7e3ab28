/**
 * Adds a backup to what is stored. A transaction cannot wait for a file, and one for everything would have to fit in
 * memory. So rows and snapshots are written page by page under a journal, where nothing shows them, and one last
 * transaction adds the runs' headers and ends the journal. A failure before that takes everything out again.
 */
import browser from 'webextension-polyfill';
import { emit } from '../events.ts';
import { findInterrupted } from '../runs/crawls.ts';
import { under, write, type Key, type Transaction } from '../database.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { isAllRows } from '../../model/run-history.ts';
import { listRuns } from '../runs/runs.ts';
import { DUE_ALARM } from '../schedules.ts';
import { countInUse } from '../../model/versions.ts';
import { definitions } from '../definitions/definitions.ts';
import type { Contents } from './contents.ts';
import { RESTORING, undoRestore, type JournalEntry } from './journal.ts';
import { CONFLICT, merged } from './merge.ts';
import { readPages, type OnProgress } from './pages.ts';
import { DISPLACED } from '../definitions/displaced.ts';

export interface Restored {
  runs: number;
  snapshots: number;
  /** Counted as the library counts them: once for all their versions, and only those in use. */
  definitions: number;
  /** Definitions, versions, schedules, drafts or settings were added. */
  others: boolean;
  /** The definitions that were left out, because their version means something else here. */
  conflicts: DefinitionRecord[];
}

type Stored = [Key, unknown];

const BULK = new Set<unknown>(['data', 'use', 'snapshot']);

async function addAbsent(transaction: Transaction, entries: Stored[]): Promise<Key[]> {
  const found = await Promise.all(entries.map(([key]) => transaction.keys(IDBKeyRange.only(key), 1)));
  const absent = entries.filter((_, at) => !found[at]!.length);
  for (const [key, value] of absent) transaction.put(key, value);
  return absent.map(([key]) => key);
}

class Restore {
  readonly result: Restored = { runs: 0, snapshots: 0, definitions: 0, others: false, conflicts: [] };
  readonly #last: Stored[] = [];
  readonly #undoLocal: (() => Promise<void>)[] = [];
  #pages = 0;

  /** `known` has the number of batches of each run that is here already. */
  constructor(
    private readonly contents: Contents,
    private readonly known: Map<unknown, number>,
  ) {}

  async run(onProgress?: OnProgress): Promise<void> {
    try {
      for await (const entries of readPages(this.contents.file, onProgress))
        await this.#stage(
          entries.filter(
            (entry): entry is Stored => typeof entry[0] !== 'string' && this.#isWanted(entry[0]),
          ),
        );
      for (const [key, value] of this.contents.local)
        await navigator.locks.request(key, () => this.#merge(key, value));
      await write(async (transaction) => {
        this.result.runs = (await addAbsent(transaction, this.#last)).filter(
          ([kind, id]) => kind === 'run' && !isAllRows(String(id)),
        ).length;
        transaction.delete(under(RESTORING));
      });
    } catch (error) {
      // If this fails too, the journal is still there for the next start.
      await Promise.allSettled([undoRestore(), ...this.#undoLocal.map((undo) => undo())]);
      throw error;
    }
  }

  /** A run that is here stays as it is, but gets back the pages that it has lost. */
  #isWanted([kind, first, second]: Key): boolean {
    const { runs } = this.contents;
    if (kind === 'use')
      return (runs.get(String(second)) ?? Infinity) <= (this.known.get(second) ?? Number.MAX_VALUE);
    if (kind === 'data' || kind === 'crawling') return runs.has(String(first)) && !this.known.has(first);
    return kind !== RESTORING;
  }

  async #stage(entries: Stored[]): Promise<void> {
    for (const entry of entries) if (!BULK.has(entry[0][0])) this.#last.push(entry);
    const bulk = entries.filter(([[kind]]) => BULK.has(kind));
    if (!bulk.length) return;
    await write(async (transaction) => {
      const keys = await addAbsent(transaction, bulk);
      this.result.snapshots += keys.filter(([kind]) => kind === 'snapshot').length;
      const runs = new Set(keys.flatMap(([kind, id]) => (kind === 'data' ? id! : [])));
      const added = [...keys.filter(([kind]) => kind !== 'data'), ...Array.from(runs, (id) => ['data', id])];
      transaction.put([RESTORING, this.#pages++], { journalVersion: 1, added } satisfies JournalEntry);
    });
  }

  /** Under the lock that every writer of this key takes. */
  async #merge(key: string, backed: unknown): Promise<void> {
    const { local } = browser.storage;
    const [here] = Object.values(await local.get(key));
    const value = merged(key, here, backed, this.known.size > 0);
    if (value === CONFLICT) {
      const record = backed as DefinitionRecord;
      this.result.conflicts.push(record);
      return this.#merge(DISPLACED + record.ref.hash, record);
    }
    if (value === undefined) return;
    await local.set({ [key]: value });
    this.#undoLocal.push(() => (here === undefined ? local.remove(key) : local.set({ [key]: here })));
    this.result.others = true;
  }
}

export function restore(contents: Contents, onProgress?: OnProgress): Promise<Restored> {
  return navigator.locks.request('restore', async () => {
    await undoRestore();
    const job = new Restore(
      contents,
      new Map((await listRuns()).map(({ id, batchCount }) => [id, batchCount])),
    );
    const before = countInUse(await definitions.list());
    await job.run(onProgress);
    job.result.definitions = countInUse(await definitions.list()) - before;
    // A crawl that was at work during the backup can be resumed.
    await findInterrupted();
    if (contents.local.has('schedules')) await browser.alarms.create(DUE_ALARM, { when: Date.now() });
    for (const topic of ['definitions', 'drafts', 'settings', 'schedules'] as const) emit({ topic });
    const [runId = ''] = contents.runs.keys();
    emit({ topic: 'runs', runId });
    return job.result;
  });
}
