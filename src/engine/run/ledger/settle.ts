// What the balances change in a view's rows: they give unsigned amounts their signs, and prove recognised ones.
import type { Evidence, Fact } from '../../plan/batch.ts';
import { addDecimals, negated } from '../../values/numbers/decimal.ts';
import { isRecognised } from '../recognition.ts';
import {
  amountOf,
  datesFall,
  isEqualInSize,
  isZero,
  less,
  type Row,
  sideOfName,
  SIGN_FROM_BALANCE,
  type Span,
  spansOf,
  type Way,
} from './amounts.ts';
import { directionsOf, namedDirections } from './directions.ts';
import { closingReading, runningReading } from './judge.ts';
import type { Ledger } from './ledger.ts';

/** A column of this name may hold money that goes either way. One such as "Principal" only ever goes one way. */
const EITHER_WAY =
  /^(?:transaction.?)?(?:amount|betrag|umsatz|montant|importe)(?:\P{L}|$|eur|usd|gbp)(?!paid)/iu;

/** A column with more gaps is one side of the account. */
const FILLED_SHARE = 0.9;

/** `ledger` is as it was before these rows. */
function spansAfter(ledger: Ledger, rows: readonly Row[], isNewestFirst: boolean): Span[] {
  const only = (balances: string[]): string | undefined => (balances.length === 1 ? balances[0] : undefined);
  const [opening, closing] = [only(ledger.opening), only(ledger.closing)];
  const isFirst = !ledger.rows;
  const bounds = isNewestFirst
    ? { start: opening, end: isFirst ? closing : undefined }
    : {
        start: isFirst ? ledger.opening[0] : ledger.rowsSinceBalance ? undefined : ledger.last?.balance,
        end: closing,
      };
  return spansOf(rows, isNewestFirst, ledger.balanceField, bounds);
}

type Signed = Pick<Way, 'isNewestFirst'> & { field: string; isOut: Map<Row, boolean> };

/** Finds the column of unsigned amounts, if the rows have one that the balances give directions to. */
function findUnsigned(ledger: Ledger, rows: readonly Row[]): Signed | undefined {
  const { balanceField, labels, readings } = ledger;
  // The rows of earlier views are stored, so they must have been right without a sign.
  const fields = readings.flatMap(({ plus, minus, isUnsigned, broken }) =>
    plus && !minus && !isUnsigned && !broken && !ledger.negative.includes(plus) && !sideOfName(plus)
      ? plus
      : [],
  );
  // Equal amounts fit in either order, so the order of the dates is tried first.
  const isFalling = datesFall(rows, ledger.dateField);
  let best: (Signed & { solved: number }) | undefined;
  for (const field of new Set(fields)) {
    if (rows.filter((row) => row.has(field)).length < FILLED_SHARE * rows.length) continue;
    for (const isNewestFirst of balanceField ? [isFalling, !isFalling] : [false]) {
      const spans = spansAfter(ledger, rows, isNewestFirst);
      const { isOut, solved, failed } = directionsOf(spans, field, labels);
      const isShown = balanceField
        ? solved >= 2 && solved >= 2 * failed && 2 * isOut.size > rows.length
        : solved > 0;
      const named = !isShown && !balanceField && spans[0]?.change && namedDirections(spans[0], field, labels);
      if ((isShown || named) && solved > (best?.solved ?? -1))
        best = { field, isNewestFirst, isOut: named || isOut, solved };
    }
  }
  const ways = new Set(best?.isOut.values());
  return ways.has(true) && (ways.has(false) || EITHER_WAY.test(best!.field)) ? best : undefined;
}

/** Gives money out its minus sign, in `rows`. Returns the rows whose direction is not shown, which stay as printed. */
export function settleSigns(ledger: Ledger, rows: readonly Row[]): Set<Row> {
  const { signs } = ledger;
  const found: Signed | undefined = signs
    ? { ...signs, ...directionsOf(spansAfter(ledger, rows, signs.isNewestFirst), signs.field, ledger.labels) }
    : findUnsigned(ledger, rows);
  const unknown = new Set<Row>();
  if (!found) return unknown;
  const { field, isNewestFirst, isOut } = found;
  ledger.signs ??= { field, isNewestFirst, unknown: 0, unknownRows: [] };
  for (const row of rows) {
    const fact = row.get(field);
    if (!fact || fact.value.startsWith('-') || isZero(fact.value)) continue;
    if (!isOut.has(row)) unknown.add(row);
    if (!isOut.get(row)) continue;
    const operations = [...(fact.operations ?? []), SIGN_FROM_BALANCE];
    row.set(field, { ...fact, value: negated(fact.value), operations });
  }
  return unknown;
}

const isInDoubt = ({ location }: Evidence): boolean =>
  location?.recognition === 'likely' || location?.recognition === 'unsure';

function proved(fact: Fact): Fact {
  const evidences = fact.evidences.map((evidence): Evidence =>
    isInDoubt(evidence)
      ? { ...evidence, location: { ...evidence.location, recognition: 'proved' } }
      : evidence,
  );
  return { ...fact, evidence: evidences[0]!, evidences };
}

/** Marks the recognised amounts and balances that add up, in `rows`. `before` and `ledger` are without and with them. */
export function proveAmounts(before: Ledger, ledger: Ledger, rows: readonly Row[]): void {
  if (!rows.some((row) => [...row.values()].some(isRecognised))) return;
  const [running, closing] = [runningReading(ledger), closingReading(ledger)];
  const way = running ?? closing;
  ledger.unproved ??= 0;
  if (!way) return void (ledger.unproved += rows.length);
  const addsUp = ({ rows: own, change }: Span): boolean => {
    const sum = own.reduce((total, row) => addDecimals(total, amountOf(row, way)), '0');
    return !!change && (way.isUnsigned ? isEqualInSize(sum, change) : isZero(less(sum, change)));
  };
  const spans = spansAfter(before, rows, way.isNewestFirst).filter(addsUp);
  const ends = new Set(spans.flatMap((span) => span.ends));
  const provedRows = new Set(closing && !way.broken ? rows : spans.flatMap((span) => span.rows));
  for (const row of rows) {
    for (const fact of row.values()) {
      const isAmount = fact.field === way.plus || fact.field === way.minus;
      if (!fact.evidences.some(isInDoubt)) continue;
      if (isAmount ? provedRows.has(row) : ends.has(fact)) row.set(fact.field, proved(fact));
      else if (isAmount) ledger.unproved++;
    }
  }
}
