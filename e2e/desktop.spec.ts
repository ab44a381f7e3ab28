// Chromium with a window, as users have it: its real prompt for a site, throttled tabs, and upgrades to https.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, test } from '@playwright/test';
import { startSite } from '../fixtures/site/server.ts';
import { loadExtension, startChromium } from './chromium.ts';
import { start } from './programs.ts';
import { listDefinition, valuesOf } from './stage.ts';

const MISSING = ['Xvfb', 'xdotool'].filter((program) => spawnSync(program, ['-help']).error);

/** Chrome tries https first only on a name that could have a certificate. It is mapped to the test's own servers. */
const HOST = 'portal.example.com';

/** Rows come by timers, which a hidden tab gets once a second. The page reports how it was shown. */
const PAGE = `<!doctype html><ul id="list"></ul><script>
  fetch('/shown?' + document.visibilityState);
  function draw() {
    for (let row = 0; row < 10; row++) list.append(Object.assign(document.createElement('li'), { textContent: list.children.length }));
    if (list.children.length < 50) setTimeout(draw, 30);
  }
  draw();
</script>`;

test("a schedule runs in a hidden tab once the user has accepted Chrome's prompt", async () => {
  if (MISSING.length) console.warn(`Skipping the test with a window: install ${MISSING.join(' and ')}.`);
  test.skip(MISSING.length > 0);
  test.setTimeout(180_000);
  const site = await startSite([
    { path: '/list', open: true, reply: () => ({ body: PAGE }) },
    { path: '/shown', open: true, reply: () => ({}) },
  ]);
  let upgrades = 0;
  const noHttps = createServer((socket) => (upgrades++, socket.destroy())).listen(0, '127.0.0.1');
  await once(noHttps, 'listening');
  const screen = start('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x800x24']);
  let chromium: ReturnType<typeof startChromium> | undefined;
  try {
    await expect.poll(() => screen.output.stdout).toMatch(/^\d+\n/);
    const display = `:${screen.output.stdout.trim()}`;
    const xdotool = (...args: string[]) => start('xdotool', args, { env: { DISPLAY: display } }).ended;
    const rules = `--host-resolver-rules=MAP ${HOST}:443 127.0.0.1:${(noHttps.address() as AddressInfo).port}, MAP ${HOST} ${new URL(site.url).host}, MAP * ~NOTFOUND`;
    chromium = startChromium([rules, '--window-position=0,0', '--window-size=1280,800'], display);
    const { control, call, define, stored } = await loadExtension(chromium);
    const timetable = { every: 'day', weekday: 0, hour: 3, minute: 0 };
    const choice = {
      id: 'daily',
      definition: await define(listDefinition()),
      url: `http://${HOST}/list`,
      timetable,
    };
    const schedules = () =>
      control(`chrome.storage.local.get('schedules').then(({ schedules }) => schedules)`);
    await call('saveSchedule', choice);
    expect(await schedules()).toBeUndefined();

    await control(
      `void chrome.permissions.request({ origins: ['http://${HOST}/*'] }).then((yes) => (self.answer = yes))`,
    );
    // With no window manager, the keyboard goes to the window under the pointer.
    await xdotool('mousemove', '640', '200');
    await expect(async () => {
      // Chrome ignores keys for a moment after the prompt opens. It starts on Deny.
      await xdotool('sleep', '2', 'key', 'Tab', 'sleep', '0.3', 'key', 'Return', 'sleep', '1');
      expect(await control('self.answer')).toBe(true);
    }).toPass({ timeout: 30_000 });

    await call('saveSchedule', choice);
    await control(
      `chrome.storage.local.set({ schedules: [${JSON.stringify({ ...(await schedules())[0], nextAt: 0 })}] })`,
    );
    await control(`chrome.alarms.create('schedules', { when: Date.now() })`);
    await expect.poll(async () => (await schedules())[0].last, { timeout: 90_000 }).toBeDefined();
    const [{ last }] = await schedules();
    expect(last).toMatchObject({ kind: 'first' });
    expect(valuesOf(await stored(last.runId)).flat()).toEqual(
      Array.from({ length: 50 }, (_, row) => String(row)),
    );
    expect(site.requests).toContain('GET /shown?hidden');
    expect(upgrades).toBeGreaterThan(0);
  } finally {
    await chromium?.close();
    screen.child.kill();
    noHttps.close();
    await Promise.all([screen.ended, site.close()]);
  }
});
