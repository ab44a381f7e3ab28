import type { Page } from '@playwright/test';
import { signIn } from '../fixtures/site/sign-in.ts';
import { button, expect, expectAccessible, savedDefinitions, test, verdict } from './author.ts';
import { demoDefinition } from './crawling.ts';
import { latestFirst } from '../src/model/run-history.ts';
import { storedRuns } from './history.ts';
import { HOME, listOf, valuesOf, type Stage } from './stage.ts';

const steps = (panel: Page) => panel.getByRole('group', { name: 'Steps' }).locator('label');
const schedule = (panel: Page) => panel.getByRole('list', { name: 'Schedules' }).getByRole('listitem');

async function record(stage: Stage, definition: object) {
  await stage.define({ ...definition, match: { urls: [`http://${HOME}:*/*`] } });
  const panel = await stage.extension.clickToolbar(stage.page);
  await button(panel, 'Record').click();
  await expect(verdict(panel)).toContainText('Recording');
  return panel;
}

async function stopAndRepeat(panel: Page) {
  await button(panel, 'Stop recording').click();
  await button(panel, 'Repeat what I did').click();
}

test('a recording keeps each row once, is replayed without what it must not repeat, and is scheduled', async ({
  stage,
  page,
}) => {
  const paid = ['Coffee', 'Coffee', 'Flour', 'Milk'];
  const lists = {
    All: [...paid, 'Salt', 'Tea', 'Tea', 'Yeast', 'Rye', 'Oats'],
    Paid: paid,
    Open: ['Salt', 'Tea', 'Tea', 'Yeast'],
  };
  const archived = ['Old cups', 'Old lids'];
  let posts = 0;
  stage.serve('/stage/read', () => (posts++, { body: '' }));
  stage.replies.set('/stage/bills', ({ url: { searchParams: query } }) => {
    const [tab, at] = [query.get('tab') ?? 'All', Number(query.get('page') ?? 1)];
    const rows: string[] = query.has('q')
      ? archived.filter((row) => row.includes(query.get('q')!))
      : lists[tab];
    const link = (label: string, to: number) =>
      `<a rel="${label.toLowerCase()}" href="?tab=${tab}&page=${to}">${label}</a>`;
    return {
      body: `<!doctype html><title>Bills</title><nav>${Object.keys(lists)
        .map((each) => `<a href="?tab=${each}">${each}</a>`)
        .join(' ')}</nav>
        <form><input name="q" aria-label="Search"></form>
        <form onsubmit="return false"><input id="user"> <input type="password"> <button>Unlock</button></form>
        <button onclick="fetch('/stage/read', { method: 'POST' })">Mark as read</button>
        ${listOf(...rows.slice(at * 6 - 6, at * 6))}
        <div class="pagination">${at > 1 ? link('Previous', at - 1) : ''} ${at * 6 < rows.length ? link('Next', at + 1) : ''}</div>`,
    };
  });
  await page.goto(stage.site.url.replace('127.0.0.1', HOME) + '/stage/bills');
  const panel = await record(stage, {
    factpin: 1,
    name: 'Bills',
    records: [{ name: 'Bill', selector: 'li', fields: [{ id: 'Item' }] }],
  });
  // A person does not click before the page is there, and so before the recording has joined it.
  const act = async (work: Promise<unknown>, pages: number) => {
    await work;
    await expect(verdict(panel)).toContainText(`from ${pages} pages`);
  };
  await act(page.click('text=Next'), 2);
  await page.locator('#user').pressSequentially('ada');
  await page.locator('[type=password]').pressSequentially('hunter2');
  await page.click('text=Unlock');
  await page.click('text=Mark as read');
  await act(page.click('text=Paid'), 3);
  await act(page.click('text=Open'), 4);
  await expect(verdict(panel)).toContainText('10 rows');
  await page.getByLabel('Search').pressSequentially('Old');
  await act(page.keyboard.press('Enter'), 5);
  await button(panel, 'Stop recording').click();
  await expect(panel.getByRole('list', { name: 'Doubts' })).toContainText(
    '8 rows were equal to a row under another filter',
  );
  await expect(button(panel, 'Repeat what I did')).toBeInViewport();
  await expectAccessible(panel, 'recording ended');
  const session = await panel.evaluate(async () => JSON.stringify(await chrome.storage.session.get(null)));
  expect(session).not.toMatch(/hunter2|"ada"|Unlock/);

  // The recording's own definition would read the first tab alone.
  await panel.getByRole('button', { name: /^Schedules/ }).click();
  await button(panel, 'New schedule').click();
  await expect(button(panel, 'Save the schedule')).toBeHidden();
  await button(panel, 'Back').click();
  await button(panel, 'This page').click();

  await button(panel, 'Repeat what I did').click();
  await expect(steps(panel)).toHaveText([
    /Click “Mark as read” Sent data/,
    /Click “Paid”/,
    /Click “Open”/,
    /Type “Old” and press Enter/,
  ]);
  await expect(panel.getByLabel('Mark as read')).not.toBeChecked();
  await expectAccessible(panel, 'repeat steps');
  await button(panel, 'Try the steps').click();
  await expect(panel.getByText('All 12 recorded rows came again.')).toBeVisible({ timeout: 60_000 });
  await expectAccessible(panel, 'repeat proved');
  await button(panel, 'Save and schedule').click();
  await button(panel, 'Save the schedule').click();
  await expect(schedule(panel)).toContainText('Bills, as recorded');

  archived.push('Old trays');
  await button(panel, 'Run now').click();
  await expect(schedule(panel)).toContainText('1 added', { timeout: 60_000 });
  const [latest] = (await storedRuns(stage.extension)).sort(latestFirst);
  expect(valuesOf(await stage.storedRun(latest.id)).flat()).toEqual([...lists.All, ...archived]);
  expect(posts).toBe(1);
});

test('a menu that is posted is repeated only once the user allows it', async ({ stage, page }) => {
  await signIn(page, { ...stage.site, url: stage.site.url.replace('127.0.0.1', HOME) }, '/archive/post');
  const { forEach: _, ...archive } = demoDefinition('archive');
  const panel = await record(stage, archive);
  for (const rows of [24, 36]) {
    await page.getByLabel('Year').press('ArrowDown');
    await page.getByRole('button', { name: 'Show' }).click();
    await expect(verdict(panel)).toContainText(String(rows));
  }
  await stopAndRepeat(panel);
  await expect(steps(panel)).toHaveText([/Choose “2025”/, /Click “Show” Sent data/, /Choose “2024”/]);
  await button(panel, 'Try the steps').click();
  await expect(panel.getByRole('alert')).toContainText('24 of 36 recorded rows did not come again', {
    timeout: 60_000,
  });
  await expect(button(panel, 'Save')).toBeHidden();
  await expectAccessible(panel, 'repeat not proved');

  await panel.getByLabel('Click “Show”').check();
  await button(panel, 'Try the steps').click();
  await expect(panel.getByText('All 36 recorded rows came again, with 24 more')).toBeVisible({
    timeout: 60_000,
  });
  await button(panel, 'Save').click();
  await expect
    .poll(async () => (await savedDefinitions(panel))[0].forEach?.[0].views.map(({ label }) => label))
    .toEqual(['As it opens', '2025', '2024']);
});

test('a typed date can be made to move with the day', async ({ stage, page }) => {
  const asked: string[] = [];
  stage.replies.set('/stage/since', ({ url }) => {
    const since = url.searchParams.get('since');
    if (since) asked.push(since);
    return {
      body: `<!doctype html><form><input name="since"></form>${listOf('a', ...(since ? ['b'] : []))}`,
    };
  });
  await page.goto(stage.site.url.replace('127.0.0.1', HOME) + '/stage/since');
  const panel = await record(stage, {
    factpin: 1,
    name: 'Since',
    records: [{ name: 'r', selector: 'li', fields: [{ id: 'Item' }] }],
  });
  await page.locator('input').pressSequentially('25.03.2020');
  await page.keyboard.press('Enter');
  await expect(verdict(panel)).toContainText('2 rows');
  await stopAndRepeat(panel);
  await button(panel, 'Make the date move with the day').click();
  await expectAccessible(panel, 'repeat date');
  await panel.getByRole('menuitem', { name: /^The first of last year/ }).click();
  await button(panel, 'Try the steps').click();
  await expect(button(panel, 'Save')).toBeVisible({ timeout: 60_000 });
  expect(asked.at(-1)).toBe(`01.01.${new Date().getFullYear() - 1}`);
});

test('a recording says that a grid has rows that it did not draw', async ({ stage, page }) => {
  await signIn(page, { ...stage.site, url: stage.site.url.replace('127.0.0.1', HOME) }, '/history/grid');
  const panel = await record(stage, demoDefinition('history-grid'));
  await button(panel, 'Stop recording').click();
  await expect(verdict(panel)).toContainText('Incomplete');
  await expect(panel.locator('.verdict-card')).toContainText(/more rows/);
  await button(panel, 'Repeat what I did').click();
  await button(panel, 'Try the steps').click();
  await expect(panel.getByRole('list', { name: 'Inputs' })).toContainText(
    `${stage.site.data.orders.length} rows`,
    { timeout: 60_000 },
  );
});
