// Hidden tabs, throttled as they are for users.
import { expect, test as plainTest } from '@playwright/test';
import { grid } from '../fixtures/site/pages/grid.ts';
import { history } from '../fixtures/site/pages/history.ts';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { loadExtension, startChromium } from './chromium.ts';
import { demoDefinition, orderRows } from './crawling.ts';
import { listDefinition, valuesOf } from './stage.ts';

const drawing = (schedule: string) => `<!doctype html><ul id="list"></ul><script>
  function draw() {
    for (let row = 0; row < 20; row++) list.append(Object.assign(document.createElement('li'), { textContent: list.children.length }));
    if (list.children.length < 200) ${schedule};
  }
  draw();
</script>`;
const DRAWN = { frames: drawing('requestAnimationFrame(draw)'), timers: drawing('setTimeout(draw, 30)') };

const test = plainTest.extend<{ browsing: Awaited<ReturnType<typeof browse>> }>({
  async browsing({}, use) {
    const routes = Object.entries(DRAWN).map(([name, body]) => ({
      path: new RegExp(`^/${name}$`),
      reply: () => ({ body }),
    }));
    const site = await startSite([...history, ...grid, ...routes].map((route) => ({ ...route, open: true })));
    const chromium = startChromium();
    await browse(chromium, site)
      .then(use)
      .finally(async () => {
        await chromium.close();
        await site.close();
      });
  },
});

async function browse(chromium: ReturnType<typeof startChromium>, site: Site) {
  const { id, ...extension } = await loadExtension(chromium);
  const settings = await chromium.open('chrome://extensions/', 'chrome.developerPrivate');
  await settings(`chrome.developerPrivate.addHostPermission('${id}', 'http://127.0.0.1/*')`);
  await extension.control(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
  return { site, ...extension };
}

test('a hidden tab pauses the scrolling, which goes on when the tab is shown', async ({ browsing }) => {
  const { site, control, call, define, stored } = browsing;
  const definition = await define({ ...demoDefinition('history-scroll'), expectedCount: undefined });
  const tabId = await control(
    `chrome.tabs.create({ url: '${site.url}/history/scroll', active: false }).then(({ id }) => id)`,
  );
  await expect.poll(() => control(`chrome.tabs.get(${tabId}).then(({ status }) => status)`)).toBe('complete');
  const runId = 'hidden';
  await call('startCrawl', { runId, definition, tabId, waitMs: 1500 });

  const { crawl, complete } = await call('awaitCrawl', { runId });
  expect(crawl).toMatchObject({
    state: 'paused',
    pause: { reason: 'hidden', tabId },
    progress: { rows: 12 },
  });
  expect(complete).toBe(false);

  await control(`chrome.tabs.update(${tabId}, { active: true })`);
  await expect.poll(() => call('awaitCrawl', { runId }, '.crawl.state'), { timeout: 40_000 }).toBe('ended');
  const run = await stored(runId);
  expect(valuesOf(run)).toEqual(orderRows(site.data));
  expect(run.complete).toBe(true);
});

test('a run without a tab reads a paged grid in a window of its own, and closes that', async ({
  browsing,
}) => {
  const { site, control, call, define, stored } = browsing;
  const definition = await define({ ...demoDefinition('history-grid'), paging: { type: 'next' } });
  const windows = () => control('chrome.windows.getAll().then(({ length }) => length)');
  const before = await windows();
  await call('startCrawl', { runId: 'grid', definition, url: `${site.url}/history/grid?size=25` });
  expect(await call('awaitCrawl', { runId: 'grid' }, '.verdict.result')).toBe('complete');
  expect(valuesOf(await stored('grid'))).toEqual(orderRows(site.data));
  await expect.poll(windows).toBe(before);
});

test('a page that draws its rows in portions is read whole in a hidden tab', async ({ browsing }) => {
  const { site, control, call, define, stored } = browsing;
  const definition = await define(listDefinition());
  for (const runId of Object.keys(DRAWN)) {
    await call('startCrawl', { runId, definition, url: `${site.url}/${runId}` });
    expect(await call('awaitCrawl', { runId }, '.verdict.result')).toBe('complete');
    expect(valuesOf(await stored(runId)).flat()).toEqual(
      Array.from({ length: 200 }, (_, row) => String(row)),
    );
  }
  await expect.poll(() => control('chrome.scripting.getRegisteredContentScripts()')).toEqual([]);
});
