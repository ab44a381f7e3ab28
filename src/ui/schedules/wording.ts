import type { Timetable } from '../../engine/history/timetable.ts';
import type { Problem } from '../../model/result.ts';
import type { Outcome } from '../../model/schedule.ts';
import { countsInWords } from '../changes/wording.ts';

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export function timetableInWords({ every, weekday, hour, minute }: Timetable): string {
  if (every === 'hour') return 'Every hour';
  const time = new Date(2000, 0, 1, hour, minute).toLocaleTimeString([], { timeStyle: 'short' });
  return `Every ${every === 'day' ? 'day' : WEEKDAYS[weekday]} at ${time}`;
}

/** Whether a run that failed did so only when its rows were compared. */
export const isStored = ({ problem }: { problem: Problem }): boolean => problem.code === 'nothing_to_compare';

export function outcomeInWords(outcome: Outcome): string {
  if (outcome.kind === 'changed') return countsInWords(outcome.counts);
  if (outcome.kind === 'same')
    return ['nothing changed', countsInWords(outcome.counts)].filter(Boolean).join(', ');
  if (outcome.kind === 'failed') return isStored(outcome) ? 'stored, but not compared' : 'failed';
  return outcome.kind === 'first' ? 'nothing to compare with' : 'not compared';
}
