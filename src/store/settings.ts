import browser from 'webextension-polyfill';
import { emit } from './events.ts';

export interface Settings {
  settingsVersion: 1;
  /** Null keeps saved pages for as long as their runs. */
  keepSnapshotsDays: number | null;
}

const DEFAULTS: Settings = { settingsVersion: 1, keepSnapshotsDays: null };

export async function readSettings(): Promise<Settings> {
  const { settings } = await browser.storage.local.get('settings');
  return { ...DEFAULTS, ...(settings as Settings | undefined) };
}

export async function changeSettings(change: Partial<Settings>): Promise<void> {
  await navigator.locks.request('settings', async () =>
    browser.storage.local.set({ settings: { ...(await readSettings()), ...change } }),
  );
  emit({ topic: 'settings' });
}
