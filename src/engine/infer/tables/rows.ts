// The rows in which fields are read: those of a written record, or of a list just found.
import type { FactpinDefinition, FactpinRecord, FactpinSelector } from '../../formats/factpin/schema.ts';
import { finderOf, findsNothing } from '../../plan/sources/sources.ts';
import { groupBy } from '../../grouping.ts';
import { compileCss } from '../../select/css.ts';
import { compileXPath } from '../../select/xpath.ts';
import { isTable } from '../../tables/grid.ts';
import { headingOf } from '../../signs/sections.ts';
import {
  attributeOf,
  contains,
  isElement,
  isHidden,
  type ElementNode,
  type TreeNode,
} from '../../tree/tree.ts';
import type { Scope } from '../selectors/field-selector.ts';
import { firstFrom, holdsAny, type Item } from '../page-index/relations.ts';
import { itemsOf } from '../lists/groups.ts';
import { anchorsBelow, sharedAnchors } from '../selectors/paths.ts';
import { selectorFor } from '../selectors/record-selector.ts';
import { withoutCount } from '../definition-name.ts';
import { withoutHeadingRows } from './day-rows.ts';
import { recordName } from '../columns/names.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import {
  dataTableOf,
  groupTables,
  headedTableOf,
  rowsOf,
  tableSelector,
  type LaidTable,
} from './table-records.ts';
import { LIKENESS } from '../weights.ts';

export interface Rows {
  record: FactpinRecord;
  scope: Scope;
  /** For a `table` record. */
  tables?: LaidTable[];
}

/** The scope of a record whose selector matches these elements. */
function scopeOf(pageIndex: PageIndex, elements: readonly ElementNode[]): Scope {
  const items = itemsOf(pageIndex, elements);
  const followers = items.flatMap((item) => item.slice(1));
  if (!followers.length) return { pageIndex, items };
  const own = sharedAnchors(pageIndex, elements, 3).find(
    (anchor) => !followers.some((each) => pageIndex.anchors(each).includes(anchor)),
  );
  if (own) return { pageIndex, items, startsItem: own.xpath };
  const inner = anchorsBelow(pageIndex, elements, 8).find(
    (anchor) => !followers.some((each) => holdsAny(each, anchor.elements)),
  );
  if (inner) return { pageIndex, items, startsItem: `.//*[${inner.xpath}]` };
  // Nothing could stop a field from reading on into the next item, so only the siblings that all have are used.
  const shortest = items.reduce((least, { length }) => Math.min(least, length), Infinity);
  return { pageIndex, items: items.map((item) => item.slice(0, shortest)) };
}

function tableRows(pageIndex: PageIndex, record: FactpinRecord, tables: LaidTable[]): Rows {
  return { record, tables, scope: { pageIndex, items: rowsOf(tables).map((row) => [row]) } };
}

/** The rows but for those that the record's `skippedRows` name. */
export function withoutSkipped(rows: Rows, namespaces?: FactpinDefinition['namespaces']): Rows {
  const { record, scope, tables } = rows;
  if (!record.skippedRows) return rows;
  const finders = record.skippedRows.map((selector) => finderOf(selector, namespaces));
  const isKept = (row: ElementNode): boolean => findsNothing(finders, scope.pageIndex.tree, row);
  return {
    record,
    scope: { ...scope, items: scope.items.filter(([first]) => isKept(first!)) },
    tables: tables?.map((table) => ({
      ...table,
      dataRows: table.dataRows.filter((row) => isKept(table.grid.rowNodes[row]!)),
    })),
  };
}

/** Undefined where the record finds nothing on the page, or is not made of elements. A nested one is looked for in its `parents`. */
export function rowsOfRecord(
  pageIndex: PageIndex,
  record: FactpinRecord,
  namespaces: FactpinDefinition['namespaces'],
  parents: readonly (ElementNode | undefined)[] = [undefined],
): Rows | undefined {
  const find = (selector: Exclude<FactpinSelector, unknown[]>, from: typeof parents): TreeNode[] => {
    const query =
      typeof selector === 'string' ? compileCss(selector) : compileXPath(selector.xpath, namespaces);
    return from.flatMap((parent) => {
      const found =
        'all' in query ? query.all(pageIndex.tree, parent) : query.evaluate(pageIndex.tree, parent);
      return typeof found === 'string' ? [] : found.map((each) => ('node' in each ? each.node : each));
    });
  };
  for (const selector of record.json ? [] : [record.table ?? record.selector ?? []].flat()) {
    const nodes = find(selector, parents);
    const elements = nodes.filter(isElement).filter((element) => !isHidden(element));
    if (!elements.length) continue;
    if (!record.table) return withoutSkipped({ record, scope: scopeOf(pageIndex, elements) }, namespaces);
    const headings = new Set(
      record.fields.flatMap(({ under = [] }) => under).flatMap((each) => find(each, [undefined])),
    );
    const tables = elements.filter(isTable).map((element) => {
      const table = dataTableOf(pageIndex, element);
      return headings.size
        ? { ...table, dataRows: table.dataRows.filter((row) => !headings.has(table.grid.rowNodes[row]!)) }
        : table;
    });
    if (rowsOf(tables).length) return withoutSkipped(tableRows(pageIndex, record, tables), namespaces);
  }
  return undefined;
}

/** A table's rows go by its caption or heading, or else by what its markup or the page calls them. */
function tableName(pageIndex: PageIndex, tables: readonly LaidTable[]): string {
  const [{ grid }] = tables as [LaidTable];
  const heading =
    tables.length === 1
      ? headingOf(pageIndex.tree, { element: grid.table, rows: rowsOf(tables) })
      : undefined;
  const titles = [
    heading && withoutCount(heading),
    attributeOf(grid.table, 'aria-label'),
    pageIndex.heading && pageIndex.text(pageIndex.heading),
  ];
  // A heading with a figure, such as a date or a count, will be another next time.
  const title = titles.find((words) => words && /^\p{L}[^\d]{1,39}$/u.test(words));
  return title ?? recordName(pageIndex, grid.table);
}

export function rowsOfTables(pageIndex: PageIndex, tables: LaidTable[]): Rows {
  return tableRows(
    pageIndex,
    { name: tableName(pageIndex, tables), table: tableSelector(pageIndex, tables), fields: [] },
    tables,
  );
}

/** A `table` record reads every data row, so those that are no items must at least fill the columns. */
function hasOnlyRecords(tables: readonly LaidTable[], items: readonly Item[]): boolean {
  const rows = new Set(items.map(([row]) => row));
  const isRecord = ({ grid }: LaidTable, row: number): boolean =>
    rows.has(grid.rowNodes[row]) ||
    new Set(grid.slots[row]!.filter(Boolean)).size >= grid.slots[row]!.length * LIKENESS.filledColumns;
  return (
    rowsOf(tables).length < items.length * LIKENESS.tableRows &&
    tables.every((table) => table.dataRows.every((row) => isRecord(table, row)))
  );
}

/** A record without fields: a `table` record if the items are the rows of a data table. */
export function rowsOfItems(pageIndex: PageIndex, items: readonly Item[], mayBeTable = true): Rows {
  const tables = new Set(
    items.map((item) => (item.length === 1 ? headedTableOf(pageIndex, item[0]!) : undefined)),
  );
  if (mayBeTable && !tables.has(undefined)) {
    const isPage = pageIndex.tree.snapshot.kind === 'html';
    const [largest, ...others] = groupTables(
      ([...tables] as LaidTable[]).map((table) => (isPage ? withoutHeadingRows(table) : table)),
    );
    // The sections of a forum differ in their first header, and are still one list.
    const rest = ([first]: LaidTable[]): string => first!.columns!.slice(1).join();
    const isOneTable = others.length
      ? others.some((other) => rest(other) !== rest(largest!))
      : hasOnlyRecords(largest!, items);
    if (isOneTable) return rowsOfTables(pageIndex, largest!);
  }
  // Fields are made for what the selector really matches.
  const byTag = groupBy(
    items.map(([first]) => first!),
    ({ name }) => name,
  );
  const found = [...byTag.values()].map((alike) => selectorFor(pageIndex, alike));
  const selector = found.map(({ css }) => css).join(', ');
  const elements = [...new Set(found.flatMap((each) => each.elements))].sort((a, b) => a.index - b.index);
  return {
    scope: scopeOf(pageIndex, elements),
    record: { name: recordName(pageIndex, elements[0]!), selector, fields: [] },
  };
}

/** The number of the item that holds the element, or -1. */
export function rowOf(items: readonly Item[], element: ElementNode): number {
  const row =
    firstFrom(
      items.map(([first]) => first!),
      element.index + 1,
    ) - 1;
  return items[row]?.some((part) => contains(part, element)) ? row : -1;
}
