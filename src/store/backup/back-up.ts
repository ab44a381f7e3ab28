// Everything that is stored, whatever its key, as one file without sign-in tokens.
import browser from 'webextension-polyfill';
import { read } from '../database.ts';
import { isOfThisDevice } from './contents.ts';
import { backupPageOf, writePages, type BackupEntry, type OnProgress, type BackupPage } from './pages.ts';
import { readDeclaredTokens, TokenMasker } from './tokens.ts';

/** An entry has the rows of one chunk at most, so a page is a few megabytes and never holds up the panel. */
const PAGE_ENTRIES = 64;

const isSnapshot = ([key]: BackupEntry): boolean => key[0] === 'snapshot';

/** One transaction, so that a capture or a deletion meanwhile is in the backup whole or not at all. */
async function databasePages(masker: TokenMasker): Promise<BackupPage[]> {
  const declared = await readDeclaredTokens();
  const pages: BackupPage[] = [];
  // A transaction cannot wait for a blob's content, so the snapshots are masked after it.
  const snapshots: BackupEntry[] = [];
  await read(async (transaction) => {
    await masker.learn(transaction, declared);
    for (let range = IDBKeyRange.lowerBound([]); ;) {
      const [keys, values] = await Promise.all([
        transaction.keys(range, PAGE_ENTRIES),
        transaction.values(range, PAGE_ENTRIES),
      ]);
      if (!keys.length) return;
      const entries = keys.map((key, at): BackupEntry => [key, values[at]]);
      snapshots.push(...entries.filter(isSnapshot));
      pages.push(backupPageOf(entries.filter((each) => !isSnapshot(each)).map((each) => masker.mask(each))));
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  });
  for (const [at, entry] of snapshots.entries()) snapshots[at] = await masker.maskSnapshot(entry);
  return [...pages, ...pagesOf(snapshots)];
}

function* pagesOf(entries: BackupEntry[]): Generator<BackupPage> {
  for (let at = 0; at < entries.length; at += PAGE_ENTRIES)
    yield backupPageOf(entries.slice(at, at + PAGE_ENTRIES));
}

export async function backUp(onProgress?: OnProgress): Promise<Blob> {
  const masker = new TokenMasker();
  const pages = await navigator.locks.request('restore', () => databasePages(masker));
  // Read second: a definition is stored before its runs, so that of every run above is among these.
  const local = Object.entries(await browser.storage.local.get(null)).filter(([key]) => !isOfThisDevice(key));
  pages.push(...pagesOf(local.map((entry) => masker.mask(entry))));
  return writePages(pages, onProgress);
}
