/**
 * One IndexedDB object store with array keys, so that a capture is one transaction and a run is a key range.
 *
 *   ['run', runId]                          RunHeader     small, whatever the size of the run
 *   ['data', runId, 'index']                RowIndex      how many rows each chunk has
 *   ['data', runId, 'batch', batch]         BatchHead     a batch without its rows
 *   ['data', runId, 'part', table, chunk, batch]  packed Part: what one batch says about the rows of one chunk
 *   ['data', runId, 'ids', table, chunk, batch]  the ids of that part's records, until a later batch asks for one
 *   ['data', runId, 'home', id]             from then on, the chunk of each record
 *   ['data', runId, 'groups', batch]        the batch's `groupCompleteness`, which the table does not need
 *   ['data', runId, 'entry', step]          a checkpoint of a crawl or recording; beside it are a crawl's 'report' and the 'order' of its batches
 *   ['crawling', runId]                     the crawl is running or paused
 *   ['snapshot', hash]                      StoredSnapshot
 *   ['use', hash, runId]                    a run cites this snapshot
 *   ['restoring', page]                     JournalEntry  while a backup is being restored
 *   ['receipt', commandId]                  Receipt
 *
 * One index finds the run headers by definition, address and time.
 */
import { clear, del, get, getMany, promisifyRequest, type UseStore } from 'idb-keyval';
import { migrate } from './migrations.ts';

export type Key = (string | number)[];

const [STORE, PLACES] = ['records', 'places'];

let connection: Promise<IDBDatabase> | undefined;

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open('factpin', 1);
  request.onupgradeneeded = () =>
    request.result
      .createObjectStore(STORE)
      .createIndex(PLACES, ['definition.engine', 'definition.parser_id', 'url', 'startedAt']);
  const database = await promisifyRequest(request);
  // Clearing the browser's data closes it, and an open connection would hold up a later upgrade.
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

/** In place of idb-keyval's `createStore`, which can make no index. */
const withStore: UseStore = async (mode, work) => {
  const database = await (connection ??= connect()).catch((error: unknown) => {
    connection = undefined;
    throw error;
  });
  return work(database.transaction(STORE, mode).objectStore(STORE));
};

export const getValue = <T>(key: Key): Promise<T | undefined> => get<T>(key, withStore).then(migrate);

/** As they all stood at one moment. */
export const getValues = (keys: Key[]): Promise<unknown[]> =>
  getMany<unknown>(keys, withStore).then((values) => values.map(migrate));

export const deleteValue = (key: Key): Promise<void> => del(key, withStore);

export const deleteAll = (): Promise<void> => clear(withStore);

/** Every key that starts with `prefix`. An array sorts after any string or number. */
export function under(...prefix: Key): IDBKeyRange {
  return IDBKeyRange.bound(prefix, [...prefix, []]);
}

export class Transaction {
  readonly #store: IDBObjectStore;

  constructor(store: IDBObjectStore) {
    this.#store = store;
  }

  get<T>(key: Key): Promise<T | undefined> {
    return promisifyRequest(this.#store.get(key) as IDBRequest<T | undefined>).then(migrate);
  }

  values<T>(range: IDBKeyRange, most?: number): Promise<T[]> {
    return promisifyRequest(this.#store.getAll(range, most) as IDBRequest<T[]>).then((values) =>
      values.map(migrate),
    );
  }

  keys(range: IDBKeyRange, most?: number): Promise<Key[]> {
    return promisifyRequest(this.#store.getAllKeys(range, most)) as Promise<Key[]>;
  }

  /** The run headers whose `[engine, parser_id, url, startedAt]` is in the range, from its end, read as they are asked for. */
  async *placed<T>(range: IDBKeyRange): AsyncGenerator<T> {
    const request = this.#store.index(PLACES).openCursor(range, 'prev');
    for (let cursor; (cursor = await promisifyRequest(request)); cursor.continue())
      yield migrate(cursor.value as T);
  }

  put(key: Key, value: unknown): void {
    this.#store.put(value, key);
  }

  delete(keys: Key | IDBKeyRange): void {
    this.#store.delete(keys);
  }
}

export function read<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
  return withStore('readonly', (store) => work(new Transaction(store)));
}

/** All of the work is stored, or none. It may await nothing but the transaction, which would end it. */
export function write<T>(work: (transaction: Transaction) => T | Promise<T>): Promise<T> {
  return withStore('readwrite', async (store) => {
    const committed = promisifyRequest(store.transaction);
    committed.catch(() => undefined);
    let value: T;
    try {
      value = await work(new Transaction(store));
    } catch (error) {
      if (!store.transaction.error) store.transaction.abort();
      throw store.transaction.error ?? error;
    }
    await committed;
    return value;
  });
}
