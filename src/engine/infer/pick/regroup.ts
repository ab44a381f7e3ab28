// A click on an item, after one on its order: the rows become the items, and what was picked stands above them.
import type { FactpinDefinition, FactpinField, FactpinRecord } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { textParts } from '../../tree/text-parts.ts';
import { attributeOf, closest, contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { proposeGroups } from '../lists/groups.ts';
import { rankLists } from '../lists/lists.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { firstFrom, holdsAny, maxBy, sampleOf, shareOf } from '../page-index/relations.ts';
import { fieldAbove } from '../structure/above.ts';
import { rowOf, rowsOfItems, rowsOfTables, type Rows } from '../tables/rows.ts';
import { groupTables, headedTableOf, rowsOf, tablesIn } from '../tables/table-records.ts';
import { PICKING } from '../weights.ts';
import { fieldMatches } from './field-matches.ts';
import { iconAt } from './icons.ts';
import { generalise } from './generalise.ts';

/** The data rows of the element's table and of those with the same header, if it stands in one. */
export function tableRowsAt(pageIndex: PageIndex, element: ElementNode): Rows | undefined {
  const row = closest(element, (each) => !!headedTableOf(pageIndex, each));
  const table = row && headedTableOf(pageIndex, row)!;
  if (!table || !rowsOf([table]).includes(row)) return undefined;
  const alike = groupTables(tablesIn(pageIndex)).find((group) => group.includes(table));
  return rowsOfTables(pageIndex, alike ?? [table]);
}

/** Whether each of the outer rows has, or is followed by, some number of these as its items. */
function areItemsOf(
  pageIndex: PageIndex,
  outer: readonly ElementNode[],
  group: readonly ElementNode[],
): boolean {
  const sample = sampleOf(group, PICKING.sampled);
  const holdsOuter = ({ index, end }: ElementNode): boolean =>
    (outer[firstFrom(outer, index)]?.index ?? Infinity) < end;
  if (group.length < outer.length || sample.some(holdsOuter)) return false;
  if (shareOf(sample, (each) => pageIndex.textNodeCount(each) > 1) < PICKING.itemShare) return false;
  const byOuter = groupBy(group, ({ index }) => firstFrom(outer, index + 1) - 1);
  if (byOuter.has(-1) || byOuter.size < Math.max(2, outer.length * PICKING.itemShare)) return false;
  // Where the items stand inside the rows, their like after the last row is another list.
  const inside = group.filter((each) => contains(outer[firstFrom(outer, each.index + 1) - 1]!, each)).length;
  if (inside > 0 && inside < group.length) return false;
  const fullest = maxBy(byOuter.values(), ({ length }) => length)!;
  // Where every order of the page has one item, only the markup shows that there could be more.
  if (fullest.length === 1)
    return (
      sample.every(
        (each) =>
          each.name === 'tr' ||
          (each.parent!.children.filter(isElement).length === 1 &&
            (each.name === 'li' || /item\b/i.test(attributeOf(each, 'class') ?? ''))),
      ) && group.length === outer.length
    );
  const firstText = (element: ElementNode): string =>
    pageIndex.text(textParts(element, [])[0]?.nodes[0] ?? element);
  // "Placed", "Total" and "Ship to" in each card are its fields.
  const areLabels =
    new Set(group.map(firstText)).size <= fullest.length &&
    new Set(fullest.map(firstText)).size === fullest.length &&
    group.length >= fullest.length * byOuter.size * PICKING.itemShare &&
    byOuter.size > 1 &&
    !sample.some((each) => holdsAny(each, pageIndex.tagged('a')));
  const [one, other] = fullest.map((each) => pageIndex.textKinds(each)) as [number[], number[]];
  return !areLabels && shareOf(one, (kind) => other.includes(kind)) > PICKING.itemShare;
}

/** The list of items that holds the element, inside or below these rows. */
export function finerRows({ scope: { pageIndex, items } }: Rows, element: ElementNode): Rows | undefined {
  const outer = items.map(([first]) => first!);
  const table = tableRowsAt(pageIndex, element);
  const isFiner = (rows: Rows): boolean =>
    areItemsOf(
      pageIndex,
      outer,
      rows.scope.items.map(([first]) => first!),
    );
  if (table && isFiner(table)) return table;
  const groups = proposeGroups(pageIndex).filter((group) => {
    const holder = group[firstFrom(group, element.index + 1) - 1];
    return holder && contains(holder, element) && areItemsOf(pageIndex, outer, group);
  });
  const ranked = rankLists(pageIndex, groups, (each) => rowOf(each, element) >= 0).map((list) => list.items);
  // Ranking prefers a wrapper to the one item in it.
  for (const list of [
    ...ranked.slice(0, 1),
    ...groups.slice(0, 1).map((group) => group.map((each) => [each])),
  ]) {
    const rows = rowsOfItems(pageIndex, list);
    if (isFiner(rows)) return rows;
  }
  return undefined;
}

/** The field, read from the rows' own place. Undefined if it is the same for all of them, or cannot be found so. */
function moved(field: FactpinField, [element]: readonly ElementNode[], rows: Rows): FactpinField | undefined {
  if (!element || field.json || field.sign || field.minus || field.plus) return undefined;
  const {
    selector: _selector,
    column: _column,
    within: _within,
    under: _under,
    cardinality: _many,
    ...kept
  } = field;
  if (rowOf(rows.scope.items, element) >= 0) {
    const isIcon = field.type === 'boolean' && !!iconAt(rows.scope.pageIndex, element);
    const found = generalise(rows, { elements: [element], attribute: field.attribute, isIcon });
    return found && { ...kept, ...found.field };
  }
  const above = fieldAbove(rows.scope, element, field.attribute);
  if (!above || above.groups < 2) return undefined;
  const { selector, within, under, cardinality } = above.column.field;
  return {
    ...kept,
    ...(within ? { within } : { under }),
    ...(selector && { selector }),
    ...(cardinality && { cardinality }),
  };
}

/**
 * The definition with these rows as a record, in place of `coarser` if that is given. A field of the whole page that
 * turns out to be one of many headings moves into it too. Undefined if a field of `coarser` would be lost.
 */
export function regroup(
  definition: FactpinDefinition,
  rows: Rows,
  coarser?: FactpinRecord,
): { definition: FactpinDefinition; rows: Rows } | undefined {
  const matches = fieldMatches(rows.scope.pageIndex.tree, definition);
  const move = (field: FactpinField): FactpinField | undefined =>
    moved(field, matches.get(field.id) ?? [], rows);
  const own = (coarser?.fields ?? []).map(move);
  if (own.includes(undefined)) return undefined;
  const isChecked = ({ id }: FactpinField): boolean =>
    !!definition.totals?.some(({ equals }) => equals === id);
  const ofPage = (definition.fields ?? []).map((field) => (isChecked(field) ? undefined : move(field)));
  const fields = definition.fields?.filter((_, at) => !ofPage[at]);
  const record = { ...rows.record, fields: [...ofPage, ...own].filter((field) => field !== undefined) };
  const { fields: _fields, records = [], ...rest } = definition;
  return {
    definition: {
      ...rest,
      ...(fields?.length && { fields }),
      records: coarser ? records.map((each) => (each === coarser ? record : each)) : [...records, record],
    },
    rows: { ...rows, record },
  };
}
