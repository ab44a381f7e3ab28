import type { Page } from 'playwright-core';
import { halted, startCrawl } from '../../e2e/crawling.ts';
import { wipe } from '../../e2e/harness.ts';
import { order } from '../../fixtures/site/data.ts';
import { html } from '../../fixtures/site/html.ts';
import { grid, GRID_COLUMNS } from '../../fixtures/site/pages/grid.ts';
import type { Reply, Visit } from '../../fixtures/site/route.ts';
import type { Benchmark, Comparison } from '../benchmark.ts';
import { startRig, type CrawlRig } from '../crawling.ts';
import { median } from '../race.ts';

const [ROWS, MANY_ROWS, MOST_ROWS, MAX_ROUNDS] = [500, 5000, 100_000, 5];
const NAMES = GRID_COLUMNS.map(([name]) => name);

/** A table that draws its pages from memory: `size` rows at a time, or with `?more` that many more. */
function tablePage({ data, url }: Visit): Reply {
  const rows = data.orders.map((each) => GRID_COLUMNS.map(([, of]) => String(of(each))));
  const isGrowing = url.searchParams.has('more');
  const body = html`<!doctype html>
    <table class="grid">
      <thead>
        <tr>
          ${NAMES.map((name) => html`<th>${name}</th>`)}
        </tr>
      </thead>
      <tbody></tbody>
    </table>
    <nav class="pager">
      <span></span>${!isGrowing && html`<button class="previous">Previous</button>`}
      <button class="next">${isGrowing ? 'Load more' : 'Next'}</button>
    </nav>
    <script data-rows="${JSON.stringify(rows)}">
      const rows = JSON.parse(document.currentScript.dataset.rows);
      // A site would not keep its rows in the page.
      document.currentScript.remove();
      const size = Number(new URLSearchParams(location.search).get('size'));
      const [body, range, previous, next] = ['tbody', 'nav span', '.previous', '.next'].map((each) =>
        document.querySelector(each),
      );
      let first = 0;
      function show(from) {
        first = from;
        if (previous) body.replaceChildren();
        for (const row of rows.slice(first, first + size)) {
          const line = body.insertRow();
          for (const text of row) line.insertCell().textContent = text;
        }
        range.textContent = (previous ? first + 1 : 1) + '–' + (first + size) + ' of ' + rows.length;
        next.disabled = first + size >= rows.length;
        if (previous) previous.disabled = first === 0;
      }
      next.onclick = () => show(first + size);
      if (previous) previous.onclick = () => show(first - size);
      show(0);
    </script>`;
  return { body };
}

async function clickThrough(page: Page): Promise<number> {
  const rows: string[][] = [];
  const next = page.locator('.next');
  for (;;) {
    const shown = await page
      .locator('tbody tr')
      .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
    rows.push(...shown);
    if (await next.isDisabled()) return rows.length;
    await next.click();
    await page.waitForFunction((first) => document.querySelector('td')!.textContent !== first, shown[0]![0]);
  }
}

/** A screen at a time, across and then down, waiting each time for the rows to change. */
async function scrollThrough(page: Page): Promise<number> {
  const rows = new Map<string, Map<string, string>>();
  const box = page.locator('.grid');
  const size = await box.evaluate((each) => ({
    across: [each.clientWidth, each.scrollWidth - each.clientWidth] as const,
    down: [each.clientHeight, each.scrollHeight - each.clientHeight] as const,
  }));
  const stops = ([step, end]: readonly [number, number]): number[] =>
    Array.from({ length: Math.ceil(end / step) + 1 }, (_, at) => Math.min(at * step, end));
  for (const top of stops(size.down))
    for (const left of stops(size.across)) {
      const before = await box.evaluate((each, to) => [each.textContent, each.scrollTo(to)][0], {
        left,
        top,
      });
      if (left || top)
        await page.waitForFunction((text) => document.querySelector('.grid')!.textContent !== text, before);
      const cells = await page
        .locator('[role=gridcell]')
        .evaluateAll((all) =>
          all.map(
            (cell) => [cell.parentElement!.ariaRowIndex!, cell.ariaColIndex!, cell.textContent] as const,
          ),
        );
      for (const [row, column, text] of cells) rows.set(row, (rows.get(row) ?? new Map()).set(column, text));
    }
  return [...rows.values()].filter((row) => row.size === NAMES.length).length;
}

interface List {
  subject: string;
  path: string;
  paging: 'next' | 'more' | 'scroll';
  /** Otherwise the run is kept to the drawn rows. */
  mayUseData?: true;
  loop?: { run(page: Page): Promise<number>; target: number };
}

const LISTS: List[] = [
  { subject: 'pager', path: '/table?size=10', paging: 'next', loop: { run: clickThrough, target: 1 } },
  {
    subject: 'virtualised',
    path: '/history/grid',
    paging: 'scroll',
    loop: { run: scrollThrough, target: 0.5 },
  },
  { subject: 'Load more', path: '/table?size=50&more', paging: 'more' },
];

const FROM_DATA: List = { subject: 'own data', path: '/history/grid', paging: 'scroll', mayUseData: true };

async function open({ site }: CrawlRig, page: Page, { path }: List, rows: number): Promise<void> {
  site.data.orders = Array.from({ length: rows }, (_, at) => order(at % 650));
  for (const [at, each] of site.data.orders.entries()) each.number = String(100_000 + at);
  site.data.ordersPerPage = rows;
  await page.goto(site.url + path);
  await page.getByText('100000', { exact: true }).waitFor();
  await page.bringToFront();
}

/** All that IndexedDB holds, with its blobs as they are packed. */
async function storedBytes({ extension }: CrawlRig): Promise<number> {
  return (await extension.controlPage()).evaluate(async () => {
    const done = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).length) return 0;
    const database = await done(indexedDB.open('factpin'));
    const values: unknown[] = await done(database.transaction('records').objectStore('records').getAll());
    database.close();
    let packed = 0;
    const text = JSON.stringify(values, (_, value: unknown) => {
      if (!(value instanceof Blob) && !ArrayBuffer.isView(value)) return value;
      packed += value instanceof Blob ? value.size : value.byteLength;
      return undefined;
    });
    return packed + text.length;
  });
}

/** From the click until the last row is stored. Turning the pager back comes after that. */
async function factpin(
  rig: CrawlRig,
  page: Page,
  list: List,
  rows: number,
): Promise<[ms: number, bytes: number]> {
  const { extension } = rig;
  await open(rig, page, list, rows);
  const fields = NAMES.map((column) => ({ id: column, column }));
  const records = [{ name: 'order', table: '.grid', fields }];
  const definition = {
    factpin: 1,
    id: list.subject,
    version: 1,
    records,
    paging: { type: list.paging },
    data: list.mayUseData ? undefined : false,
  };
  const [tabId, before] = [await extension.tabIdOf(page), await storedBytes(rig)];
  const start = Date.now();
  const runId = await startCrawl(extension, definition, { tabId });
  let run = await halted(extension, runId);
  while (run.crawl!.state === 'running') run = await halted(extension, runId);
  if (!run.complete || run.tables[0]!.rowCount !== rows)
    throw new Error(`The run gave: ${run.traversal.stop}`);
  const lastSavedAt = await (
    await extension.controlPage()
  ).evaluate(async (id) => {
    const done = <T>(request: IDBRequest<T>): Promise<T> =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('factpin'));
    const store = database.transaction('records').objectStore('records');
    const uses = (await done(store.getAllKeys(IDBKeyRange.bound(['use'], ['use', []])))) as string[][];
    const snapshots = uses
      .filter((key) => key[2] === id)
      .map(([, hash]) => done(store.get(['snapshot', hash!])));
    const stored = (await Promise.all(snapshots)) as { storedAt: number }[];
    database.close();
    return Math.max(...stored.map(({ storedAt }) => storedAt));
  }, runId);
  return [lastSavedAt - start, (await storedBytes(rig)) - before];
}

async function* compare(rig: CrawlRig, page: Page, list: List, rounds: number): AsyncIterable<Comparison> {
  const { subject, loop } = list;
  const [ours, bytes, theirs]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    // A snapshot that is stored already would neither count nor show when it was stored.
    await wipe(rig.extension);
    const [ms, size] = await factpin(rig, page, list, ROWS);
    ours.push(ms);
    bytes.push(size);
    if (!loop) continue;
    await open(rig, page, list, ROWS);
    const start = performance.now();
    if ((await loop.run(page)) !== ROWS) throw new Error('The loop read other rows than were served.');
    theirs.push(performance.now() - start);
  }
  const [ms, size] = [median(ours), median(bytes)];
  if (loop)
    yield {
      subject: `${subject}, against Playwright`,
      measured: ms,
      against: median(theirs),
      target: loop.target,
    };
  await wipe(rig.extension);
  const [manyMs, manySize] = await factpin(rig, page, list, MANY_ROWS);
  yield { subject: `${subject}, time for 10 times the rows`, measured: manyMs, against: ms, target: 12 };
  const stored = { measured: manySize / 1000, against: size / 1000, unit: 'kB', target: 12 } as const;
  yield { subject: `${subject}, bytes for 10 times the rows`, ...stored };
}

/** The same virtualised grid, read from the JSON that it has fetched. The loop takes so long that it runs once. */
async function* compareData(rig: CrawlRig, page: Page, rounds: number): AsyncIterable<Comparison> {
  const ours: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await wipe(rig.extension);
    ours.push((await factpin(rig, page, FROM_DATA, MANY_ROWS))[0]);
  }
  await open(rig, page, FROM_DATA, MANY_ROWS);
  const start = performance.now();
  if ((await scrollThrough(page)) !== MANY_ROWS)
    throw new Error('The loop read other rows than were served.');
  const [subject, ms] = [FROM_DATA.subject, median(ours)];
  yield {
    subject: `${subject}, 5,000 rows against Playwright`,
    measured: ms,
    against: performance.now() - start,
    target: 0.1,
  };
  await wipe(rig.extension);
  const [mostMs] = await factpin(rig, page, FROM_DATA, MOST_ROWS);
  yield { subject: `${subject}, time for 20 times the rows`, measured: mostMs, against: ms, target: 20 };
}

const demo = grid.map((route) => [route.path, (visit: Visit) => route.reply(visit)]);
const rig = await startRig({ ...Object.fromEntries(demo) });
try {
  await rig.extension.context.addInitScript('globalThis.__name = (f) => f');
  await (await rig.extension.controlPage()).evaluate('globalThis.__name = (f) => f');
  const page = await rig.extension.context.newPage();
  for (const n of process.argv.slice(2)) {
    await wipe(rig.extension);
    if (n.startsWith('loop')) {
      await open(rig, page, FROM_DATA, +n.slice(4));
      const t = performance.now();
      await scrollThrough(page);
      console.log(n, performance.now() - t);
      continue;
    }
    console.log(n, await factpin(rig, page, FROM_DATA, +n));
  }
} finally {
  await rig.close();
}
