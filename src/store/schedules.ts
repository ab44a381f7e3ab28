// Schedules, and how each last went. Only the service worker changes them.
import browser from 'webextension-polyfill';
import type { ChangeCounts } from '../engine/history/changes.ts';
import type { Timetable } from '../engine/history/timetable.ts';
import type { Problem } from '../protocol/result.ts';
import { announce } from './changes.ts';
import type { Family } from './series.ts';

export interface ScheduleChoice {
  id: string;
  /** Its latest version is the one that runs, so that a repair takes effect. */
  definition: Family;
  url: string;
  timetable: Timetable;
}

/** `at` is in ISO 8601. */
export type Outcome = { at: string } & (
  | { kind: 'failed'; problem: Problem }
  /** `first` had nothing to be compared with. `doubtful` is incomplete, or has drifted. */
  | { kind: 'first' | 'doubtful'; runId: string }
  | { kind: 'same' | 'changed'; runId: string; before: string; counts: ChangeCounts }
);

export interface Schedule extends ScheduleChoice {
  scheduleVersion: 1;
  name: string;
  /** In milliseconds since 1970. It moves on only when a run has ended, so one that was cut off is still due. */
  nextAt: number;
  running?: true;
  /** The site wants a sign-in. `wall` is the page that said so, if it was on the site. */
  waiting?: { triedAt: number; retryAt: number; wall?: string };
  last?: Outcome;
  /** The latest change or failure that the user has not seen. */
  news?: Outcome;
}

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
  announce({ topic: 'schedules' });
  return schedules;
}

/** What the badge and the panel's tab show. */
export function attentionOf(schedules: readonly Schedule[]): 'trouble' | 'changed' | undefined {
  if (schedules.some(({ waiting, news }) => waiting || (news && news.kind !== 'changed'))) return 'trouble';
  return schedules.some(({ news }) => news) ? 'changed' : undefined;
}
