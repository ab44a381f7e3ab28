// What a detail page adds to its row. One that has paging adds its fields once, and the lines of each of its pages.
import type { Batch } from '../../plan/batch.ts';
import type { AddResult, PageIssue, PageResult, Visit } from '../crawl-plan.ts';
import { Joiner, renameRecords, type JoinMode, type JoinState } from './join.ts';

/** JSON, so that a checkpoint can hold it. */
export interface DetailChange {
  list: string;
  join: JoinState;
}

const NO_LINES: PageIssue = {
  code: 'empty_page',
  message: 'Next led to a page without rows. Check that you are signed in.',
};

/** The page's records as a list of their own, without the one that stands for the row. */
function linesOf(page: Batch, standIn: string): Batch {
  const lines = renameRecords(page, (id) => (id === standIn ? undefined : id), false);
  return { ...lines, records: lines.records.map((record) => ({ ...record, parent: record.parent ?? null })) };
}

export class DetailPages {
  /** For each row whose detail page has led on. */
  readonly #joiners = new Map<string, Joiner>();

  apply({ list, join }: DetailChange): void {
    (this.#joiners.get(list) ?? this.#joiners.set(list, new Joiner()).get(list)!).apply(join);
  }

  add(
    visit: Visit,
    owner: string,
    result: PageResult,
    mode: JoinMode,
  ): Omit<AddResult, 'change'> & { batch: Batch; change?: DetailChange } {
    const page = result.batch;
    const standIn = page.records[0]?.id;
    const list = `${visit.stage} ${owner}`;
    const earlier = this.#joiners.get(list);
    const idOf = (id: string): string => `d${visit.id}/${id}`;
    const joiner = earlier ?? (result.control === 'usable' ? new Joiner() : undefined);
    const joined = standIn === undefined ? undefined : joiner?.join(linesOf(page, standIn), mode);
    if (joiner) this.#joiners.set(list, joiner);
    const change = joined && { list, join: joined.change };
    if (!earlier || !joined) {
      const ownerOf = (id: string): string => (id === standIn ? owner : idOf(id));
      const renamed = renameRecords(page, ownerOf);
      const batch = { ...renamed, records: renamed.records.slice(1) };
      return { batch, change, rows: batch.records.length, ownerOf, faults: [] };
    }
    const lines = renameRecords(joined.batch, idOf);
    const records = lines.records.map((record) => ({ ...record, parent: record.parent ?? owner }));
    return {
      batch: { ...lines, records },
      change,
      rows: records.length,
      ownerOf: (id) => {
        const line = id === standIn ? undefined : joined.idOf(id);
        return line && idOf(line);
      },
      faults: page.records.length > 1 ? [] : [NO_LINES],
    };
  }
}
