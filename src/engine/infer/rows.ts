// The rows in which fields are read: those of a written record, or of a list just found.
import type { FactpinDefinition, FactpinRecord } from '../formats/factpin/schema.ts';
import { compileCss } from '../select/css.ts';
import { compileXPath } from '../select/xpath.ts';
import { isTable } from '../tables/grid.ts';
import { contains, isElement, isHidden, type ElementNode } from '../tree/tree.ts';
import type { Scope } from './field-selector.ts';
import { firstFrom, holdsAny, type Item } from './kin.ts';
import { itemsOf } from './groups.ts';
import { hooksBelow, sharedHooks } from './paths.ts';
import { selectorFor } from './record-selector.ts';
import { recordName } from './names.ts';
import type { Survey } from './survey.ts';
import { dataTableOf, groupTables, headedTableOf, rowsOf, tableSelector, type LaidTable } from './tables.ts';

export interface Rows {
  record: FactpinRecord;
  scope: Scope;
  /** For a `table` record. */
  tables?: LaidTable[];
}

/** The scope of a record whose selector matches these elements. */
function scopeOf(survey: Survey, elements: readonly ElementNode[]): Scope {
  const items = itemsOf(survey, elements);
  const followers = items.flatMap((item) => item.slice(1));
  if (!followers.length) return { survey, items };
  const own = sharedHooks(survey, elements, 3).find(
    (hook) => !followers.some((each) => survey.hooks(each).includes(hook)),
  );
  if (own) return { survey, items, startsItem: own.xpath };
  const inner = hooksBelow(survey, elements, 8).find(
    (hook) => !followers.some((each) => holdsAny(each, hook.elements)),
  );
  if (inner) return { survey, items, startsItem: `.//*[${inner.xpath}]` };
  // Nothing could stop a field from reading on into the next item, so only the siblings that all have are used.
  const shortest = items.reduce((least, { length }) => Math.min(least, length), Infinity);
  return { survey, items: items.map((item) => item.slice(0, shortest)) };
}

function tableRows(survey: Survey, record: FactpinRecord, tables: LaidTable[]): Rows {
  return { record, tables, scope: { survey, items: rowsOf(tables).map((row) => [row]) } };
}

/** Undefined where the record finds nothing on the page, or is not made of elements. A nested one is looked for in its `parents`. */
export function rowsOfRecord(
  survey: Survey,
  record: FactpinRecord,
  namespaces: FactpinDefinition['namespaces'],
  parents: readonly (ElementNode | undefined)[] = [undefined],
): Rows | undefined {
  for (const selector of record.json ? [] : [record.table ?? record.selector ?? []].flat()) {
    const query =
      typeof selector === 'string' ? compileCss(selector) : compileXPath(selector.xpath, namespaces);
    const nodes = parents.flatMap((parent) => {
      const found = 'all' in query ? query.all(survey.tree, parent) : query.evaluate(survey.tree, parent);
      return typeof found === 'string' ? [] : found.map((each) => ('node' in each ? each.node : each));
    });
    const elements = nodes.filter(isElement).filter((element) => !isHidden(element));
    if (!elements.length) continue;
    if (!record.table) return { record, scope: scopeOf(survey, elements) };
    const tables = elements.filter(isTable).map((table) => dataTableOf(survey, table));
    if (rowsOf(tables).length) return tableRows(survey, record, tables);
  }
  return undefined;
}

export function rowsOfTables(survey: Survey, tables: LaidTable[]): Rows {
  return tableRows(survey, { name: 'row', table: tableSelector(survey, tables), fields: [] }, tables);
}

/** A `table` record reads every data row, so those that are no items must at least fill the columns. */
function hasOnlyRecords(tables: readonly LaidTable[], items: readonly Item[]): boolean {
  const rows = new Set(items.map(([row]) => row));
  const isRecord = ({ grid }: LaidTable, row: number): boolean =>
    rows.has(grid.rowNodes[row]) ||
    new Set(grid.slots[row]!.filter(Boolean)).size >= grid.slots[row]!.length * 0.75;
  return (
    rowsOf(tables).length < items.length * 1.5 &&
    tables.every((table) => table.dataRows.every((row) => isRecord(table, row)))
  );
}

/** A record without fields: a `table` record if the items are the rows of a data table. */
export function rowsOfItems(survey: Survey, items: readonly Item[], mayBeTable = true): Rows {
  const tables = new Set(
    items.map((item) => (item.length === 1 ? headedTableOf(survey, item[0]!) : undefined)),
  );
  if (mayBeTable && !tables.has(undefined)) {
    const [largest, ...others] = groupTables([...tables] as LaidTable[]);
    // The sections of a forum differ in their first header, and are still one list.
    const rest = ([first]: LaidTable[]): string => first!.columns!.slice(1).join();
    const isOneTable = others.length
      ? others.some((other) => rest(other) !== rest(largest!))
      : hasOnlyRecords(largest!, items);
    if (isOneTable) return rowsOfTables(survey, largest!);
  }
  // Fields are made for what the selector really matches.
  const { css: selector, elements } = selectorFor(
    survey,
    items.map(([first]) => first!),
  );
  return {
    scope: scopeOf(survey, elements),
    record: { name: recordName(survey, elements[0]!), selector, fields: [] },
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
