/** Sets apart the rows that sum up or carry over others, so that they are not counted as records. */
import { CARRIED_OVER, PLAIN_TOTAL, TOTAL_FOR } from '../../../tables/total-words.ts';
import { type Cell, type Table, textOf } from './model.ts';
import { isValue } from './wording.ts';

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

export function rowRoles({ headerRows }: Table, rows: readonly Cell[][]): Role[] {
  const filled = rows.map((row) => row.filter(({ words }) => words.length > 0));
  const body = filled.slice(headerRows);
  const usual = body.map((row) => row.length).sort((a, b) => a - b)[body.length >> 1] ?? 0;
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
    return afterTotal || CARRIED_OVER.test(label) ? 'tfoot' : 'tbody';
  });
  // No span may reach out of its group of rows.
  for (const { row, rowSpan } of rows.flat()) {
    if (roles.slice(row, row + rowSpan).some((role) => role !== roles[row]))
      roles.fill(roles[row]!, row, row + rowSpan);
  }
  return roles;
}
