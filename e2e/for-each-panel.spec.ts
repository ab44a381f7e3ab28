import type { Page } from '@playwright/test';
import { archiveRows } from '../fixtures/site/pages/archive.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import {
  button,
  downloadBy,
  expect,
  expectAccessible,
  lampList,
  pick,
  picking,
  savedDefinitions,
  test,
  verdict,
} from './author.ts';
import { HOME, listOf, type Stage } from './stage.ts';
import { sheetOf } from './workbook.ts';

const SLOW = { timeout: 150_000 };
const level = (panel: Page, name: string) => panel.getByRole('region', { name: `For each ${name}` });
const inputs = (panel: Page) => panel.getByRole('list', { name: 'Inputs' }).getByRole('listitem');

async function openArchive({ page, site, extension }: Stage, method: string) {
  await signIn(page, { ...site, url: site.url.replace('127.0.0.1', HOME) }, `/archive/${method}`);
  return extension.clickToolbar(page);
}

/** Each row's account, year and order number. */
async function exportedOrders(panel: Page) {
  const [header, ...rows] = sheetOf((await downloadBy(panel, 'Excel')).bytes);
  expect(header.slice(0, 3)).toEqual(['Account', 'Year', 'number']);
  return rows.map((row) => row.slice(0, 3).map(String));
}

const served = ({ site }: Stage) =>
  archiveRows(site.data).map(({ account, year, number }) => [account, year, number]);

test('the offer reads accounts by years into one workbook, and leaves the suggestion as it was', async ({
  stage,
}) => {
  const panel = await openArchive(stage, 'get');
  await expect(panel.getByText('2 accounts and 3 years here')).toBeVisible();
  await expect(panel.locator('.primary:visible')).toHaveText(['Save']);
  await expectAccessible(panel, 'offer');
  await button(panel, 'Get them all').click();
  await expect(level(panel, 'Year').getByLabel('Press “Show” each time')).toBeChecked();
  await expectAccessible(panel, 'for each offered');
  await button(panel, 'Read them all').click();
  await expect(panel.locator('.crawl-bar')).toContainText(/Reading .*, 202\d \(\d of \d\)/);
  await expect(verdict(panel)).toContainText('Complete', SLOW);
  await panel.locator('.inputs summary').click();
  await expect(inputs(panel)).toHaveCount(6);
  await expect(inputs(panel).nth(1)).toHaveText(/Millbrook Café, 2025.*27 rows.*Complete/);
  await expectAccessible(panel, 'for each read');
  expect(await exportedOrders(panel)).toEqual(served(stage));

  await button(panel, 'Back').click();
  await button(panel, 'Back').click();
  const [, ...rows] = sheetOf((await downloadBy(panel, 'Excel')).bytes);
  expect(rows).toHaveLength(stage.site.data.archive['Millbrook Café']![2026]!.length);
});

test('menus are picked by a click each, and a button that posts is pressed only if allowed', async ({
  stage,
  page,
}) => {
  const panel = await openArchive(stage, 'post');
  await button(panel, 'Edit').click();
  await button(panel, 'Pages').click();
  for (const name of ['Year', 'Account']) {
    // The rows take half of the pane's room when they come, which would scroll the open menu out of sight.
    await expect(button(panel, 'Excel')).toBeVisible();
    await button(panel, 'Add inputs').click();
    await panel.getByRole('menuitem', { name: /^A menu, tabs or links/ }).click();
    await expect(picking(panel)).toContainText('Click what chooses the list');
    await pick(page, page.getByLabel(name));
    await expect(level(panel, name)).toContainText('It may send data to the site');
    await level(panel, name).scrollIntoViewIfNeeded();
    if (name === 'Year') await expectAccessible(panel, 'for each in the editor');
    await button(panel, 'Press it').click();
  }
  await button(panel, 'Choose Account before Year').click();
  await level(panel, 'Year').getByLabel('2025').uncheck();
  expect(await exportedOrders(panel)).toEqual(served(stage).filter(([, year]) => year !== '2025'));
  await button(panel, 'Save').click();
  await expect
    .poll(async () => (await savedDefinitions(panel))[0]?.forEach)
    .toMatchObject([
      { column: 'Account', submit: expect.any(String) },
      { column: 'Year', except: ['2025'] },
    ]);
});

async function forEachOf(stage: Stage, body: string) {
  await stage.define({
    factpin: 1,
    name: 'Stock',
    match: { urls: [`http://${HOME}:*/stage*`] },
    records: [{ name: 'r', selector: 'li', fields: [{ id: 'Item' }] }],
  });
  await stage.open(body);
  const panel = await stage.extension.clickToolbar(stage.page);
  await button(panel, 'Edit or start anew').click();
  await panel.getByRole('menuitem', { name: /^Run it for each/ }).click();
  return panel;
}

test('of 50 pasted addresses, the one that fails is named and retried alone', async ({ stage }) => {
  test.slow();
  const asked: number[] = [];
  let isDown = true;
  const addresses = Array.from({ length: 50 }, (_, at) =>
    stage.serve(`/stage/shop/${at}`, () => {
      asked.push(at);
      return at === 37 && isDown ? { status: 404 } : { body: `<!doctype html>${listOf(`a${at}`, `b${at}`)}` };
    }),
  );
  const panel = await forEachOf(stage, listOf('a', 'b'));
  await expectAccessible(panel, 'for each empty');
  await panel.getByRole('button', { name: /^Addresses/ }).click();
  await panel.getByRole('textbox').fill(`${addresses[0]}\nshop.test/2`);
  await expect(panel.getByRole('alert')).toContainText('line 2');
  await expect(button(panel, 'Read them all')).toBeDisabled();
  await expectAccessible(panel, 'for each bad address');
  await panel.getByRole('textbox').fill(` ${addresses.join('\r\n')}\n\n${addresses[3]}\n`);
  await expect(panel.getByText('50 lists, into one table.')).toBeVisible();
  await expectAccessible(panel, 'for each addresses');
  await button(panel, 'Read them all').click();
  await expect(verdict(panel)).toContainText('Incomplete', SLOW);
  await expect(panel.getByRole('list', { name: 'Problems' })).toHaveText(/\/stage\/shop\/37: .*404/);
  await panel.getByText('50 lists, 1 incomplete').click();
  await expect(inputs(panel).first()).toHaveText(/\/stage\/shop\/37.*Incomplete/);
  await expectAccessible(panel, 'for each one failed');

  [isDown, asked.length] = [false, 0];
  await button(panel, 'Retry the one that failed').click();
  await expect(verdict(panel)).toContainText(/Complete\s+100 rows/, SLOW);
  expect([...new Set(asked)]).toEqual([37]);
  const [, ...rows] = sheetOf((await downloadBy(panel, 'Excel')).bytes);
  expect(rows).toEqual(
    addresses.flatMap((address, at) => [
      [address, `a${at}`],
      [address, `b${at}`],
    ]),
  );
});

test('search terms come from a file as a spreadsheet saves it', async ({ stage, page }) => {
  const form = '<form action="/stage/find"><input name="q" type="search"></form>';
  stage.replies.set('/stage/find', ({ url }) => ({
    body: `<!doctype html><meta charset="utf-8">${form}${listOf(`${url.searchParams.get('q')} 1`)}`,
  }));
  const panel = await forEachOf(stage, `<meta charset="utf-8">${form}${lampList()}`);
  await panel.getByRole('button', { name: /^Search terms/ }).click();
  await expect(picking(panel)).toContainText('Click what chooses the list');
  await pick(page, page.locator('input'));
  const buffer = Buffer.from('\ufeffNote;Search\r\nold;crème\r\n;\r\nnew;"rye; dark"\r\n');
  await level(panel, 'Search')
    .locator('[type=file]')
    .setInputFiles({ name: 'terms.csv', mimeType: 'text/csv', buffer });
  await expect(panel.getByRole('textbox')).toHaveValue('crème\nrye; dark');
  await button(panel, 'Read them all').click();
  await expect(verdict(panel)).toContainText('Complete', SLOW);
  expect(sheetOf((await downloadBy(panel, 'Excel')).bytes).slice(1)).toEqual([
    ['crème', 'crème 1'],
    ['rye; dark', 'rye; dark 1'],
  ]);
});
