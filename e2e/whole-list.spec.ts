// From a suggestion to the whole list: its export, its verdict, and the columns that its first run settles.
import { table } from '../src/engine/tables/testing.ts';
import {
  button,
  downloadBy,
  expect,
  expectAccessible,
  headers,
  lampList,
  savedDefinitions,
  shownRows,
  test,
  verdict,
} from './author.ts';
import { chooseFrom } from './history.ts';
import { STRANGER } from './stage.ts';
import { sheetOf } from './workbook.ts';

const HEAD = '#Order|#Centre|#Total';
const FIRST = table(HEAD, 'A-101|41000|$5.00', 'A-102|41017|$6.50', 'A-103|41034|$7.25');
const SECOND = table(HEAD, 'A-104|41051|$8.00', 'A-105|41068|$9.00');
const about = (bytes) => sheetOf(bytes, 3);

const framed = (body, at, count) =>
  `<!doctype html><html lang="en-US"><meta charset="utf-8"><h1>Orders</h1>${body}<nav class="pagination">
    ${at > 1 ? `<a href="?page=${at - 1}">Previous</a>` : ''}
    ${at < count ? `<a href="?page=${at + 1}">Next</a>` : '<span class="disabled">Next</span>'}</nav>`;

/** Opens the panel on the first of these pages. The list may be changed later, and a page may be a promise. */
async function panelOnList({ stage, extension, page }, pages) {
  const url = stage.serve('/stage/orders', async ({ url: { searchParams } }) => {
    const at = Number(searchParams.get('page') ?? 1);
    return { body: framed(await pages[at - 1], at, pages.length) };
  });
  await page.goto(url);
  return extension.clickToolbar(page);
}

test('settles the columns over every page, and mends a later contradiction in one click', async ({
  stage,
  extension,
  page,
}) => {
  const wider = '#Order|#Centre|#Note|#Total';
  const pages = [FIRST, table(wider, 'A-103|41034||$7.25', 'A-104|05521|Call first|$8.00')];
  const panel = await panelOnList({ stage, extension, page }, pages);
  const { bytes } = await downloadBy(panel, 'Excel');
  expect(sheetOf(bytes)).toEqual([
    ['Order', 'Centre', 'Note', 'Total', 'Total_currency'],
    ['A-101', '41000', 5, '$'],
    ['A-102', '41017', 6.5, '$'],
    ['A-103', '41034', 7.25, '$'],
    ['A-103', '41034', 7.25, '$'],
    ['A-104', '05521', 'Call first', 8, '$'],
  ]);
  // A-103 stands on both sides of the page break, and nothing says whether it is one order or two.
  expect(about(bytes)).toContainEqual(['Result', 'Unverified']);
  expect(about(bytes)).toContainEqual(['Doubt', expect.stringContaining('the last row of the page before')]);
  expect(await stage.stored('run')).toHaveLength(1);

  // Saving the suggestion itself keeps what its run has settled.
  await button(panel, 'Back').click();
  await button(panel, 'Save').click();
  await expect(button(panel, 'Capture')).toBeVisible();
  const [saved] = await savedDefinitions(panel);
  expect(saved.provisional).toBeUndefined();
  expect(saved.records[0].fields.map(({ id, type }) => [id, type])).toEqual([
    ['Order', undefined],
    ['Centre', undefined],
    ['Note', undefined],
    ['Total', 'money'],
  ]);

  pages[1] = table(`${wider}|#Due`, 'A-104|05521||$8.00|2026-05-01', 'A-105|41068||$9.00|2026-05-02');
  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText('Incomplete 5 rows from 2 pages');
  await expect(panel.getByRole('list', { name: 'Problems' })).toContainText('a new column, "Due"');
  await expectAccessible(panel, 'new column');
  stage.site.requests.length = 0;
  await button(panel, 'Fit the columns').click();
  await expect(verdict(panel)).toHaveText('Complete 5 rows from 2 pages');
  await expect(headers(panel)).toHaveText(['Order', 'Centre', 'Note', 'Total', 'Due']);
  expect(stage.site.requests).toEqual([]);
});

test('a definition that was saved before its first run is settled by that run', async ({
  stage,
  extension,
  page,
}) => {
  const panel = await panelOnList({ stage, extension, page }, [FIRST, table(HEAD, 'A-104|05521|$8.00')]);
  await button(panel, 'Save').click();
  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText('Complete 4 rows from 2 pages');
  await expect.poll(async () => (await shownRows(panel))[3]).toEqual(['A-104', '05521', '8.00 $']);
  expect((await savedDefinitions(panel)).map(({ version, provisional }) => [version, provisional])).toEqual([
    [2, undefined],
    [1, true],
  ]);
});

test('Stop leaves the rows so far and downloads nothing, and Copy takes the whole list', async ({
  stage,
  extension,
  page,
}) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const panel = await panelOnList({ stage, extension, page }, [
    FIRST,
    held,
    table(HEAD, 'A-106|41085|$1.00'),
  ]);
  const downloads = [];
  panel.on('download', (download) => downloads.push(download));
  await button(panel, 'Excel').click();
  await expect(verdict(panel)).toHaveText('Reading 3 rows from 1 page');
  await expect(panel.getByText('The file will download once every page is read.')).toBeVisible();
  await expectAccessible(panel, 'reading every page');
  await button(panel, 'Stop').click();
  release(SECOND);
  await expect(verdict(panel)).toHaveText(/^Incomplete/);
  await expect(panel.getByText('The file will download')).toBeHidden();
  expect(downloads).toEqual([]);

  await page.goto(page.url().replace(/\?.*/, ''));
  await button(panel, 'Back').click();
  await chooseFrom(panel, 'More ways to export', 'Copy for a spreadsheet');
  await expect(panel.getByText('Copied.')).toBeVisible();
  await page.evaluate(() => document.body.append(document.createElement('textarea')));
  await page.locator('textarea').press('ControlOrMeta+V');
  await expect(page.locator('textarea')).toHaveValue(/A-101[^]*A-105[^]*A-106/);
});

test('a list with no sign of more exports at once, on a site that was never allowed', async ({
  stage,
  extension,
  page,
}) => {
  await stage.open(`<html lang="en-US"><h1>Orders</h1>${FIRST}`, STRANGER);
  const panel = await extension.clickToolbar(page);
  const { name, bytes } = await downloadBy(panel, 'Excel');
  expect(name).toMatch(/^Orders-[\d-]+\.xlsx$/);
  expect(about(bytes).slice(1, 3)).toEqual([
    ['Result', 'Complete'],
    ['Check', 'The page shows no sign of more rows.'],
  ]);
  await expect(button(panel, 'Only these rows')).toHaveCount(0);

  // A filter that leaves one centre is no drift, as the suggestion is made anew.
  await page
    .locator('td:nth-child(2)')
    .evaluateAll((cells) => cells.forEach((cell) => (cell.textContent = '41000')));
  await expect(panel.getByRole('gridcell', { name: '41000' })).toHaveCount(3);
  expect(about((await downloadBy(panel, 'Excel')).bytes)).toContainEqual(['Result', 'Complete']);
});

test('one page of a list is Incomplete everywhere, and one click reads the rest', async ({
  stage,
  extension,
  page,
}) => {
  const records = [{ name: 'order', table: 'table', fields: [{ id: 'Order', column: 'Order' }] }];
  await stage.define({
    factpin: 1,
    name: 'Orders',
    match: { urls: ['http://home.test:*/stage/*'] },
    records,
  });
  const panel = await panelOnList({ stage, extension, page }, [FIRST, SECOND]);
  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText('Incomplete 3 rows from 1 page');
  await expectAccessible(panel, 'part of a list');
  const { name, bytes } = await downloadBy(panel, 'Excel');
  expect(name).toMatch(/-incomplete\.xlsx$/);
  expect(about(bytes)).toContainEqual(['Result', 'Incomplete']);
  expect(about(bytes)).toContainEqual(['Problem', expect.stringContaining('more rows than this page shows')]);

  await button(panel, 'Read every page').click();
  await expect(verdict(panel)).toHaveText('Complete 5 rows from 2 pages');
  await button(panel, 'History').click();
  await expect(panel.getByRole('list', { name: /^Runs of/ }).locator('.tag')).toHaveText([
    'Complete',
    'Incomplete',
  ]);
});

test('"Read every page" with a detail column reads every page of the list, and each detail page', async ({
  stage,
  extension,
  page,
}) => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  for (const name of names) stage.serve(`/stage/${name}`, `<p>Bulb ${name}</p>`);
  const listOf = (part) =>
    `<ul>${part.map((name) => `<li><a href="/stage/${name}">Lamp ${name}</a></li>`).join('')}</ul>`;
  const fields = [{ id: 'link', selector: 'a', attribute: 'href' }];
  const follow = { field: 'link', fields: [{ id: 'bulb', selector: 'p' }] };
  const match = { urls: ['http://home.test:*/stage/orders*'] };
  await stage.define({
    factpin: 1,
    name: 'Lamps',
    match,
    records: [{ name: 'lamp', selector: 'li', fields, follow }],
  });
  const panel = await panelOnList({ stage, extension, page }, [
    listOf(names.slice(0, 3)),
    listOf(names.slice(3)),
  ]);
  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText(/^Incomplete 3 rows/);
  await button(panel, 'Read every page').click();
  await expect(verdict(panel)).toHaveText(/^Complete 6 rows/);
  await expect
    .poll(async () => (await shownRows(panel)).map(([, bulb]) => bulb))
    .toEqual(names.map((name) => `Bulb ${name}`));
});

test('"Retry the failures" reads a detail page that had failed', async ({ stage, extension, page }) => {
  let isDown = true;
  for (const at of [0, 1, 2, 3, 4])
    stage.serve(`/stage/${at}`, () => (at === 2 && isDown ? { status: 404 } : { body: `<p>Bulb ${at}</p>` }));
  const fields = [{ id: 'link', selector: 'a', attribute: 'href' }];
  const follow = { field: 'link', fields: [{ id: 'bulb', selector: 'p', required: true }] };
  const match = { urls: ['http://home.test:*/stage'] };
  await stage.define({
    factpin: 1,
    name: 'Lamps',
    match,
    records: [{ name: 'lamp', selector: 'li', fields, follow }],
  });
  await stage.open(lampList());
  const panel = await extension.clickToolbar(page);
  await button(panel, 'Capture').click();
  await expect(verdict(panel)).toHaveText(/^Incomplete 5 rows/);
  await expect(panel.getByRole('list', { name: 'Problems' })).toContainText('/stage/2');
  await expectAccessible(panel, 'failed detail page');

  isDown = false;
  stage.site.requests.length = 0;
  await button(panel, 'Retry the failures').click();
  await expect(verdict(panel)).toHaveText(/^Complete 5 rows/);
  await expect
    .poll(async () => (await shownRows(panel)).map(([, bulb]) => bulb))
    .toEqual([0, 1, 2, 3, 4].map((at) => `Bulb ${at}`));
  expect(stage.site.requests.filter((request) => /stage\/[0134]/.test(request))).toEqual([]);
});

test('lists what the rows show and no column reads, and adds it in one click', async ({ panelOn }) => {
  const panel = await panelOn(`<h1>Orders</h1>${FIRST}`);
  await button(panel, 'Edit').click();
  await panel.getByRole('button', { name: /^Remove.*Centre/ }).click();
  await expect(headers(panel)).toHaveText(['Order', 'Total']);
  await expect(panel.locator('.flaw:visible')).toHaveCount(0);
  await panel.locator('summary:visible', { hasText: 'Not in a column' }).click();
  await expect(panel.getByRole('list', { name: 'Not in a column' })).toContainText('Centre 41000');
  await expectAccessible(panel, 'left out');
  await button(panel, 'Add Centre').click();
  await expect(headers(panel)).toHaveText(['Order', 'Total', 'Centre']);
});
