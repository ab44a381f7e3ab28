// The demo's starting point, for `npm start`, the screenshots and the panel's tests.
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import type { Site } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { unwrap } from '../src/protocol/result.ts';

const DEFINITIONS = ['orders', 'rates', 'statement', 'shipments', 'prices'];

/** Imports the demo's definitions, signs in and clicks the toolbar button. Returns the side panel. */
export async function openDemo(
  extension: ExtensionBrowser,
  page: Page,
  site: Site,
  path?: string,
): Promise<Page> {
  for (const name of DEFINITIONS) {
    const text = await readFile(`fixtures/definitions/${name}.json`, 'utf8');
    unwrap(await extension.call('importDefinition', { text }));
  }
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

/** Chooses from the export menu, and saves the download in `folder`. Returns the file's path. */
export async function exportAs(panel: Page, item: string, folder: string): Promise<string> {
  await panel.getByRole('button', { name: 'More ways to export' }).click();
  const menuItem = panel.getByRole('menuitem').filter({ has: panel.getByText(item, { exact: true }) });
  const [download] = await Promise.all([panel.waitForEvent('download'), menuItem.click()]);
  const path = `${folder}/${download.suggestedFilename()}`;
  await download.saveAs(path);
  return path;
}
