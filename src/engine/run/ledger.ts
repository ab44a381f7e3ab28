/**
 * Holds a statement's amounts against its balances, in exact decimals. Nobody says how its columns relate, so every
 * reading is followed from row to row. A break is reported only under a reading that most rows bear out.
 */
import type { Batch, Fact } from '../plan/batch.ts';
import { isFromFile } from '../plan/sources/from-file.ts';
import type { StatedBalances } from '../signs/balances.ts';
import { BALANCE_WORD } from '../tables/total-words.ts';
import { addDecimals, compareDecimals } from '../values/numbers/decimal.ts';
import { figure, quoted } from '../wording.ts';
import type { Findings } from './verdict.ts';

/** A row adds the field `plus` to the balance and takes off `minus`. With `isUnsigned`, it may do either. */
interface Reading {
  plus?: string;
  minus?: string;
  isUnsigned?: boolean;
  isNewestFirst: boolean;
  /** What the rows since the last balance add, and what all rows do. */
  pending: string;
  total: string;
  held: number;
  broken: number;
  /** The sum of the differences at the breaks. */
  drift: string;
  firstBreak?: { message: string; url: string };
}

/** JSON, so that a checkpoint can hold it. */
export interface Ledger extends StatedBalances {
  record: string;
  balanceField?: string;
  readings: Reading[];
  rows: number;
  /** The fields that have had an amount below zero, and one above. */
  negative: string[];
  positive: string[];
  last?: { balance: string; account: string; name: string };
  /** The rows are of several accounts, so their sum means nothing. */
  isMixed: boolean;
  isFile: boolean;
}

type Row = Map<string, Fact>;

const MOST_AMOUNT_FIELDS = 5;
const MOST_BALANCES = 50;
/** A reading that has broken this often, and more often than it held, is dropped. */
const HOPELESS = 20;
const ACCOUNT = /account|konto|compte|cuenta|iban|card|currency|währung|customer|wallet/i;
const DEBIT = /debit|out\b|withdraw|soll|débit|cargo|payments?$/i;
const CREDIT = /credit|(\b|_)in$|deposit|haben|crédit|abono|receipts?$/i;

const isZero = (amount: string): boolean => !/[1-9]/.test(amount);
const unsigned = (amount: string): string => amount.replace('-', '');
const negated = (amount: string): string => (amount.startsWith('-') ? amount.slice(1) : `-${amount}`);
const less = (a: string, b: string): string => addDecimals(a, negated(b));

function openLedger({ columns }: Batch, stated: StatedBalances | undefined): Ledger | undefined {
  const record = columns.find((column) => column.record !== null && !column.within?.length)?.record;
  const numeric = columns
    .filter(
      (column) =>
        column.record === record && !column.list && (column.type === 'money' || column.type === 'number'),
    )
    .map(({ id }) => id);
  const balanceField = numeric.findLast((id) => BALANCE_WORD.test(id));
  const fields = numeric.filter((id) => !BALANCE_WORD.test(id)).slice(-MOST_AMOUNT_FIELDS);
  if (!record || !fields.length || !(balanceField ?? stated)) return undefined;
  const ways = [
    ...fields.flatMap((id) => [{ plus: id }, { minus: id }]),
    ...fields.flatMap((plus) => fields.filter((id) => id !== plus).map((minus) => ({ plus, minus }))),
    ...fields.map((plus) => ({ plus, isUnsigned: true })),
  ];
  const readings = ways.flatMap((way) =>
    [false, true].map((isNewestFirst) => ({
      ...way,
      isNewestFirst,
      pending: '0',
      total: '0',
      held: 0,
      broken: 0,
      drift: '0',
    })),
  );
  return {
    record,
    balanceField,
    readings,
    rows: 0,
    negative: [],
    positive: [],
    opening: [],
    closing: [],
    isMixed: false,
    isFile: false,
  };
}

function amountOf(row: Row, { plus = '', minus = '' }: Reading): string {
  const [added = '0', taken = '0'] = [row.get(plus)?.value, row.get(minus)?.value];
  // Of two columns, that of the debits may have a minus or not.
  return plus && minus ? less(unsigned(added), unsigned(taken)) : less(added, taken);
}

/** Rows of one account have the same. A web page gives each account a table, while a PDF has one on each page. */
function accountOf(row: Row, { currency, evidence: { location } }: Fact): string {
  const table = location?.page === undefined ? /^.*\/table[^/]*/.exec(location?.nodePath ?? '')?.[0] : '';
  const names = [...row.values()].filter(({ field }) => ACCOUNT.test(field) && !BALANCE_WORD.test(field));
  return JSON.stringify([currency, table, names.map(({ value }) => value)]);
}

function nameOf(row: Row, number: number): string {
  const words = [...row.values()].find(({ value }) => /\p{L}{3}/u.test(value))?.value;
  return `row ${figure(number)}${words ? ` (${quoted(words)})` : ''}`;
}

function addRow(ledger: Ledger, row: Row, url: string): void {
  const fact = row.get(ledger.balanceField ?? '');
  const { last } = ledger;
  ledger.rows++;
  const now = fact && { balance: fact.value, account: accountOf(row, fact), name: nameOf(row, ledger.rows) };
  for (const reading of ledger.readings) {
    const { isNewestFirst } = reading;
    const amount = amountOf(row, reading);
    reading.total = addDecimals(reading.total, amount);
    const moved = isNewestFirst ? reading.pending : addDecimals(reading.pending, amount);
    reading.pending = now ? (isNewestFirst ? amount : '0') : addDecimals(reading.pending, amount);
    if (!now || !last) continue;
    const [earlier, later] = isNewestFirst ? [now, last] : [last, now];
    const change = less(later.balance, earlier.balance);
    const difference = reading.isUnsigned ? less(unsigned(change), unsigned(moved)) : less(change, moved);
    // A payment that was declined or is pending leaves the balance as it was.
    if (isZero(change)) continue;
    if (isZero(difference)) {
      reading.held++;
    } else if (
      now.account === last.account &&
      !ledger.opening.slice(1).some((start) => isZero(less(less(later.balance, moved), start)))
    ) {
      reading.broken++;
      reading.drift = addDecimals(reading.drift, difference);
      const message = `The balance breaks at ${later.name}: it goes from ${earlier.balance} to ${later.balance}, but the amounts come to ${moved}. An amount is wrong, or a row is missing.`;
      reading.firstBreak ??= { message, url };
    }
  }
  ledger.isMixed ||= !!now && !!last && now.account !== last.account;
  ledger.last = now ?? last;
  if (ledger.rows % HOPELESS === 0)
    ledger.readings = ledger.readings.filter(({ held, broken }) => broken < HOPELESS || broken <= held);
}

/** `batch` has the rows that a view adds to the run. */
export function afterRows(
  before: Ledger | undefined,
  batch: Batch,
  stated: StatedBalances | undefined,
): Ledger | undefined {
  const ledger = before ? structuredClone(before) : openLedger(batch, stated);
  if (!ledger) return undefined;
  for (const end of ['opening', 'closing'] as const)
    ledger[end] = [...new Set([...ledger[end], ...(stated?.[end] ?? [])])].slice(0, MOST_BALANCES);
  const rows = new Map(
    batch.records
      .filter(({ name }) => name === ledger.record)
      .map(({ id }): [string, Row] => [id, new Map()]),
  );
  const fields = new Set(ledger.readings.map(({ plus }) => plus));
  for (const fact of batch.facts) {
    rows.get(fact.groupKey ?? '')?.set(fact.field, fact);
    const sides = fact.value.startsWith('-') ? ledger.negative : ledger.positive;
    if (fields.has(fact.field) && !sides.includes(fact.field)) sides.push(fact.field);
  }
  ledger.isFile ||= !!batch.facts[0] && isFromFile(batch.facts[0].evidence);
  for (const row of rows.values()) addRow(ledger, row, batch.url);
  return ledger;
}

/** The reading that the most rows bear out, if it is beyond chance. */
function runningReading({ readings }: Ledger): Reading | undefined {
  const best = readings.reduce<Reading | undefined>((a, b) => (!a || b.held > a.held ? b : a), undefined);
  return best && best.held >= Math.max(best.broken ? 3 : 2, 2 * best.broken) ? best : undefined;
}

/** The one reading that can be meant where no running balance shows it: named sides, or amounts of both signs. */
function evidentReading({ readings, negative, positive }: Ledger): Reading | undefined {
  const sided = readings.find(({ plus = '', minus = '' }) => CREDIT.test(plus) && DEBIT.test(minus));
  const signed = negative.filter((id) => positive.includes(id));
  return sided ?? readings.find(({ plus, minus }) => signed.length === 1 && plus === signed[0] && !minus);
}

export function judgeLedger(ledger: Ledger | undefined, url: string): Findings {
  const findings: Findings = { checks: [], doubts: [], issues: [] };
  if (!ledger?.rows) return findings;
  const running = runningReading(ledger);
  // Rows that are out of order break three or more times and make up for it. One wrong balance breaks twice.
  if (running?.firstBreak && (running.broken <= 2 || !isZero(running.drift)))
    return { ...findings, issues: [{ code: 'balance_break', ...running.firstBreak }] };
  if (running && !running.broken)
    findings.checks.push({
      code: 'running_balance_agrees',
      message: 'Each balance follows from the one before and the amounts between them.',
    });
  const {
    opening: [opening, ...moreOpening],
    closing: [closing, ...moreClosing],
  } = ledger;
  if (!opening || !closing || moreOpening.length || moreClosing.length || ledger.isMixed) return findings;
  const change = less(closing, opening);
  const ends = `from the opening balance of ${opening} to the closing balance of ${closing}`;
  // A card statement counts what is owed, so its balance may run against the amounts.
  if (
    ledger.readings.some(
      ({ total }) => !compareDecimals(unsigned(total), unsigned(change)) && (!isZero(total) || running),
    )
  ) {
    findings.checks.push({ code: 'balances_agree', message: `The amounts lead ${ends}.` });
    return findings;
  }
  const meant = running ?? evidentReading(ledger);
  if (!meant || meant.isUnsigned) return findings;
  const message = `The amounts come to ${meant.total}, which does not lead ${ends}. An amount is wrong, or a row is missing.`;
  // A page may be showing a part of the period that its balances are for.
  (ledger.isFile ? findings.issues : findings.doubts).push({ code: 'balance_break', message, url });
  return findings;
}
