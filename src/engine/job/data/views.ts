// A list of records as the snapshots that a run stores.
import { withoutTokens } from '../../address-tokens.ts';
import type { Page } from '../../plan/page.ts';
import type { DataView } from '../../tree/data-view.ts';
import { Flag, SnapshotWriter, type Snapshot } from '../../tree/snapshot.ts';
import type { RecordList } from './records.ts';

/** What holds for all the views of a list. */
export type Standing = Omit<DataView, 'url' | 'list' | 'byColumn' | 'index' | 'isLater' | 'goesOn'>;

/** Each has at most so many records, all from one response. `page` is the one that fetched them. */
export function* dataViews(
  list: RecordList,
  standing: Standing,
  page: Pick<Page, 'url' | 'lang'>,
  most = Infinity,
): Generator<Snapshot, undefined> {
  // The forms of a column all give the same values by now, so only the first view keeps them all, for the definition.
  const columns = standing.columns?.map((column) => ({ ...column, forms: column.forms.slice(0, 1) }));
  for (const portion of list.portions) {
    for (let start = portion.start; start < portion.end; start += most) {
      const end = Math.min(start + most, portion.end);
      const writer = new SnapshotWriter('json', page.url);
      writer.open('records', 0, page.lang ? ['lang', page.lang] : []);
      for (let index = start; index < end; index++) {
        // As hidden text, a record loses in a bundle all the members that no value cites.
        writer.open('record', Flag.hidden);
        writer.text(list.storedText(index));
        writer.close();
      }
      writer.close();
      const data: DataView = {
        url: withoutTokens(portion.url),
        list: list.pointer,
        ...(list.isByColumn && { byColumn: true }),
        index: start - portion.start,
        ...standing,
        ...(start > 0 && { columns, seen: undefined, isLater: true }),
        ...(end < list.length && { goesOn: true }),
      };
      yield { ...writer.snapshot, data };
    }
  }
}
