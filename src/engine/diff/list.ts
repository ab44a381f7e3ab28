// A diff as one list that can be shown a part at a time.
import type { Diff, RecordChange } from './diff.ts';

/** In the order of the list. */
export const CHANGE_KINDS = ['changed', 'added', 'removed', 'notSeen'] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];
export type ChangeCounts = Record<ChangeKind, number>;
export type ListedChange = RecordChange & { kind: ChangeKind };

export function countChanges({ changed, added, removed, notSeen }: Diff): ChangeCounts {
  return { changed: changed.length, added: added.length, removed: removed.length, notSeen: notSeen.length };
}

export const totalOf = (counts: ChangeCounts): number =>
  CHANGE_KINDS.reduce((sum, kind) => sum + counts[kind], 0);

/** What was not seen may be as it was, so it is no change. */
export const hasChanges = ({ changed, added, removed }: ChangeCounts): boolean =>
  changed + added + removed > 0;

/** Entries `start` to `end - 1` of one kind, or of all. */
export function listChanges(
  diff: Diff,
  only: ChangeKind | undefined,
  start: number,
  end: number,
): ListedChange[] {
  let first = 0;
  return (only ? [only] : CHANGE_KINDS).flatMap((kind) => {
    const part = diff[kind].slice(Math.max(start - first, 0), Math.max(end - first, 0));
    first += diff[kind].length;
    return part.map((change) => ({ ...change, kind }));
  });
}
