// Signs that a site has changed under a definition, although every value that was read may be valid.
import type { Coverage, Drift } from '../run/run.ts';
import { figure } from '../wording.ts';
import { TELLING_VALUES, type FieldProfile, type Profile } from './profile.ts';

/** Lists lose a few rows from week to week. A fall counts from this share and this many rows on. */
const FALL = { share: 0.25, rows: 3 };
/** A field that few rows have may be in none by chance, unless this many values were to be expected. */
const EXPECTED_VALUES = 5;
/** A field that nearly every row had counts as lost when it is in fewer than half. */
const NEARLY_ALL = 0.9;

const countOf = ({ records }: Profile, record: string | null): number =>
  record === null ? 1 : (records.find(({ name }) => name === record)?.count ?? 0);

function fallOf(now: Profile, good: Profile, name: string): Drift | undefined {
  const [count, before] = [countOf(now, name), countOf(good, name)];
  const lost = before - count;
  if (lost <= 0 || (count > 0 && (lost < FALL.rows || lost < before * FALL.share))) return undefined;
  const reason = `"${name}" fell from ${figure(before)} to ${figure(count)} ${count === 1 ? 'row' : 'rows'}.`;
  return { kind: 'fewer_rows', record: name, field: null, reason };
}

const counterpart = ({ id, record }: FieldProfile, { fields }: Profile): FieldProfile | undefined =>
  fields.find((each) => each.id === id && each.record === record);

/** The field that now has this one's old values, while this one has its. Neither may have any of its own left. */
function swappedWith(field: FieldProfile, now: Profile, good: Profile): FieldProfile | undefined {
  const shared = (one: FieldProfile, old?: FieldProfile): number =>
    one.values.filter((value) => old?.values.includes(value)).length;
  // One value in common may be chance, unless the page has only the one.
  const least = field.record === null ? 1 : 2;
  const hasTaken = (one: FieldProfile, other: FieldProfile): boolean =>
    !shared(one, counterpart(one, good)) && shared(one, counterpart(other, good)) >= least;
  if (shared(field, counterpart(field, good))) return undefined;
  return now.fields.find(
    (other) => other.record === field.record && hasTaken(field, other) && hasTaken(other, field),
  );
}

function changeOf(
  field: FieldProfile,
  now: Profile,
  good: Profile,
): Pick<Drift, 'kind' | 'reason'> | undefined {
  const { id, record, filled, values } = field;
  const was = counterpart(field, good);
  const [rows, rowsBefore] = [countOf(now, record), countOf(good, record)];
  if (!was?.filled || !rows) return undefined;
  const share = was.filled / rowsBefore;
  const before =
    record === null
      ? 'It had a value'
      : `It was filled in ${figure(was.filled)} of ${figure(rowsBefore)} rows`;
  if (!filled && (share >= 0.5 || share * rows >= EXPECTED_VALUES))
    return { kind: 'empty', reason: `"${id}" is empty. ${before} before.` };
  const other = swappedWith(field, now, good);
  if (other) return { kind: 'swapped', reason: `"${id}" has the values that "${other.id}" used to have.` };
  if (record === null) return undefined;
  if (share >= NEARLY_ALL && filled < rows / 2 && rows - filled >= FALL.rows)
    return {
      kind: 'empty',
      reason: `"${id}" is empty in ${figure(rows - filled)} of ${figure(rows)} rows. ${before} before.`,
    };
  const varied = was.values.length >= Math.max(2, Math.min(TELLING_VALUES, was.filled));
  if (varied && values.length === 1 && filled >= Math.min(TELLING_VALUES, was.filled))
    return { kind: 'constant', reason: `"${id}" is the same in every row. It used to vary.` };
  return undefined;
}

/** `good` is the profile of the last run that showed no drift. Fewer rows are no sign where the site counts as many. */
export function findDrift(now: Profile, good: Profile | undefined, coverage: Coverage['verdict']): Drift[] {
  const drift: Drift[] = [];
  const fallen = (nested: boolean): Drift[] =>
    now.records.flatMap(
      (record) => (good && record.nested === nested && fallOf(now, good, record.name)) || [],
    );
  const top = fallen(false);
  if (coverage !== 'confirmed') drift.push(...top);
  // Fewer orders have fewer lines, which needs no word of its own.
  if (!top.length) drift.push(...fallen(true));
  for (const field of now.fields) {
    const about = { record: field.record, field: field.id };
    const change = good && changeOf(field, now, good);
    if (change) drift.push({ ...about, ...change });
    if (field.fallback)
      drift.push({
        ...about,
        kind: 'fallback',
        reason: `"${field.id}" was not in its usual place, so a fallback was used.`,
      });
  }
  return drift;
}
