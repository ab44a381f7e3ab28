/**
 * Holds a statement's amounts against its balances, in exact decimals. Nobody says how its columns relate, so every
 * reading is followed from row to row. A break is reported only under a reading that most rows bear out.
 */
import type { Batch, Fact } from '../../plan/batch.ts';
import { isFromFile } from '../../plan/sources/from-file.ts';
import type { StatedBalances } from '../../signs/balances.ts';
import { BALANCE_WORD } from '../../tables/total-words.ts';
import { addDecimals } from '../../values/numbers/decimal.ts';
import { figure, quoted } from '../../wording.ts';
import type { PageResult } from '../crawl-plan.ts';
import { amountOf, datesFall, isZero, less, type Row, unsigned, type Way } from './amounts.ts';
import { breakMessage } from './judge.ts';
import { proveAmounts, settleSigns } from './settle.ts';

/** A way to read the amounts, and how it has fared. */
export interface Reading extends Way {
  /** What the rows since the last balance add, and what all rows do. */
  pending: string;
  total: string;
  /** What the rows up to the first balance add. */
  beforeFirst?: string;
  held: number;
  broken: number;
  /** The sum of the differences at the breaks. */
  drift: string;
  firstBreak?: { message: string; url: string };
}

interface Balance {
  balance: string;
  account: string;
  /** Its row, as a message names it. */
  name: string;
}

/** JSON, so that a checkpoint can hold it. */
export interface Ledger extends Pick<StatedBalances, 'opening' | 'closing'> {
  record: string;
  balanceField?: string;
  dateField?: string;
  /** The fields of text. */
  labels: string[];
  readings: Reading[];
  rows: number;
  /** The fields that have had an amount below zero, and one above. */
  negative: string[];
  positive: string[];
  first?: Balance;
  last?: Balance;
  rowsSinceBalance: number;
  /** One of those rows, or the last with a balance, has an amount whose sign is not known. */
  hasUnknownSign?: boolean;
  /** The field that is given its signs, how many rows could get none, and the first of them. */
  signs?: { field: string; isNewestFirst: boolean; unknown: number; unknownRows: string[] };
  /** How many recognised amounts no balance proves. Absent while none was recognised. */
  unproved?: number;
  /** The rows are of several accounts, so their sum means nothing. */
  isMixed: boolean;
  isFile: boolean;
}

const MOST_AMOUNT_FIELDS = 5;
const MOST_BALANCES = 50;
const MOST_NAMED_ROWS = 3;
/** A reading that has broken this often, and more often than it held, is dropped. */
const HOPELESS = 20;
const ACCOUNT = /account|konto|compte|cuenta|iban|card|currency|währung|customer|wallet/i;

function openLedger({ columns }: Batch, stated: StatedBalances | undefined): Ledger | undefined {
  const record = columns.find((column) => column.record !== null && !column.within?.length)?.record;
  const fieldsOf = (...types: string[]): string[] =>
    columns
      .filter((each) => each.record === record && !each.list && types.includes(each.type))
      .map(({ id }) => id);
  const numeric = fieldsOf('money', 'number');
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
    dateField: fieldsOf('date', 'datetime')[0],
    labels: fieldsOf('string'),
    readings,
    rows: 0,
    rowsSinceBalance: 0,
    negative: [],
    positive: [],
    opening: [],
    closing: [],
    isMixed: false,
    isFile: false,
  };
}

/** Rows of one account have the same. A web page gives each account a table, while a PDF has one on each page. */
function accountOf(row: Row, { currency, evidence: { location } }: Fact): string {
  const table = location?.page === undefined ? /^.*\/table[^/]*/.exec(location?.nodePath ?? '')?.[0] : '';
  const names = [...row.values()].filter(({ field }) => ACCOUNT.test(field) && !BALANCE_WORD.test(field));
  return JSON.stringify([currency, table, names.map(({ value }) => value)]);
}

/** In a run of many files the number counts within the file, so the date is given too. */
function nameOf(row: Row, { rows, dateField = '' }: Ledger): string {
  const words = [...row.values()].find(({ value }) => /\p{L}{3}/u.test(value))?.value;
  const marks = [words && quoted(words), row.get(dateField)?.value].filter(Boolean).join(', ');
  return `row ${figure(rows)}${marks && ` (${marks})`}`;
}

function addRow(ledger: Ledger, row: Row, url: string, isSignUnknown: boolean): void {
  const fact = row.get(ledger.balanceField ?? '');
  const { last } = ledger;
  ledger.rows++;
  const now = fact && { balance: fact.value, account: accountOf(row, fact), name: nameOf(row, ledger) };
  if (isSignUnknown && ledger.signs!.unknown++ < MOST_NAMED_ROWS)
    ledger.signs!.unknownRows.push(nameOf(row, ledger));
  const isOneRow = !ledger.rowsSinceBalance;
  // Several amounts of which one may go either way have no one sum.
  const isUnchecked = !isOneRow && (ledger.hasUnknownSign || isSignUnknown);
  for (const reading of ledger.readings) {
    const { isNewestFirst } = reading;
    const amount = amountOf(row, reading);
    reading.total = addDecimals(reading.total, amount);
    const moved = isNewestFirst ? reading.pending : addDecimals(reading.pending, amount);
    reading.pending = now ? (isNewestFirst ? amount : '0') : addDecimals(reading.pending, amount);
    if (now && !last) reading.beforeFirst = moved;
    if (!now || !last) continue;
    const [earlier, later] = isNewestFirst ? [now, last] : [last, now];
    const change = less(later.balance, earlier.balance);
    const difference = reading.isUnsigned ? less(unsigned(change), unsigned(moved)) : less(change, moved);
    // A payment that was declined or is pending leaves the balance as it was.
    if (isZero(change)) continue;
    if (isZero(difference)) {
      reading.held++;
    } else if (
      !isUnchecked &&
      (isOneRow || !reading.isUnsigned) &&
      now.account === last.account &&
      !ledger.opening.slice(1).some((start) => isZero(less(less(later.balance, moved), start)))
    ) {
      reading.broken++;
      reading.drift = addDecimals(reading.drift, difference);
      reading.firstBreak ??= {
        message: breakMessage(later.name, earlier.balance, later.balance, moved),
        url,
      };
    }
  }
  ledger.isMixed ||= !!now && !!last && now.account !== last.account;
  ledger.first ??= now;
  ledger.last = now ?? last;
  ledger.rowsSinceBalance = now ? 0 : ledger.rowsSinceBalance + 1;
  ledger.hasUnknownSign = now
    ? isSignUnknown && ledger.signs!.isNewestFirst
    : isSignUnknown || ledger.hasUnknownSign;
  if (ledger.rows % HOPELESS === 0)
    ledger.readings = ledger.readings.filter(({ held, broken }) => broken < HOPELESS || broken <= held);
}

function noteSides(ledger: Ledger, rows: readonly Row[]): void {
  for (const field of new Set(ledger.readings.flatMap(({ plus }) => plus ?? []))) {
    for (const row of rows) {
      const value = row.get(field)?.value;
      const sides = value?.startsWith('-') ? ledger.negative : ledger.positive;
      if (value && !sides.includes(field)) sides.push(field);
    }
  }
}

function noteStated(ledger: Ledger, stated: StatedBalances, rows: readonly Row[]): void {
  const isReversed = stated.isByPlace && datesFall(rows, ledger.dateField);
  const ends = isReversed ? { opening: stated.closing, closing: stated.opening } : stated;
  for (const end of ['opening', 'closing'] as const)
    ledger[end] = [...new Set([...ledger[end], ...ends[end]])].slice(0, MOST_BALANCES);
}

/** `batch` has the rows that a view adds to the run. It comes back with what the balances settle in them. */
export function afterRows(
  before: Ledger | undefined,
  batch: Batch,
  { balances, isVersion1 }: Pick<PageResult, 'balances' | 'isVersion1'>,
): { ledger?: Ledger; batch: Batch } {
  const ledger = before ? structuredClone(before) : openLedger(batch, balances);
  if (!ledger) return { batch };
  const byId = new Map(
    batch.records
      .filter(({ name }) => name === ledger.record)
      .map(({ id }): [string, Row] => [id, new Map()]),
  );
  for (const fact of batch.facts)
    if (fact.index === undefined) byId.get(fact.groupKey ?? '')?.set(fact.field, fact);
  const rows = [...byId.values()];
  ledger.isFile ||= !!batch.facts[0] && isFromFile(batch.facts[0].evidence);
  if (balances) noteStated(ledger, balances, rows);
  noteSides(ledger, rows);
  const unknown = isVersion1 ? undefined : settleSigns(ledger, rows);
  if (ledger.signs) noteSides(ledger, rows);
  const start = { ...ledger };
  for (const row of rows) addRow(ledger, row, batch.url, !!unknown?.has(row));
  proveAmounts(start, ledger, rows);
  if (!ledger.signs && ledger.unproved === undefined) return { ledger, batch };
  const facts = batch.facts.map((fact) => byId.get(fact.groupKey ?? '')?.get(fact.field) ?? fact);
  return { ledger, batch: { ...batch, facts } };
}
