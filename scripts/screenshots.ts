// Makes the pictures in docs/images from the demo site and the real side panel.
import type { Page, PageScreenshotOptions } from 'playwright-core';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { launchBrowser } from '../src/node/browser/launch.ts';
import { captureWholeList, openTour } from './demo.ts';

const site = await startSite();
const extension = await launchBrowser({
  extension: 'dist/extension',
  args: ['--force-device-scale-factor=2', '--window-size=1200,850'],
});

async function picture(page: Page, options: PageScreenshotOptions): Promise<Buffer> {
  if (page.url().startsWith('chrome-extension:')) await page.mouse.move(0, 0);
  return page.screenshot(options);
}

/** No screenshot holds both a page and the side panel, so the two are put side by side in a drawn window. */
async function saveSideBySide(page: Page, panel: Page, name: string): Promise<void> {
  const height = await panel.evaluate(() => innerHeight);
  const image = async (each: Page): Promise<string> => {
    const bytes = await picture(each, { clip: { x: 0, y: 0, width: 2000, height } });
    return `<img height="${height}" src="data:image/png;base64,${bytes.toString('base64')}">`;
  };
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

/** Comes first, while the library is empty. It saves nothing. */
async function showFirstUse(page: Page): Promise<void> {
  await signIn(page, site);
  const panel = await extension.clickToolbar(page);
  const press = (name: string): Promise<void> => panel.getByRole('button', { name }).first().click();
  await panel.getByText('No list here yet').waitFor();
  await page.locator('#show-orders').click();
  await panel.getByText('Only these rows').waitFor();
  await page.locator('#show-orders').blur();
  await saveSideBySide(page, panel, 'suggestion');

  await press('Pick my own');
  await panel.getByText('Click a value in the page', { exact: true }).waitFor();
  for (const name of ['number', 'item', 'total']) {
    await page.locator(`.order .${name}`).nth(1).click();
    await panel.getByText(`Added “${name}”`).waitFor();
  }
  await panel.getByRole('columnheader', { name: 'total' }).waitFor();
  await saveSideBySide(page, panel, 'picking');

  // The picture was put together in another tab, and leaving a tab ends picking.
  await press('total Money');
  await panel.getByText('The page says').waitFor();
  await picture(panel, { path: 'docs/images/editing.png' });
  await press('Back');
  await press('Discard');
}

try {
  const page = extension.context.pages()[0]!;
  await extension.grantSite(site.url);
  await showFirstUse(page);
  const panel = await openTour(extension, page, site);

  await captureWholeList(panel);
  await panel.getByRole('gridcell', { name: site.data.orders[1]!.total }).click();
  await panel.getByText('Lit up in the page').waitFor();
  await page.evaluate(() => scrollTo(0, 0));
  await page.locator('#show-orders').blur();
  await saveSideBySide(page, panel, 'hero');

  await panel.emulateMedia({ colorScheme: 'dark' });
  await page.goto('about:blank');
  await panel.getByRole('button', { name: 'Larkfield orders' }).click();
  await panel.getByRole('gridcell', { name: site.data.orders[4]!.total }).click();
  await panel.locator('.saved-page mark').waitFor();
  await picture(panel, { path: 'docs/images/saved-copy.png' });
} finally {
  await Promise.all([extension.close(), site.close()]);
}
