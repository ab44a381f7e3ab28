// Schedules, and how each last went. Only the service worker changes them.
import browser from 'webextension-polyfill';
import { emit } from './events.ts';
import { troubleAfterNews, type Schedule } from '../model/schedule.ts';

/** When it rings, the service worker runs what is due and sets it for the next. */
export const DUE_ALARM = 'schedules';

export async function readSchedules(): Promise<Schedule[]> {
  return ((await browser.storage.local.get('schedules')).schedules as Schedule[] | undefined) ?? [];
}

export async function changeSchedules(change: (schedules: Schedule[]) => Schedule[]): Promise<Schedule[]> {
  const schedules = await navigator.locks.request('schedules', async () => {
    const changed = change(await readSchedules());
    await browser.storage.local.set({ schedules: changed });
    return changed;
  });
  emit({ topic: 'schedules' });
  return schedules;
}

/** What the badge and the panel's tab show. */
export function attentionOf(schedules: readonly Schedule[]): 'trouble' | 'changed' | undefined {
  const needsUser = (each: Schedule): unknown =>
    each.waiting ?? troubleAfterNews(each) ?? (each.news && each.news.kind !== 'changed');
  if (schedules.some(needsUser)) return 'trouble';
  return schedules.some(({ news }) => news) ? 'changed' : undefined;
}
