// Driving the real side panel on the demo site.
import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
import type { Route } from '../fixtures/site/route.ts';
import { startSite, type Site } from '../fixtures/site/server.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import { test as base, expect } from './harness.ts';

export { expect };

interface Fixtures {
  site: Site;
  /** Serves a page, imports a definition for it, and clicks the toolbar button there. Returns the panel. */
  openOn: (body: string, definition: object) => Promise<Page>;
}

let ownPage = '';
const ownRoute: Route = { path: '/own', open: true, reply: () => ({ body: ownPage }) };

export const test = base.extend<Fixtures>({
  site: async ({}, use) => {
    const site = await startSite([ownRoute]);
    await use(site);
    await site.close();
  },
  openOn: ({ extension, page, site }, use) =>
    use(async (body, definition) => {
      ownPage = body;
      await register(extension, { match: { urls: [`${site.url}/*`] }, ...definition });
      await page.goto(`${site.url}/own`);
      return extension.clickToolbar(page);
    }),
});

export async function register(extension: ExtensionBrowser, definition: object) {
  const text = JSON.stringify({ factpin: 1, name: 'Test', ...definition });
  expect(await extension.call('importDefinition', { text })).toMatchObject({ ok: true });
}

export const button = (panel: Page, name: string) => panel.getByRole('button', { name, exact: true });
export const verdict = (panel: Page) => panel.locator('.verdict:visible').getByRole('status');
export const cursor = (panel: Page) => panel.getByRole('gridcell', { selected: true });

/** The texts of the cells that are drawn. */
export function shownRows(panel: Page) {
  return panel
    .locator('.rows [role=row]')
    .evaluateAll((rows) => rows.map((row) => [...row.children].slice(1).map((cell) => cell.textContent)));
}

/** No axe violation in light or in dark, and nothing wider than the panel. */
export async function expectAccessible(panel: Page, state: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await panel.emulateMedia({ colorScheme });
    // The usual mode opens a tab of its own, which the panel would follow.
    const axe = new AxeBuilder({ page: panel }).setLegacyMode();
    // The schemes differ in nothing but colour.
    const { violations } = await (
      colorScheme === 'dark' ? axe.withTags('cat.color').disableRules('color-contrast-enhanced') : axe
    ).analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${state}, ${colorScheme}`).toEqual([]);
    if (process.env.FACTPIN_SHOTS)
      await panel.screenshot({ path: `${process.env.FACTPIN_SHOTS}/${state} ${colorScheme}.png` });
  }
  const overflowing = await panel
    .locator('html, .view:visible')
    .evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth));
  expect.soft(overflowing, `${state} fits`).toBe(false);
}
