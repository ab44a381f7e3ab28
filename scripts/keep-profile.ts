// Uses this release on the demo site, and keeps what it stored as a fixture that later releases must open.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { passWeek } from '../fixtures/site/data.ts';
import { rowsAt, writePdf } from '../fixtures/pdf.ts';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { history } from '../fixtures/site/pages/history.ts';
import type { Route } from '../fixtures/site/route.ts';
import { version } from '../package.json';
import type { DefinitionRef } from '../src/engine/plan/batch.ts';
import { launchBrowser } from '../src/node/browser/launch.ts';
import { pause } from '../src/protocol/rpc.ts';
import { captureCommand, NO_TAB } from '../src/protocol/command.ts';
import { unwrap, type Result } from '../src/model/result.ts';
import type { Schedule } from '../src/model/schedule.ts';
import { backUp, bundleOfRun, rowsOfRun } from './built.ts';
import { readRawStorage } from './raw-storage.ts';

const DRAFT_MS = 30_000;
const FOLDER = `fixtures/profiles/${version}`;
/** The demo site is gone when the profile is opened, so its schedule must never come due. */
const NEVER = Date.UTC(2200, 0);

// One detail page fails until it is tried again, which gives the crawl every part that one can have.
let isDown = true;
const detail = history.find(({ path }) => path instanceof RegExp)!;
const flaky: Route = {
  path: '/history/order/004871',
  reply: (visit) => (isDown ? { status: 404 } : detail.reply(visit)),
};

const site = await startSite([flaky]);
Object.assign(site.data, { orders: site.data.orders.slice(0, 4), ordersPerPage: 2 });
site.data.deliveries.length = 14;
for (const years of Object.values(site.data.archive))
  for (const orders of Object.values(years)) orders.length = 1;
const extension = await launchBrowser({ extension: 'dist/extension' });
const [page, control] = [await extension.context.newPage(), await extension.controlPage()];

async function define(source: string | object): Promise<DefinitionRef> {
  const text =
    typeof source === 'string'
      ? await readFile(`fixtures/definitions/${source}.json`, 'utf8')
      : JSON.stringify(source);
  return unwrap(await extension.call('importDefinition', { text })).ref;
}

async function crawl(definition: DefinitionRef, path: string): Promise<string> {
  const runId = crypto.randomUUID();
  unwrap(await extension.call('startCrawl', { runId, definition, url: site.url + path, delayMs: 0 }));
  unwrap(await extension.call('awaitCrawl', { runId }));
  return runId;
}

async function readStatement(): Promise<void> {
  const rows = [
    ['Item', 'Sum'],
    ['Flour', '41.50'],
    ['Oats', '3.25'],
    ['Cups', '17.00'],
  ];
  const bytes = [...(await writePdf([rowsAt(100, [{ x: 60 }, { x: 300 }], rows)]))];
  const opened: Result<{ snapshot: string }> = await control.evaluate((content) => {
    const source = { file: new Blob([new Uint8Array(content)]), name: 'statement.pdf' };
    return chrome.runtime.sendMessage({ channel: 'panel', name: 'openDocument', request: { source } });
  }, bytes);
  const fields = [
    { id: 'Item', column: 'Item' },
    { id: 'Sum', column: 'Sum', type: 'number' },
  ];
  const definition = await define({
    factpin: 1,
    name: 'Statement',
    records: [{ name: 'Lines', table: 'table', fields }],
  });
  unwrap(
    await extension.call('runCommand', {
      ...captureCommand(NO_TAB, definition),
      snapshot: unwrap(opened).snapshot,
    }),
  );
  unwrap(await extension.call('archiveDefinition', definition));
}

try {
  await extension.grantSite(site.url);
  await signIn(page, site, '/rates');
  const panel = await extension.clickToolbar(page);
  await panel.getByRole('button', { name: 'Pick my own' }).click();
  await panel
    .getByRole('region', { name: 'Picking' })
    .getByText(/Click a value/)
    .waitFor();
  const { x, y, height } = (await page.locator('#rates tbody td').first().boundingBox())!;
  await page.mouse.click(x + height, y + height / 2);
  const hasDraft = async (): Promise<boolean> =>
    (await chrome.storage.local.getKeys()).some((key) => key.startsWith('draft:'));
  for (const deadline = Date.now() + DRAFT_MS; !(await control.evaluate(hasDraft)); await pause(100))
    if (Date.now() > deadline) throw new Error('Picking a value made no draft.');
  await panel.reload();

  const tabId = await extension.tabIdOf(page);
  const rates = await define('rates');
  unwrap(await extension.call('runCommand', captureCommand(tabId, rates)));
  unwrap(await extension.call('startRecording', { tabId, definition: rates }));
  unwrap(await extension.call('stopRecording', {}));
  const crawled = await crawl(await define('history-details'), '/history/links');
  isDown = false;
  unwrap(await extension.call('steerCrawl', { runId: crawled, move: 'retry' }));
  unwrap(await extension.call('awaitCrawl', { runId: crawled }));
  await readStatement();
  passWeek(site.data);
  await page.reload();
  unwrap(await extension.call('runCommand', captureCommand(tabId, rates)));
  unwrap(await extension.call('updateAllRows', { definition: rates }));
  await crawl(await define('archive'), '/archive/get');
  await page.goto(`${site.url}/deliveries?view=chart`);
  await page.locator('canvas').waitFor();
  const [chart] = unwrap(await extension.call('suggest', { tabId })).guesses;
  await crawl(await define(chart!.definition), '/deliveries?view=chart');
  await crawl(await define('history-next'), '/history/expiring');

  const timetable = { every: 'week', weekday: 1, hour: 9, minute: 0 } as const;
  unwrap(
    await extension.call('saveSchedule', {
      id: 'weekly',
      definition: rates,
      url: `${site.url}/rates`,
      timetable,
    }),
  );
  await control.evaluate(async (nextAt) => {
    const { schedules } = await chrome.storage.local.get<{ schedules: Schedule[] }>('schedules');
    await chrome.storage.local.set({ schedules: schedules.map((each) => ({ ...each, nextAt })) });
  }, NEVER);
  await panel.getByRole('button', { name: 'Settings' }).click();
  await panel.getByLabel('Keep saved pages').selectOption('0');

  const backup = await backUp(panel);
  const raw = await readRawStorage(extension);
  const rows: Record<string, string[]> = {};
  for (const [[kind, id]] of raw.records)
    if (kind === 'run') rows[id!] = await rowsOfRun(extension, String(id));
  await mkdir(FOLDER, { recursive: true });
  await writeFile(`${FOLDER}/storage.json`, `${JSON.stringify(raw).replaceAll('],[["', '],\n[["')}\n`);
  await writeFile(`${FOLDER}/rows.json`, `${JSON.stringify(rows, null, 2)}\n`);
  await writeFile(`${FOLDER}/backup.factpin`, backup);
  await writeFile(`${FOLDER}/bundle.zip`, await bundleOfRun(extension, crawled));
  console.log(`Kept ${Object.keys(rows).length} runs in ${FOLDER}.`);
} finally {
  await Promise.all([extension.close(), site.close()]);
}
