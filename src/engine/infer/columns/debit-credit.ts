// A Debit and a Credit column, which most people want as one signed amount.
import { placeRead } from '../../formats/factpin/places.ts';
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import type { Batch } from '../../plan/batch.ts';
import { isAboveZero, type Side } from '../../values/numbers/sign.ts';
import { sideNamed } from '../../values/numbers/side-names.ts';
import { freeName } from './names.ts';

export interface SignedOffer {
  debit: string;
  credit: string;
  /** With one column in place of the two. */
  definition: FactpinDefinition;
}

/** The side of an account that the field's name, header or class says that it holds. */
export function sideOf({ id, column, selector }: FactpinField): Side | undefined {
  for (const name of [id, column, [selector].flat()[0]]) {
    const text = typeof name === 'string' ? name.replace(/:not\(.*?\)/g, '') : '';
    const side = sideNamed(text);
    if (side) return side;
  }
  return undefined;
}

/** What a field makes of its text. The two must agree in it, since one field will read both. */
const readingOf = ({ pattern, transforms, locale, line, label }: FactpinField): string =>
  JSON.stringify([pattern, transforms, locale, line, label]);

const isPlainAmount = (field: FactpinField): boolean =>
  (field.type === 'money' || field.type === 'number') &&
  !(
    field.minus ??
    field.plus ??
    field.sign ??
    field.within ??
    field.under ??
    field.line ??
    field.label ??
    field.json ??
    field.when ??
    field.negative
  );

function combined(
  record: FactpinRecord,
  [debit, credit]: [FactpinField, FactpinField],
  batch: Batch,
): FactpinRecord | undefined {
  const factsOf = ({ id }: FactpinField) =>
    batch.facts.filter(({ field, value }) => field === id && /[1-9]/.test(value));
  const [debits, credits] = [factsOf(debit), factsOf(credit)];
  const debited = new Set(debits.map(({ groupKey }) => groupKey));
  // Two amounts that rows have together, such as stock in and out, are no sides of one amount.
  if (credits.filter(({ groupKey }) => debited.has(groupKey)).length * 2 > credits.length) return undefined;
  const isSigned = debits.filter(({ value }) => !isAboveZero(value)).length * 2 > debits.length;
  const taken = new Set(batch.columns.map(({ id }) => id));
  const { required: _required, ...own } = credit;
  const amount: FactpinField = {
    ...own,
    id: freeName(credit.column === undefined ? 'amount' : 'Amount', taken),
    type: debit.type === 'money' ? 'money' : credit.type,
    [isSigned ? 'plus' : 'minus']: placeRead(debit),
    ...((debit.empty ?? credit.empty) && {
      empty: [...new Set([...(debit.empty ?? []), ...(credit.empty ?? [])])],
    }),
  };
  const first = record.fields.find((field) => field === debit || field === credit);
  return {
    ...record,
    fields: record.fields.flatMap((field) =>
      field === first ? amount : field === debit || field === credit ? [] : field,
    ),
  };
}

/** `read` gives the definition's result on the page, and is called only if there is such a pair. */
export function findSignedAmount(definition: FactpinDefinition, read: () => Batch): SignedOffer | undefined {
  for (const record of definition.records ?? []) {
    const [debits, credits] = (['debit', 'credit'] as const).map((side) =>
      record.fields.filter((field) => isPlainAmount(field) && sideOf(field) === side),
    ) as [FactpinField[], FactpinField[]];
    if (debits.length !== 1 || credits.length !== 1) continue;
    const [debit, credit] = [debits[0]!, credits[0]!];
    // A key, a condition or a total that names one of them would be left without it.
    const others = JSON.stringify([
      record.key,
      definition.totals,
      record.fields.map(({ when, requiredWhen }) => [when, requiredWhen]),
    ]);
    if (
      readingOf(debit) !== readingOf(credit) ||
      [debit, credit].some(({ id }) => others.includes(JSON.stringify(id)))
    )
      continue;
    const one = combined(record, [debit, credit], read());
    const records = one && definition.records!.map((each) => (each === record ? one : each));
    if (records) return { debit: debit.id, credit: credit.id, definition: { ...definition, records } };
  }
  return undefined;
}
