// Everything that is stored, whatever its key, as one file.
import browser from 'webextension-polyfill';
import { read } from '../database.ts';
import { isOfThisDevice } from './contents.ts';
import { backupPageOf, writePages, type BackupEntry, type OnProgress, type BackupPage } from './pages.ts';

/** An entry has the rows of one chunk at most, so a page is a few megabytes and never holds up the panel. */
const PAGE_ENTRIES = 64;

/** One transaction, so that a capture or a deletion meanwhile is in the backup whole or not at all. */
function databasePages(): Promise<BackupPage[]> {
  return read(async (transaction) => {
    const pages: BackupPage[] = [];
    for (let range = IDBKeyRange.lowerBound([]); ;) {
      const [keys, values] = await Promise.all([
        transaction.keys(range, PAGE_ENTRIES),
        transaction.values(range, PAGE_ENTRIES),
      ]);
      if (!keys.length) return pages;
      pages.push(backupPageOf(keys.map((key, at): BackupEntry => [key, values[at]])));
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  });
}

export async function backUp(onProgress?: OnProgress): Promise<Blob> {
  const pages = await navigator.locks.request('restore', databasePages);
  // Read second: a definition is stored before its runs, so that of every run above is among these.
  const local = Object.entries(await browser.storage.local.get(null)).filter(([key]) => !isOfThisDevice(key));
  for (let at = 0; at < local.length; at += PAGE_ENTRIES)
    pages.push(backupPageOf(local.slice(at, at + PAGE_ENTRIES)));
  return writePages(pages, onProgress);
}
