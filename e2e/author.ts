// Driving the suggestion, the picker and the editor.
import { readFile } from 'node:fs/promises';
import type { Locator, Page } from '@playwright/test';
import { button, expect } from './panel.ts';
import { test as staged } from './stage.ts';

export { button, expect, expectAccessible, shownRows, verdict } from './panel.ts';

export const test = staged.extend<{ panelOn: (body: string) => Promise<Page> }>({
  panelOn: ({ stage, extension, page }, use) =>
    use(async (body) => {
      await stage.open(`<html lang="en"><meta charset="utf-8"><title>Shop</title>${body}`);
      return extension.clickToolbar(page);
    }),
});

export const LAMPS = [
  ['Anglepoise', '120.00', '3'],
  ['Banker', '45.50', '12'],
  ['Carriage', '89.90', '7'],
  ['Davy', '19.00', '1'],
  ['Edison', '7.25', '40'],
];

export const lampList = (lamps = LAMPS) =>
  `<ul class="products">${lamps
    .map(
      (
        [name, price, left],
        at,
      ) => `<li class="product"><h2><a class="title" href="/stage/${at}">${name}</a></h2>
        <span class="price">$${price}</span> <p class="stock">Only ${left} left</p></li>`,
    )
    .join('')}</ul>`;

export const picking = (panel: Page) => panel.getByRole('region', { name: 'Picking' });
export const headers = (panel: Page) => panel.getByRole('columnheader').filter({ hasNotText: /^Row$/ });

export async function startPicking(panel: Page, name = 'Pick my own') {
  await button(panel, name).click();
  await expect(picking(panel)).toContainText(/Click (a value|the|what)/);
}

/** As a mouse does: Playwright's own click would wait for the page to receive it. */
export async function point(page: Page, target: Locator, dx?: number) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await target.boundingBox())!;
  await page.mouse.move(x + (dx ?? Math.min(width / 2, 12)), y + height / 2);
}

export async function pick(page: Page, target: Locator, panel?: Page, outcome?: string | RegExp) {
  await point(page, target);
  await page.mouse.down();
  await page.mouse.up();
  if (panel) await expect(picking(panel)).toContainText(outcome!);
}

/** The bodies in the library, the latest first. */
export function savedDefinitions(panel: Page) {
  return panel.evaluate(async () =>
    (Object.values(await chrome.storage.local.get(null)) as any[])
      .filter((each) => each.ref && !each.metadata.unsaved)
      .sort((a, b) => b.registeredAt.localeCompare(a.registeredAt))
      .map(({ text }) => JSON.parse(text)),
  );
}

export async function downloadBy(panel: Page, name: string) {
  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, name).click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
