// What a new version of a definition would read from the same pages as the old one.
import { diffRuns } from '../diff/diff.ts';
import type { Column } from '../plan/batch.ts';
import { ONE_PAGE, type Run } from '../run/run.ts';
import { decideVerdict } from '../run/verdict.ts';
import { countChanges, listChanges, type ChangeCounts, type ListedChange } from '../diff/list.ts';
import { addToProfile, type Profile } from './profile.ts';

const SAMPLES = 3;

export interface VersionDifference {
  before: { rows: number; complete: boolean };
  after: { rows: number; complete: boolean };
  /** With the number of values that each has. */
  newColumns: { id: string; filled: number }[];
  lostColumns: string[];
  /** In the columns that both have. */
  counts: ChangeCounts;
  samples: ListedChange[];
}

const profileOf = ({ batches }: Run): Profile | undefined =>
  batches.reduce<Profile | undefined>(addToProfile, undefined);

const isIn = ({ columns }: Run, { id, record }: Pick<Column, 'id' | 'record'>): boolean =>
  columns.some((column) => column.id === id && column.record === record);

export function versionDifference(before: Run, after: Run): VersionDifference {
  const sizeOf = ({ batches, complete }: Run): VersionDifference['before'] => ({
    rows: batches.reduce(
      (sum, { records }) => sum + records.filter(({ parent }) => parent === null).length,
      0,
    ),
    complete,
  });
  // The pages are the same, so a row that the new version lacks is lost, and not merely unseen.
  const diff = after.columns.some((column) => isIn(before, column))
    ? diffRuns(
        { ...before, complete: true, traversal: ONE_PAGE },
        { ...after, ...decideVerdict({}), traversal: ONE_PAGE },
      )
    : { added: [], removed: [], changed: [], notSeen: [] };
  return {
    before: sizeOf(before),
    after: sizeOf(after),
    newColumns: (profileOf(after)?.fields ?? [])
      .filter((field) => !isIn(before, field))
      .map(({ id, filled }) => ({ id, filled })),
    lostColumns: before.columns.filter((column) => !isIn(after, column)).map(({ id }) => id),
    counts: countChanges(diff),
    samples: listChanges(diff, undefined, 0, SAMPLES),
  };
}
