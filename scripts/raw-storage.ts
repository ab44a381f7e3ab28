// All of IndexedDB and chrome.storage.local as plain JSON, read and written without any of the extension's own code.
import type { Page } from 'playwright-core';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';

export interface RawStorage {
  database: { name: string; version: number; store: string; indexes: [name: string, keyPath: string[]][] };
  /** A Map is `{"$map": entries}`, and a Blob `{"$blob": base64, "type": …}`. */
  records: [key: (string | number)[], value: unknown][];
  local: Record<string, unknown>;
}

async function pageOf(extension: ExtensionBrowser): Promise<Page> {
  const page = await extension.controlPage();
  // tsx wraps each named function in a call of this, also in those that are sent to the page.
  await page.evaluate('globalThis.__name ??= (work) => work');
  return page;
}

export async function readRawStorage(extension: ExtensionBrowser): Promise<RawStorage> {
  const text = await (
    await pageOf(extension)
  ).evaluate(async () => {
    const done = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((end) => (request.onsuccess = () => end(request.result)));
    const database = await done(indexedDB.open('factpin'));
    const store = database.transaction('records').objectStore('records');
    const indexes = Array.from(store.indexNames, (name) => [name, store.index(name).keyPath]);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done<unknown[]>(store.getAll())]);
    database.close();
    const blobs = new Map<Blob, string>();
    const write = (_: string, value: unknown): unknown => {
      if (value instanceof Map) return { $map: [...value] };
      if (!(value instanceof Blob)) return value;
      return { $blob: blobs.get(value) ?? blobs.set(value, '').get(value), type: value.type };
    };
    JSON.stringify(values, write);
    for (const blob of blobs.keys())
      blobs.set(
        blob,
        btoa(
          Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(''),
        ),
      );
    const raw = {
      database: { name: database.name, version: database.version, store: store.name, indexes },
      records: keys.map((key, at) => [key, values[at]]),
      local: await chrome.storage.local.get(null),
    };
    return JSON.stringify(raw, write);
  });
  return JSON.parse(text) as RawStorage;
}

/** Leaves the storage as an earlier release would have. */
export async function writeRawStorage(extension: ExtensionBrowser, raw: RawStorage): Promise<void> {
  await (
    await pageOf(extension)
  ).evaluate(async (text) => {
    const read = (
      _: string,
      value: { $map?: [unknown, unknown][]; $blob?: string; type?: string } | null,
    ): unknown => {
      if (value?.$map) return new Map(value.$map);
      if (value?.$blob === undefined) return value;
      return new Blob([Uint8Array.from(atob(value.$blob), (each) => each.charCodeAt(0))], {
        type: value.type,
      });
    };
    const { database, records, local } = JSON.parse(text, read) as RawStorage;
    // Made anew at its own version, so that a later release has to upgrade it.
    indexedDB.deleteDatabase(database.name);
    const opening = indexedDB.open(database.name, database.version);
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore(database.store);
      for (const [name, keyPath] of database.indexes) store.createIndex(name, keyPath);
    };
    await new Promise((done, failed) => Object.assign(opening, { onsuccess: done, onerror: failed }));
    const transaction = opening.result.transaction(database.store, 'readwrite');
    for (const [key, value] of records) transaction.objectStore(database.store).put(value, key);
    await new Promise((done) => (transaction.oncomplete = done));
    opening.result.close();
    await chrome.storage.local.set(local);
  }, JSON.stringify(raw));
}
