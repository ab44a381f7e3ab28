// A few rows that say "on request" or "$5 to $9" should not leave a column of prices as text, nor lose their words.
import { maxBy } from '../page-index/relations.ts';
import type { Column } from './columns.ts';
import { examine, type Typing } from './type-candidates.ts';

const BETWEEN = '(?: ?[-–—~] ?| (?:to|bis|à|a|tot|до) )';
const LOWEST = new RegExp(`^(?<value>.*?\\d.*?)(?:${BETWEEN}\\D{0,5}\\d[^%]*)?$`, 'u');
const HIGHEST = new RegExp(`^.*?\\d.*?${BETWEEN}(?<value>\\D{0,5}\\d[^%]*)$`, 'u');
const WORDS = /^(?<value>\D*\p{L}\p{L}\D*)$/u;

/** The column, and after it one for the upper ends of its ranges and one for the words that stand for a price. */
export function withPriceParts(column: Column, lang: string | undefined): Column[] {
  const { field, values, typing } = column;
  if (!typing || field.cardinality === 'list') return [column];
  const part = (id: string, pattern: RegExp, isAmount: boolean): Column => {
    const texts = values.flatMap((value) => pattern.exec(value)?.groups!.value ?? []);
    const read = examine(isAmount ? texts : [], lang);
    const isPlain = read.type === 'money' && !Object.keys(read.shaping).length;
    const own: Typing = {
      ...read,
      type: isPlain ? 'money' : undefined,
      shaping: { pattern: String(pattern) },
    };
    return { ...column, field: { ...field, id }, values: texts, typing: own, filled: texts.length };
  };
  const notes = (): Column[] =>
    values.some((value) => WORDS.test(value)) ? [part(`${field.id}_note`, WORDS, false)] : [];
  if (typing.type === 'money') return [column, ...(typing.shaping.pattern?.includes('(?!') ? notes() : [])];
  if (typing.type || values[0]!.length > 50 || !values.some((value) => HIGHEST.test(value))) return [column];
  const ends = [part(field.id, LOWEST, true), part(`${field.id}_to`, HIGHEST, true)];
  const isWhole = values.every((value) => /\d/.test(value) || WORDS.test(value));
  return isWhole && ends.every((each) => each.typing!.type) ? [...ends, ...notes()] : [column];
}

const rowsOf = ({ members }: Column): Set<number> => new Set(members.map(({ row }) => row));

/** Shops mark a sale price otherwise than the usual one. Both are what the item costs, and so one column. */
export function withSalePrices(columns: Column[], lang: string | undefined): Column[] {
  const cssOf = ({ field }: Column): unknown => [field.selector].flat()[0];
  const prices = columns.filter(
    (column) =>
      column.typing?.type === 'money' &&
      !column.typing.shaping.pattern &&
      !column.field.cardinality &&
      typeof cssOf(column) === 'string',
  );
  const old = prices.find(({ typing }) => typing!.shaping.struck);
  if (!old) return columns;
  const onSale = rowsOf(old);
  const present = prices.filter(({ typing }) => typing!.shaping.struck === false);
  const usual = maxBy(
    present.filter(({ members }) => members.every(({ row }) => !onSale.has(row))),
    ({ filled }) => filled,
  );
  const sales = present.filter(
    ({ members }) => members.length === onSale.size && members.every(({ row }) => onSale.has(row)),
  );
  if (!usual || sales.length !== 1) return columns;
  const [sale] = sales as [Column];
  const found = [usual, sale]
    .flatMap(({ members, values }) => members.map((member, at) => ({ member, value: values[at]! })))
    .sort((one, other) => one.member.row - other.member.row);
  const values = found.map(({ value }) => value);
  const typing = examine(values, lang);
  if (typing.type !== 'money' || typing.shaping.pattern) return columns;
  const both: Column = {
    ...usual,
    field: { ...usual.field, selector: `${String(cssOf(usual))}, ${String(cssOf(sale))}` },
    members: found.map(({ member }) => member),
    values,
    typing: { ...typing, shaping: { ...typing.shaping, struck: false } },
    filled: usual.filled + sale.filled,
  };
  old.field.id = 'old_price';
  return columns.flatMap((column) => (column === usual ? both : column === sale ? [] : column));
}
