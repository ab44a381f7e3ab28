// The fields that a definition reads from the pages of its list.
import { mapRecords } from '../../formats/factpin/records.ts';
import type { FactpinDefinition, FactpinField } from '../../formats/factpin/schema.ts';

/** Where a field reads, without what it makes of the text. */
export function placeOf(field: FactpinField): FactpinField {
  const {
    type: _type,
    pattern: _pattern,
    transforms: _transforms,
    locale: _locale,
    empty: _empty,
    minus: _minus,
    plus: _plus,
    ...place
  } = field;
  return place;
}

/** Reads every text that the records' fields find, as the page has it, and nothing else. */
export function textsDefinition({ namespaces, records }: FactpinDefinition): FactpinDefinition {
  return mapRecords({ factpin: 1, namespaces, records }, (record) => ({
    ...record,
    key: undefined,
    follow: undefined,
    skippedColumns: undefined,
    fields: record.fields.map((field) => ({
      ...placeOf(field),
      cardinality: field.cardinality === 'first' ? 'first' : 'list',
      required: false,
      when: undefined,
      requiredWhen: undefined,
    })),
  }));
}

/** Two records may each have a field of one id. */
export const columnKey = (record: string | undefined, field: string): string => `${record}\0${field}`;
