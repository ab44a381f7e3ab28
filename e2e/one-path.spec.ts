// However a definition is run, it gives the same rows and the same verdict.
import { readFile, writeFile } from 'node:fs/promises';
import { Html } from '../fixtures/site/html.ts';
import type { Reply } from '../fixtures/site/route.ts';
import { ROUTES } from '../fixtures/site/routes.ts';
import { startSite } from '../fixtures/site/server.ts';
import { bundleOfRun } from '../scripts/built.ts';
import { unzipped } from '../src/engine/bundle/testing.ts';
import { verifyBundle } from '../src/engine/bundle/verify.ts';
import { readRun } from '../src/engine/run/read.ts';
import type { Run } from '../src/engine/run/run.ts';
import { unwrap } from '../src/model/result.ts';
import { demoDefinition, halted, startCrawl } from './crawling.ts';
import { factpin } from './programs.ts';
import { expect, test, valuesOf } from './stage.ts';

test.beforeAll(({ extension }) => extension.grantSite('http://127.0.0.1/'));

const without = (name: string, key: string) => ({ ...demoDefinition(name), [key]: undefined });
const byNext = demoDefinition('history-next');
const [orders] = byNext.records;
const lacksField = {
  ...byNext,
  records: [{ ...orders, fields: [...orders.fields, { id: 'Tax', selector: '.tax', required: true }] }],
};

const CASES = [
  ['one page', demoDefinition('rates'), '/rates', 7, 'complete'],
  ['a list with detail pages', demoDefinition('history-details'), '/history/links', 5, 'complete'],
  ['a list without a count', without('history-next', 'expectedCount'), '/history/links', 5, 'complete'],
  ['numbered pages', demoDefinition('history-parameter'), '/history/numbered', 5, 'complete'],
  ['a list that lacks a required value', lacksField, '/history/links', 5, 'incomplete'],
] as const;

/** The same page, written by a script, so that a fetch cannot stand in for the tab. */
function byScript(reply: Reply): Reply {
  if (!(reply.body instanceof Html)) return reply;
  const written = JSON.stringify(reply.body.text).replaceAll('<', '\\u003c');
  return { ...reply, body: `<!doctype html><script>document.write(${written})</script>` };
}

const resultOf = (run: Run) => ({ rows: valuesOf(run), verdict: run.verdict });

async function resultOfBundle(bytes: Uint8Array) {
  const { faults, notes, verdict } = await verifyBundle(bytes);
  expect([faults, notes]).toEqual([[], []]);
  const files = unzipped(bytes);
  const batches = Object.keys(files).flatMap((path) =>
    path.startsWith('batches/') ? JSON.parse(files[path]) : [],
  );
  return resultOf({ ...JSON.parse(files['run.json']), batches, verdict });
}

for (const [title, body, path, rowCount, result] of CASES)
  test(`every path gives the same rows and verdict for ${title}`, async ({
    stage,
    extension,
    page,
  }, info) => {
    // The command has no sign-in, so this copy of the site asks for none.
    let isScripted = false;
    const site = await startSite(
      ROUTES.map((route) => ({
        ...route,
        open: true,
        reply: async (visit) => (isScripted ? byScript(await route.reply(visit)) : route.reply(visit)),
      })),
    );
    Object.assign(site.data, { orders: site.data.orders.slice(0, 5), ordersPerPage: 2 });
    const url = site.url + path;
    const stored = async (runId: string) => resultOf(await stage.storedRun(runId));
    try {
      await page.goto(url);
      const definition = await stage.define(body);
      const captured = await stage.capture(body);
      const expected = resultOf(captured);
      expect([expected.rows.length, expected.verdict.result]).toEqual([rowCount, result]);

      const [file, zip] = [info.outputPath('definition.json'), info.outputPath('bundle.zip')];
      await writeFile(file, JSON.stringify(body));
      const fetched = await factpin(
        'crawl',
        file,
        '--url',
        url,
        '--delay',
        '0',

        '--bundle',
        zip,
      );
      expect(fetched.status, fetched.stderr).toBe(result === 'incomplete' ? 1 : 0);

      isScripted = true;
      await page.goto(url);
      const rendered = await halted(extension, await startCrawl(extension, body, { tabId: stage.tabId }));
      isScripted = false;

      const timetable = { every: 'week', weekday: 0, hour: 0, minute: 0 } as const;
      unwrap(await extension.call('saveSchedule', { id: 'weekly', definition, url, timetable }));
      unwrap(await extension.call('runScheduleNow', { id: 'weekly' }));
      const control = await extension.controlPage();
      const last = () =>
        control.evaluate(async () => (await chrome.storage.local.get<any>('schedules')).schedules[0].last);
      await expect.poll(last, { timeout: 30_000 }).toHaveProperty('runId');

      const again = unwrap(await extension.call('runAgain', { runId: rendered.id, definition }));
      const paths = {
        fetched: resultOf(readRun(JSON.parse(fetched.stdout))),
        rendered: await stored(rendered.id),
        scheduled: await stored((await last()).runId),
        readAgain: await stored(again.runId),
        bundled: await resultOfBundle(await bundleOfRun(extension, captured.runId)),
        bundledByCommand: await resultOfBundle(await readFile(zip)),
        bundledWhenReadAgain: await resultOfBundle(await bundleOfRun(extension, again.runId)),
      };
      for (const [name, each] of Object.entries(paths)) expect.soft(each, name).toEqual(expected);
    } finally {
      await site.close();
    }
  });
