// Removing the extension removes all that it stores, and Chrome gives it no chance to say so then.
import browser from 'webextension-polyfill';
import { emit } from '../events.ts';

/** In ISO 8601: when a backup was last made, or the reminder last put off. */
const BACKED_UP_AT = 'backedUpAt';

const REMIND_AFTER_MS = 30 * 86_400_000;

export async function noteBackup(): Promise<void> {
  await browser.storage.local.set({ [BACKED_UP_AT]: new Date().toISOString() });
  emit({ topic: 'settings' });
}

/** Whether a run has been in no backup for a month. */
export async function isBackupDue(runs: readonly { startedAt: string }[]): Promise<boolean> {
  const last = ((await browser.storage.local.get(BACKED_UP_AT))[BACKED_UP_AT] ?? '') as string;
  const limit = new Date(Date.now() - REMIND_AFTER_MS).toISOString();
  return runs.some(({ startedAt }) => startedAt > last && startedAt < limit);
}
