// The opening and closing balances that a statement prints beside its rows.
import type { Page } from '../plan/page.ts';
import { countBelow } from '../sorted.ts';
import { BALANCE_WORD, CLOSING_BALANCE, OPENING_BALANCE, PLACED_BALANCE } from '../tables/total-words.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { Flag } from '../tree/snapshot.ts';
import { closest, isElement, isHidden, type ElementNode, type TreeNode } from '../tree/tree.ts';
import { parseDecimal } from '../values/numbers/decimal.ts';

export interface StatedBalances {
  /** In the order of the page. A statement of several accounts has several. */
  opening: string[];
  closing: string[];
  /** No label says which is which: the one above the rows is taken for the opening balance. */
  isByPlace?: boolean;
}

/** A balance that is known only by where it stands: below so many of the rows. */
interface Placed {
  amount: string;
  rowsAbove: number;
}

const MOST_NODES = 60;
const MOST_LINES = 2000;
/** A word of some label. In a PDF each word is a text node. */
const HINT = new RegExp(`${BALANCE_WORD.source}|forward|\\b[bc]/f|übertrag`, 'i');
const CENTS = /\d[.,]\d\d(?![.,]?\d)/;
/** An amount with cents, after what leads to it and before its mark. */
const FIGURE = String.raw`(?<![\d.,])(\d{1,3}(?:[.,'’\s]?\d{3})*)[.,](\d\d)(?![.,]?\d)(\s?\p{Sc}?(?:-(?!\s?\d)|\s?(?:S|DR|OD)\b))?`;
const DAY = String.raw`\d{1,4}[-./]\d\d?(?:[-./]\d{2,4})?|\d\d?\.? \p{L}+\.? \d{4}|\p{L}+\.? \d\d?(?:, \d{4})?`;
const AFTER_LABEL = new RegExp(String.raw`^(?:\D{0,16}(?:${DAY})(?![.,]?\d))?(\D{0,12})${FIGURE}`, 'u');
const ANYWHERE = new RegExp(String.raw`(\D{0,3})${FIGURE}`, 'u');
const OVERDRAWN = /d[ée]biteur|overdrawn/i;

function amountOf(found: RegExpExecArray | null, label: string): string | undefined {
  const [, before, whole, cents, mark] = found ?? [];
  const isNegative = !!mark || /[-−(]\P{L}?$/u.test(before ?? '') || OVERDRAWN.test(label);
  return whole && parseDecimal(`${isNegative ? '-' : ''}${whole.replace(/\D/g, '')}.${cents}`);
}

function amountAfter(label: RegExp, text: string): string | undefined {
  const found = label.exec(text);
  const amount = found && AFTER_LABEL.exec(text.slice(found.index + found[0].length));
  return amountOf(amount, amount?.[0] ?? '');
}

const cellsOf = (row: ElementNode | undefined): ElementNode[] => row?.children.filter(isElement) ?? [];

/** For a label in a row of labels, as in the box at the top of a statement: it and the cell below it. */
function withCellBelow(node: TreeNode, nodes: readonly TreeNode[]): string | undefined {
  const cell = closest(node, ({ name }) => name === 'td' || name === 'th');
  const row = cell?.parent;
  if (!row || row.end - row.index > MOST_NODES || CENTS.test(visibleText(row))) return undefined;
  const table = closest(row, ({ name }) => name === 'table');
  const next = nodes
    .slice(row.end, Math.min(row.end + MOST_NODES, table?.end ?? 0))
    .filter(isElement)
    .find(({ name }) => name === 'tr');
  const below = cellsOf(next)[cellsOf(row).indexOf(cell)];
  // In a longer table, "Closing balance" is the header of the running balance.
  const isLast =
    next && !nodes.slice(next.end, table!.end).some((each) => isElement(each) && each.name === 'tr');
  return isLast && below ? `${visibleText(cell)} ${visibleText(below)}` : '';
}

function placedAmount(line: ElementNode, text: string): string | undefined {
  if (!PLACED_BALANCE.test(text)) return undefined;
  // A label may end in a number, as in "statement no. 2", so a row's cells are taken one by one.
  const texts = line.name === 'tr' ? cellsOf(line).map((cell) => visibleText(cell)) : [text];
  const amounts = texts.flatMap((each) => amountOf(ANYWHERE.exec(each), text) ?? []);
  return amounts.at(-1);
}

/** Equal balances between two rows carry a sum over a page break. Unequal ones end an account and begin the next. */
function endsByPlace(placed: readonly Placed[], rows: number): StatedBalances {
  const ends: StatedBalances = { opening: [], closing: [] };
  for (const [index, { amount, rowsAbove }] of placed.entries()) {
    const [before, after] = [placed[index - 1], placed[index + 1]];
    const differs = (other?: Placed): boolean => other?.rowsAbove === rowsAbove && other.amount !== amount;
    const isLastHere = after?.rowsAbove !== rowsAbove;
    if (rowsAbove < rows && isLastHere && (!rowsAbove || differs(before))) ends.opening.push(amount);
    if (rowsAbove && before?.rowsAbove !== rowsAbove && (rowsAbove === rows || differs(after)))
      ends.closing.push(amount);
  }
  return ends;
}

export function findBalances({ tree, rows }: Page): StatedBalances | undefined {
  const named: StatedBalances = { opening: [], closing: [] };
  const placed: Placed[] = [];
  const seen = new Set<ElementNode>();
  let records: Set<ElementNode> | undefined;
  let positions: number[] | undefined;
  const takeNamed = (text: string): boolean => {
    const [opening, closing] = [amountAfter(OPENING_BALANCE, text), amountAfter(CLOSING_BALANCE, text)];
    if (opening) named.opening.push(opening);
    // Where both labels stand before both amounts, the first amount is not the closing balance.
    if (closing && (opening || !OPENING_BALANCE.test(text))) named.closing.push(closing);
    return !!(opening ?? closing);
  };
  for (const node of tree.nodes) {
    if (node.kind !== 'text' || node.text.length > 200 || !HINT.test(node.text) || isHidden(node)) continue;
    records ??= new Set(rows);
    if (closest(node, (each) => records!.has(each))) continue;
    const stacked = withCellBelow(node, tree.nodes);
    if (stacked !== undefined) {
      takeNamed(stacked);
      continue;
    }
    const isLarge = (each: ElementNode): boolean => each.end - each.index > MOST_NODES;
    const line = closest(
      node,
      (each) => isLarge(each) || (!!(each.flags & Flag.block) && CENTS.test(visibleText(each))),
    );
    if (!line || isLarge(line) || seen.has(line)) continue;
    if (seen.add(line).size > MOST_LINES) return undefined;
    const text = visibleText(line);
    const amount = takeNamed(text) ? undefined : placedAmount(line, text);
    positions ??= [...records].map(({ index }) => index).sort((a, b) => a - b);
    if (amount) placed.push({ amount, rowsAbove: countBelow(positions, line.index) });
  }
  const byPlace = endsByPlace(placed, records?.size ?? 0);
  const opening = named.opening.length ? named.opening : byPlace.opening;
  const closing = named.closing.length ? named.closing : byPlace.closing;
  const isByPlace = !named.opening.length && !named.closing.length;
  return opening.length || closing.length ? { opening, closing, isByPlace } : undefined;
}
