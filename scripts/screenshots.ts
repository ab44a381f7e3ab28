// Makes the pictures in docs/images from the demo site and the real side panel.
import type { Page } from 'playwright-core';
import { startSite } from '../fixtures/site/server.ts';
import { launchBrowser } from '../src/node/browser/launch.ts';
import { capture, openDemo } from './demo.ts';

const HEIGHT_PX = 660;
const PAGE_WIDTH_PX = 800;

const site = await startSite();
const extension = await launchBrowser({
  extension: 'dist/extension',
  args: ['--force-device-scale-factor=2', '--window-size=1280,900'],
});

async function save(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `docs/images/${name}.png` });
}

/** No screenshot holds both a page and the side panel, so the two are put side by side in a drawn window. */
async function saveSideBySide(page: Page, panel: Page, name: string): Promise<void> {
  const image = async (each: Page): Promise<string> =>
    `<img height="${HEIGHT_PX}" src="data:image/png;base64,${(await each.screenshot()).toString('base64')}">`;
  const [left, right] = [await image(page), await image(panel)];
  const sheet = await extension.context.newPage();
  await sheet.setContent(`<body style="margin: 0; font: 12px system-ui; color: #444a5a">
    <div id="window" style="display: inline-grid; grid: 36px auto / auto auto; gap: 1px; overflow: hidden;
      border: 1px solid #c9cdd9; border-radius: 10px; background: #c9cdd9">
      <div style="padding: 10px 16px; background: #eef0f5">${await page.title()}</div>
      <div style="padding: 10px 12px; background: #eef0f5; font-weight: 600">Factpin</div>
      ${left}${right}
    </div>`);
  await sheet.locator('#window').screenshot({ path: `docs/images/${name}.png`, omitBackground: true });
  await sheet.close();
  await page.bringToFront();
}

try {
  const page = extension.context.pages()[0]!;
  await extension.grantSite(site.url);
  const panel = await openDemo(extension, page, site);
  await page.setViewportSize({ width: PAGE_WIDTH_PX, height: HEIGHT_PX });
  await panel.setViewportSize({ width: await panel.evaluate(() => innerWidth), height: HEIGHT_PX });
  await capture(panel);
  await panel.getByRole('gridcell', { name: site.data.orders[1]!.total }).click();
  await panel.getByText('Lit up in the page').waitFor();
  await page.evaluate(() => scrollTo(0, 0));
  await saveSideBySide(page, panel, 'hero');

  await panel.emulateMedia({ colorScheme: 'dark' });
  await panel.getByRole('button', { name: 'Show saved copy' }).click();
  await panel.locator('.saved-page mark').waitFor();
  await save(panel, 'saved-copy');
} finally {
  await Promise.all([extension.close(), site.close()]);
}
