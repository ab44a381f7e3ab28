// What an unfinished restore has written, so that it can be taken out again, also after a crash.
import { under, write, type Key } from '../database.ts';

export const RESTORING = 'restoring';

/** Each entry of the journal lists keys, or the starts of keys, that were not there before. */
export interface JournalEntry {
  journalVersion: 1;
  added: Key[];
}

export function undoRestore(): Promise<void> {
  return write(async (transaction) => {
    const added = (await transaction.values<JournalEntry>(under(RESTORING))).flatMap((entry) => entry.added);
    for (const key of added) if (key[0] !== 'snapshot') transaction.delete(under(...key));
    // A capture may have come to cite the same page meanwhile.
    for (const key of added)
      if (key[0] === 'snapshot' && !(await transaction.keys(under('use', key[1]!), 1)).length)
        transaction.delete(key);
    transaction.delete(under(RESTORING));
  });
}

/** For a restore whose panel was closed. One that is at work holds the lock. */
export function sweepRestore(): Promise<void> {
  return navigator.locks.request('restore', undoRestore);
}
