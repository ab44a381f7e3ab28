// Whether a replay has given the rows of its recording.
import { recordDigests, rowsDigest } from '../../run/join/join.ts';
import type { Run } from '../../run/run.ts';

export interface ReplayCheck {
  recorded: number;
  /** Rows of the recording that the replay lacks. */
  missing: number;
  /** Rows of the replay alone, such as those of pages that the user did not open. */
  further: number;
}

/** A row is known by its key where it has one, since a value such as "a minute ago" changes by itself. */
function rowsOf({ batches }: Run): string[] {
  return batches.flatMap((batch) => {
    // A definition without records has one row a page.
    if (batch.columns.every(({ record }) => record === null))
      return batch.facts.length ? rowsDigest(batch) : [];
    const digests = recordDigests(batch);
    const top = batch.records.filter(({ parent }) => parent === null);
    return top.map(({ name, key }, at) => (key === null ? digests[at]! : JSON.stringify([name, key])));
  });
}

export function checkReplay(recording: Run, replay: Run): ReplayCheck {
  const [recorded, replayed] = [rowsOf(recording), rowsOf(replay)];
  const unmatched = new Map<string, number>();
  for (const row of replayed) unmatched.set(row, (unmatched.get(row) ?? 0) + 1);
  let missing = 0;
  for (const row of recorded) {
    const left = unmatched.get(row) ?? 0;
    if (left) unmatched.set(row, left - 1);
    else missing++;
  }
  return { recorded: recorded.length, missing, further: replayed.length - (recorded.length - missing) };
}
