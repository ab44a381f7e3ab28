// What a run's rows are like, in a few numbers that can be kept up batch by batch. Drift is judged on these.
import { groupBy } from '../grouping.ts';
import type { Batch, Fact } from '../plan/batch.ts';
import { digestOf } from '../run/join/digests.ts';

export interface FieldProfile {
  record: string | null;
  id: string;
  /** In how many records, or on how many pages, it has a value. */
  filled: number;
  /** A later selector gave some of them. */
  fallback: boolean;
  /** Digests of its first few different values. */
  values: string[];
}

export interface Profile {
  profileVersion: 1;
  records: { name: string; count: number; nested: boolean }[];
  fields: FieldProfile[];
}

/** Enough to tell a field that varies from one that does not. */
export const TELLING_VALUES = 3;
/** Enough to have a few in common with next week's, although new rows have come in above them. */
const KEPT_VALUES = 12;

type ProfiledBatch = Pick<Batch, 'columns' | 'records' | 'facts'>;

/** A fact about a record of an earlier batch, as a detail page has them, goes to the first column of its id. */
function factsByField({ records, facts }: ProfiledBatch, fields: FieldProfile[]): Map<FieldProfile, Fact[]> {
  const names = new Map(records.map(({ id, name }) => [id, name]));
  const byId = groupBy(fields, ({ id }) => id);
  const found = new Map(fields.map((field): [FieldProfile, Fact[]] => [field, []]));
  for (const fact of facts) {
    const name = fact.groupKey === undefined ? null : names.get(fact.groupKey);
    const field = byId
      .get(fact.field)
      ?.find(({ record }) => (name === undefined ? record !== null : record === name));
    if (field) found.get(field)!.push(fact);
  }
  return found;
}

function withFacts(field: FieldProfile, facts: Fact[]): FieldProfile {
  const values = new Set<string>();
  if (field.values.length < KEPT_VALUES)
    for (const { value } of facts) if (values.add(value).size >= KEPT_VALUES) break;
  return {
    ...field,
    filled: facts.reduce((count, { index }) => count + (index ? 0 : 1), field.filled),
    fallback: field.fallback || facts.some(({ fallback }) => fallback),
    values: [...new Set([...field.values, ...[...values].map((value) => digestOf(value))])].slice(
      0,
      KEPT_VALUES,
    ),
  };
}

/** The profile of a run with one more batch. */
export function addToProfile(before: Profile | undefined, batch: ProfiledBatch): Profile {
  const records = new Map(before?.records.map((record) => [record.name, { ...record }]));
  for (const { record, within = [] } of batch.columns)
    for (const [depth, name] of (record === null ? [] : [...within, record]).entries())
      if (!records.has(name)) records.set(name, { name, count: 0, nested: depth > 0 });
  for (const { name } of batch.records) {
    const record = records.get(name);
    if (record) record.count++;
  }
  const fields =
    before?.fields ??
    batch.columns.map(({ record, id }) => ({ record, id, filled: 0, fallback: false, values: [] }));
  return {
    profileVersion: 1,
    records: [...records.values()],
    fields: [...factsByField(batch, fields)].map(([field, facts]) => withFacts(field, facts)),
  };
}
