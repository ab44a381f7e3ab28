// Makes the pictures in docs/images from the demo site and the real side panel.
import type { Page, PageScreenshotOptions } from 'playwright-core';
import { writePdf } from '../fixtures/pdf.ts';
import { scannedPdf, scanOf } from '../fixtures/scans.ts';
import { passWeek } from '../fixtures/site/data.ts';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { statement } from '../fixtures/statements.ts';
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

const press = (panel: Page, name: string): Promise<void> =>
  panel.getByRole('button', { name }).first().click();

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
  await panel.getByText('No list here yet').waitFor();
  await page.locator('#show-orders').click();
  await panel.getByText('Only these rows').waitFor();
  await page.locator('#show-orders').blur();
  await saveSideBySide(page, panel, 'suggestion');

  await press(panel, 'Pick my own');
  await panel.getByText('Click a value in the page', { exact: true }).waitFor();
  for (const name of ['number', 'item', 'total']) {
    await page.locator(`.order .${name}`).nth(1).click();
    await panel.getByText(`Added “${name}”`).waitFor();
  }
  await panel.getByRole('columnheader', { name: 'total' }).waitFor();
  await saveSideBySide(page, panel, 'picking');

  // The picture was put together in another tab, and leaving a tab ends picking.
  await press(panel, 'total Money');
  await panel.getByText('The page says').waitFor();
  await picture(panel, { path: 'docs/images/editing.png' });
  await press(panel, 'Back');
  await press(panel, 'Discard');
}

async function showGridAndInputs(page: Page, panel: Page): Promise<void> {
  await press(panel, 'This page');
  await page.goto(`${site.url}/deliveries`);
  await press(panel, 'Excel');
  await panel.getByRole('button', { name: 'Report' }).waitFor();
  await panel.getByText(/^Downloading/).waitFor();
  await panel.getByText(/^Downloading/).waitFor({ state: 'hidden' });
  await saveSideBySide(page, panel, 'grid');

  await press(panel, 'Back');
  await page.goto(`${site.url}/archive/get`);
  await press(panel, 'Get them all');
  await panel.getByRole('button', { name: 'Read them all' }).waitFor();
  await picture(panel, { path: 'docs/images/for-each.png' });
  await press(panel, 'Back');
}

async function showStatements(panel: Page): Promise<void> {
  const files = await Promise.all(
    ['january', 'february', 'march'].map(async (month, at) => {
      const { marks } = statement(at + 1);
      const bytes = await (at ? writePdf([marks]) : scannedPdf([{ scan: scanOf(marks, { degrees: 1 }) }]));
      return {
        name: `2026-0${at + 1} ${month}.pdf`,
        mimeType: 'application/pdf',
        buffer: Buffer.from(bytes),
      };
    }),
  );
  await press(panel, 'Open a file');
  await panel.locator('input[type=file]').last().setInputFiles(files);
  await press(panel, 'Read all 3 files');
  await panel.getByText('15 rows from 3 files').waitFor();
  await panel.getByText('3 of 3 files were read.').click();
  await picture(panel, { path: 'docs/images/statements.png' });
  await panel.getByRole('row').filter({ hasText: 'january' }).first().getByRole('gridcell').nth(3).click();
  await panel.getByRole('img', { name: /lit up/ }).waitFor();
  await picture(panel, { path: 'docs/images/scan.png' });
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

  const { orders } = structuredClone(site.data);
  passWeek(site.data);
  await page.locator('#show-orders').click();
  await press(panel, 'Capture');
  await press(panel, 'What changed');
  await panel.getByRole('list', { name: 'Changes' }).waitFor();
  await picture(panel, { path: 'docs/images/changes.png' });
  await press(panel, 'Back');

  await panel.emulateMedia({ colorScheme: 'dark' });
  await page.goto('about:blank');
  await panel.getByRole('button', { name: 'Larkfield orders' }).first().click();
  await panel.getByRole('gridcell', { name: orders[2]!.total }).click();
  await panel.locator('.saved-page mark').waitFor();
  await picture(panel, { path: 'docs/images/saved-copy.png' });

  await panel.emulateMedia({ colorScheme: 'light' });
  await press(panel, 'Back');
  await showGridAndInputs(page, panel);
  await showStatements(panel);
} finally {
  await Promise.all([extension.close(), site.close()]);
}
