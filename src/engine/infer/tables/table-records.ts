// Data tables as `table` records, whose columns are found by their header and so may be reordered.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { isTable, layOut, type Grid } from '../../tables/grid.ts';
import { findColumn, structureOf, type Structure } from '../../tables/header.ts';
import { attributeOf, closest, isHidden, textContent, type ElementNode } from '../../tree/tree.ts';
import { columnOf, columnsOf, type Column } from '../columns/columns.ts';
import { findColumnCandidates, columnCandidateOf } from '../columns/column-candidates.ts';
import { cssString } from '../page-index/anchors.ts';
import { sampleOf, shareOf } from '../page-index/relations.ts';
import { plainSteps, selectorFor } from '../selectors/record-selector.ts';
import type { PageIndex } from '../page-index/page-index.ts';

export interface LaidTable extends Structure {
  grid: Grid;
}

const MAX_LINK_COLUMNS = 2;
const known = new WeakMap<ElementNode, LaidTable>();

export function dataTableOf({ tree }: PageIndex, table: ElementNode): LaidTable {
  if (!known.has(table)) {
    const grid = layOut(table);
    known.set(table, { grid, ...structureOf(tree, grid) });
  }
  return known.get(table)!;
}

/** The table of which the element is a row, if its columns have names. */
export function headedTableOf(pageIndex: PageIndex, row: ElementNode): LaidTable | undefined {
  const table = row.name === 'tr' || attributeOf(row, 'role') === 'row' ? closest(row, isTable) : undefined;
  const data = table && dataTableOf(pageIndex, table);
  return data?.columns && data.dataRows.length && data.columns.filter(Boolean).length > 1 ? data : undefined;
}

/** Tables with one header are parts of one table. The largest comes first. */
export function groupTables(tables: readonly LaidTable[]): LaidTable[][] {
  const parts = groupBy(
    tables,
    ({ columns, grid }) => columns?.join('\n') ?? attributeOf(grid.table, 'data-table') ?? grid,
  );
  const size = (group: LaidTable[]): number =>
    rowsOf(group).length * group[0]!.grid.slots[0]!.length * (group[0]!.columns ? 3 : 1);
  return [...parts.values()].sort((one, other) => size(other) - size(one));
}

export function tablesIn(pageIndex: PageIndex): LaidTable[] {
  const shown = pageIndex.tagged('table').filter((table) => !isHidden(table));
  return shown.map((table) => dataTableOf(pageIndex, table)).filter(({ dataRows }) => dataRows.length);
}

export function rowsOf(tables: readonly LaidTable[]): ElementNode[] {
  return tables.flatMap(({ grid, dataRows }) => dataRows.map((row) => grid.rowNodes[row]!));
}

export function cellsOf(tables: readonly LaidTable[], column: number): (ElementNode | undefined)[] {
  return tables.flatMap(({ grid, dataRows }) => dataRows.map((row) => grid.slots[row]![column]?.node));
}

/** A column's header, or its position where the header is blank or repeated. */
export function columnReference([first]: readonly LaidTable[], column: number): string | number {
  const header = first!.columns?.[column];
  return header && findColumn(first!.columns!, header).length === 1 ? header : column + 1;
}

export function tableSelector(pageIndex: PageIndex, tables: readonly LaidTable[]): string {
  const elements = tables.map(({ grid }) => grid.table);
  const { columns = [], grid, headerRows } = tables[0]!;
  if (pageIndex.tree.snapshot.kind !== 'html') {
    // In a file, the headers that the fields name choose among the tables.
    const headers = columns.filter(Boolean);
    const fits = (other: LaidTable): boolean =>
      !headers.length || shareOf(headers, (header) => findColumn(other.columns ?? [], header).length) > 0.3;
    if (tablesIn(pageIndex).every((other) => tables.includes(other) || !fits(other))) return 'table';
    const ids = new Set(elements.map((element) => attributeOf(element, 'data-table')));
    if (!ids.has(undefined)) return [...ids].map((id) => `table[data-table=${cssString(id!)}]`).join(', ');
  }
  const header = headerRows.length ? textContent(grid.rowNodes[headerRows.at(-1)!]!) : '';
  const words = columns
    .filter((name) => name.length > 3 && name.length < 30 && header.includes(name))
    .slice(0, 4);
  const found = selectorFor(pageIndex, elements, [
    ...plainSteps(pageIndex, elements),
    ...words.map((contains) => ({ anchors: [pageIndex.index.tag(grid.table.name)], contains })),
  ]);
  return found.elements.length === elements.length
    ? found.css
    : elements.map((element) => selectorFor(pageIndex, [element]).css).join(', ');
}

function columnsAt(pageIndex: PageIndex, tables: readonly LaidTable[], index: number): Column[] {
  const column = columnReference(tables, index);
  const header = tables[0]!.columns?.[index]?.replace(/\[\w{1,3}\]/g, '').trim();
  const cells = cellsOf(tables, index);
  const members = cells.flatMap((element, row) => (element ? { row, element } : []));
  const whole = columnCandidateOf(pageIndex, 'text', { members });
  const sample = sampleOf(members, 12);
  // A cell that spans rows stands in each of them, but is one item.
  const distinct = [...new Set(members.map(({ element }) => element))];
  const isRich =
    distinct.length === cells.length &&
    shareOf(sample, ({ element }) => element.end - element.index > 2 || !pageIndex.textLength(element)) > 0.5;
  const items = distinct.map((cell) => [cell]);
  const drafts = isRich ? findColumnCandidates(pageIndex, items) : [];
  const texts = drafts.filter(
    ({ role, ownText, members: [first] }) =>
      (role === 'text' || role === 'attribute') && (ownText || first!.element !== cells[first!.row]),
  );
  const splits =
    texts.filter((draft) => draft.members.length >= cells.length * 0.8).length > 1 ||
    (texts.length === 1 && texts[0]!.attribute === 'datetime');
  const inner = drafts.filter((draft) =>
    texts.includes(draft) ? splits : draft.role !== 'text' && draft.members.length >= cells.length * 0.6,
  );
  const columns = inner.length ? columnsOf({ pageIndex, items }, inner) : [];
  for (const [at, each] of columns.entries()) {
    const { id, ...rest } = each.field;
    const name = !header ? id : splits && at === 0 ? header : `${header} ${id.replaceAll('_', ' ')}`;
    each.field = { id: name, column, ...rest } satisfies FactpinField;
  }
  const isDebris = !header && tables[0]!.columns && new Set(whole.values.filter(Boolean)).size < 2;
  const isControl =
    cells.length > 2 &&
    new Set(whole.values).size === 1 &&
    sample.every(({ element }) =>
      [...pageIndex.shown(element)].some(({ name }) => /^(a|button|input)$/.test(name)),
    );
  if (!splits && whole.members.length && !isDebris && !isControl)
    columns.unshift(columnOf(pageIndex, whole, { id: header || `column_${index + 1}`, column }));
  return columns;
}

export function tableColumns(pageIndex: PageIndex, tables: readonly LaidTable[]): Column[] {
  const spanned = (index: number): boolean =>
    index > 0 &&
    tables.every(({ grid, dataRows }) =>
      dataRows.every((row) => grid.slots[row]![index] === grid.slots[row]![index - 1]),
    );
  let links = 0;
  return tables[0]!.grid.slots[0]!.flatMap((_, index) =>
    spanned(index) ? [] : columnsAt(pageIndex, tables, index),
  ).filter(({ role }) => role !== 'link' || links++ < MAX_LINK_COLUMNS);
}
