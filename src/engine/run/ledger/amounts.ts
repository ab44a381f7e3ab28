// A statement's rows, the ways in which their amounts may move the balance, and the spans between two balances.
import type { Fact } from '../../plan/batch.ts';
import { addDecimals, negated } from '../../values/numbers/decimal.ts';
import { sideNamed } from '../../values/numbers/side-names.ts';
import type { Side } from '../../values/numbers/sign.ts';

/** A record's facts by field. */
export type Row = Map<string, Fact>;

/** A row adds the field `plus` to the balance and takes off `minus`. With `isUnsigned`, it may do either. */
export interface Way {
  plus?: string;
  minus?: string;
  isUnsigned?: boolean;
  isNewestFirst: boolean;
}

/** The rows that lead from one balance to the next, oldest first. */
export interface Span {
  rows: Row[];
  /** Absent where the balance at either end is not known. */
  change?: string;
  /** Those of the two balances that stand in rows. */
  ends: Fact[];
}

/** Stands in the `operations` of a fact whose minus sign is not printed. */
export const SIGN_FROM_BALANCE = 'sign_from_balance';

export const isZero = (amount: string): boolean => !/[1-9]/.test(amount);
export const unsigned = (amount: string): string => amount.replace('-', '');
export const less = (a: string, b: string): string => addDecimals(a, negated(b));
export const isEqualInSize = (a: string, b: string): boolean => isZero(less(unsigned(a), unsigned(b)));

export function amountOf(row: Row, { plus = '', minus = '' }: Way): string {
  const [added = '0', taken = '0'] = [row.get(plus)?.value, row.get(minus)?.value];
  // Of two columns, that of the debits may have a minus or not.
  return plus && minus ? less(unsigned(added), unsigned(taken)) : less(added, taken);
}

const MORE_DEBITS = /payment|purchase|fees?\b|che(ck|que)s|retrait|paiement|prélèvement|pago|compra/i;
const MORE_CREDITS = /addition|refund|interest earned|versement/i;

/** For the name of a column or a section. */
export function sideOfName(name: string): Side | undefined {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
  return (
    sideNamed(spaced) ?? (MORE_CREDITS.test(name) ? 'credit' : MORE_DEBITS.test(name) ? 'debit' : undefined)
  );
}

/** Whether the rows have dates that only ever fall. */
export function datesFall(rows: readonly Row[], dateField = ''): boolean {
  const dates = rows.flatMap((row) => row.get(dateField)?.value ?? []);
  return dates[0]! > dates.at(-1)! && dates.every((date, index) => !index || date <= dates[index - 1]!);
}

/** The balances before the oldest row and after the newest, where they are known. */
export interface Bounds {
  start?: string;
  end?: string;
}

export function spansOf(
  rows: readonly Row[],
  isNewestFirst: boolean,
  balanceField = '',
  bounds: Bounds = {},
): Span[] {
  const spans: Span[] = [];
  let [from, fromFact]: [string | undefined, Fact | undefined] = [bounds.start, undefined];
  let pending: Row[] = [];
  const close = (to: string | undefined, toFact?: Fact): void => {
    const ends = [fromFact, toFact].filter((fact) => fact !== undefined);
    spans.push({ rows: pending, change: from && to && less(to, from), ends });
    [from, fromFact, pending] = [to, toFact, []];
  };
  for (const row of isNewestFirst ? rows.toReversed() : rows) {
    pending.push(row);
    const balance = row.get(balanceField);
    if (balance) close(balance.value, balance);
  }
  if (pending.length) close(bounds.end);
  return spans;
}
