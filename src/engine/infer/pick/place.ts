// Where a picked value belongs: in the rows of a record, above them, in a new record, or to the whole page.
import type { FactpinDefinition, FactpinRecord } from '../../formats/factpin/schema.ts';
import { contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { freeName } from '../columns/names.ts';
import { describeDetailPage } from '../lists/detail-page.ts';
import { proposeGroups } from '../lists/groups.ts';
import { rankLists } from '../lists/lists.ts';
import { withAllRows } from '../lists/marked-rows.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { commonAncestor, firstFrom } from '../page-index/relations.ts';
import { labelBefore } from '../page-index/slots.ts';
import { fieldAbove, type FieldAbove } from '../structure/above.ts';
import { findGroupings } from '../structure/groupings.ts';
import { idsIn } from '../structure/unread.ts';
import { rowOf, rowsOfItems, rowsOfRecord, type Rows } from '../tables/rows.ts';
import { PICKING } from '../weights.ts';
import { generalise, type Examples, type Generalised } from './generalise.ts';
import { leaveOut } from './leave-out.ts';
import { finerRows, regroup, tableRowsAt } from './regroup.ts';

export type Placed = {
  /** With the rows' record in it, which may be new. */
  definition: FactpinDefinition;
  /** Undefined for a field of the whole page. The record may differ from its namesake in `definition`. */
  rows?: Rows;
} & ({ found: Generalised } | { above: FieldAbove });

/** The rows of the list that the examples most likely stand in. */
function listAround(pageIndex: PageIndex, { elements, attribute, isIcon }: Examples): Rows | undefined {
  const [first] = elements as [ElementNode];
  const holder = (group: ElementNode[], element: ElementNode): ElementNode | undefined => {
    const before = group[firstFrom(group, element.index + 1) - 1];
    return before && contains(before.parent!, element) ? before : undefined;
  };
  const proposed = proposeGroups(pageIndex);
  const holding = proposed.filter((group) => elements.every((element) => holder(group, element)));
  const apart = holding.filter(
    (group) => new Set(elements.map((element) => holder(group, element))).size === elements.length,
  );
  const lists = [apart, holding].flatMap((groups) =>
    rankLists(pageIndex, groups, (items) => elements.every((element) => rowOf(items, element) >= 0)),
  );
  if (elements.length > 1) {
    // The user may know better than the ranking: the examples' own branches are then the rows.
    const ancestor = commonAncestor(elements.toSorted((a, b) => a.index - b.index));
    const branches = ancestor.children
      .filter(isElement)
      .filter((child) => elements.some((element) => contains(child, element)));
    if (branches.length > 1) lists.push({ score: 0, items: branches.map((branch) => [branch]) });
  }
  const table = tableRowsAt(pageIndex, first);
  for (const { items, score } of lists) {
    const isDetail = (): boolean =>
      !!labelBefore(pageIndex, first) && describeDetailPage(pageIndex).score > score;
    if (elements.length === 1 && (score < PICKING.leastScore || isDetail())) break;
    let rows = rowsOfItems(pageIndex, withAllRows(pageIndex, items));
    if (rows.tables && table) rows = table;
    if (elements.some((element) => rowOf(rows.scope.items, element) < 0)) continue;
    rows = finerRows(rows, first) ?? rows;
    const found = generalise(rows, { elements, attribute, isIcon });
    if (found && (found.members.length > 1 || items.length > 3)) return rows;
  }
  return undefined;
}

/** Each record that has rows on the page, those inside others first. */
function recordRows(
  pageIndex: PageIndex,
  definition: FactpinDefinition,
  records: readonly FactpinRecord[] = [],
  parents?: ElementNode[],
): Rows[] {
  return records.flatMap((record) => {
    const rows = rowsOfRecord(pageIndex, record, definition.namespaces, parents);
    if (!rows) return [];
    const elements = rows.scope.items.map(([first]) => first!);
    return [...recordRows(pageIndex, definition, record.records, elements), rows];
  });
}

function inRows(
  definition: FactpinDefinition,
  all: Rows,
  examples: Examples,
  isNew: boolean,
): Placed | undefined {
  const narrowed = leaveOut(all, examples, isNew);
  if (!narrowed) return undefined;
  const { name, fields } = all.record;
  return {
    definition,
    found: narrowed.found,
    rows: { ...narrowed.rows, record: { ...narrowed.rows.record, name, fields } },
  };
}

function inNewRecord(
  definition: FactpinDefinition,
  rows: Rows,
  examples: Examples,
  coarser?: FactpinRecord,
): Placed | undefined {
  const taken = new Set(idsIn(definition).filter((id) => id !== coarser?.name));
  const named = { ...rows, record: { ...rows.record, name: freeName(rows.record.name, taken) } };
  const regrouped = regroup(definition, named, coarser);
  return regrouped && inRows(regrouped.definition, regrouped.rows, examples, !coarser);
}

function aboveRows(
  definition: FactpinDefinition,
  rows: Rows,
  { elements: [element], attribute }: Examples,
): Placed | undefined {
  const above = fieldAbove(rows.scope, element!, attribute);
  // With one group, the element is a detail of the page, unless it is a heading that the next page has more of.
  const isHeading = (): boolean =>
    findGroupings(rows.scope).some(({ groups }) => groups.some((group) => contains(group, element!)));
  return above && (above.groups > 1 || isHeading()) ? { definition, rows, above } : undefined;
}

export function place(
  pageIndex: PageIndex,
  definition: FactpinDefinition,
  examples: Examples,
  pageLevel = false,
): Placed | undefined {
  const [first] = examples.elements as [ElementNode];
  const known = pageLevel ? [] : recordRows(pageIndex, definition, definition.records);
  const holding = known.find(({ scope }) => rowOf(scope.items, first) >= 0);
  for (const rows of holding ? [holding] : known) {
    const { record } = rows;
    const isPlain = definition.records!.includes(record) && !record.records && !record.follow;
    const finer = isPlain && finerRows(rows, first);
    const placed = finer && inNewRecord(definition, finer, examples, record);
    if (placed) return placed;
  }
  if (holding) return inRows(definition, holding, examples, !holding.record.fields.length);
  for (const rows of known.toReversed()) {
    const placed = aboveRows(definition, rows, examples);
    if (placed) return placed;
  }
  // Beside a list, one click means a detail of the page; two mean another list.
  const isDetail = pageLevel || (!!definition.records?.length && examples.elements.length < 2);
  const rows = isDetail ? undefined : listAround(pageIndex, examples);
  if (rows) return inNewRecord(definition, rows, examples);
  const found = generalise({ scope: { pageIndex, items: [[pageIndex.tree.root]] } }, examples);
  return found && { definition, found };
}
