// Works out from the balances which unsigned amounts are money out. Money out is whatever lowers the balance.
import { groupBy } from '../../grouping.ts';
import { isZero, type Row, sideOfName, type Span } from './amounts.ts';

export interface Directions {
  /** For each row whose direction is shown: whether it is money out. */
  isOut: Map<Row, boolean>;
  /** How many spans add up in exactly one way, and how many between two running balances do in none. */
  solved: number;
  failed: number;
}

const MOST_PARTS = 12;
/** With more parts than these, some choice of signs may fit by luck, so there must be many more sums than choices. */
const CHANCE = { freeParts: 3, sumsPerChoice: 200n };

/** Decimals as whole numbers of their smallest common unit. */
function inUnits(decimals: readonly string[]): bigint[] {
  const split = decimals.map((decimal) => decimal.split('.'));
  const places = split.reduce((most, [, fraction = '']) => Math.max(most, fraction.length), 0);
  return split.map(([whole, fraction = '']) => BigInt(whole + fraction.padEnd(places, '0')));
}

const sumOf = (numbers: readonly bigint[]): bigint => numbers.reduce((sum, each) => sum + each, 0n);
const sizeOf = (number: bigint): bigint => (number < 0n ? -number : number);
const commonDivisor = (a: bigint, b: bigint): bigint => (b ? commonDivisor(b, a % b) : a);

/** Which parts are taken off so that all come to `change`, if exactly one choice does. */
function onlyChoice(parts: readonly bigint[], change: bigint): boolean[] | undefined {
  if (parts.length > MOST_PARTS) return undefined;
  const total = sumOf(parts);
  const possibleSums = total / (parts.reduce(commonDivisor, 0n) || 1n);
  if (parts.length > CHANCE.freeParts && possibleSums < CHANCE.sumsPerChoice << BigInt(parts.length))
    return undefined;
  // The bits of a sum's position say which parts it takes off.
  const sums = parts.reduce((all, part) => all.concat(all.map((sum) => sum - 2n * part)), [total]);
  const found = sums.indexOf(change);
  if (found < 0 || found !== sums.lastIndexOf(change)) return undefined;
  return parts.map((_, index) => !!(found & (1 << index)));
}

/** The span's amounts in whole units, and each way to part its rows: all as one, by each label, and one by one. */
function measure({ rows, change }: Span, field: string, labels: readonly string[]) {
  const moving = rows.filter((row) => !isZero(row.get(field)?.value ?? '0'));
  const [target, ...units] = inUnits([change!, ...moving.map((row) => row.get(field)!.value)]);
  const amounts = new Map(moving.map((row, index) => [row, units[index]!]));
  const sumsOf = (groups: readonly Row[][]): bigint[] =>
    groups.map((group) => sumOf(group.map((row) => amounts.get(row)!)));
  const byLabel = (moving.length > 1 ? labels : []).map((label) =>
    groupBy(moving, (row) => row.get(label)?.value ?? ''),
  );
  return { moving, target: target!, sumsOf, byLabel };
}

const flatten = (groups: readonly Row[][], choice: readonly boolean[]): [Row, boolean][] =>
  groups.flatMap((group, index) => group.map((row): [Row, boolean] => [row, choice[index]!]));

function solve(span: Span, field: string, labels: readonly string[]): [Row, boolean][] | undefined {
  const { moving, target, sumsOf, byLabel } = measure(span, field, labels);
  const single = moving.map((row) => [row]);
  // Rows of one payee need not go the same way, so in a short span only the amounts themselves may speak.
  const grouped = span.ends.length ? [] : byLabel.map((groups) => [...groups.values()]);
  for (const groups of [[moving], ...grouped, single]) {
    const choice = onlyChoice(sumsOf(groups), target);
    if (choice) return flatten(groups, choice);
  }
  return undefined;
}

/** A label that has one word for all the money in and another for all the money out speaks for the other rows too. */
function extendByLabel(isOut: Map<Row, boolean>, rows: readonly Row[], labels: readonly string[]): void {
  for (const label of labels) {
    const wordsOf = (out: boolean): Set<string | undefined> =>
      new Set([...isOut].filter(([, each]) => each === out).map(([row]) => row.get(label)?.value));
    const [[inward, ...moreIn], [outward, ...moreOut]] = [wordsOf(false), wordsOf(true)];
    if (moreIn.length || moreOut.length || inward === outward || !(inward && outward)) continue;
    for (const row of rows) {
      const word = row.get(label)?.value;
      if (word === inward || word === outward) isOut.set(row, word === outward);
    }
  }
}

/** `labels` are the fields of text, any of which may name a section or a kind of transaction. */
export function directionsOf(spans: readonly Span[], field: string, labels: readonly string[]): Directions {
  const found: Directions = { isOut: new Map(), solved: 0, failed: 0 };
  for (const span of spans) {
    const solution = span.change === undefined ? undefined : solve(span, field, labels);
    for (const [row, isOut] of solution ?? []) found.isOut.set(row, isOut);
    if (solution?.length) found.solved++;
    else if (!solution && span.ends.length === 2 && !isZero(span.change!)) found.failed++;
  }
  extendByLabel(
    found.isOut,
    spans.flatMap(({ rows }) => rows),
    labels,
  );
  return found;
}

/**
 * For a statement that adds up in no way: the directions that its sections name, so that the break can be reported.
 * A card's balance is what is owed, and runs against them.
 */
export function namedDirections(
  whole: Span,
  field: string,
  labels: readonly string[],
): Map<Row, boolean> | undefined {
  const { target, sumsOf, byLabel } = measure(whole, field, labels);
  for (const groups of byLabel) {
    const sides = [...groups.keys()].map(sideOfName);
    if (sides.includes(undefined) || new Set(sides).size < 2 || sides.length > MOST_PARTS) continue;
    const parts = [...groups.values()];
    const net = sumOf(sumsOf(parts).map((sum, index) => (sides[index] === 'debit' ? -sum : sum)));
    const lowering = 2n * sizeOf(target + net) < sizeOf(target) ? 'credit' : 'debit';
    return new Map(
      flatten(
        parts,
        sides.map((side) => side === lowering),
      ),
    );
  }
  return undefined;
}
