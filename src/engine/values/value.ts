import { canonicalDecimal, type NumberType } from './numbers/decimal.ts';

export function isNumeric(type: ValueType): type is NumberType {
  return type === 'number' || type === 'integer' || type === 'money' || type === 'percent';
}

/** Two values are the same exactly when this is equal: 4.0 is 4, but 4 EUR is not 4 USD. */
export function comparable(
  type: ValueType,
  { value, currency }: { value: string; currency?: string },
): string {
  if (!isNumeric(type)) return value;
  return currency ? `${canonicalDecimal(value)} ${currency}` : canonicalDecimal(value);
}
export type ValueType =
  'string' | 'number' | 'integer' | 'money' | 'percent' | 'date' | 'datetime' | 'url' | 'boolean';
