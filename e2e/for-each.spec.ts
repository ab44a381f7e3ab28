// One definition over many inputs, in a real tab: the choices are made, proved, and put back.
import { archive as archiveRoutes, archiveRows } from '../fixtures/site/pages/archive.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { demoDefinition, halted, startCrawl, steer } from './crawling.ts';
import { button, downloadBy, expect, test, verdict } from './author.ts';
import { HOME, listDefinition, listOf, valuesOf, type Stage } from './stage.ts';
import { sheetOf } from './workbook.ts';

async function resultOf(stage: Stage, forEach: object[] | undefined, more: object = {}) {
  const runId = await startCrawl(stage.extension, listDefinition({ forEach, ...more }), {
    tabId: stage.tabId,
    waitMs: 1500,
  });
  await halted(stage.extension, runId);
  const run = await stage.storedRun(runId);
  const { result, issues, doubts } = run.verdict;
  return [
    valuesOf(run).map((row) => row.join(' ')),
    result,
    ...[...issues, ...doubts].map(({ code }) => code),
  ];
}

const YEARS = { 2026: ['a', 'b', 'c'], 2025: [], 2024: ['a', 'd', 'e'] };
const ROWS = ['2026 a', '2026 b', '2026 c', '2024 a', '2024 d', '2024 e'];
const PAGED = { paging: { type: 'next' } };
const option = (selector: string) => [{ type: 'option', column: 'Year', selector }];

/** `show(year)` asks the server, and draws two rows a page. It keeps the number of the page, as many a grid does. */
const scripted = (control: string, year = '2026') => `${control}<ul id="list"></ul><p id="note"></p>
  <nav class="pagination"><button id="back">Previous</button> <button id="on">Next</button></nav><script>
  const years = ${JSON.stringify(YEARS)};
  let [rows, at] = [years[${year}], 0];
  function draw(page) {
    at = page;
    list.innerHTML = rows.slice(at * 2, at * 2 + 2).map((row) => '<li>' + row + '</li>').join('');
    note.textContent = rows.length ? '' : 'No orders in this year.';
    back.disabled = !at;
    on.disabled = at * 2 + 2 >= rows.length;
  }
  async function show(year) {
    await fetch(location.href);
    rows = years[year];
    draw(rows.length ? at : 0);
  }
  back.onclick = () => draw(at - 1);
  on.onclick = () => draw(at + 1);
  draw(0);
</script>`;

const OPTIONS =
  '<option value="">Choose a year</option><option selected>2026</option><option>2025</option><option>2024</option>';

test('a menu that a script obeys is read option by option, and put back with its page', async ({
  stage,
  page,
}) => {
  await stage.open(scripted(`<select id="year" onchange="show(value)">${OPTIONS}</select>`));
  await page.selectOption('#year', '2024');
  await expect(page.locator('li')).toHaveText(['a', 'd']);
  await page.click('#on');
  expect(await resultOf(stage, option('#year'), PAGED)).toEqual([ROWS, 'complete']);
  await expect(page.locator('#year')).toHaveValue('2024');
  await expect(page.locator('li')).toHaveText(['e']);
});

test('a menu that changes nothing gives no rows under the other years', async ({ stage }) => {
  await stage.open(scripted(`<select id="year">${OPTIONS}</select>`));
  const levels = [{ ...option('#year')[0], except: ['2025'] }];
  expect(await resultOf(stage, levels, PAGED)).toEqual([ROWS.slice(0, 3), 'incomplete', 'input_not_shown']);
});

test('a list box that opens under a button is read like a menu', async ({ stage, page }) => {
  const control = `<div id="year" role="combobox" tabindex="0" aria-expanded="false">2026</div><script>
    year.onclick = () => {
      const box = document.body.appendChild(document.createElement('div'));
      box.role = 'listbox';
      box.innerHTML = [2026, 2025, 2024].map((each) => '<div role="option">' + each + '</div>').join('');
      year.ariaExpanded = true;
      box.onclick = ({ target }) => (box.remove(), (year.ariaExpanded = false), show((year.textContent = target.textContent)));
    };
  </script>`;
  await stage.open(scripted(control));
  expect(await resultOf(stage, option('#year'), PAGED)).toEqual([ROWS, 'complete']);
  await expect(page.locator('#year')).toHaveText('2026');
  await expect(page.getByRole('listbox')).toHaveCount(0);
});

test('tabs that show no mark are proved by their rows, also the one that was open', async ({ stage }) => {
  const tabs = [2026, 2025, 2024].map(
    (year) => `<button class="tab" onclick="show(${year})">${year}</button>`,
  );
  await stage.open(scripted(`<div>${tabs.join('')}</div>`));
  const levels = [{ type: 'link', column: 'Year', selector: '.tab' }];
  expect(await resultOf(stage, levels, PAGED)).toEqual([ROWS, 'complete']);
});

test('search terms are typed, after a date in the form that its field asks for', async ({ stage }) => {
  const url = stage.serve('/stage', '');
  stage.replies.set('/stage', ({ url: { searchParams } }) => {
    const [term, from] = [searchParams.get('q') ?? '', searchParams.get('from') ?? ''];
    const form = `<form><input name="from" placeholder="TT.MM.JJJJ" value="${from}"> <input name="q" value="${term}"> <button>Find</button></form>`;
    return { body: form + (term === 'tea' ? '<p>No results</p>' : listOf(`${term}@${from}`)) };
  });
  await stage.page.goto(url);
  const levels = [{ type: 'term', column: 'Term', selector: '[name=q]', values: ['oat', 'tea', 'rye'] }];
  const actions = [{ type: 'date', selector: '[name=from]', date: 'the first of last year' }];
  const from = `01.01.${new Date().getFullYear() - 1}`;
  expect(await resultOf(stage, levels, { actions })).toEqual([
    [`oat oat@${from}`, `rye rye@${from}`],
    'complete',
  ]);
  expect(stage.page.url()).toBe(url);
});

test('a year that was read anew and one that was retried are stored once, in their places', async ({
  stage,
  extension,
}) => {
  test.slow();
  const { site } = stage;
  const { archive } = site.data;
  let [isDown, grows] = [true, true];
  const url = stage.serve('/stage', '');
  stage.replies.set('/stage', (visit) => {
    const { search } = visit.url;
    if (isDown && search === '?account=1&year=2025&page=2') return { status: 404 };
    if (grows && search === '?account=2&year=2026&page=2') grows = !archive['Harbour Kiosk']![2026]!.shift();
    return archiveRoutes[0]!.reply(visit);
  });
  const body = { ...demoDefinition('archive'), match: undefined };
  const runId = await startCrawl(extension, body, { url });
  const { traversal } = await halted(extension, runId);
  expect(traversal.inputs!.filter(({ result }) => result !== 'complete')).toMatchObject([
    { params: { Account: 'Millbrook Café', Year: '2025' }, rows: 12 },
  ]);
  isDown = false;
  expect((await steer(extension, runId, 'retry')).verdict.result).toBe('complete');
  expect(valuesOf(await stage.storedRun(runId))).toEqual(
    archiveRows(site.data).map(({ account, year, number, placed, total }) => [
      account,
      year,
      number,
      placed,
      total,
    ]),
  );
});

for (const method of ['get', 'post'])
  test(`three years by two accounts behind a ${method} menu make one workbook, and a schedule finds a change in an old year`, async ({
    stage,
    extension,
    page,
  }) => {
    test.slow();
    const site = { ...stage.site, url: stage.site.url.replace('127.0.0.1', HOME) };
    await stage.define({ ...demoDefinition('archive'), match: { urls: [`${site.url}/archive/*`] } });
    await signIn(page, site, `/archive/${method}`);
    await page.selectOption('#year', '2025');
    await page.getByRole('button', { name: 'Show' }).click();
    await page.getByRole('link', { name: 'Next' }).click();
    await page.waitForURL(/page=2/);
    const standing = async () => [page.url(), await page.locator('.number').allTextContents()];
    const found = await standing();

    const panel = await extension.clickToolbar(page);
    await button(panel, 'Capture').click();
    await expect(verdict(panel)).toHaveText(/^Complete/, { timeout: 60_000 });
    const [head, ...rows] = sheetOf((await downloadBy(panel, 'Excel')).bytes);
    expect(head!.slice(0, 5)).toEqual(['Account', 'Year', 'Order', 'Placed', 'Total']);
    const serial = (date: string) => (Date.parse(date) - Date.UTC(1899, 11, 30)) / 86_400_000;
    expect(rows.map((row) => row.slice(0, 5))).toEqual(
      archiveRows(site.data).map((each) => [
        each.account,
        each.year,
        each.number,
        serial(each.placed),
        Number(each.total),
      ]),
    );
    expect(await standing()).toEqual(found);
    await page.reload();
    expect(await standing()).toEqual(found);

    await panel.getByRole('button', { name: /^Schedules/ }).click();
    await button(panel, 'New schedule').click();
    await button(panel, 'Save the schedule').click();
    site.data.archive['Millbrook Café']![2024]![13]!.total = '4242.42';
    await button(panel, 'Run now').click();
    const item = panel.getByRole('list', { name: 'Schedules' }).getByRole('listitem');
    await expect(item).toContainText('1 changed', { timeout: 60_000 });
    await expect(item).not.toContainText(/added|removed/);
    await button(panel, 'See what changed').click();
    await expect(panel.getByRole('list', { name: 'Changes' })).toContainText(/2024[^]*4,?242\.42/);
  });

test('the lines of a detail page go on by a button', async ({ stage }) => {
  for (const name of ['a', 'b'])
    stage.serve(
      `/stage/${name}`,
      `<ol><li>${name}1</li></ol><button onclick="previousElementSibling.innerHTML = '<li>${name}2'; this.remove()">Next</button>`,
    );
  await stage.open(listOf('<a href="/stage/a">a</a>', '<a href="/stage/b">b</a>'));
  const lines = [{ name: 'line', selector: 'li', fields: [{ id: 'line' }] }];
  const follow = { field: 'link', records: lines, paging: { type: 'next', selector: 'button' } };
  const records = [
    { name: 'order', selector: 'li', fields: [{ id: 'link', selector: 'a', attribute: 'href' }], follow },
  ];
  expect(await resultOf(stage, undefined, { records })).toEqual([
    ['/stage/a a1', '/stage/a a2', '/stage/b b1', '/stage/b b2'],
    'complete',
  ]);
});
