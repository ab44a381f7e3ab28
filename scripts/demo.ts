// The demo's starting point, for `npm start`, the screenshots and the panel's tests.
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import type { Site } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { unwrap } from '../src/model/result.ts';

const OTHER_DEFINITIONS = ['rates', 'statement', 'shipments', 'prices'];

async function importAll(extension: ExtensionBrowser, names: string[]): Promise<void> {
  for (const name of names) {
    const text = await readFile(`fixtures/definitions/${name}.json`, 'utf8');
    unwrap(await extension.call('importDefinition', { text }));
  }
}

/** The demo as people get it: on the first page of the orders, with definitions that read whole lists. */
export async function openTour(extension: ExtensionBrowser, page: Page, site: Site): Promise<Page> {
  await extension.grantSite(site.url);
  await importAll(extension, ['all-orders', 'history-next', 'stock', ...OTHER_DEFINITIONS]);
  await signIn(page, site);
  await page.locator('#show-orders').click();
  await page.locator('#show-orders').blur();
  return extension.clickToolbar(page);
}

/** The same with no site granted, and a definition for one page of the orders. Returns the side panel. */
export async function openDemo(
  extension: ExtensionBrowser,
  page: Page,
  site: Site,
  path?: string,
): Promise<Page> {
  await importAll(extension, ['orders', ...OTHER_DEFINITIONS]);
  await signIn(page, site, path);
  return extension.clickToolbar(page);
}

/** Clicks Capture, and waits for the rows. */
export async function capture(panel: Page): Promise<void> {
  await panel.getByRole('button', { name: 'Capture', exact: true }).click();
  const failure = panel.getByRole('alert');
  await panel.getByRole('gridcell').or(failure).first().waitFor();
  if (await failure.count()) throw new Error(await failure.innerText());
}

/** Clicks Capture, and waits until the last page is read. */
export async function captureWholeList(panel: Page): Promise<void> {
  await capture(panel);
  await panel.getByRole('button', { name: 'Report' }).waitFor({ timeout: 120_000 });
}

/** Chooses from the export menu, and saves the download in `folder`. Returns the file's path. */
export async function exportAs(panel: Page, item: string, folder: string): Promise<string> {
  await panel.getByRole('button', { name: 'More ways to export' }).click();
  const menuItem = panel.getByRole('menuitem').filter({ has: panel.getByText(item, { exact: true }) });
  const [download] = await Promise.all([panel.waitForEvent('download'), menuItem.click()]);
  const path = `${folder}/${download.suggestedFilename()}`;
  await download.saveAs(path);
  return path;
}
