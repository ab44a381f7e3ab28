// Whatever befalls a run, and whenever, it ends with the rows of a clean one. FACTPIN_SEEDS=50 runs more seeds.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { order } from '../fixtures/site/data.ts';
import { archive, archiveRows } from '../fixtures/site/pages/archive.ts';
import { grid } from '../fixtures/site/pages/grid.ts';
import { carrierOf, history } from '../fixtures/site/pages/history.ts';
import type { Route } from '../fixtures/site/route.ts';
import { startSite } from '../fixtures/site/server.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { pause } from '../src/protocol/rpc.ts';
import { demoDefinition, halted, orderRows, startCrawl, steer, storedRun, tabsOf } from './crawling.ts';
import { killServiceWorker, launch } from './harness.ts';
import { valuesOf } from './stage.ts';

const FAULTS = ['worker killed', 'tab closed', 'browser restarted', 'login expired'] as const;
const PAGES = 3;

const LISTS = [
  ['history-next', '/history/button'],
  ['history-details', '/history/links'],
  ['history-grid', '/history/grid'],
  ['history-more', '/history/more'],
  ['history-scroll', '/history/scroll'],
  ['history-parameter', '/history/numbered'],
  ['archive', '/archive/post'],
] as const;

/** By default, one for each kind of paging, and one run of many inputs. */
const SEEDS = Number(process.env.FACTPIN_SEEDS ?? LISTS.length);

/** Each fault strikes at the next request for rows or the one after: while it is open, or a moment later. */
const strikes = fc.shuffledSubarray([...FAULTS], { minLength: FAULTS.length }).chain((faults) =>
  fc.tuple(
    ...faults.map((fault) =>
      fc.record({
        fault: fc.constant(fault),
        requests: fc.integer({ min: 1, max: 2 }),
        afterMs: fc.option(fc.integer({ min: 0, max: 400 }), { freq: 2 }),
      }),
    ),
  ),
);

for (let seed = 0; seed < SEEDS; seed++) {
  const [name, path] = LISTS[seed % LISTS.length]!;
  const [plan] = fc.sample(strikes, { seed, numRuns: 1, unbiased: true });
  // Every other time the rows have no key, which would hide a repeated one.
  const keyless = Math.floor(seed / LISTS.length + seed) % 2 === 0;

  test(`seed ${seed}, ${path}: ${plan!.map(({ fault }) => fault).join(', ')}`, async () => {
    test.slow();
    const profile = mkdtempSync(join(tmpdir(), 'factpin-faults-'));
    const waiting = [...plan!];
    // A run of many inputs makes more requests, and its faults should meet more than the first input.
    const spacing = name === 'archive' ? 2 : 1;
    let [armed, requests, striking] = [false, 0, Promise.resolve()];
    const onRequest = async (isLast: boolean) => {
      // The last page is held back until every fault has had its turn.
      while (armed && waiting.length && (++requests >= waiting[0]!.requests * spacing || isLast)) {
        const { fault, afterMs } = waiting.shift()!;
        requests = 0;
        const held = afterMs === null || isLast;
        striking = striking.then(() => pause(held ? 0 : afterMs)).then(() => strike(fault));
        if (held) await striking;
        if (!isLast) return;
      }
    };
    const watched = [...history, ...grid, ...archive].map((route): Route => ({
      ...route,
      async reply(visit) {
        const last = name === 'history-details' ? `/${site.data.orders.at(-1)!.number}` : `page=${PAGES}`;
        // Only the last input of the archive has a third page.
        await onRequest(visit.url.href.endsWith(last));
        return route.reply(visit);
      },
    }));
    const site = await startSite(watched);
    site.data.ordersPerPage = name === 'history-details' ? 3 : name === 'history-grid' ? 30 : 10;
    site.data.orders = Array.from({ length: PAGES * site.data.ordersPerPage }, (_, at) => order(at));
    if (name === 'archive') {
      const [cafe, kiosk] = Object.values(site.data.archive);
      site.data.archive = {
        Café: { 2025: cafe![2024]!, 2026: cafe![2026]!.slice(0, 4) },
        Kiosk: { 2025: kiosk![2026]!, 2026: [] },
      };
    }

    const open = async () => {
      const opened = await launch({ profile });
      await opened.grantSite(site.url);
      return opened;
    };
    let extension = await open();
    const signInAside = async () => {
      const page = await extension.context.newPage();
      await signIn(page, site, '/rates');
      await page.close();
    };
    async function strike(fault: (typeof FAULTS)[number]) {
      if (fault === 'worker killed') await killServiceWorker(extension);
      else if (fault === 'login expired') site.sessions.clear();
      else if (fault === 'browser restarted') extension = await extension.close().then(open);
      else {
        const ids = (await tabsOf(extension))
          .filter(({ url }) => url?.startsWith(site.url))
          .map(({ id }) => id!);
        await (
          await extension.controlPage()
        ).evaluate((each) => chrome.tabs.remove(each).catch(() => {}), ids);
      }
    }

    try {
      const page = await extension.context.newPage();
      await signIn(page, site, path);
      const definition = demoDefinition(name);
      if (keyless) delete definition.records[0].key;
      // The count would put doubts to rest, and there must be none.
      if (name !== 'history-scroll') delete definition.expectedCount;
      const tabId = await extension.tabIdOf(page);
      armed = true;
      const runId = await startCrawl(extension, definition, { tabId, waitMs: 4000 });

      const standing = async () => {
        for (;;) {
          const [before, browser] = [striking, extension];
          const header = await halted(browser, runId).catch(() => undefined);
          await striking;
          if (header && before === striking && browser === extension) return header;
        }
      };
      for (let run; (run = await standing()).crawl!.state === 'paused';) {
        expect(run.complete).toBe(false);
        expect(['login', 'interrupted']).toContain(run.crawl!.pause!.reason);
        if (run.crawl!.pause!.reason === 'login') await signInAside();
        await steer(extension, runId, 'resume').catch(() => undefined);
      }

      const run = await storedRun(extension, runId);
      const { orders } = site.data;
      const details = (index: number) => [
        `${site.url}/history/order/${orders[index]!.number}`,
        carrierOf(orders[index]!),
      ];
      expect(waiting).toEqual([]);
      expect(run.traversal.failures).toEqual([]);
      const archived = archiveRows(site.data).map((each) => [
        each.account,
        each.year,
        each.number,
        each.placed,
        each.total,
      ]);
      expect(valuesOf(run)).toEqual(
        name === 'archive'
          ? archived
          : orderRows(site.data).map((row, index) =>
              name === 'history-details' ? [...row, ...details(index)] : row,
            ),
      );
      expect(run.complete).toBe(true);
    } finally {
      await extension.close();
      await site.close();
      rmSync(profile, { recursive: true, force: true });
    }
  });
}
