// The keys of a field that concern the page's own data.
import { canonicalJson } from '../../hash.ts';
import type { FieldPlan, Locator, RecordPlan } from '../../plan/plan.ts';
import { Unresolved } from '../../refusal.ts';
import { digestOf } from '../../run/join/digests.ts';
import { invalid } from '../../schema.ts';
import { findColumn } from '../../tables/header.ts';
import { columnsRead } from './places.ts';
import type { FactpinField, FactpinRecord } from './schema.ts';

const NOT_DRAWN = {
  state: 'absent',
  code: 'not_in_data',
  reason: 'This column is only in the page’s own data, and these rows were read as the page draws them.',
} as const;

/** For a record that only the page's own data has, as that of a chart. */
export const NO_DRAWN_ROWS: Locator = () => [
  new Unresolved(
    'not_in_data',
    'The page has not fetched the data that these rows come from. Reload it, and check that you are signed in.',
  ),
];

const keyOf = (keys: object): string =>
  digestOf(canonicalJson(JSON.parse(JSON.stringify(keys)))).slice(0, 12);

export function inData(
  spec: FactpinField,
  isOfRecord: boolean,
  locale: string | undefined,
): Partial<Pick<FieldPlan, 'member' | 'dataKeys' | 'sources'>> {
  const { member, selector, attribute, json, column, line, except, label, lazy, within, under, fillDown } =
    spec;
  if (member !== undefined) {
    if (!isOfRecord || [selector, attribute, json, column, within, under].some((key) => key !== undefined))
      throw invalid(
        '"member" is for a field of a record, in place of "selector", "column" and the like.',
        'member',
      );
    return { member, sources: [() => NOT_DRAWN] };
  }
  if (within ?? under ?? fillDown) return {};
  const { type = 'string', pattern, transforms, sign, negative, minus, plus, struck, century } = spec;
  const place = { selector, attribute, json, column, line, except, label, lazy };
  const reading = {
    ...place,
    type,
    pattern,
    transforms,
    locale,
    sign,
    negative,
    minus,
    plus,
    struck,
    century,
  };
  const isPlain = type === 'string' && !pattern && !transforms;
  let keys: { place: string; reading: string } | undefined;
  return { dataKeys: () => (keys ??= { place: keyOf(place), reading: keyOf(isPlain ? place : reading) }) };
}

/** A column that is empty in the first rows has no field yet. Only the drawn rows can show what fills it later. */
export function blankColumnTest(spec: FactpinRecord, [locate]: Locator[]): RecordPlan['hasBlankColumn'] {
  if (!spec.table || !spec.skippedColumns) return undefined;
  const known = [...spec.skippedColumns, ...spec.fields.flatMap(columnsRead)];
  return (page) => {
    const [scope] = locate!(page, undefined);
    const columns = (scope instanceof Unresolved ? undefined : scope?.row?.columns) ?? [];
    const read = known.flatMap((each) => (typeof each === 'number' ? each - 1 : findColumn(columns, each)));
    return columns.some((header, at) => header && !read.includes(at));
  };
}
