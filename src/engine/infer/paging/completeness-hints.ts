// What a page could add to a definition: its further pages, its own count, and a total to check a column against.
import { compileDefinition } from '../../formats/compile.ts';
import type { FactpinDefinition } from '../../formats/factpin/schema.ts';
import type { Batch, Column } from '../../plan/batch.ts';
import { extract, TRIAL } from '../../plan/extract.ts';
import { totalMismatch } from '../../plan/totals.ts';
import { isNumeric } from '../../values/value.ts';
import { Unresolved } from '../../refusal.ts';
import { Flag } from '../../tree/snapshot.ts';
import { closest, isElement, type ElementNode, type TextNode, type Tree } from '../../tree/tree.ts';
import { addDecimals, canonicalDecimal } from '../../values/numbers/decimal.ts';
import { findSignedAmount, type SignedOffer } from '../columns/debit-credit.ts';
import { freeName } from '../columns/names.ts';
import { findPaging, type PagingOffer } from './paging.ts';
import { pick } from '../pick/pick.ts';
import { rowOf, rowsOfRecord, type Rows } from '../tables/rows.ts';
import { pageIndexOf, type PageIndex } from '../page-index/page-index.ts';

export interface TotalOffer {
  column: string;
  /** As the page prints it. */
  printed: string;
  /** With the total as a field, and the check. */
  definition: FactpinDefinition;
}

export interface Offers extends PagingOffer {
  /** With `expectedCount`: the rows on this page, and the count as the page prints it. */
  count?: { shown: number; printed: string };
  total?: TotalOffer;
  signed?: SignedOffer;
}

const TOTAL_WORDS =
  /total|sum|balance|due|gesamt|saldo|solde|montant|importe|totaal|razem|итого|всего|合計|合计|总计|합계/iu;
/** A number with fewer digits equals a sum by chance too often, unless it is called a total. */
const TELLING_DIGITS = 5;
const MAX_TRIES = 6;

const digitsOf = (number: string): string => number.replace(/\D/g, '').replace(/^0+|0+$/g, '');

export function tryOn(tree: Tree, definition: FactpinDefinition): Batch {
  return extract(compileDefinition(definition), tree, TRIAL);
}

function isCalledTotal(pageIndex: PageIndex, element: ElementNode): boolean {
  for (let at: ElementNode | null = element; at && pageIndex.textLength(at) < 120; at = at.parent)
    if (TOTAL_WORDS.test(pageIndex.text(at))) return true;
  return false;
}

const NUMBER = /\d(?:[\d.,'’\u00a0\u202f]| (?=\d{3}\b))*(?<=\d)/g;
const NAMES_A_CODE =
  /(#|№|\b(ref\p{L}*|no|nr|number|id|code|order|invoice|account|ending( in)?)|nummer)[.:：\s]*$/iu;

/** Whether the digits are a number of their own, and not a part of a reference or a date such as INV-2026-123. */
function standsAlone(pageIndex: PageIndex, node: TextNode, start: number, end: number): boolean {
  const line = closest(node, ({ flags }) => !!(flags & Flag.block)) ?? node.parent;
  const textOf = (from: number, to: number): string =>
    pageIndex.tree.nodes
      .slice(from, to)
      .map((each) => (isElement(each) ? (each.flags & Flag.block ? ' ' : '') : each.text))
      .join('');
  const before = textOf(Math.max(line.index - 3, node.index - 6, 0), node.index) + node.text.slice(0, start);
  const after = node.text.slice(end) + textOf(node.end, Math.min(line.end, node.end + 3));
  const hasCents = /[.,]\d\d$/.test(node.text.slice(start, end));
  if (/[\p{L}\d][-/_]$/u.test(before) || /^[-/_][\p{L}\d]/u.test(after)) return false;
  return hasCents || !(/[\p{L}*•]$|\d $/u.test(before) || NAMES_A_CODE.test(before));
}

/** The places outside the rows that show the digits of the sum, those called a total first. */
function printings(
  pageIndex: PageIndex,
  { scope }: Rows,
  sum: string,
): { element: ElementNode; number: string }[] {
  const digits = digitsOf(sum);
  const found = pageIndex.tree.nodes.flatMap((node) => {
    if (isElement(node) || !pageIndex.textLength(node) || !node.text.includes(digits[0]!)) return [];
    const number = [...node.text.matchAll(NUMBER)].find(
      ({ 0: each, index }) =>
        digitsOf(each) === digits && standsAlone(pageIndex, node, index, index + each.length),
    )?.[0];
    return number ? { element: node.parent, number } : [];
  });
  return found
    .slice(-50)
    .filter(({ element }) => rowOf(scope.items, element) < 0)
    .map((each) => ({ ...each, called: isCalledTotal(pageIndex, each.element) }))
    .filter(({ called }) => called || digits.length >= TELLING_DIGITS)
    .sort((a, b) => Number(b.called) - Number(a.called))
    .slice(0, MAX_TRIES);
}

/** Offered only if the engine, reading it as it will next week, finds the check met. */
function totalOf(
  pageIndex: PageIndex,
  definition: FactpinDefinition,
  rows: Rows,
  batch: Batch,
  { id: column, type }: Column,
): TotalOffer | undefined {
  const amounts = batch.facts.filter(({ field }) => field === column);
  const values = amounts.map(({ value }) => value);
  const sum = canonicalDecimal(values.reduce(addDecimals, '0'));
  if (values.filter(Number).length < 2 || sum === '0') return undefined;
  const id = freeName(`${column} in all`, new Set(batch.columns.map((each) => each.id)));
  const { locale } = rows.record.fields.find((field) => field.id === column)!;
  for (const { element, number } of printings(pageIndex, rows, sum)) {
    for (const part of [undefined, { text: number }]) {
      const picked = pick(pageIndex.tree, { definition, examples: [element.index], pageLevel: true, part });
      if (picked instanceof Unresolved) continue;
      const checked = {
        ...definition,
        fields: [...(definition.fields ?? []), { ...picked.field, id, type, ...(locale && { locale }) }],
        totals: [...(definition.totals ?? []), { sum: column, equals: id }],
      };
      const total = tryOn(pageIndex.tree, checked).facts.find(({ field }) => field === id);
      if (total && !totalMismatch(column, amounts, total))
        return { column, printed: total.evidence.wording, definition: checked };
      // The same number in another currency.
      if (total?.currency) break;
    }
  }
  return undefined;
}

function findTotal(pageIndex: PageIndex, definition: FactpinDefinition, rows: Rows): TotalOffer | undefined {
  const isUnchecked = (id: string): boolean => !definition.totals?.some(({ sum }) => sum === id);
  const ids = rows.record.fields.flatMap(({ id, type }) =>
    type && isNumeric(type) && isUnchecked(id) ? id : [],
  );
  if (!ids.length) return undefined;
  const batch = tryOn(pageIndex.tree, definition);
  for (const column of batch.columns.filter(({ id }) => ids.includes(id))) {
    const offer = totalOf(pageIndex, definition, rows, batch, column);
    if (offer) return offer;
  }
  return undefined;
}

/** Only what the definition does not have yet. */
export function findOffers(tree: Tree, definition: FactpinDefinition): Offers {
  const pageIndex = pageIndexOf(tree);
  const [record] = definition.records ?? [];
  const rows = record && rowsOfRecord(pageIndex, record, definition.namespaces);
  if (!rows) return {};
  const { paging, expectedCount } = findPaging(
    tree,
    rows.scope.items.map(([first]) => first!),
  );
  const printed =
    expectedCount && tryOn(tree, { factpin: 1, fields: [{ id: 'count', ...expectedCount }] }).facts[0]?.value;
  return {
    ...(printed && { count: { shown: rows.scope.items.length, printed } }),
    ...(!definition.paging && { paging }),
    ...(!definition.expectedCount && { expectedCount }),
    total: findTotal(pageIndex, definition, rows),
    signed: findSignedAmount(definition, () => tryOn(tree, definition)),
  };
}
