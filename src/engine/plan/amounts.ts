// What stands in or beside an amount and changes it: a sign in an element or cell of its own, or a line through it.
import { textOf } from '../tables/lines.ts';
import { mapVisibleText, visibleText } from '../tree/mapped-text.ts';
import { Flag } from '../tree/snapshot.ts';
import { isBlank } from '../tree/spaces.ts';
import { attributeOf, contains, isElement, isHidden, type ElementNode, type TreeNode } from '../tree/tree.ts';
import { isStruck } from '../tree/typography.ts';
import { looksLikeNumber } from '../values/classify.ts';
import { currencyOf } from '../values/numbers/currency.ts';
import { isLetterMark, markOf } from '../values/numbers/sign.ts';
import type { Page } from './page.ts';
import type { AmountPlan, NoValue, Scope, TextMatch } from './plan.ts';
import { isText } from './spans.ts';
import type { TableRow } from './sources/table-source.ts';

type Readings = TextMatch[] | NoValue;

/** A price and what belongs to it stand within this many levels and nodes. */
const MOST_LEVELS = 3;
const MOST_NODES = 60;

const isSmall = (node: TreeNode): boolean => node.end - node.index <= MOST_NODES;
const isCell = (node: TreeNode): boolean => isElement(node) && (node.name === 'td' || node.name === 'th');
const matchOf = (node: TreeNode): TextMatch => ({ words: mapVisibleText(node), target: { node } });

/** Counts and ids are neither struck for a sale nor signed from outside. */
const isPrice = (text: string): boolean =>
  /\p{Sc}|\d[.,]\d\d(?!\d)|\d ?(?:[A-Z]{3}|kr|zł|Kč|Ft|円|元)|[A-Z]{3} ?\d/u.test(text) &&
  looksLikeNumber(
    text.replace(/^(\p{L}{1,3}\.?) ?/u, (all, word: string) => (currencyOf([word], undefined) ? '' : all)),
  );

/** The nearest sibling in that direction that shows something. */
function shownSibling(
  { tree: { nodes } }: Pick<Page, 'tree'>,
  node: TreeNode,
  step: -1 | 1,
): TreeNode | undefined {
  const { parent } = node;
  for (let at = node, tries = 0; parent && tries < 6; tries++) {
    let next = nodes[step > 0 ? at.end : at.index - 1];
    if (!next || next === parent || !contains(parent, next)) return undefined;
    while (next.parent !== parent) next = next.parent!;
    if (isElement(next) ? !isSmall(next) || visibleText(next) : !isHidden(next) && !isBlank(next.text))
      return next;
    at = next;
  }
  return undefined;
}

const isControl = (node: TreeNode): boolean =>
  isElement(node) &&
  (/^(a|button)$/.test(node.name) || attributeOf(node, 'role') === 'button' || node.children.some(isControl));

/** The mark that is printed right before or after an amount, outside its element. */
function markBeside(
  page: Pick<Page, 'tree'>,
  amount: TreeNode,
  isMoney: boolean,
  within?: TreeNode,
): TextMatch | undefined {
  // A currency sign may stand between the mark and the digits.
  const pastCurrency = (from: TreeNode, step: -1 | 1): TreeNode | undefined => {
    const next = shownSibling(page, from, step);
    return next && isSmall(next) && /^\p{Sc}$/u.test(visibleText(next))
      ? shownSibling(page, next, step)
      : next;
  };
  let node = amount;
  for (let level = 0; level < MOST_LEVELS && node !== within && node.parent && !isCell(node); level++) {
    const [before, after] = [pastCurrency(node, -1), pastCurrency(node, 1)];
    for (const [sibling, step] of [
      [before, -1],
      [after, 1],
    ] as const) {
      const text = sibling && isSmall(sibling) ? visibleText(sibling) : '';
      const mark = markOf(text);
      if (!sibling || !mark || mark === 'plus' || isControl(sibling)) continue;
      const isAlone = !(before && after) && !shownSibling(page, sibling, step);
      const isNamed =
        isElement(sibling) && /sign|minus|neg|debit|credit/i.test(attributeOf(sibling, 'class') ?? '');
      // Among other things, a hyphen parts two of them and S is a size. CR after an amount is neither.
      const isSure =
        mark === 'minus'
          ? isAlone || (step < 0 && (text === '−' || (sibling.kind === 'text' && /\s-$/.test(sibling.text))))
          : !isLetterMark(text) && (isAlone || (step > 0 && /^[CD]R\.?$/i.test(text)));
      // Beside a count, only a minus with nothing else around is one.
      if (isMoney ? isSure || isNamed : mark === 'minus' && step < 0 && isAlone) return matchOf(sibling);
    }
    if (before && !after && isSmall(before) && /^[-−] ?\p{Sc}$/u.test(visibleText(before)))
      return { ...matchOf(before), markLength: 1 };
    if (before || after) return undefined;
    node = node.parent;
  }
  return undefined;
}

const BETWEEN_AMOUNTS: NoValue = {
  state: 'error',
  code: 'ambiguous',
  reason: 'A minus stands in a cell between two amounts. Say with "sign" which of them it belongs to.',
};

/** The mark in the next cell of a table, if that has no header of its own. */
function markInRow({ grid, columns, index }: TableRow, column: number): TextMatch | NoValue | undefined {
  const cells = grid.slots[index]!;
  for (const step of [1, -1]) {
    const [cell, header] = [cells[column + step], columns?.[column + step]];
    if (!columns || !cell || cell === cells[column] || (header && header !== columns[column])) continue;
    const mark = markOf(textOf(cell));
    if (!mark) continue;
    const [own, beyond] = [textOf(cells[column]), textOf(cells[column + 2 * step])];
    const isShared = !header && (isPrice(beyond) || (!isPrice(own) && /^[\d., ]+$/.test(beyond)));
    if (!isShared || (mark !== 'minus' && step > 0)) return matchOf(cell.node);
    if (mark === 'minus' && isPrice(own) === isPrice(beyond)) return BETWEEN_AMOUNTS;
  }
  return undefined;
}

function withMarks(
  page: Page,
  scope: Scope | undefined,
  readings: TextMatch[],
  { sign }: AmountPlan,
): Readings {
  const stated = sign?.(page, scope);
  if (stated && !Array.isArray(stated)) return stated;
  const marked: TextMatch[] = [];
  for (const reading of readings) {
    const { target, location, words } = reading;
    // Under a header that spans two cells, the mark is read as well as the amount.
    if (readings.length > 1 && markOf(words.text)) continue;
    let mark: TextMatch | NoValue | undefined = stated?.find((each) => each.words.text);
    if (!stated && isText(target) && /\d/.test(words.text)) {
      if (!isCell(target.node)) mark = markBeside(page, target.node, isPrice(words.text), scope?.node);
      if (scope?.row && location?.column !== undefined) mark ??= markInRow(scope.row, location.column);
    }
    if (mark && !('words' in mark)) return { ...mark, evidences: page.cite(reading) };
    marked.push(mark ? { ...reading, mark } : reading);
  }
  return marked;
}

/** The struck element at or just around the node. A whole row that is struck is cancelled, and not on sale. */
export function struckAround(node: TreeNode, within?: TreeNode): ElementNode | undefined {
  let element = isElement(node) ? node : node.parent;
  for (let level = 0; element && element !== within && level < MOST_LEVELS; level++) {
    if (isStruck(element)) return element;
    element = element.parent!;
  }
  return undefined;
}

const FOR_SCREEN_READERS = /sr-only|visually-?hidden|screen-?reader/i;
const isPassedOver = (element: ElementNode): boolean =>
  isStruck(element) || FOR_SCREEN_READERS.test(attributeOf(element, 'class') ?? '');

const holdsStruck = (node: TreeNode): boolean =>
  isElement(node) &&
  node.children.some((child) => isElement(child) && (isStruck(child) || holdsStruck(child)));

/** The element without its struck parts, if that leaves a number. */
export function withoutStruck(node: TreeNode): TextMatch | undefined {
  if (node.end - node.index < 3 || !isSmall(node) || !holdsStruck(node)) return undefined;
  const words = mapVisibleText(node, 'tidy', undefined, isPassedOver);
  return /\d/.test(words.text) ? { words, target: { node } } : undefined;
}

function pricesIn(node: TreeNode): TreeNode[] {
  if (isElement(node) && isPassedOver(node)) return [];
  if (!(isElement(node) && holdsStruck(node)) && isPrice(visibleText(node))) return [node];
  return isElement(node) ? node.children.flatMap(pricesIn) : [];
}

const PRICE_IN_WORDS =
  /(?:\p{Sc}|[A-Z]{3})\s?\d(?:[\d.,]*\d)?|\d(?:[\d.,\u00a0]*\d)?\s?(?:\p{Sc}|[A-Z]{3}|kr|zł|Kč|Ft|円|元)/u;
const SAVING = /sav|spar|off\b|économ|ahorr|rispar|rabat|korting|[-−%]/iu;

/** Such as the price in "now $22". */
function wordedPricesIn(node: TreeNode): TextMatch[] {
  if (isElement(node)) return isPassedOver(node) ? [] : node.children.flatMap(wordedPricesIn);
  const found =
    !isHidden(node) &&
    node.text.trim().length < 40 &&
    !SAVING.test(node.text) &&
    PRICE_IN_WORDS.exec(node.text);
  if (!found) return [];
  const only = [{ start: found.index, end: found.index + found[0].length }];
  return [{ words: mapVisibleText(node, 'tidy', only), target: { node } }];
}

const NO_PRESENT_PRICE: NoValue = {
  state: 'error',
  code: 'struck_price',
  reason:
    'The price is struck through, and several others stand beside it. Point the column at the one that holds.',
};

/** The price that stands in place of a struck one. With none beside it, the struck one is all that there is. */
function presentPrice(
  page: Page,
  reading: TextMatch,
  struck: ElementNode,
  within?: TreeNode,
): TextMatch | NoValue {
  let box = struck.parent;
  for (
    let level = 0;
    box && !isCell(struck) && isSmall(box) && level < MOST_LEVELS;
    level++, box = box.parent
  ) {
    const bare = box.children.flatMap(pricesIn).map(matchOf);
    const prices = bare.length ? bare : box.children.flatMap(wordedPricesIn);
    if (prices.length > 1) return { ...NO_PRESENT_PRICE, evidences: page.cite(reading) };
    if (prices[0]) return { ...prices[0], location: reading.location };
    if (box === within || isCell(box) || (level > 0 && box.flags & Flag.block)) break;
  }
  return reading;
}

/** Each scope's readings with their marks, and with the present price in place of a struck one. */
export function readAmounts(
  page: Page,
  scopes: readonly (Scope | undefined)[],
  column: readonly Readings[],
  plan: AmountPlan,
): Readings[] {
  const struckOf = ({ target, words }: TextMatch, at: number): ElementNode | undefined =>
    isText(target) && isPrice(words.text) ? struckAround(target.node, scopes[at]?.node) : undefined;
  // A column that is struck in every row is that of the old prices, unless the field says otherwise.
  const wantsStruck =
    plan.struck ??
    column.every(
      (readings, at) =>
        !Array.isArray(readings) || readings.every((each) => !each.words.text || struckOf(each, at)),
    );
  return column.map((readings, at): Readings => {
    if (!Array.isArray(readings)) return readings;
    const present: TextMatch[] = [];
    for (const reading of readings) {
      const struck = !wantsStruck && struckOf(reading, at);
      if (struck && readings.some((other) => other.words.text && !struckOf(other, at))) continue;
      const rest = !wantsStruck && !struck && isText(reading.target) && withoutStruck(reading.target.node);
      // A field that reads one line of the element has that line only.
      const isWhole = rest && reading.words.text === visibleText(reading.target.node);
      const found = struck
        ? presentPrice(page, reading, struck, scopes[at]?.node)
        : isWhole
          ? { ...reading, ...rest }
          : reading;
      if (!('words' in found)) return found;
      present.push(found);
    }
    return withMarks(page, scopes[at], present, plan);
  });
}
