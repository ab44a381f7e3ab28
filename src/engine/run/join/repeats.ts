// One row may come up under several filters. Equal rows within one list are twins and all stay; over several lists, a
// row is kept as often as the list that has it most often.
import type { Batch } from '../../plan/batch.ts';
import type { Pager } from '../../signs/signs.ts';
import { figure } from '../../wording.ts';
import type { Issue } from '../run.ts';
import { digestOf, DigestSet } from './digests.ts';
import { recordDigests } from './join.ts';

/** What one batch changed. JSON, so that a checkpoint can hold it. */
export interface RepeatsChange {
  startsList: boolean;
  rows: string[];
}

export class Repeats {
  /** Each row with the number of its copy. */
  readonly #kept = new DigestSet();
  /** How often the list in hand has had each row. */
  readonly #copies = new Map<string, number>();

  /** The ids of the batch's top-level records that an earlier list has given. A further page does not start a list. */
  find(batch: Batch, startsList: boolean): { ids: Set<string>; change: RepeatsChange } {
    const change = { startsList, rows: recordDigests(batch) };
    const isRepeat = this.apply(change);
    const top = batch.records.filter(({ parent }) => parent === null);
    return { ids: new Set(top.filter((_, at) => isRepeat[at]).map(({ id }) => id)), change };
  }

  apply({ startsList, rows }: RepeatsChange): boolean[] {
    if (startsList) this.#copies.clear();
    return rows.map((row) => {
      const copy = this.#copies.get(row) ?? 0;
      this.#copies.set(row, copy + 1);
      return !this.#kept.add(copy ? digestOf([row, copy]) : row);
    });
  }
}

/** Whether the pagers of two views in a row show that the second is the next page of the first. */
export function isNextPage(before: Pager | undefined, after: Pager | undefined): boolean {
  if (before?.current && after?.current) return after.current === before.current + 1;
  // A filter goes back to the first page, which has no Previous.
  return !!before?.next && !!after?.previous;
}

/** For rows without a key, which may be different things that look alike. */
export function repeatsDoubt(count: number, url: string): Issue {
  const rows = count === 1 ? '1 row was' : `${figure(count)} rows were`;
  const message = `${rows} equal to a row under another filter, and kept once. If they are different things, add a column that tells them apart.`;
  return { code: 'possible_repeat', message, url };
}
