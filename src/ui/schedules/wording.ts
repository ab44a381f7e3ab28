import type { Timetable } from '../../engine/history/timetable.ts';
import type { Outcome } from '../../model/schedule.ts';
import { countsInWords } from '../changes/wording.ts';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export function timetableInWords({ every, weekday, hour, minute }: Timetable): string {
  if (every === 'hour') return 'Every hour';
  const time = new Date(2000, 0, 1, hour, minute).toLocaleTimeString([], { timeStyle: 'short' });
  return `Every ${every === 'day' ? 'day' : WEEKDAYS[weekday]} at ${time}`;
}

export function outcomeInWords(outcome: Outcome): string {
  if (outcome.kind === 'changed') return countsInWords(outcome.counts);
  return { failed: 'failed', first: 'captured', doubtful: 'captured', same: 'nothing changed' }[outcome.kind];
}
