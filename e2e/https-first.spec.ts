import { expect, test } from '@playwright/test';
import { startSite } from '../fixtures/site/server.ts';
import { loadExtension, startChromium } from './chromium.ts';
import { listDefinition } from './stage.ts';

/** Chrome warns only of a name that could have a certificate. It is mapped to the test's own server. */
const HOST = 'portal.example.com';

test("Chrome's warning for a site without HTTPS is named as the cause", async () => {
  const site = await startSite([{ path: '/list', open: true, reply: () => ({ body: '<li>Row' }) }]);
  const rules = `--host-resolver-rules=MAP ${HOST} ${new URL(site.url).host}, MAP * ~NOTFOUND`;
  const chromium = startChromium([rules], undefined, { https_first_balanced_mode_enabled: true });
  try {
    const { id, control, call, define } = await loadExtension(chromium);
    const settings = await chromium.open('chrome://extensions/', 'chrome.developerPrivate');
    await settings(`chrome.developerPrivate.addHostPermission('${id}', 'http://${HOST}/*')`);
    await control(`chrome.permissions.request({ origins: ['http://${HOST}/*'] })`);
    const timetable = { every: 'day', weekday: 0, hour: 3, minute: 0 };
    const definition = await define(listDefinition());
    await call('saveSchedule', { id: 'daily', definition, url: `http://${HOST}/list`, timetable });
    const schedule = () =>
      control(`chrome.storage.local.get('schedules').then(({ schedules }) => schedules[0])`);
    await control(
      `chrome.storage.local.set({ schedules: [${JSON.stringify({ ...(await schedule()), nextAt: 0 })}] })`,
    );
    await control(`chrome.alarms.create('schedules', { when: Date.now() })`);
    await expect
      .poll(async () => (await schedule()).last?.problem, { timeout: 45_000 })
      .toMatchObject({ code: 'insecure_site', nextStep: expect.stringContaining('Continue to site') });
    expect(site.requests).toEqual([]);
  } finally {
    await chromium.close();
    await site.close();
  }
});
