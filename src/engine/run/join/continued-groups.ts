// A group of rows may go on over a page break, or scroll past its heading. Its rows still get that heading's values.
import { groupBy } from '../../grouping.ts';
import type { Batch, BatchRecord, Evidence, Fact } from '../../plan/batch.ts';
import { NO_HEADING } from '../../plan/groups.ts';
import { completenessOf } from '../../plan/resolution.ts';
import type { PageResult, Visit } from '../crawl-plan.ts';
import { digestOf } from './digests.ts';
import type { JoinMode } from './join.ts';

/** A scrolled view is recognised by this many rows at the end of the one before. */
const REMEMBERED_ROWS = 200;

/** What one view leaves to the next. JSON, so that a checkpoint can hold it. */
export interface OpenGroups {
  visit: number;
  /** By field, the value of the last heading so far. */
  open: [field: string, fact: Fact | null][];
  /** The view's last rows, as digests without their headings' values, in runs that share those values. */
  runs: { rows: string[]; facts: Fact[] }[];
}

/** A location points into its own batch's snapshot, so the place on the earlier page is given in words. */
function fromEarlierPage(fact: Fact, groupKey: string): Fact {
  const evidences = fact.evidences.map(({ location, ...evidence }): Evidence => {
    const applicability = `The heading on an earlier page, at ${location?.nodePath}`;
    return location ? { ...evidence, applicability } : evidence;
  });
  return { ...fact, groupKey, evidence: evidences[0]!, evidences };
}

function digester({ facts }: Batch, headed: ReadonlySet<string>): (record: BatchRecord) => string {
  const own = groupBy(
    facts.filter(({ field }) => !headed.has(field)),
    ({ groupKey }) => groupKey,
  );
  return ({ id }) => digestOf(own.get(id)?.map(({ field, value }) => [field, value]) ?? []);
}

/** The heading's values of the rows with which this view overlaps the one before, if only one heading fits. */
function overlappedFacts({ runs }: OpenGroups, rows: readonly string[]): Fact[] {
  const before = runs.flatMap((run) => run.rows.map((row) => ({ row, run })));
  const starts = before.filter((_, start) =>
    before.slice(start, start + rows.length).every(({ row }, at) => row === rows[at]),
  );
  return new Set(starts.map(({ run }) => run)).size === 1 ? starts[0]!.run.facts : [];
}

function withKeys(batch: Batch, facts: readonly Fact[]): BatchRecord[] {
  const byRecord = groupBy(facts, ({ groupKey }) => groupKey);
  return batch.records.map((record) => {
    const values = batch.columns
      .filter((column) => column.key && column.record === record.name)
      .map(({ id }) => byRecord.get(record.id)?.find(({ field }) => field === id)?.value ?? null);
    if (values.every((value) => value === null)) return record;
    return { ...record, key: values.length === 1 ? values[0]! : JSON.stringify(values) };
  });
}

/** Gives each of `known` to the rows that come before the page's first heading for its field. */
function withHeadings(batch: Batch, known: readonly Fact[]): Batch {
  const lacking = batch.resolutions.filter(({ code }) => code === NO_HEADING);
  const settled = new Set<unknown>();
  const added = known.flatMap((fact) => {
    const byRecord = new Map(
      lacking.filter(({ field }) => field === fact.field).map((each) => [each.groupKey, each]),
    );
    const name = batch.records.find(({ id }) => byRecord.has(id))?.name;
    const rows = batch.records.filter((record) => record.name === name);
    const end = rows.findIndex(({ id }) => !byRecord.has(id));
    return rows.slice(0, end < 0 ? undefined : end).map(({ id }) => {
      settled.add(byRecord.get(id));
      return fromEarlierPage(fact, id);
    });
  });
  if (!added.length) return batch;
  // Rows are compared by their facts in order, so these must stand where the evaluator would have put them.
  const columns = new Map(batch.columns.map(({ id }, at) => [id, at]));
  const facts = [...added, ...batch.facts].sort((a, b) => columns.get(a.field)! - columns.get(b.field)!);
  const resolutions = batch.resolutions.filter((each) => !settled.has(each));
  const records = withKeys(batch, facts);
  return { ...batch, records, facts, resolutions, ...completenessOf({ facts, resolutions }) };
}

function lastRuns(
  batch: Batch,
  rows: readonly BatchRecord[],
  headed: ReadonlySet<string>,
): OpenGroups['runs'] {
  const digest = digester(batch, headed);
  const headings = groupBy(
    batch.facts.filter(({ field }) => headed.has(field)),
    ({ groupKey }) => groupKey,
  );
  const valuesOf = (facts: readonly Fact[]): string => JSON.stringify(facts.map(({ value }) => value));
  const runs: OpenGroups['runs'] = [];
  for (const row of rows.slice(-REMEMBERED_ROWS)) {
    const facts = headings.get(row.id) ?? [];
    const last = runs.at(-1);
    if (last && valuesOf(last.facts) === valuesOf(facts)) last.rows.push(digest(row));
    else runs.push({ rows: [digest(row)], facts });
  }
  return runs;
}

/** The page's batch with the headings that it lacks, and what the next page needs for the same. */
export function continueGroups(
  before: OpenGroups | undefined,
  visit: Visit,
  { batch: own, openHeadings = [] }: PageResult,
  mode: JoinMode,
): { batch: Batch; groups?: OpenGroups } {
  if (!own.records.length || (!before && !openHeadings.length)) return { batch: own, groups: before };
  const isNextPage = !!before && mode === 'page' && [visit.id, visit.from].includes(before.visit);
  const open = new Map([...(before?.open ?? []), ...openHeadings]);
  const headed = new Set(open.keys());
  const rows = own.records.filter(({ parent }) => parent === null);
  let known: Fact[] = [];
  if (isNextPage) known = before.open.flatMap(([, fact]) => fact ?? []);
  else if (before && mode !== 'page' && own.resolutions.some(({ code }) => code === NO_HEADING))
    known = overlappedFacts(before, rows.slice(0, REMEMBERED_ROWS).map(digester(own, headed)));
  const batch = withHeadings(own, known);
  // Another list must not take the headings of this one's pages.
  if (!isNextPage) for (const [field] of before?.open ?? []) open.set(field, null);
  for (const [field, fact] of openHeadings) open.set(field, fact);
  return { batch, groups: { visit: visit.id, open: [...open], runs: lastRuns(batch, rows, headed) } };
}
