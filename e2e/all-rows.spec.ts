// A site that shows only its latest rows, and keeps its year in a posted form.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import type { Route } from '../fixtures/site/route.ts';
import { startSite } from '../fixtures/site/server.ts';
import { backUp, restore } from '../scripts/built.ts';
import { unwrap } from '../src/model/result.ts';
import { captureAnew, chooseFrom, notSoon, storedRuns } from './history.ts';
import { button, expect, expectAccessible, register, shownRows, test as base, verdict } from './panel.ts';

const bank = { year: '2026', rows: [] as string[], pager: '', status: 200, isSignedOut: false };
const route: Route = {
  path: '/payments',
  open: true,
  reply({ url }) {
    bank.isSignedOut ||= url.search === '?lapse';
    return bank.isSignedOut
      ? { body: '<form><input type=password></form>' }
      : {
          status: bank.status,
          body: `<!doctype html><html lang=en><title>Payments</title><h1>Payments</h1>
      <form method=post><select name=year>${['2026', '2025', '2024'].map((year) => `<option ${year === bank.year ? 'selected' : ''}>${year}`).join('')}</select></form>
      <ul>${bank.rows.map((row) => `<li>${row.replace(/(\S+) (\S+) (\S+)/, '<time>$1</time> <b>$2</b> <i>$3</i>')}`).join('')}</ul>${bank.pager}`,
        };
  },
};
const test = base.extend({
  site: async ({}, use) => {
    const site = await startSite([route]);
    await use(site);
    await site.close();
  },
});

const fields = [
  { id: 'Day', selector: 'time', type: 'date' },
  { id: 'Payee', selector: 'b' },
  { id: 'Amount', selector: 'i', type: 'number' },
];
const payments = (url: string) => ({
  id: 'payments',
  name: 'Payments',
  match: { urls: [`${url}*`] },
  records: [{ name: 'payment', selector: 'li', fields }],
});
/** The latest first, with two coffees on one day. */
const YEAR = [
  '2026-06-01 Rent 900',
  '2026-05-20 Books 31.5',
  '2026-05-02 Coffee 3.2',
  '2026-05-02 Coffee 3.2',
  '2026-04-11 Train 48',
  '2026-03-01 Rent 900',
  '2026-02-14 Flowers 25',
];

async function downloaded(panel: Page, menu: string) {
  const download = panel.waitForEvent('download');
  await chooseFrom(panel, menu, /^CSV/);
  const text = await readFile(await (await download).path(), 'utf8');
  return text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(','));
}
/** Leaves the screens that stand above the tabs, and opens one of those. */
async function openTab(panel: Page, name: string) {
  for (const back = button(panel, 'Back'); await back.count();) await back.click();
  await panel.getByRole('button', { name: new RegExp(`^${name}`) }).click();
}
const valuesIn = (rows: (string | null)[][]) => rows.map((row) => row.slice(0, 3).join(' '));

test('a window that moves over three runs gives each row once', async ({ extension, page, site }) => {
  const url = `${site.url}/payments`;
  Object.assign(bank, { year: '2026', rows: YEAR.slice(3), pager: '', status: 200, isSignedOut: false });
  await register(extension, payments(url));
  await page.goto(url);
  const panel = await extension.clickToolbar(page);
  const capture = async (start: number) => {
    await storedRuns(extension, 30);
    bank.rows = YEAR.slice(start, start + 4);
    await page.reload();
    await openTab(panel, 'This page');
    await captureAnew(extension, panel);
  };
  const openAllRows = async () => {
    await openTab(panel, 'History');
    await button(panel, 'All rows').click();
  };
  await capture(3);
  await capture(2);
  await openAllRows();
  await expect(verdict(panel)).toHaveText('Complete 5 rows, each once');
  await expectAccessible(panel, 'all rows');
  expect(valuesIn(await downloaded(panel, 'More ways to export'))).toEqual(YEAR.slice(2));
  await expect(panel.getByText(/^No new row since/)).toBeVisible();

  bank.rows = YEAR.slice(0, 3);
  await page.reload();
  await openTab(panel, 'This page');
  await captureAnew(extension, panel);
  // The run that alone showed the flowers is deleted.
  await openTab(panel, 'History');
  await expectAccessible(panel, 'history with all rows');
  await panel.getByRole('list', { name: 'Runs of Payments' }).getByRole('button').last().click();
  await chooseFrom(panel, 'More about this run', /^Delete/);
  await expectAccessible(panel, 'deleting a run');
  await button(panel, 'Delete').click();
  await button(panel, 'All rows').click();
  await expect(panel.getByText(/^2 new rows since/)).toBeVisible();
  await expect.poll(async () => valuesIn(await shownRows(panel))).toEqual(YEAR);

  await panel.getByRole('gridcell', { name: 'Train' }).click();
  const evidence = panel.getByRole('region', { name: 'Evidence' });
  await expect(evidence.getByRole('document').locator('mark')).toHaveText('Train');
  await expectAccessible(panel, 'all rows with news and evidence');
  await panel.getByRole('gridcell', { name: 'Flowers' }).click();
  await expect(evidence).toContainText(/Page says\s*Flowers.*no longer kept/);
  await button(panel, 'Close the evidence').click();

  expect(valuesIn(await downloaded(panel, 'Export new, in other formats'))).toEqual(YEAR.slice(0, 2));
  await expect(panel.getByText(/^No new row since/)).toBeVisible();
  const all = await downloaded(panel, 'More ways to export');
  const daysAgo = (time: string) => Math.round((Date.now() - Date.parse(time)) / 86_400_000);
  expect(all.map((row) => row.slice(3).map(daysAgo).join())).toEqual([
    '0,0',
    '0,0',
    '30,0',
    '0,0',
    '30,0',
    '30,0',
    '30,30',
  ]);

  await openTab(panel, 'Settings');
  await expect(panel.getByText(/^On this device/)).toContainText('2 runs, 1 all-rows table');
  const backup = await backUp(panel);
  await button(panel, 'Delete everything').click();
  await panel.getByRole('dialog').getByRole('button', { name: 'Delete everything' }).click();
  await expect(panel.getByText('Nothing is stored.')).toBeVisible();
  expect(await storedRuns(extension)).toEqual([]);
  await restore(panel, backup);
  await expect(panel.getByText(/^Added .*2 runs/)).toBeVisible();
  await openAllRows();
  await expect(panel.getByText(/^No new row since/)).toBeVisible();
  await expect.poll(async () => valuesIn(await shownRows(panel))).toEqual(YEAR);

  // A run can also take the rows that only it has shown with it.
  await openTab(panel, 'History');
  await panel.getByRole('list', { name: 'Runs of Payments' }).getByRole('button').first().click();
  await chooseFrom(panel, 'More about this run', /^Delete/);
  await panel.getByLabel('Keep its rows in All rows').uncheck();
  await button(panel, 'Delete').click();
  await button(panel, 'All rows').click();
  await expect.poll(async () => valuesIn(await shownRows(panel))).toEqual(YEAR.slice(2));
});

test('changes are against the last whole run of the same year, and outlast a failed run', async ({
  extension,
  page,
  site,
}) => {
  const url = `${site.url.replace('127.0.0.1', 'listed.test')}/payments`;
  Object.assign(bank, { year: '2026', rows: YEAR.slice(2), pager: '', status: 200, isSignedOut: false });
  await register(extension, payments(url));
  await extension.grantSite(url);
  await page.goto(url);
  const panel = await extension.clickToolbar(page);
  const capture = async (state: Partial<typeof bank>) => {
    Object.assign(bank, state);
    await page.reload();
    await openTab(panel, 'This page');
    await captureAnew(extension, panel);
  };
  await capture({});
  await capture({ rows: YEAR.slice(2, 3), pager: '<a rel=next href="?page=2">Next</a>' });
  await expect(verdict(panel)).toContainText('Incomplete');
  await capture({ year: '2025', rows: ['2025-12-24 Tree 40'], pager: '' });
  await expect(verdict(panel)).toContainText('Complete');
  await expect(button(panel, 'What changed')).toHaveCount(0);
  await openTab(panel, 'History');
  await chooseFrom(panel, 'More about Payments', 'What changed');
  await expect(panel.getByText('No earlier run read this list whole')).toBeVisible();
  await expectAccessible(panel, 'no run to compare with');
  await panel.getByLabel('From').selectOption({ index: 3 });
  await expect(panel.getByText('"year" was set to "2026", then to "2025"')).toBeVisible();
  await expect(panel.getByRole('list', { name: 'Changes' })).not.toContainText('Removed');
  await expectAccessible(panel, 'two years compared');

  await capture({ year: '2026', rows: YEAR.slice(1) });
  await button(panel, 'What changed').click();
  await expect(panel.getByRole('list', { name: 'Changes' }).getByRole('listitem')).toHaveText([
    /Added.*Books/,
  ]);

  const timetable = notSoon();
  const definition = { engine: 'factpin', parser_id: 'payments' } as const;
  unwrap(await extension.call('saveSchedule', { id: 'bank', definition, url, timetable }));
  await openTab(panel, 'Schedules');
  const item = panel.getByRole('list', { name: 'Schedules' }).getByRole('listitem');
  const runNow = async (state: Partial<typeof bank>, last: RegExp) => {
    Object.assign(bank, state);
    await button(panel, 'Run now').click();
    await expect(item.getByRole('definition').nth(1)).toHaveText(last);
  };
  await runNow({ rows: YEAR }, /7 rows · changed/);
  await runNow({ status: 404, rows: [] }, /failed/);
  await expect(item).toContainText(/Something changed.*1 added.*Nothing was captured/);
  await expectAccessible(panel, 'news and a failure');
  await runNow({ status: 200, rows: YEAR }, /7 rows · nothing changed/);
  await expect(item).toContainText('1 added');
  await expect(item).not.toContainText('Nothing was captured');
  await button(panel, 'See what changed').click();
  await expect(panel.getByRole('list', { name: 'Changes' }).getByRole('listitem')).toHaveText([
    /Added.*Rent/,
  ]);
  await openTab(panel, 'Schedules');
  await runNow({ year: '2024', rows: ['2024-01-02 Rent 800'] }, /1 row · nothing to compare with/);
  await expect(item).toContainText('The page showed another list');
  await expectAccessible(panel, 'another list');

  // The session lapses after the first page.
  await register(extension, { ...payments(url), id: 'paged', name: 'Paged', paging: { type: 'next' } });
  const paged = { ...definition, parser_id: 'paged' };
  unwrap(await extension.call('saveSchedule', { id: 'bank', definition: paged, url, timetable }));
  await runNow(
    { year: '2026', rows: YEAR, pager: '<a rel=next href="?lapse">Next</a>' },
    /7 rows · not compared/,
  );
  await expect(item).toContainText(/Waiting for you to sign in.*had stored 7 rows/);
  await expectAccessible(panel, 'lapsed in mid-run');
  unwrap(await extension.call('deleteSchedule', { id: 'bank' }));
});
