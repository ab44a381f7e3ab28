// Weeks on the demo site, for the specs of history, changes and schedules.
import type { Page } from '@playwright/test';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { button, expect, verdict } from './panel.ts';

const DAY_MS = 86_400_000;

/** The headers of the stored runs, the earliest first, after `days` have been taken off their dates. */
export async function storedRuns(extension: ExtensionBrowser, days = 0): Promise<any[]> {
  return (await extension.controlPage()).evaluate(async (shiftMs) => {
    const done = (request: IDBRequest) =>
      new Promise<any>((end) => (request.onsuccess = () => end(request.result)));
    if (!(await indexedDB.databases()).length) return [];
    const database = await done(indexedDB.open('factpin'));
    const store = database.transaction('records', 'readwrite').objectStore('records');
    const runs = await done(store.getAll(IDBKeyRange.bound(['run'], ['run', []])));
    for (const run of shiftMs ? runs : []) {
      run.startedAt = new Date(Date.parse(run.startedAt) - shiftMs).toISOString();
      await done(store.put(run, ['run', run.id]));
    }
    database.close();
    return runs.sort(
      (a, b) => a.startedAt.localeCompare(b.startedAt) || a.updatedAt.localeCompare(b.updatedAt),
    );
  }, days * DAY_MS);
}

/** Clicks Capture, and waits until the panel shows the new run. */
export async function captureAnew(extension: ExtensionBrowser, panel: Page) {
  const before = (await storedRuns(extension)).length;
  await button(panel, 'This page').click();
  await button(panel, 'Capture').click();
  await expect.poll(async () => (await storedRuns(extension)).length).toBe(before + 1);
  await expect(button(panel, 'Capture')).not.toHaveAttribute('aria-disabled');
  await expect(verdict(panel)).toBeVisible();
}

/** Hourly, and not due while a test runs. */
export const notSoon = () =>
  ({ every: 'hour', weekday: 0, hour: 0, minute: (new Date().getMinutes() + 30) % 60 }) as const;

export async function chooseFrom(panel: Page, menu: string | RegExp, item: string | RegExp) {
  await panel.getByRole('button', { name: menu }).click();
  await panel.getByRole('menuitem', { name: item }).click();
}

/** The texts of one column of the table in view. */
export function shownColumn(panel: Page, column: number) {
  return panel.locator(`.rows:visible [role=row] > :nth-child(${column + 2})`).allTextContents();
}
