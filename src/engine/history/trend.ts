// One field of one record, followed from run to run.
import type { RecordChange } from '../diff/diff.ts';
import type { Fact } from '../plan/batch.ts';
import type { Run } from '../run/run.ts';
import { isNumeric } from '../values/value.ts';

export type Followed = Pick<RecordChange, 'record' | 'key' | 'parents'> & { field: string };

/** Undefined where the run has no number there, or several: a chart must not pick one. */
export function numberIn(
  run: Run,
  { record, key, parents, field }: Followed,
): Pick<Fact, 'value' | 'currency'> | undefined {
  if (
    !run.columns.some((column) => column.id === field && column.record === record && isNumeric(column.type))
  )
    return undefined;
  let ids = new Set<string | null>([null]);
  const records = run.batches.flatMap((batch) => batch.records);
  for (const level of record === null ? [] : [...parents, { record, key }]) {
    const outer = ids;
    const fits = records.filter(
      (each) => each.name === level.record && each.key === level.key && outer.has(each.parent),
    );
    ids = new Set(fits.map(({ id }) => id));
  }
  // A page's own field has its address for a key, where a run has several pages.
  const batches = run.batches.filter(({ url }) => record !== null || key === null || url === key);
  const facts = batches.flatMap((batch) =>
    batch.facts.filter((fact) => fact.field === field && ids.has(fact.groupKey ?? null)),
  );
  const [first] = facts;
  if (!first || facts.some(({ value, currency }) => value !== first.value || currency !== first.currency))
    return undefined;
  return { value: first.value, currency: first.currency };
}
