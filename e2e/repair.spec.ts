// A redesign is mended by one click, which is tried on the site and ends on a good run or saves nothing.
import { readFile } from 'node:fs/promises';
import { carrierOf } from '../fixtures/site/pages/history.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { exportAs } from '../scripts/demo.ts';
import { demoDefinition } from './crawling.ts';
import { captureAnew, storedRuns } from './history.ts';
import { button, expect, expectAccessible, register, shownRows, test, verdict } from './panel.ts';

const repairs = (panel) => panel.getByRole('list', { name: 'Repairs' }).getByRole('listitem');

test('rows, pager, count and detail page are mended by one click', async ({
  extension,
  page,
  site,
}, info) => {
  test.slow();
  site.data.orders.length = 7;
  site.data.ordersPerPage = 4;
  await extension.grantSite(site.url);
  await register(extension, demoDefinition('history-details'));
  await signIn(page, site, '/history/links');
  const panel = await extension.clickToolbar(page);
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText(/^Complete 7 rows/);

  site.data.redesigned = true;
  await page.reload();
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText(/^Incomplete/, { timeout: 30_000 });
  await expectAccessible(panel, 'redesigned');
  await button(panel, 'Repair').click();
  await expect(verdict(panel)).toHaveText('Complete 7 rows, as the site counts', { timeout: 60_000 });
  await expectAccessible(panel, 'repaired');
  await panel.getByText(/\d changes/).click();
  await expect(repairs(panel).locator('strong')).toHaveText([
    'The rows of Orders',
    'Order',
    'Placed',
    'Total',
    'Link',
    'The pager',
    'The count',
    'Carrier, on the linked page',
  ]);
  const lines = (await readFile(await exportAs(panel, 'JSON Lines', info.outputDir), 'utf8'))
    .trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line)).map(({ Order, Carrier }) => [Order, Carrier])).toEqual(
    site.data.orders.map((order) => [order.number, carrierOf(order)]),
  );
  const runs = await storedRuns(extension);
  expect(runs.map(({ definition, complete }) => [definition.version, complete])).toEqual([
    ['1', true],
    ['1', false],
    ['2', true],
  ]);
});

const PARTS = ['Hinge', 'Latch', 'Bolt', 'Hasp'];
const listBehind = (control: string) => `<html lang="en">${control}<button>Pay now</button><ul></ul>
  <script>document.querySelector('button').onclick = () => (document.querySelector('ul').innerHTML =
    '${PARTS.map((part) => `<li>${part}</li>`).join('')}')</script>`;
const behindClick = {
  actions: [{ type: 'click', selector: '#show' }],
  records: [{ name: 'Parts', selector: 'li', fields: [{ id: 'Part' }] }],
};

for (const [words, isFound] of [
  ['Show parts', true],
  ['Order parts', false],
] as const)
  test(`a lost step is ${isFound ? '' : 'not '}moved to a control that says "${words}"`, async ({
    extension,
    page,
    openOn,
  }) => {
    test.slow();
    const panel = await openOn(listBehind('<button id="show">Show parts</button>'), behindClick);
    await captureAnew(extension, panel);
    await page.setContent(listBehind(`<button class="reveal">${words}</button>`));
    await button(panel, 'Capture').click();
    await button(panel, 'Repair').click({ timeout: 30_000 });
    if (isFound) {
      await expect(verdict(panel)).toHaveText(/^Complete 4 rows/, { timeout: 30_000 });
      await expect.poll(async () => (await shownRows(panel)).flat()).toEqual(PARTS);
    } else {
      await expect(panel.getByRole('heading', { name: 'No repair was found' })).toBeVisible({
        timeout: 30_000,
      });
      await expect(page.locator('li')).toHaveCount(0);
    }
    expect(await storedRuns(extension)).toHaveLength(isFound ? 2 : 1);
  });

test('a repair that does not end in a good run saves nothing', async ({ extension, page, openOn }) => {
  const list = (row: (part: string, at: number) => string) =>
    `<html lang="en"><ul>${PARTS.map(row).join('')}</ul>`;
  const fields = [
    { id: 'Part', selector: '.name' },
    { id: 'Stock', selector: '.stock', type: 'integer' },
  ];
  const panel = await openOn(
    list((part, at) => `<li><b class="name">${part}</b> <i class="stock">${at + 1}00</i>`),
    { records: [{ name: 'Parts', selector: 'li', fields }] },
  );
  await captureAnew(extension, panel);
  await page.setContent(list((part) => `<li><b class="title">${part}</b>`));
  await captureAnew(extension, panel);
  await button(panel, 'Repair').click();
  await expect(panel.getByText(/"Stock" is empty.*Nothing was saved/)).toBeVisible();
  await expect(repairs(panel)).toHaveText([/^Part/]);
  await expectAccessible(panel, 'partly repaired');
  expect((await storedRuns(extension)).map(({ definition }) => definition.parser_id)).toEqual([
    'Test',
    'Test',
  ]);
  const stored = await panel.evaluate(async () => Object.keys(await chrome.storage.local.get()));
  expect(stored.filter((key) => key.startsWith('definition:') && key.includes('"Test"'))).toHaveLength(1);
});
