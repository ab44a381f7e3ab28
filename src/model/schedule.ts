import type { ChangeCounts } from '../engine/diff/list.ts';
import type { Timetable } from '../engine/history/timetable.ts';
import type { Problem } from './result.ts';
import type { DefinitionId } from './run-history.ts';

export interface ScheduleChoice {
  id: string;
  /** Its latest version is the one that runs, so that a repair takes effect. */
  definition: DefinitionId;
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
  /** What the user has not seen. A change stays here until they have, whatever fails after it. */
  news?: Outcome;
}

const isTrouble = ({ kind }: Outcome): boolean => kind === 'failed' || kind === 'doubtful';

/** A failure that came after an unread change, and is told beside it. */
export const troubleAfterNews = ({ news, last }: Schedule): Outcome | undefined =>
  news?.kind === 'changed' && last && isTrouble(last) ? last : undefined;

/** The news once a run has ended. `isOtherList` says that it read another list than the run before. */
export function newsAfter({ news }: Schedule, ended: Outcome, isOtherList: boolean): Outcome | undefined {
  if (ended.kind === 'changed') return ended;
  if (news?.kind === 'changed') return news;
  // A failure is no news once a later run has worked.
  if (isTrouble(ended) || isOtherList) return ended;
  return news?.kind === 'first' ? news : undefined;
}
