import { signIn } from '../fixtures/site/sign-in.ts';
import { capture } from '../scripts/demo.ts';
import {
  button,
  downloadBy,
  expect,
  expectAccessible,
  headers,
  LAMPS,
  lampList,
  pick,
  savedDefinitions,
  shownRows,
  startPicking,
  test,
  verdict,
} from './author.ts';
import { launch } from './harness.ts';
import { CLICK_COUNTER, HOME, PARTNER } from './stage.ts';
import { sheetOf } from './workbook.ts';
import { unwrap } from '../src/model/result.ts';

test('gives a spreadsheet of all the orders in three clicks, as a stored run', async ({
  extension,
  page,
  stage,
}) => {
  const { site } = stage;
  const { orders, ordersPerPage } = site.data;
  await signIn(page, site);

  const panel = await extension.clickToolbar(page);
  await expect(panel.getByRole('heading', { name: 'No list here yet' })).toBeVisible();
  await button(page, 'Show orders').click();
  await expect(panel.getByRole('region', { name: 'Preview' }).getByRole('status')).toContainText(
    '12 of 30 rows',
  );
  await expectAccessible(panel, 'suggestion');

  // The lesser choice needs no access to the site, and its file says that it is a part.
  const part = await downloadBy(panel, 'Only these rows');
  expect(part.name).toMatch(/^Orders.*-incomplete\.xlsx$/i);
  expect(sheetOf(part.bytes)).toHaveLength(ordersPerPage + 1);
  await expect(page.locator('body')).toHaveAttribute('data-clicks', '1');
  const [run] = await stage.stored('run');
  expect((await stage.storedRun(run.id)).batches[0].facts[0].evidence.wording).toBe(orders[0].number);

  await button(panel, 'Repeat next time').click();
  await extension.grantSite(site.url);
  const { name, bytes } = await downloadBy(panel, 'Excel');
  expect(name).toMatch(/^Orders-[\d-]+\.xlsx$/i);
  const excelDay = (date) => Date.parse(date) / 86_400_000 + 25_569;
  expect(sheetOf(bytes).slice(1)).toEqual(
    orders.map((o) => [o.number, excelDay(o.placed), o.item, o.quantity, Number(o.total), 'EUR', o.status]),
  );
  await expect(verdict(panel)).toHaveText('Complete 30 rows, as the site counts');
  expect(await savedDefinitions(panel)).toEqual([]);
  await expectAccessible(panel, 'whole list');

  // The paging and the count are a part of what is saved, and so is the click that the user kept.
  await button(panel, 'Save').click();
  await expect(button(panel, 'Capture')).toBeVisible();
  expect(await savedDefinitions(panel)).toMatchObject([
    { paging: { type: 'next' }, actions: [{ type: 'click' }] },
  ]);
  await page.reload();
  await capture(panel);
  await expect(verdict(panel)).toHaveText('Complete 30 rows, as the site counts');
  await panel.evaluate(() => chrome.permissions.remove({ origins: ['http://127.0.0.1/*'] }));
});

test('runs what was only picked after a restart: in a page, a shadow root and frames', async ({
  stage,
}, info) => {
  test.slow();
  const list = `<meta charset="utf-8">${lampList()}`;
  const frame = (host) =>
    `<iframe width="400" height="450" src="${stage.serve('/stage/frame', list, host)}"></iframe>`;
  const places = {
    page: list,
    shadow: `<lamp-list><template shadowrootmode="open">${list}</template></lamp-list>`,
    own: frame(HOME),
    foreign: frame(PARTNER),
  };
  const urls = Object.entries(places).map(([name, body]) =>
    stage.serve(`/stage/${name}`, `<html lang="en"><h1>In ${name}</h1>${body}`),
  );
  const expected = LAMPS.map(([name, price]) => [name, expect.stringMatching(`^${price}`)]);

  async function inBrowser(work) {
    const extension = await launch({ profile: info.outputPath('profile') });
    try {
      await extension.grantSite(`http://${PARTNER}/`);
      const page = extension.context.pages()[0];
      for (const url of urls) {
        await page.goto(url);
        await work(page, await extension.clickToolbar(page));
      }
    } finally {
      await extension.close();
    }
  }

  await inBrowser(async (page, panel) => {
    const inner = page.frames().at(-1);
    await expect(panel.getByRole('heading', { name: await page.locator('h1').innerText() })).toBeVisible();
    await startPicking(panel);
    await pick(page, inner.locator('.title').nth(1), panel, 'Added “title”: 5 values');
    await pick(page, inner.locator('.price').nth(2), panel, 'Added “price”: 5 values');
    await button(panel, 'Done').click();
    await button(panel, 'Save').click();
    await expect(button(panel, 'Capture')).toBeVisible();
  });
  await inBrowser(async (page, panel) => {
    await expect(panel.getByRole('heading', { name: await page.locator('h1').innerText() })).toBeVisible();
    await capture(panel);
    await expect(panel.getByText(/^Captured today[^/]*$/)).toBeVisible();
    await expect(verdict(panel)).toHaveText(/^Complete 5 rows/);
    await expect(headers(panel)).toHaveText(['title', 'price']);
    expect(await shownRows(panel)).toEqual(expected);
  });
});

test('asks where two readings remain, offers the total, and has the next guess', async ({
  page,
  panelOn,
}) => {
  const rows = [
    ['A-1', '03/04/2026', '10.50'],
    ['A-2', '05/06/2026', '20.25'],
    ['A-3', '07/08/2026', '1.10'],
    ['A-4', '01/02/2026', '2.00'],
  ];
  const panel = await panelOn(`<script>document.documentElement.lang = ''</script><h1>Invoices</h1>
    <table><tr><th>Invoice<th>Due<th>Amount${rows.map(([id, due, sum]) => `<tr><td>${id}<td>${due}<td>€${sum}`).join('')}</table>
    <p>Total due: <b class="balance">€33.85</b></p><h2>Lamps</h2>${lampList()}`);
  await expect(headers(panel).first()).toBeVisible();
  if ((await headers(panel).first().innerText()) !== 'Invoice')
    await panel.getByRole('button', { name: 'Next guess' }).click();
  const question = panel.getByRole('group', { name: 'How to read Due' });
  await expect(question).toContainText('03/04/2026');
  await expect(question.getByRole('button', { name: /March/ })).toBeVisible();
  await expect(button(panel, 'Check the total')).toBeVisible();
  await expectAccessible(panel, 'question');
  await question.getByRole('button', { name: /April/ }).click();
  await expect(panel.getByRole('gridcell', { name: '2026-04-03' })).toBeVisible();
  await button(panel, 'Check the total').click();
  await expect(headers(panel)).toHaveCount(4);

  await page
    .getByRole('row')
    .last()
    .evaluate((row) => row.remove());
  await expect(panel.getByText(`adds up to 31.85, but the page's total is 33.85`)).toBeVisible();
  await panel.getByRole('button', { name: 'Next guess' }).click();
  await expect(headers(panel).first()).not.toHaveText(/Invoice|Amount/);
});

test('writes paging, the count and linked pages by clicks alone', async ({ page, panelOn, stage }) => {
  stage.serve(
    '/stage/0',
    '<h1 class="title">Anglepoise</h1><dl><dt>Bulb</dt><dd>E27</dd><dt>Weight</dt><dd>4 kg</dd></dl>',
  );
  const panel = await panelOn(`<h1>Lamps</h1><p class="results">Showing 1–5 of 1,227</p>${lampList()}
    <nav class="pager"><a rel="next" href="/stage?page=2">Next</a></nav>`);
  await button(panel, 'Edit').click();
  await expect(button(panel, 'Only these rows')).toBeVisible();
  await button(panel, 'Pages').click();
  await button(panel, 'Remove: By its Next button').click();
  await expect(button(panel, 'Add the other pages')).toBeVisible();
  await button(panel, 'Remove: As many rows as the page counts').click();

  await button(panel, 'Choose how').click();
  await panel.getByRole('menuitem', { name: 'Pick the Next button' }).click();
  await expect(panel.getByText('Click the button for the next page')).toBeVisible();
  await pick(page, page.getByText('Next'));
  await startPicking(panel, 'Pick the count');
  await pick(page, page.locator('.results'));
  await startPicking(panel, 'Open each link');
  await pick(page, page.getByText('E27'), panel, /Added “bulb”/i);
  await pick(page, page.locator('h1'), panel, /Added “(?!bulb)/i);
  await button(panel, 'Done').click();
  await expect(page.locator('.product')).toHaveCount(5);
  await expect(panel.getByText('2 columns from behind')).toBeVisible();
  await expectAccessible(panel, 'pages');
  await button(panel, 'Save').click();

  await expect.poll(() => savedDefinitions(panel)).toHaveLength(1);
  const [{ paging, expectedCount, records }] = await savedDefinitions(panel);
  expect(paging.type).toBe('next');
  await expect(page.locator(paging.selector.replace(/:contains\(.*\)/, ''))).toContainText(['Next']);
  expect(new RegExp(expectedCount.pattern.slice(1, -2), 'u').exec('Showing 6–10 of 1,230').groups.value).toBe(
    '1,230',
  );
  expect(records[0].follow.fields).toHaveLength(2);
  expect(records[0].fields.find(({ id }) => id === records[0].follow.field).attribute).toBe('href');
});

test('a click that brought the rows is shown in its own words, and not repeated unasked', async ({
  extension,
  page,
  stage,
}) => {
  await stage.open(
    `${CLICK_COUNTER}<meta charset="utf-8"><button onclick="rows.hidden = false">Pay now</button><div id="rows" hidden>${lampList()}</div>`,
  );
  const panel = await extension.clickToolbar(page);
  await expect(panel.getByRole('heading', { name: 'No list here yet' })).toBeVisible();
  await button(page, 'Pay now').click();
  await expect(panel.getByText('To get these rows: Click “Pay now”')).toBeVisible();
  await expectAccessible(panel, 'offered click');
  await button(panel, 'Save').click();
  await capture(panel);
  expect((await savedDefinitions(panel)).map(({ actions }) => actions)).toEqual([undefined]);
  expect(await stage.clicks()).toBe(1);
});

test('stores none of the pages that it guessed on, and holds only the latest few', async ({
  extension,
  stage,
}) => {
  const snapshots: string[] = [];
  for (let visit = 0; visit < 6; visit++) {
    await stage.open(`<p>Visit ${visit}</p>`);
    snapshots.push(unwrap(await extension.call('suggest', { tabId: stage.tabId })).snapshot);
  }
  expect(await stage.stored()).toEqual([]);
  const held = snapshots.slice(0, -1).map((snapshot) => extension.call('listTables', { snapshot }));
  expect((await Promise.all(held)).map(({ ok }) => ok)).toEqual([false, false, true, true, true]);
});
