import { readFile } from 'node:fs/promises';
import { passWeek } from '../fixtures/site/data.ts';
import { exportAs, openDemo } from '../scripts/demo.ts';
import { captureAnew, chooseFrom, shownColumn, storedRuns } from './history.ts';
import { button, expect, expectAccessible, test, verdict } from './panel.ts';

const orders = JSON.parse(await readFile('fixtures/definitions/orders.json', 'utf8'));
const jsonView = (panel) => panel.getByRole('textbox', { name: 'The definition as JSON' });
const runItems = (panel) => panel.getByRole('list', { name: /^Runs of/ }).getByRole('listitem');

test('next week: what changed, with both pages and the course of a price', async ({
  extension,
  page,
  site,
}, info) => {
  site.data.ordersPerPage = 50;
  const panel = await openDemo(extension, page, site);
  await captureAnew(extension, panel);
  await expect(button(panel, 'What changed')).toHaveCount(0);
  await storedRuns(extension, 7);
  await captureAnew(extension, panel);
  await button(panel, 'What changed').click();
  await expect(panel.getByRole('heading', { name: 'Nothing changed' })).toBeVisible();
  await button(panel, 'Back').click();

  await storedRuns(extension, 7);
  await page.getByRole('link', { name: 'Demo controls' }).click();
  await page.getByRole('button', { name: 'Let a week pass' }).click();
  await page.waitForURL('**/orders');
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText(/^Complete 31 rows/);
  await panel.getByRole('gridcell', { name: '1233.71' }).click();
  await button(panel, 'Over time').click();
  await expect(panel.getByRole('img', { name: /Total went from 1163.88 EUR to 1233.71 EUR/ })).toBeVisible();
  await expectAccessible(panel, 'over time');
  await button(panel, 'Back').click();
  await button(panel, 'Close the evidence').click();
  await button(panel, 'What changed').click();
  const changes = panel.getByRole('list', { name: 'Changes' }).getByRole('listitem');
  await expect(changes).toHaveText([
    /004864 Changed Total 1163.88 EUR.*1233.71 EUR/,
    /004857 Changed Status Open.*Shipped/,
    /004885 Added/,
    /004878 Added/,
    /004850 Removed/,
  ]);
  await expectAccessible(panel, 'changes');
  const csv = await readFile(await exportAs(panel, 'CSV', info.outputDir), 'utf8');
  expect(csv).toContain('changed,Orders,"=""004864""",,Total,1163.88,1233.71');
  expect(csv).not.toContain('004871');

  await changes.first().click();
  for (const [name, quote] of [
    ['Before', '€1,163.88'],
    ['After', '€1,233.71'],
  ])
    await expect(panel.getByRole('region', { name }).getByRole('document').locator('mark')).toHaveText(quote);
  await expect(
    panel.getByRole('img', { name: /Total went from 1163.88 EUR to 1233.71 EUR/ }).locator('circle'),
  ).toHaveCount(3);
  await panel.getByText('Show the values').click();
  await expect(panel.getByRole('cell')).toHaveText(['1233.71 EUR', '1163.88 EUR', '1163.88 EUR']);
  await expectAccessible(panel, 'change');
  await button(panel, 'Back').click();
  await panel.getByRole('combobox', { name: 'To', exact: true }).selectOption({ index: 2 });
  await expect(panel.getByRole('heading', { name: 'Nothing changed' })).toBeVisible();
  await button(panel, 'Back').click();

  // One unreadable price makes the run incomplete, and then it cannot vouch that a row is gone.
  site.data.orders[0]!.total = 'on request';
  site.data.orders.pop();
  await captureAnew(extension, panel);
  await button(panel, 'What changed').click();
  await expect(changes).toHaveText([/Changed Total .*Unreadable/, /Not seen/]);
});

test('rows are searched, filtered and sorted, and keep their evidence', async ({ extension, page, site }) => {
  const panel = await openDemo(extension, page, site);
  await captureAnew(extension, panel);
  await panel.getByRole('searchbox').fill('CREME');
  await expect.poll(() => shownColumn(panel, 3)).toEqual(['Crème fraîche, 5 kg']);
  await panel.getByRole('searchbox').fill('');
  await button(panel, 'Sort and filter').click();
  await panel.getByLabel('Filter by').selectOption('Total');
  await panel.getByLabel('Value', { exact: true }).fill('1000');
  await button(panel, 'Total').click();
  const large = site.data.orders
    .slice(0, 12)
    .filter(({ total }) => Number(total) >= 1000)
    .sort((a, b) => Number(a.total) - Number(b.total));
  await expect.poll(() => shownColumn(panel, 0)).toEqual(large.map(({ number }) => number));
  await expect(panel.getByText(`${large.length} of 12 rows`)).toBeVisible();
  await expectAccessible(panel, 'search');
  await panel.getByLabel('Order', { exact: true }).selectOption('Highest first');
  await expect.poll(async () => (await shownColumn(panel, 0))[0]).toBe(large.at(-1)!.number);
  await panel.getByRole('gridcell').first().click();
  await expect(panel.locator('mark')).toHaveText(large.at(-1)!.number);
});

test('a forgotten column is read from old pages, which are kept as long as was asked', async ({
  extension,
  page,
  site,
}) => {
  const panel = await openDemo(extension, page, site);
  await captureAnew(extension, panel);
  await storedRuns(extension, 40);
  passWeek(site.data);
  await captureAnew(extension, panel);
  const [record] = orders.records;
  const size = { id: 'Size', selector: '.item', pattern: '/, (?<value>.+)/' };
  await chooseFrom(panel, 'Edit or start anew', 'Edit this definition');
  await button(panel, 'JSON').click();
  const fields = [size, ...record.fields.slice(0, -1)];
  await jsonView(panel).fill(JSON.stringify({ ...orders, records: [{ ...record, fields }] }));
  await button(panel, 'Save').click();
  const tried = /New column “Size”, with 12 values.*Without the column “Status”/;
  await expect(panel.getByRole('region', { name: 'Tried on saved pages' }).getByRole('listitem')).toHaveText([
    tried,
    tried,
  ]);
  await expectAccessible(panel, 'trial');
  await button(panel, 'Save as a new version').click();
  await expect(button(panel, 'Capture')).toBeVisible();
  site.requests.length = 0;
  await button(panel, 'History').click();
  await expect(runItems(panel)).toHaveText([
    /Today.* 12 rows · \d+ kB\s*Complete/,
    /12 rows · \d+ kB\s*Complete/,
  ]);
  await expectAccessible(panel, 'history of runs');
  await button(panel, 'Read 2 captures again with version 2').click();
  await button(panel, 'Read 2 captures again').click();
  await expect(panel.getByText('Up to date')).toBeVisible();
  await expectAccessible(panel, 'again');
  await panel.getByRole('list', { name: 'Captures' }).getByRole('button').last().click();
  await expect.poll(async () => (await shownColumn(panel, 0))[0]).toBe('1 kg');
  const runs = await storedRuns(extension);
  expect(runs.map((run) => [run.definition.version, run.startedAt])).toEqual(
    [0, 2].flatMap((at) => ['1', '2'].map((version) => [version, runs[at].startedAt])),
  );
  expect(site.requests).toEqual([]);

  await chooseFrom(panel, 'More about this run', 'Delete this run');
  await expectAccessible(panel, 'delete');
  await button(panel, 'Delete').click();
  await button(panel, 'Back').click();
  await expect(runItems(panel)).toHaveCount(3);

  await button(panel, 'Settings').click();
  const keep = panel.getByLabel('Keep saved pages');
  await keep.selectOption('for 30 days');
  await button(panel, 'Cancel').click();
  await expect(keep).toHaveValue('0');
  await expect(panel.getByText('3 runs, 1 all-rows table, 2 saved pages')).toBeVisible();
  await keep.selectOption('for 30 days');
  await button(panel, 'Delete 1 page').click();
  await expect(panel.getByText('3 runs, 1 all-rows table, 1 saved page ')).toBeVisible();
  await expectAccessible(panel, 'settings');
  await button(panel, 'History').click();
  await runItems(panel).filter({ hasText: 'rows only' }).click();
  await panel.getByRole('gridcell').first().click();
  await expect(panel.locator('mark')).toHaveText('004871');
  await expect(panel.getByText('The copy of this page is no longer kept.').last()).toBeVisible();
});

test('a fall in the rows marks the run, and a redesign is repaired only when asked', async ({
  extension,
  page,
  site,
}, info) => {
  const panel = await openDemo(extension, page, site);
  await captureAnew(extension, panel);
  site.data.ordersPerPage = 6;
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText('Unverified 6 rows from 1 page');
  await expect(panel.getByText('"Orders" fell from 12 to 6 rows.')).toBeVisible();
  await expectAccessible(panel, 'drift');
  expect(await readFile(await exportAs(panel, 'Markdown', info.outputDir), 'utf8')).toContain(
    'fell from 12 to 6',
  );
  await button(panel, 'This is right').click();
  await expect(verdict(panel)).toHaveText(/^Complete/);

  site.data.redesigned = true;
  await captureAnew(extension, panel);
  await expect(panel.getByText('"Status" is empty. It was filled in 6 of 6 rows before.')).toBeVisible();
  await expect(verdict(panel)).toHaveText(/^Incomplete/);
  const versions = () =>
    panel.evaluate(
      async () =>
        Object.keys(await chrome.storage.local.get()).filter((key) => key.includes('larkfield.orders'))
          .length,
    );
  expect(await versions()).toBe(1);
  await button(panel, 'Repair').click();
  await expect(verdict(panel)).toHaveText('Complete 6 rows from 1 page');
  await panel.getByText('2 changes').click();
  await expect(panel.getByRole('list', { name: 'Repairs' }).getByRole('listitem')).toHaveText([
    /Total .total.*amount/,
    /Status .status.*progress/,
  ]);
  await expect.poll(async () => (await shownColumn(panel, 2))[1]).toBe('1163.88 EUR');
  await expectAccessible(panel, 'repair');
  expect(await versions()).toBe(2);
  await button(panel, 'Back').click();
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText('Complete 6 rows from 1 page');
});

test('a total that the rows do not make is named with the difference', async ({ extension, openOn }) => {
  const panel = await openOn('<html lang="en"><ul><li>0.10<li>0.20</ul><b>1.30</b>', {
    fields: [{ id: 'Balance', selector: 'b', type: 'number' }],
    records: [{ name: 'Lines', selector: 'li', fields: [{ id: 'Amount', type: 'number' }] }],
    totals: [{ sum: 'Amount', equals: 'Balance' }],
  });
  await captureAnew(extension, panel);
  await expect(verdict(panel)).toHaveText(/^Incomplete/);
  await expect(panel.getByRole('list', { name: 'Problems' }).getByRole('listitem')).toHaveText([
    /do not add up.*0\.30.*1\.30, which is 1\.00 more/,
  ]);
  await expectAccessible(panel, 'totals');
});

test('a token that changes in the address does not hide drift', async ({ extension, page, openOn }) => {
  const panel = await openOn('<html lang="en"><ul><li><b>1</b>a<li><b>2</b>b<li><b>3</b>c</ul>', {
    records: [{ name: 'Lines', selector: 'li', fields: [{ id: 'Count', selector: 'b' }, { id: 'All' }] }],
  });
  const signInAs = (token: string) =>
    page.evaluate((query) => history.replaceState(null, '', query), `?session_token=${token}`);
  await signInAs('k3JdA9Mj7YudQ2xZ81pLw0');
  await captureAnew(extension, panel);
  await signInAs('Zr82LqT5bN0cV7yHe4Ks19');
  await page.locator('b').evaluateAll((all) => all.forEach((each) => each.remove()));
  await captureAnew(extension, panel);
  await expect(panel.getByText('"Count" is empty')).toBeVisible();
});
