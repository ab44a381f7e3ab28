// A list that grows shows all its rows again after each step. The page is told which are stored, and leaves them out.
import { groupBy } from '../grouping.ts';
import type { Batch } from '../plan/batch.ts';
import type { PageResult } from '../run/crawl-plan.ts';
import { attributeOf, isElement } from '../tree/tree.ts';
import type { View } from './tab/view.ts';

/** A view with fewer rows than this is small enough as it is. */
const LEAST_ROWS = 40;
/** So many of the last rows are read again, so that the next view can be joined to this one. */
const SHARED_ROWS = 2;

function rowValues({ records, facts }: Batch): string[] {
  const byRecord = groupBy(facts, ({ groupKey }) => groupKey);
  return records
    .filter(({ parent }) => parent === null)
    .map(({ id }) => JSON.stringify(byRecord.get(id)?.map(({ value }) => value)));
}

/** For two views of which the later may leave out rows that the earlier had. */
export const endsAlike = (now: PageResult, before: PageResult): boolean =>
  now.size === before.size && rowValues(now.batch).at(-1) === rowValues(before.batch).at(-1);

/** The positions of the rows that the next view need not have. */
export function storedRows({ result, source }: View): number[] {
  const { rows, tree } = source!.page;
  const { records } = result.batch;
  const isPlain = !result.signs?.grid && records.every(({ name }) => name === records[0]!.name);
  if (!result.signs || !isPlain || (rows.length < LEAST_ROWS && !result.omittedRows)) return [];
  if (new Set(rows).size < records.length) return [];
  const inList = tree.nodes.slice(rows[0]?.index, rows.at(-1)?.end);
  if (inList.some((node) => isElement(node) && attributeOf(node, 'rowspan'))) return [];
  // The shared rows begin with one that equals no other, so that they fit in one place only.
  const values = rowValues(result.batch);
  const copies = groupBy(values, (value) => value);
  const first = values.findLastIndex(
    (value, at) => at <= values.length - SHARED_ROWS && copies.get(value)!.length === 1,
  );
  return rows.slice(0, Math.max(first, 0)).map(({ index }) => index);
}
