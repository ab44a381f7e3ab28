// How a backup's definitions, schedules and settings meet those that are here. What is here wins.
import { isSaved } from '../../model/versions.ts';
import { isSameDefinition, type DefinitionRecord } from '../../model/registry.ts';
import type { Schedule } from '../../model/schedule.ts';
import type { Settings } from '../settings.ts';
import { DEFINITION } from './contents.ts';

/** This identity has another body here, and an identity may never have two. */
export const CONFLICT = Symbol('conflict');

function mergeDefinition(here: DefinitionRecord, backed: DefinitionRecord): unknown {
  if (!isSameDefinition(here, backed)) return CONFLICT;
  const isInLibrary = (record: DefinitionRecord): boolean => record.status === 'active' && isSaved(record);
  // One that was deleted since comes back, as a deleted run does.
  return isInLibrary(backed) && !isInLibrary(here) ? { ...backed, revision: here.revision + 1 } : undefined;
}

/** A schedule that is overdue waits this long, while the user answers Chrome's prompt for its site. */
const GRACE_MS = 120_000;

function mergeSchedules(here: Schedule[], backed: Schedule[]): unknown {
  const added = backed.filter(({ id }) => !here.some((each) => each.id === id));
  return added.length
    ? [
        ...here,
        ...added.map((each) => ({
          ...each,
          running: undefined,
          waiting: undefined,
          nextAt: Math.max(each.nextAt, Date.now() + GRACE_MS),
        })),
      ]
    : undefined;
}

/** What to store under the key, or undefined to leave it. `hasRuns` is about the time before the restore. */
export function merged(key: string, here: unknown, backed: unknown, hasRuns: boolean): unknown {
  if (key === 'schedules') return mergeSchedules((here ?? []) as Schedule[], backed as Schedule[]);
  if (here !== undefined)
    return key.startsWith(DEFINITION)
      ? mergeDefinition(here as DefinitionRecord, backed as DefinitionRecord)
      : undefined;
  // The backup's limit would delete pages that were saved here without one.
  return key === 'settings' && hasRuns ? { ...(backed as Settings), keepSnapshotsDays: null } : backed;
}
