// Files behind the demo's login: in the tab, and linked from the page.
import { readFile } from 'node:fs/promises';
import { A4 } from '../fixtures/pdf.ts';
import { euros } from '../fixtures/site/layout.ts';
import { redirect } from '../fixtures/site/route.ts';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { capture, exportAs, openDemo } from '../scripts/demo.ts';
import { fileTree } from '../src/engine/documents/office/testing.ts';
import { listTables } from '../src/engine/infer/list-tables.ts';
import type { Batch } from '../src/engine/plan/batch.ts';
import { captureFile, cell, litBox } from './documents.ts';
import { pressCaptureShortcut } from './harness.ts';
import { button, expect, expectAccessible, shownRows, test, verdict } from './panel.ts';

test('a statement of three pages becomes one table that adds up, and an amount shows its place', async ({
  extension,
  page,
  site,
}, testInfo) => {
  const panel = await openDemo(extension, page, site, '/files/statement.pdf');
  await captureFile(panel);
  await expect(verdict(panel)).toContainText('Complete 60 rows from 1 file');

  const batch: Batch = JSON.parse(await readFile(await exportAs(panel, 'JSON', testInfo.outputDir), 'utf8'));
  const factsOf = (id: string) => batch.facts.filter(({ field }) => field === id);
  const { statement } = site.data;
  expect(factsOf('Amount').map(({ value, currency }) => [value, currency])).toEqual(
    statement.map(({ total }) => [total, 'EUR']),
  );
  expect(factsOf('Date').map(({ value }) => value)).toEqual(statement.map(({ placed }) => placed));
  expect(factsOf('Total due')[0]!.value).toBe(
    statement.reduce((sum, { total }) => sum + Number(total), 0).toFixed(2),
  );

  // The first entry of page 2, whose amount ends at 537 points across, on a baseline 166 points down.
  const row = 20;
  await panel.getByRole('gridcell').nth(2).click();
  await button(panel, 'Close the evidence').click();
  for (let step = 0; step < row; step++) await panel.keyboard.press('ArrowDown');
  await panel.getByRole('gridcell', { selected: true }).click();
  await expect(panel.locator('.evidence dd mark')).toHaveText(euros(statement[row]!.total));
  await expect(panel.getByRole('img', { name: 'Page 2 of the PDF, with the value lit up' })).toBeVisible();
  const lit = await litBox(panel, A4);
  const { box, page: number } = factsOf('Amount')[row]!.evidence.location!;
  expect(number).toBe(2);
  for (const side of ['x0', 'y0', 'x1', 'y1'] as const) expect(lit[side]).toBeCloseTo(box![side], 0);
  expect(lit.x1).toBeCloseTo(537, 0);
  expect(lit.y0).toBeLessThan(A4.height - 166);
  expect(lit.y1).toBeGreaterThan(A4.height - 166 + 5);
  expect(lit.ink).toBeGreaterThan(0.05);
  await expectAccessible(panel, 'statement evidence');
});

test('a feed in the tab is read from its bytes, by the shortcut too', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site, '/files/shipments.xml');
  await expect(button(panel, 'Capture')).toBeVisible();
  await pressCaptureShortcut(page);
  await expect(verdict(panel)).toContainText('Complete 12 rows');
  await expect(cell(panel, 'Crème fraîche, 5 kg')).toBeVisible();
  await cell(panel, '004857').click();
  await expect(panel.locator('.saved-page .xml:has(> span mark)')).toContainText('<shipment order="004857">');
  await expectAccessible(panel, 'feed evidence');
});

test('a linked spreadsheet is fetched with the login', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site, '/documents');
  await button(panel, 'Open a file').click();
  await expect(panel.locator('.file-list strong')).toHaveText([
    'Statement of account',
    'Shipment feed',
    'Price list',
  ]);
  await expectAccessible(panel, 'files');
  await panel.getByRole('button', { name: 'Price list' }).click();
  await captureFile(panel);
  await expect(verdict(panel)).toContainText('Complete 11 rows');
  await cell(panel, 'LF-225').click();
  await expect(panel.locator('.saved-page tr:has(mark) td')).toHaveText([
    '3',
    'LF-225',
    'Oat drink, 12 × 1 l',
    '21.96',
    '2027-03-31',
  ]);
  await expectAccessible(panel, 'sheet evidence');
  await panel.keyboard.press('Escape');

  await button(panel, 'All tables').click();
  await panel.getByLabel('Table', { exact: true }).selectOption('Discounts · 3 rows');
  await expect(cell(panel, 'Half pallet')).toBeVisible();
  const [download] = await Promise.all([panel.waitForEvent('download'), button(panel, 'Export all').click()]);
  const sheets = listTables(await fileTree(await readFile(await download.path())));
  expect(sheets.slice(0, 2)).toMatchObject([
    { name: 'Prices', rowCount: 11 },
    { name: 'Discounts', rowCount: 3 },
  ]);
  await expectAccessible(panel, 'tables of a file');

  while (await button(panel, 'Back').isVisible()) await button(panel, 'Back').click();
  await button(panel, 'History').click();
  await panel
    .getByRole('button', { name: /^More about/ })
    .first()
    .click();
  await expect(panel.getByRole('menuitem')).toHaveText([/^Read saved pages again/, /^Delete/]);
});

test('a link is followed through redirects, but to another site only once that is allowed', async ({
  extension,
  page,
}) => {
  const at = (host: string, path: string) => site.url.replace('127.0.0.1', host) + path;
  const site = await startSite([
    { path: '/near', reply: () => redirect('/files/prices.xlsx') },
    { path: '/far', reply: () => redirect(at('files.test', '/signed?token=secret')) },
    {
      path: '/signed',
      open: true,
      reply: () => ({ headers: { 'content-type': 'text/xml' }, body: '<feed/>' }),
    },
  ]);
  await signIn(page, { ...site, url: at('portal.test', '') }, '/documents');
  await extension.clickToolbar(page);
  const tabId = await extension.tabIdOf(page);
  const open = (path: string) =>
    extension.call('openDocument', { source: { tabId, link: at('portal.test', path) } });
  expect(await open('/near')).toMatchObject({
    problem: { code: 'host_not_allowed', place: at('portal.test', '') },
  });
  await extension.grantSite(at('portal.test', '/'));
  expect(await open('/near')).toMatchObject({ value: { kind: 'xlsx' } });
  expect(await open('/far')).toMatchObject({
    problem: { code: 'host_not_allowed', place: at('files.test', '') },
  });
  expect(site.requests.join()).not.toContain('signed');
  await extension.grantSite(at('files.test', '/'));
  expect(await open('/far')).toMatchObject({ value: { kind: 'xml', url: at('portal.test', '/far') } });
  site.sessions.clear();
  expect(await open('/files/shipments.xml')).toMatchObject({ problem: { code: 'wrong_document' } });
  await site.close();
});

test('every table of a page is exported with no definition, and can be saved as one', async ({
  extension,
  page,
  site,
}, testInfo) => {
  await signIn(page, site, '/rates');
  const panel = await extension.clickToolbar(page);
  await button(panel, 'All tables').click();
  const tables = panel.locator('.view:visible').last();
  await expect(cell(panel, 'Economy')).toBeVisible();
  await expectAccessible(panel, 'tables of a page');
  await button(panel, 'Copy').click();
  await expect(panel.getByText('Copied.')).toBeVisible();
  const csv = await readFile(await exportAs(panel, 'CSV', testInfo.outputDir), 'utf8');
  expect(csv.trim().split(/\r?\n/).slice(0, 2)).toEqual([
    'Region,Service,Price / Up to 5 kg,Price / Up to 20 kg,Price / Up to 50 kg,Working days',
    'Ireland,Standard,€6.50,€6.50,€14.00,2',
  ]);
  await cell(panel, 'Economy').click();
  await expect(tables.locator('.saved-page mark')).toHaveText('Economy');
  await panel.keyboard.press('Escape');

  await button(panel, 'Save as a definition').click();
  await expect(panel.getByText('Saved “Delivery rates”')).toBeVisible();
  await button(panel, 'Back').click();
  await capture(panel);
  await expect(verdict(panel)).toContainText('Complete 7 rows');
  expect((await shownRows(panel))[0]).toEqual(['Ireland', 'Standard', '€6.50', '€6.50', '€14.00', '2']);
});

test('opening the panel and capturing a page load neither pdf.js nor the Office readers', async ({
  extension,
  page,
  site,
}) => {
  // A new offscreen document has new Workers, which have loaded nothing yet.
  await (
    await extension.controlPage()
  ).evaluate(() => chrome.offscreen.closeDocument().catch(() => undefined));
  const paths = new Set<string>();
  const note = (request: { url(): string }) => {
    if (/^chrome-extension:.*\.m?js$/.test(request.url())) paths.add(new URL(request.url()).pathname);
  };
  extension.context.on('request', note);
  const loaded = async () => {
    // The service worker began before this test, and can load nothing later.
    const loader = await readFile('dist/extension/service-worker-loader.js', 'utf8');
    const own = [...loader.matchAll(/\/assets\/[^'"]+/g)].map(([path]) => path);
    const code = (
      await Promise.all([...own, ...paths].map((path) => readFile(`dist/extension${path}`, 'utf8')))
    ).join();
    return {
      engine: code.includes('total_mismatch'),
      pdfjs: /pdfjsWorker|FlateDecode/.test(code),
      office: /sldIdLst|date1904/.test(code),
    };
  };

  const panel = await openDemo(extension, page, site, '/rates');
  await capture(panel);
  await cell(panel, 'Economy').click();
  await button(panel, 'Show saved copy').click();
  await expect(panel.locator('.saved-page mark')).toHaveText('Economy');
  expect(await loaded()).toEqual({ engine: true, pdfjs: false, office: false });

  const tabId = await extension.tabIdOf(page);
  await extension.call('openDocument', { source: { tabId, link: `${site.url}/files/prices.xlsx` } });
  expect(await loaded()).toEqual({ engine: true, pdfjs: false, office: true });
  await extension.call('openDocument', { source: { tabId, link: `${site.url}/files/statement.pdf` } });
  expect(await loaded()).toEqual({ engine: true, pdfjs: true, office: true });
  extension.context.off('request', note);
});
