// The page's own data through the built extension: it is used only where it is proved, and nothing else of it is kept.
import { delivery } from '../fixtures/site/data.ts';
import {
  BEARER_TOKEN,
  DELIVERY_COLUMNS,
  deliveryRows,
  FORM_TOKEN,
} from '../fixtures/site/pages/deliveries.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { bundleOfRun } from '../scripts/built.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import type { Run } from '../src/engine/run/run.ts';
import { unwrap } from '../src/model/result.ts';
import { halted, startCrawl } from './crawling.ts';
import { button, expectAccessible, verdict } from './panel.ts';
import { expect, test, valuesOf, type Stage } from './stage.ts';

test.beforeAll(({ extension }) => extension.grantSite('http://127.0.0.1/'));

async function open({ page, site }: Stage, query: string) {
  await signIn(page, site, `/deliveries?${query}`);
  await page.locator('.deliveries').locator('canvas, :text("D-7001")').first().waitFor();
}

async function suggested({ extension, tabId }: Stage) {
  return unwrap(await extension.call('suggest', { tabId })).guesses[0]!.definition;
}

async function crawl(stage: Stage, definition?: object, start: object = { tabId: stage.tabId }) {
  const { extension } = stage;
  const { id } = await halted(
    extension,
    await startCrawl(extension, definition ?? (await suggested(stage)), start),
  );
  return { id, ...(await stage.storedRun(id)) };
}

const checksOf = ({ verdict }: Run) => verdict.checks.map(({ code }) => code);

async function expectNoToken(stage: Stage) {
  const control = await stage.extension.controlPage();
  const kept = await control.evaluate(() =>
    Promise.all([chrome.storage.local.get(), chrome.storage.session.get()]),
  );
  const stored = JSON.stringify([await stage.stored(), kept]);
  expect(stored).toContain('depot');
  for (const token of [BEARER_TOKEN, FORM_TOKEN]) expect(stored).not.toContain(token);
}

for (const query of [
  'view=grid',
  'view=grid&by=offset',
  'view=pager',
  'view=pager&by=page',
  'view=pager&by=cursor',
])
  test(`reads /deliveries?${query} from its data, and keeps no token`, async ({ stage }) => {
    await open(stage, query);
    const run = await crawl(stage);
    expect(run.columns.map(({ id }) => id)).toEqual(DELIVERY_COLUMNS);
    expect(valuesOf(run)).toEqual(deliveryRows(stage.site.data.deliveries));
    expect(run.verdict.result).toBe('complete');
    expect(checksOf(run)).toContain('data_agrees');
    expect(run.batches[0]!.facts.findLast(({ groupKey }) => groupKey === 'r2')).toMatchObject({
      field: 'Charge',
      currency: 'EUR',
      evidence: {
        url: expect.stringContaining('/deliveries/list'),
        location: { pointer: '/result/items/1/cents' },
      },
    });
    expect((await verifyBundle(await bundleOfRun(stage.extension, run.id))).faults).toEqual([]);
    await expectNoToken(stage);
    await expect(stage.page.getByText('D-7001')).toBeVisible();
  });

test('a value that the page shows otherwise sends the run back to the drawn rows', async ({ stage }) => {
  await open(stage, 'view=grid&amend=318');
  const run = await crawl(stage);
  const { deliveries } = stage.site.data;
  deliveries[318]!.cents += 100;
  expect(valuesOf(run)).toEqual(deliveryRows(deliveries));
  expect(checksOf(run)).toEqual(['scrolled_to_end']);
});

test('so does a response that has changed since the page drew it', async ({ stage }) => {
  await open(stage, 'view=pager');
  const shown = deliveryRows(stage.site.data.deliveries);
  stage.site.data.deliveries[170]!.cents = 1;
  expect(valuesOf(await crawl(stage))).toEqual(shown);
});

for (const view of ['grid', 'pager'])
  test(`a row that the ${view} filters out stays out`, async ({ stage }) => {
    const { deliveries } = stage.site.data;
    deliveries[170]!.isArchived = true;
    await open(stage, `view=${view}&open`);
    const run = await crawl(stage);
    expect(valuesOf(run)).toEqual(deliveryRows(deliveries.toSpliced(170, 1)));
    expect(run.verdict.result).toBe('complete');
  });

test('a grid is scrolled to a code that its first rows lack', async ({ stage }) => {
  stage.site.data.deliveries = Array.from({ length: 3000 }, (_, at) => delivery(at));
  stage.site.data.deliveries[1777]!.stage = 90;
  await open(stage, 'view=grid');
  const run = await crawl(stage);
  expect(valuesOf(run)).toEqual(deliveryRows(stage.site.data.deliveries));
  expect(checksOf(run)).toContain('data_agrees');
});

test('a POST is sent only by the pager’s own clicks', async ({ stage, page }) => {
  await open(stage, 'view=pager&by=post');
  await page.evaluate(() =>
    addEventListener('click', () => (sessionStorage.clicks = +(sessionStorage.clicks ?? 0) + 1)),
  );
  const { requests, data } = stage.site;
  requests.length = 0;
  const definition = await suggested(stage);
  definition.records![0]!.fields.push({ id: 'depot', member: '/depot' });
  const run = await crawl(stage, definition);
  expect(valuesOf(run)).toEqual(
    deliveryRows(data.deliveries).map((row, at) => [...row, data.deliveries[at]!.depot]),
  );
  expect(run.verdict.result).toBe('complete');
  expect(requests).toEqual(Array(await stage.clicks()).fill('POST /deliveries/list'));
  await expectNoToken(stage);
});

test('a saved definition reads a hidden tab, and says so when it must fall back', async ({ stage }) => {
  const { extension, site, page } = stage;
  await open(stage, 'view=grid');
  const text = JSON.stringify(await suggested(stage));
  const { ref } = unwrap(await extension.call('saveDefinition', { text, name: 'Deliveries' }));
  const runId = crypto.randomUUID();
  unwrap(await extension.call('startCrawl', { runId, definition: ref, tabId: stage.tabId }));
  await halted(extension, runId);
  unwrap(await extension.call('settleRun', { runId }));
  const { definition } = await halted(extension, runId);
  const windows = async () => (await extension.controlPage()).evaluate(() => (globalThis as any).opened);
  await (
    await extension.controlPage()
  ).evaluate(() => {
    Object.assign(globalThis, { opened: 0 });
    chrome.windows.onCreated.addListener(() => (globalThis as any).opened++);
  });
  async function unattended() {
    const id = crypto.randomUUID();
    unwrap(await extension.call('startCrawl', { runId: id, definition, url: page.url() }));
    await halted(extension, id);
    return { id, ...(await stage.storedRun(id)) };
  }

  site.data.deliveries.push(delivery(320));
  const next = await unattended();
  expect(valuesOf(next)).toEqual(deliveryRows(site.data.deliveries));
  expect(next.verdict.checks.at(-1)!.message).toContain('agrees with 18 rows');
  expect(await windows()).toBe(0);

  site.data.redesigned = true;
  const later = await unattended();
  expect(valuesOf(later)).toEqual(deliveryRows(site.data.deliveries));
  expect(checksOf(later)).toEqual(['scrolled_to_end', 'data_unused']);
  expect((await verifyBundle(await bundleOfRun(extension, later.id))).faults).toEqual([]);
});

test('a chart gives its records under their own names, unverified', async ({ stage }) => {
  await open(stage, 'view=chart');
  const run = await stage.capture(await suggested(stage));
  const { deliveries } = stage.site.data;
  expect(run.columns.map(({ id }) => id)).toEqual(Object.keys(deliveries[0]!));
  expect(valuesOf(run)).toEqual(
    deliveries.map((each) => Object.values(each).map((value) => String(value ?? ''))),
  );
  expect(run.verdict).toMatchObject({ result: 'unverified', doubts: [{ code: 'data_unchecked' }] });
  await expectNoToken(stage);
});

test('the panel shows a value in its record, and adds a member as a column', async ({ stage, page }) => {
  await open(stage, 'view=grid');
  const panel = await stage.extension.clickToolbar(page);
  await button(panel, 'Excel').click();
  await expect(verdict(panel)).toHaveText('Complete 320 rows from 1 page', { timeout: 30_000 });
  await panel.getByRole('gridcell', { name: 'On its way' }).first().click();
  await expect(panel.locator('.saved .pointer')).toHaveText('/result/items/1/stage');
  await expect(panel.getByRole('document', { name: 'Saved record' }).locator('mark')).toHaveText('20');
  await expectAccessible(panel, 'data evidence');
  await button(panel, 'Close the evidence').click();
  await panel.getByText('Also in the page’s data: depot, isArchived').click();
  await expectAccessible(panel, 'data members');
  await button(panel, 'Add depot').click();
  await expect(panel.getByText('Also in the page’s data: isArchived')).toBeVisible();
  await expect(panel.getByRole('gridcell', { name: 'Quayside' }).first()).toBeAttached();
});

test('the panel previews a chart’s records for the user to judge', async ({ stage, page }) => {
  await open(stage, 'view=chart');
  const panel = await stage.extension.clickToolbar(page);
  await expect(panel.getByRole('region', { name: 'Preview' })).toContainText(
    'Check that they are what it shows',
  );
  await expectAccessible(panel, 'data chart');
});
