// Whole lists through the built extension: exactly the rows that the server holds, in order.
import { carrierOf } from '../fixtures/site/pages/history.ts';
import { MOVEMENTS } from '../fixtures/site/pages/stock.ts';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import type { CrawlRequest } from '../src/protocol/crawl.ts';
import { demoDefinition, exported, halted, orderRows, startCrawl, steer, tabsOf } from './crawling.ts';
import { expect, test, valuesOf, type Stage } from './stage.ts';

test.beforeAll(({ extension }) => extension.grantSite('http://127.0.0.1/'));

async function crawlDemo(stage: Stage, name: string, path: string, more: Partial<CrawlRequest> = {}) {
  const { extension, page, site, tabId } = stage;
  await signIn(page, site, path);
  site.requests.length = 0;
  const header = await halted(
    extension,
    await startCrawl(extension, demoDefinition(name), { tabId, ...more }),
  );
  return { ...header, rows: async () => valuesOf(await stage.storedRun(header.id)) };
}

const KINDS = [
  ['history-next', '/history/links', 'Next was disabled'],
  ['history-next', '/history/button', 'Next was disabled'],
  ['history-next', '/history/busy', 'Next was disabled'],
  ['history-more', '/history/more', 'More was not on the page'],
  ['history-parameter', '/history/numbered', 'the next page was empty'],
  ['history-scroll', '/history/scroll', 'the list was scrolled to its end'],
] as const;

for (const [name, path, stop] of KINDS)
  test(`reads every order of ${path}, and leaves the tabs as they were`, async ({
    stage,
    extension,
    page,
  }) => {
    const tabs = async () => (await tabsOf(extension)).map(({ id, active }) => [id, active]);
    const before = await tabs();
    const run = await crawlDemo(stage, name, path);
    expect(run.traversal).toEqual({ complete: true, stop: `30 of 30; ${stop}`, failures: [] });
    expect(run).toMatchObject({
      complete: true,
      coverage: { verdict: 'confirmed' },
      crawl: { state: 'ended' },
    });
    expect(await run.rows()).toEqual(orderRows(stage.site.data));
    expect(await tabs()).toEqual(before);
    // Rows that a list has added stay, and a page that was turned is turned back.
    if (!/scroll|more/.test(path)) await expect(page.locator('li.order')).toHaveCount(12);
  });

test('gathers a recycled list of 5,000 rows, equal ones included', async ({ stage }) => {
  test.slow();
  const run = await crawlDemo(stage, 'stock', '/stock');
  expect(run.traversal.failures).toEqual([]);
  expect(await run.rows()).toEqual(MOVEMENTS.map(({ bin, change }) => [bin, String(change)]));
  expect(run.complete).toBe(true);
});

test('a command fetches the list and its detail pages, once however often it is sent', async ({
  stage,
  page,
}) => {
  const { site } = stage;
  site.data.orders.length = 5;
  site.data.ordersPerPage = 3;
  await signIn(page, site, '/history/links');
  site.requests.length = 0;
  const command = await stage.command(demoDefinition('history-details'));
  const [run, again] = await Promise.all([stage.run(command), stage.run(command)]);
  expect(again.runId).toBe(run.runId);
  expect(valuesOf(run).map((row) => [row[0], row[4]])).toEqual(
    site.data.orders.map((order) => [order.number, carrierOf(order)]),
  );
  expect(run.complete).toBe(true);
  // The second list page and the first of five detail pages are both shown and fetched, and the tab is turned back.
  expect(site.requests.filter((request) => request.includes('/history/'))).toHaveLength(9);
});

test('a lapsed login pauses the run, which goes on once the user has signed in', async ({
  stage,
  extension,
  page,
}) => {
  const run = await crawlDemo(stage, 'history-next', '/history/expiring');
  expect(run).toMatchObject({ complete: false, crawl: { state: 'paused', pause: { reason: 'login' } } });
  expect((await exported(extension, run.id, 'csv')).fileName).toMatch(/-incomplete\.csv$/);
  expect(await run.rows()).toHaveLength(12);

  await signIn(page, stage.site, '/history/expiring?page=2');
  await expect.poll(async () => (await halted(extension, run.id)).crawl!.state).toBe('ended');
  expect(await run.rows()).toEqual(orderRows(stage.site.data));
  expect((await exported(extension, run.id, 'csv')).fileName).not.toContain('incomplete');
});

test('a redirect to another host is not requested, even where that host is granted', async ({
  stage,
  extension,
}) => {
  await extension.grantSite('http://localhost/');
  const other = await startSite();
  const run = await crawlDemo(stage, 'history-next', `/history/moved?port=${new URL(other.url).port}`);
  expect(run.crawl!.pause).toMatchObject({
    reason: 'elsewhere',
    leadsTo: expect.stringContaining('//localhost:'),
  });
  const skipped = await steer(extension, run.id, 'skip');
  expect(skipped).toMatchObject({
    complete: false,
    crawl: { state: 'ended' },
    coverage: { verdict: 'failed' },
  });
  expect(other.requests).toEqual([]);
  await other.close();
});
