// The places from which one field is read: its own, and those of its sign and its further amounts.
import type { FactpinField } from './schema.ts';

export type Place = Pick<FactpinField, 'selector' | 'attribute' | 'column'>;

export const placeRead = ({ selector, attribute, column }: Place): Place => ({
  ...(column !== undefined && { column }),
  ...(selector && { selector }),
  ...(attribute && { attribute }),
});

export const columnsRead = (field: FactpinField): (string | number)[] =>
  [field, field.sign, field.minus, field.plus].flatMap((place) => place?.column ?? []);
