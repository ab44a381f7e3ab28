// A column of marks, such as S and H or Debit and Credit, gives the amounts beside it their sign.
import { placeRead } from '../../formats/factpin/places.ts';
import { isLetterMark, markOf } from '../../values/numbers/sign.ts';
import type { Column } from './columns.ts';

const NAMES_SIGN = /sign|\+ ?\/ ?[-−]|vz|vorzeichen|^[sdc] ?\/ ?[hcd]$|soll|debit|dbt|dr ?\/ ?cr|cr ?\/ ?dr/i;

function holdsMarks({ values, field, role }: Column): boolean {
  if (
    role !== 'text' ||
    field.line ||
    field.label ||
    field.within ||
    field.under ||
    field.cardinality === 'list' ||
    !values.length
  )
    return false;
  const words = [...new Set(values)];
  const marks = new Set(words.map(markOf));
  if (marks.has(undefined) || words.length > marks.size) return false;
  if (NAMES_SIGN.test(field.id)) return true;
  // A column of dashes is empty, one of S alone may be sizes, and C and D may be grades.
  if (words.some(isLetterMark)) return words.toSorted().join('') === 'HS';
  return marks.has('debit') || marks.has('credit') || marks.size > 1;
}

function takesSign(column: Column | undefined, marks: Column): column is Column {
  if (!column || column.filled < marks.filled || column.field.cardinality === 'list') return false;
  const { typing, values } = column;
  const isAmount = typing ? typing.type === 'money' || typing.type === 'number' : true;
  const hasCents = values.every((text) => /^\P{L}*\d[.,]\d{2,3}\P{L}*$/u.test(text));
  return (
    isAmount &&
    (typing?.type === 'money' || hasCents) &&
    !typing?.shaping.negative &&
    !values.some((text) => /[-−(]/.test(text))
  );
}

/** Tells each amount where its mark is. The marks stay a column, as the page shows them. */
export function attachSigns(columns: readonly Column[]): void {
  for (const [at, marks] of columns.entries()) {
    if (!holdsMarks(marks)) continue;
    const [before, after] = [columns[at - 1], columns[at + 1]];
    const isSide = marks.values.some((text) => /\p{L}/u.test(text));
    const amounts = [before, after].filter((each) => takesSign(each, marks));
    // Between two amounts, a debit mark follows its own. A minus may stand on either side.
    if (!amounts.length || (amounts.length > 1 && !isSide)) continue;
    const { field, filled } = amounts[0]!;
    field.sign = placeRead(marks.field);
    const isCard = marks.filled < filled && marks.values.every((text) => markOf(text) === 'credit');
    if (isSide) field.negative = isCard ? 'credit' : 'debit';
  }
}
