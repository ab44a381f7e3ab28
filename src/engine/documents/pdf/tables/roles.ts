/** Sets apart the rows that sum up or carry over others, so that they are not counted as records. */
import {
  ANY_TOTAL,
  BALANCE_LINE,
  BALANCE_WORD,
  CARRIED_OVER,
  PLAIN_TOTAL,
  TOTAL_FOR,
} from '../../../tables/total-words.ts';
import { holdsAmount } from '../../../values/classify.ts';
import { type Cell, type Table, textOf } from './model.ts';
import { isDate, isValue } from './wording.ts';

const TRAILING_AMOUNT = / \p{Sc}? ?-?\d[\d., ]*[.,]\d\d ?\p{Sc}?$/u;

type Role = 'thead' | 'tbody' | 'tfoot';

/** Whether a row only names the rows below it, or remarks on them: one label, which is set apart from a record's. */
export function isHeading(row: readonly Cell[], { columns, headerRows }: Table): boolean {
  const [first, ...others] = row as [Cell, ...Cell[]];
  if (!headerRows || columns.length < 3 || first.column > 0 || others.some(({ words }) => words.length))
    return false;
  const text = textOf(first);
  return (
    text !== '' &&
    !isValue(text) &&
    (first.columnSpan > 1 || text.endsWith(':') || first.words.every(({ bold }) => bold))
  );
}

/** What may follow the label of a balance line: a date, a currency, or words that lead to one. */
const BALANCE_REST =
  /^\P{L}*$|^\P{L}*(?:as|at|on|of|for|from|in|this|due|total|brought|carried|am|per|vom|zum|au|al|eur|usd|gbp)\b|^\P{L}*\p{L}{3,9}\.? \d\d?,? \d{4}|^\W*\d\d? \p{L}{3}/iu;

const hasDate = (row: readonly Cell[]): boolean => row.some((cell) => isDate(textOf(cell)));

/** `isLikeRecord` says that the row stands among the records, or has its amount where they have theirs. */
function isCarriedOver(label: string, row: readonly Cell[], isLikeRecord: boolean): boolean {
  const rest = BALANCE_LINE.exec(label)?.[1];
  if (rest === undefined) return CARRIED_OVER.test(label);
  // A purchase has a date, a name and an amount, and perhaps a balance too.
  const mayBeShop = /^new/i.test(label);
  return !mayBeShop || (BALANCE_REST.test(rest) && !isLikeRecord && !(hasDate(row) && row.length > 3));
}

export function rowRoles({ headerRows }: Table, rows: readonly Cell[][]): Role[] {
  const filled = rows.map((row) => row.filter(({ words }) => words.length > 0));
  const body = filled.slice(headerRows);
  const usual = body.map((row) => row.length).sort((a, b) => a - b)[body.length >> 1] ?? 0;
  const dated = body.filter(hasDate);
  const dateColumn = dated.length > 1 ? dated[0]!.find((cell) => isDate(textOf(cell)))!.column : undefined;
  const balanceColumn = filled
    .slice(0, headerRows)
    .flat()
    .findLast((cell) => cell.column > 1 && BALANCE_WORD.test(textOf(cell)))?.column;
  const [firstDated, lastDated] = [dated[0], dated.at(-1)].map((row) => filled.indexOf(row!)) as [
    number,
    number,
  ];
  const records = body.filter((row) => hasDate(row) || !row.some((cell) => CARRIED_OVER.test(textOf(cell))));
  const isLastAndOnlyUndated = (row: readonly Cell[]): boolean =>
    row === records.at(-1) && dated.length === records.length - 1;
  /** "Total Deposits" has no date, and stands where the dates do or among rows that all have one. */
  const isSectionTotal = (label: string, row: readonly Cell[]): boolean =>
    dateColumn !== undefined &&
    ANY_TOTAL.test(label) &&
    !hasDate(row) &&
    (row[0]!.column <= dateColumn || isLastAndOnlyUndated(row));
  let afterTotal = false;
  const roles = filled.map((row, index): Role => {
    if (index < headerRows) return 'thead';
    const labels = row.filter((cell) => !isValue(textOf(cell)));
    const label = labels.length === 1 ? textOf(labels[0]!).replace(TRAILING_AMOUNT, '') : '';
    // "Total" is also a company: a row that is as full as the records, with a date, is one of them.
    const sparse = row.length < usual;
    const leads = labels[0] === row[0];
    const isTotal =
      (PLAIN_TOTAL.test(label) || TOTAL_FOR.test(label)) &&
      !CARRIED_OVER.test(label) &&
      leads &&
      index > headerRows &&
      (sparse || index === rows.length - 1 || row[0]!.column > 0);
    // Tax and shipping stand between a subtotal and the total.
    afterTotal = isTotal || (afterTotal && leads && row.length === 2 && row[0]!.column > 0);
    const isLikeRecord =
      (index > firstDated && index < lastDated) ||
      (balanceColumn !== undefined &&
        row.some(
          (cell) => cell.column < balanceColumn && holdsAmount(textOf(cell)) && !isDate(textOf(cell)),
        ));
    return afterTotal || isSectionTotal(label, row) || isCarriedOver(label, row, isLikeRecord)
      ? 'tfoot'
      : 'tbody';
  });
  // No span may reach out of its group of rows.
  for (const { row, rowSpan } of rows.flat()) {
    if (roles.slice(row, row + rowSpan).some((role) => role !== roles[row]))
      roles.fill(roles[row]!, row, row + rowSpan);
  }
  return roles;
}
