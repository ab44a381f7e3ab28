/**
 * The clock of the schedules. Whatever wakes the service worker, it runs those that are due, one at a time, and sets
 * one alarm for the next. A time that passed while the browser was closed is simply still due, so it is caught up once.
 */
import browser from 'webextension-polyfill';
import { pathOf } from '../../engine/addresses.ts';
import { nextTime } from '../../engine/history/timetable.ts';
import { fail } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { expireSnapshots } from '../../store/retention.ts';
import { changeSchedules, DUE_ALARM, readSchedules } from '../../store/schedules.ts';
import { newsAfter, troubleAfterNews, type Schedule, type ScheduleChoice } from '../../model/schedule.ts';
import { readSettings } from '../../store/settings.ts';
import { isGranted } from '../tabs/access.ts';
import { keptAwake } from '../awake.ts';
import { showAttention } from './badge.ts';
import { runOnce } from './scheduled-run.ts';
import { isOwnTab } from '../tabs/open.ts';
import { latestVersion } from '../../store/definitions/latest-version.ts';

const TIDY_ALARM = 'tidy';
/** The alarm repeats until it is moved, which wakes a service worker that was stopped in the middle of a run. */
const WATCHDOG_MINUTES = 1;
/** A sign-in that loads no page goes unnoticed, so a waiting schedule looks again this often. */
const RETRY_MS = 3_600_000;
/** And no more often than this while the user is on other pages of the site. */
const BROWSING_RETRY_MS = 30_000;
/** A computer that has just woken may have no network yet, so a first failure gets a second try. */
const SECOND_TRY_MS = 600_000;

const dueAt = ({ nextAt, waiting, running }: Schedule): number =>
  running ? 0 : waiting ? Math.min(nextAt, waiting.retryAt) : nextAt;

async function follow(schedules: Schedule[]): Promise<void> {
  watchSignIns(schedules.some(({ waiting }) => waiting));
  const when = Math.min(...schedules.map(dueAt));
  const alarm = when > Date.now() ? { when } : { delayInMinutes: WATCHDOG_MINUTES };
  await Promise.all([
    showAttention(schedules),
    schedules.length
      ? browser.alarms.create(DUE_ALARM, { ...alarm, periodInMinutes: WATCHDOG_MINUTES })
      : browser.alarms.clear(DUE_ALARM),
  ]);
}

async function update(id: string, change: (schedule: Schedule) => Partial<Schedule>): Promise<void> {
  await follow(
    await changeSchedules((all) => all.map((each) => (each.id === id ? { ...each, ...change(each) } : each))),
  );
}

async function run(schedule: Schedule): Promise<void> {
  await update(schedule.id, () => ({ running: true }));
  const { outcome, wall, isOtherList = false } = await runOnce(schedule);
  await update(schedule.id, (current) => {
    const now = Date.now();
    let nextAt = nextTime(current.timetable, now);
    if (outcome?.kind === 'failed' && current.last?.kind !== 'failed')
      nextAt = Math.min(nextAt, now + SECOND_TRY_MS);
    return {
      running: undefined,
      nextAt,
      waiting: wall && { triedAt: now, retryAt: now + RETRY_MS, wall: wall.url },
      last: outcome ?? current.last,
      // The wait for a sign-in has a notice of its own.
      news: outcome && !wall ? newsAfter(current, outcome, isOtherList) : current.news,
    };
  });
}

const inTurn = (work: () => Promise<void>): Promise<void> => navigator.locks.request('scheduled-run', work);

function runDue(): Promise<void> {
  return inTurn(async () => {
    for (const { id } of await readSchedules()) {
      // It may have been changed or deleted while another ran.
      const schedule = (await readSchedules()).find((each) => each.id === id);
      if (schedule && dueAt(schedule) <= Date.now()) await run(schedule);
    }
    await follow(await readSchedules());
  });
}

/** When to look again, now that the user has come to `url`. */
function retryAfterVisit({ waiting, url: wanted }: Schedule, url: string): number {
  if (!waiting || sitePatternOf(url) !== sitePatternOf(wanted)) return Infinity;
  if (pathOf(url) === pathOf(wanted)) return 0;
  return pathOf(url) === pathOf(waiting.wall) ? Infinity : waiting.triedAt + BROWSING_RETRY_MS;
}

/** The user's own tab is never touched: they may be halfway through signing in. */
function onTabUpdated(
  tabId: number,
  change: browser.Tabs.OnUpdatedChangeInfoType,
  { url, status }: browser.Tabs.Tab,
): void {
  if (!url || status !== 'complete' || !(change.status || change.url)) return;
  void keptAwake(async () => {
    if (await isOwnTab(tabId)) return;
    await inTurn(async () => {
      for (const schedule of await readSchedules()) {
        const retryAt = retryAfterVisit(schedule, url);
        if (retryAt < dueAt(schedule))
          await update(schedule.id, () => ({ waiting: { ...schedule.waiting!, retryAt } }));
      }
    });
    await runDue();
  });
}

/** This would wake the service worker for every tab, so it is on only while a schedule waits. */
function watchSignIns(on: boolean): void {
  browser.tabs.onUpdated[on ? 'addListener' : 'removeListener'](onTabUpdated);
}

async function tidy(): Promise<void> {
  const { keepSnapshotsDays } = await readSettings();
  if (keepSnapshotsDays !== null) await expireSnapshots(keepSnapshotsDays);
}

/** Called as the service worker starts, before anything is awaited. */
export function startSchedules(): void {
  browser.alarms.onAlarm.addListener(({ name }) => void keptAwake(name === TIDY_ALARM ? tidy : runDue));
  watchSignIns(true);
  void keptAwake(async () => {
    // Chrome may forget alarms when it restarts.
    if (!(await browser.alarms.get(TIDY_ALARM)))
      await browser.alarms.create(TIDY_ALARM, { delayInMinutes: 1, periodInMinutes: 6 * 60 });
    await runDue();
  });
}

export async function saveSchedule(choice: ScheduleChoice): Promise<void> {
  if (!(await isGranted(choice.url)))
    fail(
      'site_not_granted',
      'A schedule opens the site by itself, and needs your permission for that.',
      'Save again, and choose Allow.',
    );
  const { name } = await latestVersion(choice.definition);
  const saved = {
    ...choice,
    scheduleVersion: 1,
    name,
    nextAt: nextTime(choice.timetable, Date.now()),
  } as const;
  await follow(
    await changeSchedules((all) =>
      all.some(({ id }) => id === choice.id)
        ? all.map((each) => (each.id === choice.id ? { ...each, ...saved } : each))
        : [...all, saved],
    ),
  );
}

export async function deleteSchedule(id: string): Promise<void> {
  await follow(await changeSchedules((all) => all.filter((each) => each.id !== id)));
}

export async function runScheduleNow(id: string): Promise<void> {
  await update(id, () => ({ running: true }));
  void keptAwake(runDue);
}

export function dismissNews(id: string): Promise<void> {
  return update(id, (schedule) => ({ news: troubleAfterNews(schedule) }));
}
