// Playwright keeps every tab that it is attached to visible, so this test speaks to Chromium itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { expect, test as plainTest } from '@playwright/test';
import { history } from '../fixtures/site/pages/history.ts';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { findChrome } from '../src/node/browser/find.ts';
import { demoDefinition, orderRows } from './crawling.ts';
import { OFFLINE } from './harness.ts';
import { listDefinition, valuesOf } from './stage.ts';

function startChromium(profile: string) {
  const flags = [
    '--headless',
    '--remote-debugging-pipe',
    '--enable-unsafe-extension-debugging',
    '--no-first-run',
  ];
  const quiet = ['--disable-background-networking', '--disable-component-update', ...OFFLINE];
  const root = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(
    findChrome()!,
    [...flags, ...quiet, ...root, `--user-data-dir=${profile}`, 'about:blank'],
    {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
    },
  );
  const waiting = new Map<number, (message: any) => void>();
  let unread = '';
  (child.stdio[4] as Readable).setEncoding('utf8').on('data', (text: string) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop()!;
    for (const message of messages.map((each) => JSON.parse(each))) waiting.get(message.id)?.(message);
  });
  const send = (method: string, params: object = {}, sessionId?: string) =>
    new Promise<any>((done, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : done(result)));
      (child.stdio[3] as Writable).write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  /** Opens a page once `ready` is defined there, and returns what evaluates in it. */
  const open = async (url: string, ready: string) => {
    const { targetId } = await send('Target.createTarget', { url });
    const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
    const evaluate = async (expression: string) =>
      (
        await send(
          'Runtime.evaluate',
          { expression, awaitPromise: true, returnByValue: true, userGesture: true },
          sessionId,
        )
      ).result.value;
    await expect.poll(() => evaluate(`!!${ready}`).catch(() => false)).toBe(true);
    return evaluate;
  };
  const close = () => {
    void send('Browser.close');
    return once(child, 'exit');
  };
  return { send, open, close };
}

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
    const site = await startSite([...history, ...routes].map((route) => ({ ...route, open: true })));
    const profile = mkdtempSync(join(tmpdir(), 'factpin-hidden-'));
    const chromium = startChromium(profile);
    await browse(chromium, site)
      .then(use)
      .finally(async () => {
        await chromium.close();
        await site.close();
        rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
      });
  },
});

async function browse(chromium: ReturnType<typeof startChromium>, site: Site) {
  const { id } = await chromium.send('Extensions.loadUnpacked', { path: resolve('dist/extension') });
  const settings = await chromium.open('chrome://extensions/', 'chrome.developerPrivate');
  await settings(`chrome.developerPrivate.addHostPermission('${id}', 'http://127.0.0.1/*')`);
  const control = await chromium.open(`chrome-extension://${id}/control.html`, 'chrome.permissions');
  await control(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
  const call = (name: string, request: object, more = '') =>
    control(
      `chrome.runtime.sendMessage(${JSON.stringify({ channel: 'panel', name, request })}).then(({ value }) => value${more})`,
    );
  async function define(body: object) {
    const text = JSON.stringify(body);
    await expect.poll(() => call('importDefinition', { text })).toHaveProperty('ref');
    return call('importDefinition', { text }, '.ref');
  }
  const stored = async (runId: string) =>
    JSON.parse(await call('buildExport', { runId, format: 'run' }, '.blob.text()'));
  return { site, control, call, define, stored };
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
