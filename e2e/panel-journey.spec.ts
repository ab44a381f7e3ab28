import { readFile } from 'node:fs/promises';
import { signIn } from '../fixtures/site/sign-in.ts';
import { capture, exportAs, openDemo } from '../scripts/demo.ts';
import { pressCaptureShortcut } from './harness.ts';
import { button, expect, expectAccessible, shownRows, test, verdict } from './panel.ts';
import { sheetOf } from './workbook.ts';

const asShown = (order) => [
  order.number,
  order.placed,
  `${order.total} EUR`,
  order.item,
  String(order.quantity),
  order.status,
];

test('signs in, captures after a click, shows evidence and exports', async ({
  extension,
  page,
  site,
}, info) => {
  const orders = site.data.orders.slice(0, site.data.ordersPerPage);
  await signIn(page, site);
  const panel = await extension.clickToolbar(page);
  await expect(panel.getByRole('heading', { name: 'No list here yet' })).toBeVisible();
  await expectAccessible(panel, 'nothing matches');

  await panel.locator('input[type=file]').setInputFiles('fixtures/definitions/orders.json');
  await expect(panel.getByRole('heading', { name: 'Larkfield orders' })).toBeVisible();
  await expectAccessible(panel, 'ready');
  await expect(page.locator('li.order')).toHaveCount(0);

  await capture(panel);
  await expect(verdict(panel)).toHaveText('Complete 12 rows from 1 page');
  await expect(panel.getByRole('list', { name: 'Checks' })).toHaveText(
    'The definition asks for this page alone.',
  );
  await expect.poll(() => shownRows(panel)).toEqual(orders.map(asShown));
  await expect(page.locator('body')).toHaveAttribute('data-clicks', '1');

  await panel.getByRole('gridcell', { name: '1163.88' }).click();
  const evidence = panel.getByRole('region', { name: 'Evidence' });
  await expect(evidence.locator('mark')).toHaveText('€1,163.88');
  await expect(evidence).toContainText('Lit up in the page');
  const lit = () =>
    page.evaluate(() => [...CSS.highlights.values()].flatMap((each) => [...each].map(String)));
  expect(await lit()).toEqual(['€1,163.88']);
  await expectAccessible(panel, 'evidence');
  await button(panel, 'Close the evidence').click();
  await expect.poll(lit).toEqual([]);

  const [workbook] = await Promise.all([panel.waitForEvent('download'), button(panel, 'Excel').click()]);
  expect(workbook.suggestedFilename()).toMatch(/^Larkfield.orders.*\.xlsx$/i);
  const excelDay = (date) => Date.parse(date) / 86_400_000 + 25_569;
  expect(sheetOf(await readFile(await workbook.path()))).toEqual([
    ['Order', 'Placed', 'Total', 'Total_currency', 'Item', 'Quantity', 'Status'],
    ...orders.map((o) => [
      o.number,
      excelDay(o.placed),
      Number(o.total),
      'EUR',
      o.item,
      o.quantity,
      o.status,
    ]),
  ]);

  const exported = async (item) => readFile(await exportAs(panel, item, info.outputDir), 'utf8');
  expect((await exported('CSV')).trimEnd().split('\r\n')).toEqual([
    '\ufeffOrder,Placed,Total,Total_currency,Item,Quantity,Status',
    ...orders.map(
      (o) => `"=""${o.number}""",${o.placed},${o.total},EUR,"${o.item}",${o.quantity},${o.status}`,
    ),
  ]);
  const batch = JSON.parse(await exported('JSON'));
  expect(batch).toMatchObject({ schemaVersion: 2, complete: true, url: `${site.url}/orders` });
  const totals = batch.facts.filter(({ field }) => field === 'Total');
  expect(totals.map(({ value }) => value)).toEqual(orders.map(({ total }) => total));
  expect(totals.map(({ evidence }) => evidence.wording)).toEqual(
    await page.locator('.total').allTextContents(),
  );
  expect(JSON.parse((await exported('JSON Lines')).split('\n')[7])).toMatchObject({
    Total: -95.6,
    Quantity: -2,
  });
  expect(await exported('Markdown')).toContain('| Crème fraîche, 5 kg |');

  await button(panel, 'More ways to export').click();
  await expectAccessible(panel, 'export menu');
  await panel.getByRole('menuitem', { name: 'Copy for a spreadsheet' }).click();
  await expect(panel.getByText('Copied.')).toBeVisible();
  await page.evaluate(() => document.body.append(document.createElement('textarea')));
  await page.locator('textarea').press('ControlOrMeta+V');
  await expect(page.locator('textarea')).toHaveValue(/\t2026-11-24\t1163\.88\tEUR\tOat drink/);
  await page.evaluate(() =>
    document.addEventListener(
      'paste',
      ({ clipboardData }) => (document.title = clipboardData!.getData('text/html')),
    ),
  );
  await page.locator('textarea').press('ControlOrMeta+V');
  await expect(page).toHaveTitle(/sdval="1163\.88"/);
});

test('counts the rows while the user clicks around, and opens them in a tab', async ({
  extension,
  page,
  site,
}) => {
  const panel = await openDemo(extension, page, site);
  await button(panel, 'Record').click();
  await expect(panel.getByRole('heading', { name: 'Waiting for rows' })).toBeVisible();
  await expectAccessible(panel, 'recording nothing yet');
  for (const [name, count] of [
    ['Show orders', 12],
    ['Next', 24],
    ['Next', 30],
  ]) {
    await button(page, name).click();
    await expect(verdict(panel)).toHaveText(new RegExp(`^Recording ${count} rows`));
  }
  await expectAccessible(panel, 'recording');
  await button(panel, 'Stop recording').click();
  await expect(verdict(panel)).toHaveText(/^Complete 30 rows/);

  const [tab] = await Promise.all([
    extension.context.waitForEvent('page'),
    button(panel, 'Open in a full tab').click(),
  ]);
  await tab.setViewportSize({ width: 1200, height: 1100 });
  await expect.poll(() => shownRows(tab)).toEqual(site.data.orders.map(asShown));
  await tab.getByRole('gridcell', { name: site.data.orders[13].number }).click();
  await expect(tab.locator('.saved-page mark')).toHaveText(site.data.orders[13].number);
  await expectAccessible(tab, 'full tab');
});

test('follows the shortcut, and reads merged cells', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site, '/rates');
  await expect(panel.locator('kbd')).toHaveText('Alt+Shift+Y');
  await pressCaptureShortcut(page);
  await expect
    .poll(() => shownRows(panel))
    .toEqual(
      site.data.rates.map(({ region, service, prices, days }) => [
        '2026-11-01',
        region,
        service,
        ...prices.map((price) => `${price} EUR`),
        String(days),
      ]),
    );
  await panel.getByRole('gridcell', { name: '19.00' }).last().click();
  await button(panel, 'Show saved copy').click();
  await expect(panel.locator('.saved-page td[colspan="3"] mark')).toHaveText('€19.00');
  await expectAccessible(panel, 'saved table');
});
