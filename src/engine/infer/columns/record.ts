// What is settled once a record's columns are known: their ids, which are required, and the key.
import type { FactpinRecord } from '../../formats/factpin/schema.ts';
import { isPlaceholder, looksLikeDate } from '../../values/classify.ts';
import type { Column } from './columns.ts';
import { maxBy, sampleOf, shareOf } from '../page-index/relations.ts';
import { freeName } from './names.ts';
import { namesIdentifier } from './column-types.ts';

const TRACKING = /[?&](utm_|ref|sid|session|token|hash|qid|track|pos|rank|click|sp=|sr=)|\/ref=/i;
const CODE = /^(?=.*\d)#?[A-Z\d][A-Z\d/_-]{2,}$/;
/** Headers of a column that says which thing a row is about. */
const THING =
  /^(part|product|item|article|artikel|produkt|produit|model|currency|country|name|title|titel)( name)?$/i;
/** A date that can be read in two ways is still text here. */
const DAY = /^\d\d?[/-]\d\d?(?:[/-](?:\d\d){1,2})?$/;

/** Where two columns want one name, the fuller has it as it is. */
export function settleIds(
  columns: readonly Pick<Column, 'field' | 'filled'>[],
  taken = new Set<string>(),
): void {
  for (const { field } of columns.toSorted((a, b) => b.filled - a.filled))
    field.id = freeName(field.id, taken);
}

type Keyed = Pick<Column, 'field' | 'values' | 'filled' | 'isOptional'>;

/** `namesThings` says that the list is of things, such as parts, and not of dated events that may happen again. */
function keyMerit({ field, values }: Keyed, first: boolean, namesThings: boolean): number {
  const sample = sampleOf(values, 20);
  const countsRows = values.every(
    (value, at) =>
      Number(/\d+/.exec(value)?.[0]) === Number(/\d+/.exec(values[0]!)?.[0]) + at && value.length < 5,
  );
  if (countsRows || field.cardinality === 'list' || /image/.test(field.id)) return 0;
  const isText = (field.type ?? 'string') === 'string';
  if (isText && namesIdentifier(field.id) && !/phone|tel|zip|post|plz|model|version/i.test(field.id))
    return 4;
  if (isText && first && sample.every((value) => CODE.test(value) && !DAY.test(value))) return 4;
  if (field.type === 'url')
    return shareOf(sample, (value) => TRACKING.test(value) || /\?.{60}/.test(value)) ? 0 : 3;
  // A date or a payee may be unique today, and repeat tomorrow.
  return isText && first && namesThings && THING.test(field.id) ? 1 : 0;
}

/** A column that every row has is required, so that a redesign is noticed. An identifier that is also unique is the key. */
export function finishRecord(
  record: Omit<FactpinRecord, 'fields'>,
  columns: readonly Keyed[],
  rows: number,
): FactpinRecord {
  const full = columns.filter(
    ({ filled, field, isOptional, values }) =>
      filled === rows && !isOptional && !field.pattern?.includes('(?!') && !values.some(isPlaceholder),
  );
  for (const { field } of full) field.required = true;
  for (const { field } of columns) if (field.type === 'string') delete field.type;
  const isDated = columns.some(
    ({ field, values }) =>
      field.type?.startsWith('date') || values.some((value) => DAY.test(value) || looksLikeDate(value)),
  );
  const merits = full.map((column) => ({
    column,
    merit:
      rows > 1 && new Set(column.values).size === rows
        ? keyMerit(column, column === columns[0], !isDated)
        : 0,
  }));
  const best = maxBy(merits, ({ merit }) => merit);
  // Two spellings of one address or day would be one key.
  const key =
    best?.merit && !differOnlyInSpelling(best.column) ? { key: best.column.field.id, keyIsGuess: true } : {};
  const { name, selector, table } = record;
  return { name, ...(table ? { table } : { selector }), ...key, fields: columns.map(({ field }) => field) };
}

function differOnlyInSpelling({ field, values }: Keyed): boolean {
  return (
    field.type === 'url' &&
    new Set(values.map((value) => value.replace(/^(https?:)?\/\/[^/]*/, ''))).size < values.length &&
    values.some((value) => /^\/\w/.test(value))
  );
}
