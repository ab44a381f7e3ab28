// Finds a lost record or field again, by the values and labels that it had. Where two places fit, it finds nothing.
import type { FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import type { Batch } from '../../plan/batch.ts';
import { resolvePath } from '../../tree/path.ts';
import { isElement, type ElementNode } from '../../tree/tree.ts';
import { locate, type Scope } from '../selectors/field-selector.ts';
import { generalise } from '../pick/generalise.ts';
import { proposeGroups } from '../lists/groups.ts';
import { sampleOf, shareOf } from '../page-index/relations.ts';
import { rankLists } from '../lists/lists.ts';
import { labelOf } from '../columns/names.ts';
import { rowOf, rowsOfItems, type Rows } from '../tables/rows.ts';
import { alignItems, everySlot } from '../page-index/slots.ts';
import type { PageIndex } from '../page-index/page-index.ts';

export type FieldLocator = Pick<FactpinField, 'selector' | 'column'> & Pick<FactpinRecord, 'table'>;

/** A place holds at least this share of the old values, and this many times as much as the next best. */
const MIN_SHARE = 0.4;
const MIN_LEAD = 2;

interface Memory {
  values: Set<string>;
  label: string | undefined;
}

export function locatorKeys({ selector, column, table }: FieldLocator): FieldLocator {
  return { ...(selector && { selector }), ...(column && { column }), ...(table && { table }) };
}

export function memoryOf(pageIndex: PageIndex, good: Batch, { id, attribute }: FactpinField): Memory {
  const elements = good.facts.flatMap(({ field, evidence }) => {
    const node =
      field === id ? resolvePath(pageIndex.tree, evidence.location?.nodePath ?? '')?.node : undefined;
    return node ? (isElement(node) ? node : node.parent) : [];
  });
  const label = elements.length ? labelOf(pageIndex, sampleOf(elements, 5)) : undefined;
  return {
    values: new Set(elements.map((element) => pageIndex.read(element, attribute))),
    label: label || undefined,
  };
}

/** The one candidate that stands out by a share from 0 to 1. */
function clearWinner<Candidate>(
  candidates: readonly Candidate[],
  shareFor: (candidate: Candidate) => number,
): Candidate | undefined {
  const [best, next] = candidates
    .map((candidate) => ({ candidate, share: shareFor(candidate) }))
    .sort((a, b) => b.share - a.share);
  return best && best.share >= MIN_SHARE && best.share >= (next?.share ?? 0) * MIN_LEAD
    ? best.candidate
    : undefined;
}

/** The groups that lie inside the parent's rows, with about as many in each as there were. */
function groupsInside(pageIndex: PageIndex, { items }: Scope, usualCount: number): ElementNode[][] {
  const isInside = (element: ElementNode): boolean => {
    const row = rowOf(items, element);
    return row >= 0 && items[row]![0] !== element;
  };
  return proposeGroups(pageIndex).filter((group) => {
    const ratio = group.length / items.length / usualCount;
    return ratio > 0.6 && ratio < 1.7 && sampleOf(group, 12).every(isInside);
  });
}

/** Where the rows of a lost record are now. `usualCount` is how many a row of its parent had. */
export function findRows(
  pageIndex: PageIndex,
  memories: Memory[],
  parent: Scope | undefined,
  usualCount: number,
): FieldLocator | undefined {
  const known = new Set(
    memories.flatMap(({ values }) => (values.size > 1 ? [...values].filter(({ length }) => length > 3) : [])),
  );
  const labels = new Set(memories.flatMap(({ label }) => label ?? []));
  const isFamiliar = (part: ElementNode): boolean => {
    const texts = [...pageIndex.shown(part)]
      .filter((each) => pageIndex.textLength(each) < 200)
      .map((each) => pageIndex.text(each));
    return (
      texts.some((text) => known.has(text)) || new Set(texts.filter((text) => labels.has(text))).size > 1
    );
  };
  const list = clearWinner(
    rankLists(pageIndex, parent && groupsInside(pageIndex, parent, usualCount)),
    ({ items }) => shareOf(sampleOf(items, 40), (item) => item.some(isFamiliar)),
  );
  if (!list || !parent) return list && locatorKeys(rowsOfItems(pageIndex, list.items).record);
  const rowAt = (element: ElementNode): number => rowOf(parent.items, element);
  const members = list.items
    .map(([element]) => ({ row: rowAt(element!), element: element! }))
    .filter(({ row }) => row >= 0);
  const located = locate(parent, { members, repeats: true });
  return located && !located.positional ? locatorKeys(located.field) : undefined;
}

export function findField(
  pageIndex: PageIndex,
  rows: Rows | undefined,
  field: FactpinField,
  memory: Memory,
): { after: FieldLocator; reason: string } | undefined {
  const read = (element: ElementNode): string =>
    field.attribute || pageIndex.textLength(element) < 2000 ? pageIndex.read(element, field.attribute) : '';
  const slots = rows
    ? everySlot(alignItems(pageIndex, rows.scope.items)).map(({ members }) =>
        members.map(({ element }) => element),
      )
    : [...pageIndex.shown(pageIndex.tree.root)].map((element) => [element]);
  const filled = slots.map((elements) => elements.filter(read)).filter(({ length }) => length);
  // A wrapper and what it wraps are one candidate; in a list, so are two copies of a column.
  const identity = (elements: ElementNode[]): string =>
    rows
      ? elements.map(read).join('\n')
      : `${pageIndex.textLengthBetween(pageIndex.tree.root, elements[0]!)} ${read(elements[0]!)}`;
  const candidates = [...groupBy(filled, identity).values()];
  const labelled = candidates.filter(
    (same) =>
      memory.label && same.some((elements) => labelOf(pageIndex, sampleOf(elements, 5)) === memory.label),
  );
  const overlap = ([elements]: ElementNode[][]): number => {
    const values = new Set(elements!.map(read));
    return (
      [...values].filter((value) => memory.values.has(value)).length /
      Math.max(values.size, memory.values.size)
    );
  };
  // A few short values, such as "1" or "No", turn up anywhere.
  const byValues = [...memory.values].join('').length > 3 ? clearWinner(candidates, overlap) : undefined;
  const byLabel = labelled.length === 1 ? labelled[0] : undefined;
  const same = byValues && byLabel && byValues !== byLabel ? undefined : (byValues ?? byLabel);
  const scope = rows ?? { scope: { pageIndex, items: [[pageIndex.tree.root]] } };
  for (const elements of same?.toReversed() ?? []) {
    const found = generalise(scope, { elements: elements.slice(0, 1), attribute: field.attribute });
    const reason = byValues
      ? 'It holds values that the last good run had.'
      : `It has the same label, "${memory.label}".`;
    if (found && !found.positional) return { after: locatorKeys(found.field), reason };
  }
  return undefined;
}
