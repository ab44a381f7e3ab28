import { readFile } from 'node:fs/promises';
import { passWeek } from '../fixtures/site/data.ts';
import { signIn } from '../fixtures/site/sign-in.ts';
import { unwrap } from '../src/model/result.ts';
import { demoDefinition, storedRun, tabsOf } from './crawling.ts';
import { killServiceWorker } from './harness.ts';
import { captureAnew, notSoon, storedRuns } from './history.ts';
import { button, expect, expectAccessible, register, test } from './panel.ts';
import { valuesOf } from './stage.ts';

const orders = JSON.parse(await readFile('fixtures/definitions/orders.json', 'utf8'));
const DAY_MS = 86_400_000;

test('a schedule runs behind the user’s tab, catches up once, and waits for a sign-in', async ({
  extension,
  page,
  site: local,
}) => {
  // A host of its own, since a granted site stays granted for the other specs.
  const site = { ...local, url: local.url.replace('127.0.0.1', 'scheduled.test') };
  const control = await extension.controlPage();
  const badge = (tabId?: number) =>
    control.evaluate((id) => chrome.action.getBadgeText({ tabId: id }), tabId);
  const tabs = () =>
    control.evaluate(async () => (await chrome.tabs.query({})).map(({ id, active }) => [id, active]));
  const stored = () =>
    control.evaluate(async () => (await chrome.storage.local.get<any>('schedules')).schedules[0]);
  const makeOverdue = (days: number) =>
    control.evaluate(async (ms) => {
      const { schedules } = await chrome.storage.local.get<any>('schedules');
      await chrome.storage.local.set({ schedules: [{ ...schedules[0], nextAt: Date.now() - ms }] });
    }, days * DAY_MS);

  await register(extension, { ...orders, match: { urls: [`${site.url}/orders*`] } });
  await signIn(page, site);
  const panel = await extension.clickToolbar(page);
  await captureAnew(extension, panel);
  const schedulesTab = panel.getByRole('button', { name: /^Schedules/ });
  await schedulesTab.click();
  await button(panel, 'New schedule').click();
  await panel.getByLabel('Day').selectOption('Friday');
  await panel.getByLabel('Time').fill('07:30');
  await expectAccessible(panel, 'new schedule');
  // Approved in advance, since Chrome's own prompt cannot be answered without a window. Saving must still ask.
  const settings = await extension.context.newPage();
  await settings.goto('chrome://extensions');
  await settings.evaluate(
    (id) => chrome.developerPrivate.addHostPermission(id, 'http://scheduled.test/*'),
    extension.extensionId,
  );
  await settings.close();
  await page.bringToFront();
  await button(panel, 'Save the schedule').click();
  const item = panel.getByRole('list', { name: 'Schedules' }).getByRole('listitem');
  await expect(item).toContainText(/Every Friday at 7:30.*Not yet.*Next.*7:30/);
  const alarm = await control.evaluate(() => chrome.alarms.get('schedules'));
  expect(alarm!.scheduledTime).toBe((await stored()).nextAt);

  const tabsBefore = await tabs();
  await control.evaluate(() => chrome.tabs.onActivated.addListener(() => (document.title = 'focus moved')));
  passWeek(site.data);
  await makeOverdue(0);
  await control.evaluate(() => chrome.alarms.create('schedules', { when: Date.now() }));
  await expect(item).toContainText('2 changed, 2 added');
  await expect.poll(badge).toBe('NEW');
  expect(await tabs()).toEqual(tabsBefore);
  expect(await control.title()).not.toBe('focus moved');
  await expectAccessible(panel, 'schedule with news');

  const tabId = await extension.tabIdOf(page);
  await extension.call('startRecording', {
    tabId,
    definition: { engine: 'factpin', parser_id: orders.id, version: '1' },
  });
  expect([await badge(tabId), await badge()]).toEqual(['REC', 'NEW']);
  await extension.call('stopRecording', {});
  expect(await badge(tabId)).toBe('NEW');
  await button(panel, 'See what changed').click();
  await expect(panel.getByRole('list', { name: 'Changes' })).toContainText('1233.71');
  await expect.poll(badge).toBe('');
  await button(panel, 'Back').click();

  // Three weeks were missed, and the session has lapsed meanwhile.
  const runCount = (await storedRuns(extension)).length;
  site.sessions.clear();
  await makeOverdue(21);
  await killServiceWorker(extension);
  await extension.call('describeTab', { tabId });
  await expect(item).toContainText('Waiting for you to sign in');
  await expect.poll(badge).toBe('!');
  expect(await storedRuns(extension)).toHaveLength(runCount);
  expect(await tabs()).toEqual(tabsBefore);
  await expectAccessible(panel, 'schedule waiting');
  await killServiceWorker(extension);
  await signIn(page, site);
  await expect(item).toContainText('nothing changed');
  await expect.poll(badge).toBe('');
  expect(await storedRuns(extension)).toHaveLength(runCount + 1);
  expect((await stored()).nextAt).toBeGreaterThan(Date.now());

  await control.evaluate(() => chrome.permissions.remove({ origins: ['http://scheduled.test/*'] }));
  await button(panel, 'Run now').click();
  await expect(item.getByRole('alert')).toContainText('no longer allowed to open scheduled.test');
  await expect.poll(badge).toBe('!');
  await panel.getByRole('button', { name: /^More about/ }).click();
  await panel.getByRole('menuitem', { name: 'Delete' }).click();
  await button(panel, 'Delete').click();
  await expect(panel.getByRole('heading', { name: 'No schedules yet' })).toBeVisible();
  await expect.poll(badge).toBe('');
});

test('a list of many pages is scheduled like any other, and read again without the site', async ({
  extension,
  page,
  site: local,
}) => {
  const site = { ...local, url: local.url.replace('127.0.0.1', 'listed.test') };
  site.data.orders.length = 3;
  site.data.ordersPerPage = 2;
  const details = demoDefinition('history-details');
  const url = site.url + new URL(details.match.urls[0].replace(':*', '').replace(/\*$/, '')).pathname;
  const body = { ...details, match: { urls: [`${url}*`] } };
  await register(extension, body);
  await extension.grantSite(url);
  await signIn(page, site);
  const tabs = (await tabsOf(extension)).length;
  const definition = { engine: 'factpin', parser_id: details.id } as const;
  const timetable = notSoon();
  unwrap(await extension.call('saveSchedule', { id: 'list', definition, url, timetable }));
  unwrap(await extension.call('runScheduleNow', { id: 'list' }));
  const control = await extension.controlPage();
  const last = () =>
    control.evaluate(async () => (await chrome.storage.local.get<any>('schedules')).schedules[0].last);
  await expect.poll(last, { timeout: 40_000 }).toMatchObject({ kind: 'first' });
  expect(await tabsOf(extension)).toHaveLength(tabs);
  unwrap(await extension.call('deleteSchedule', { id: 'list' }));
  const [{ id: runId }] = await storedRuns(extension);
  const crawled = valuesOf(await storedRun(extension, runId));
  expect(crawled.map(([number]) => number)).toEqual(
    expect.arrayContaining(site.data.orders.map(({ number }) => number)),
  );

  site.requests.length = 0;
  const [record] = details.records;
  const follow = { ...record.follow, fields: [{ id: 'Heading', selector: 'h1' }, ...record.follow.fields] };
  await register(extension, { ...body, version: '2', records: [{ ...record, follow }] });
  const again = unwrap(
    await extension.call('runAgain', { runId, definition: { ...definition, version: '2' } }),
  );
  const reread = await storedRun(extension, again.runId);
  const added = reread.columns.findIndex(({ id }) => id === 'Heading');
  expect(reread.complete).toBe(true);
  expect(valuesOf(reread).map((row) => row.toSpliced(added, 1))).toEqual(crawled);
  for (const row of valuesOf(reread)) expect(row[added]).toContain(row[0]);
  expect(site.requests).toEqual([]);
});

test('a schedule that meets an error page fails, and stores no run', async ({
  extension,
  site: local,
  page: _cleanStorage,
}) => {
  const url = `${local.url.replace('127.0.0.1', 'listed.test')}/no-such-page`;
  await register(extension, { factpin: 1, id: 'notice', fields: [{ id: 'note', selector: '.note' }] });
  await extension.grantSite(url);
  const timetable = notSoon();
  const definition = { engine: 'factpin', parser_id: 'notice' } as const;
  unwrap(await extension.call('saveSchedule', { id: 'gone', definition, url, timetable }));
  unwrap(await extension.call('runScheduleNow', { id: 'gone' }));
  const control = await extension.controlPage();
  const stored = () =>
    control.evaluate(async () => JSON.stringify(await chrome.storage.local.get('schedules')));
  await expect.poll(stored).toContain('status 404');
  unwrap(await extension.call('deleteSchedule', { id: 'gone' }));
  expect(await storedRuns(extension)).toEqual([]);
});
