import type { ValueType } from '../values/value.ts';
import { isNumeric } from '../values/value.ts';
import { parseDecimal } from '../values/numbers/decimal.ts';
import { type Sheet, typeOf, uniqueNames, type Value, cellValue } from './sheet.ts';

/** How many members and characters `JSON.stringify` is given at a time. */
const PIECE_SIZE = 100_000;

function sizeLeft(value: unknown, size: number): number {
  if (typeof value === 'string') return size - value.length;
  if (typeof value !== 'object' || value === null) return size;
  for (const member of Array.isArray(value) ? value : Object.values(value))
    if ((size = sizeLeft(member, size - 1)) < 0) break;
  return size;
}

/** Plain data as `JSON.stringify(value, null, 2)` writes it. `newline` carries the indentation. */
export function* jsonPieces(value: unknown, newline = '\n'): Generator<string> {
  if (typeof value !== 'object' || value === null || sizeLeft(value, PIECE_SIZE) >= 0) {
    yield JSON.stringify(value ?? null, null, 2).replaceAll('\n', newline);
    return;
  }
  const isList = Array.isArray(value);
  const inner = `${newline}  `;
  let comma = '';
  yield isList ? '[' : '{';
  for (const [key, member] of isList ? value.entries() : Object.entries(value)) {
    if (!isList && member === undefined) continue;
    yield comma + inner + (isList ? '' : `${JSON.stringify(key)}: `);
    yield* jsonPieces(member, inner);
    comma = ',';
  }
  yield newline + (isList ? ']' : '}');
}

function literal(value: Value, type: ValueType): string {
  if (value === null) return 'null';
  if (typeof value !== 'string') return `[${value.map((item) => literal(item, type)).join(',')}]`;
  if (type === 'boolean' && (value === 'true' || value === 'false')) return value;
  // The digits are copied, since a float would round them.
  return (isNumeric(type) ? parseDecimal(value) : undefined) ?? JSON.stringify(value);
}

export function* jsonLines({ columns, rows }: Sheet): Generator<string> {
  const unique = uniqueNames();
  const keys = columns.map(({ name }) => JSON.stringify(unique(name)));
  for (const row of rows) {
    const members = columns.map(
      (column, index) => `${keys[index]}:${literal(cellValue(row[index]), typeOf(row[index], column))}`,
    );
    yield `{${members.join(',')}}\n`;
  }
}
