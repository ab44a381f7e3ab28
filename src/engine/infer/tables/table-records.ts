// Data tables as `table` records, whose columns are found by their header and so may be reordered.
import type { FactpinField } from '../../formats/factpin/schema.ts';
import { groupBy } from '../../grouping.ts';
import { isDrawnTable } from '../../tables/drawn.ts';
import { isRow, isTable, layOut, type Grid } from '../../tables/grid.ts';
import { findColumn, structureOf, type Structure } from '../../tables/header.ts';
import { attributeOf, closest, isHidden, textContent, type ElementNode } from '../../tree/tree.ts';
import { columnOf, columnsOf, everyColumnOf, type Column } from '../columns/columns.ts';
import {
  allColumnCandidates,
  columnCandidateOf,
  type ColumnCandidate,
} from '../columns/column-candidates.ts';
import { sectionColumn } from './pdf-sections.ts';
import { isAction } from '../columns/actions.ts';
import type { Scope } from '../selectors/field-selector.ts';
import { textParts } from '../../tree/text-parts.ts';
import type { Member } from '../page-index/slots.ts';
import { withDaysFilledDown } from './day-rows.ts';
import { cssString } from '../page-index/anchors.ts';
import { sampleOf, shareOf } from '../page-index/relations.ts';
import { plainSteps, selectorFor } from '../selectors/record-selector.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { flagColumns } from './flag-columns.ts';
import { COLUMNS, PARTS } from '../weights.ts';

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
  const table = closest(row, isDrawnTable) ?? (isRow(row) ? closest(row, isTable) : undefined);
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

/** The whole cell as a column, and the things in it. */
function cellContents(
  pageIndex: PageIndex,
  tables: readonly LaidTable[],
  index: number,
  always = false,
): { whole: ColumnCandidate; scope: Scope; inner: ColumnCandidate[] } {
  const cells = cellsOf(tables, index);
  const members = cells.flatMap((element, row) => (element ? { row, element } : []));
  // A cell that spans rows stands in each of them, but is one item.
  const distinct = [...new Set(members.map(({ element }) => element))];
  const isRich =
    distinct.length === cells.length &&
    (always ||
      shareOf(sampleOf(distinct, 12), (cell) => cell.end - cell.index > 2 || !pageIndex.textLength(cell)) >=
        PARTS.severalShare);
  const items = distinct.map((cell) => [cell]);
  const inner = isRich ? allColumnCandidates(pageIndex, items) : [];
  return { whole: columnCandidateOf(pageIndex, 'text', { members }), scope: { pageIndex, items }, inner };
}

const headerAt = ([first]: readonly LaidTable[], index: number): string | undefined =>
  first!.columns?.[index]?.replace(/\[\w{1,3}\]/g, '').trim();

/** Names the things in a cell after its header. One such as "Title / Author" has a name for each. */
function inCell(
  columns: readonly Column[],
  tables: readonly LaidTable[],
  index: number,
  splits: boolean,
): Column[] {
  const header = headerAt(tables, index);
  const texts = splits
    ? columns.filter(({ role, field }) => role !== 'link' && role !== 'image' && !field.label)
    : [];
  const names = header?.split(/ ?[/,|] ?/).filter(Boolean) ?? [];
  const own = texts.length >= names.length ? names : [header!];
  return columns.map((each) => {
    const { id, ...rest } = each.field;
    const at = texts.indexOf(each);
    const plain = /^(text|value|title|subtitle|description)$/.test(id) && at > 0;
    const name = !header
      ? id
      : (rest.label ?? own[at] ?? `${header} ${plain ? at + 1 : id.replaceAll('_', ' ')}`);
    return {
      ...each,
      field: { id: name, column: columnReference(tables, index), ...rest } satisfies FactpinField,
    };
  });
}

function wholeCell(
  pageIndex: PageIndex,
  tables: readonly LaidTable[],
  index: number,
  whole: ColumnCandidate,
): Column {
  const id = headerAt(tables, index) || `column_${index + 1}`;
  const column = columnReference(tables, index);
  // A table that folds up on small screens repeats its header in each cell.
  const labelOf = ({ element }: Member): string | undefined => {
    const [part, second] = pageIndex.textNodeCount(element) < 4 ? textParts(element) : [];
    return second ? undefined : part?.label;
  };
  const label = whole.members[0] && labelOf(whole.members[0]);
  if (label !== id || !whole.members.every((member) => labelOf(member) === label))
    return columnOf(pageIndex, whole, { id, column });
  return columnOf(pageIndex, columnCandidateOf(pageIndex, 'text', { ...whole, label }), {
    id,
    column,
    label,
  });
}

function flagsAt(pageIndex: PageIndex, tables: readonly LaidTable[], index: number): Column[] | undefined {
  const { grid, headerRows } = tables[0]!;
  const header = { name: headerAt(tables, index), cell: grid.slots[headerRows.at(-1) ?? -1]?.[index]?.node };
  const field = { id: header.name || `column_${index + 1}`, column: columnReference(tables, index) };
  return flagColumns(pageIndex, cellsOf(tables, index), header, field);
}

function columnsAt(pageIndex: PageIndex, tables: readonly LaidTable[], index: number): Column[] {
  const flags = flagsAt(pageIndex, tables, index);
  if (flags) return flags;
  const { whole, scope, inner } = cellContents(pageIndex, tables, index);
  const header = headerAt(tables, index);
  const rows = scope.items.length;
  const texts = inner.filter(({ role, leftOut }) => !leftOut && (role === 'text' || role === 'attribute'));
  const isWhole = (draft: ColumnCandidate): boolean =>
    !draft.ownText &&
    !draft.line &&
    !draft.label &&
    draft.members[0]!.element === scope.items[draft.members[0]!.row]![0];
  const isUsual = ({ members }: ColumnCandidate): boolean =>
    members.length >= Math.max(whole.members.length, 1) * COLUMNS.inMostCells;
  const parts = texts.filter((draft) => !isWhole(draft));
  const hasActions = inner.some(
    (draft) => draft.leftOut === 'action' && draft.members.length >= rows * PARTS.severalShare,
  );
  const splits =
    (parts.some(isUsual) &&
      parts.filter(({ members }) => members.length * 2 > whole.members.length).length > 1) ||
    parts.some(({ line, label }) => line ?? label) ||
    (parts.length === 1 && (parts[0]!.attribute === 'datetime' || !whole.members.length)) ||
    (hasActions && parts.some(isUsual));
  const wanted = inner.filter((draft) =>
    parts.includes(draft)
      ? splits
      : !draft.leftOut && draft.role !== 'text' && draft.members.length >= rows * COLUMNS.linkedCells,
  );
  const columns = inCell(wanted.length ? columnsOf(scope, wanted) : [], tables, index, splits);
  const isSplit = splits && columns.some(({ role }) => role === 'text' || role === 'attribute');
  const isDebris = !header && tables[0]!.columns && new Set(whole.values.filter(Boolean)).size < 2;
  const isControl = whole.members.length > 0 && (isAction(pageIndex, whole) || (hasActions && !texts.length));
  const isPlain = ({ name, attributes }: ElementNode): boolean =>
    name !== 'button' && name !== 'svg' && !attributes.some((each) => /^(aria-label|title|role)$/.test(each));
  // A column that is empty on this page is kept for the next, unless it is one of pictures or controls.
  const isBlank =
    !!header &&
    scope.items.every(
      ([cell]) => !pageIndex.hasContent(cell!) && [...pageIndex.shown(cell!)].slice(1).every(isPlain),
    );
  if (!isSplit && (whole.members.length || isBlank) && !isDebris && !isControl)
    columns.unshift(wholeCell(pageIndex, tables, index, whole));
  return columns;
}

/** The positions of the columns that are shown, and that no cell to their left spans in every row. */
function ownColumns(tables: readonly LaidTable[]): number[] {
  const spanned = (index: number): boolean =>
    index > 0 &&
    tables.every(({ grid, dataRows }) =>
      dataRows.every((row) => grid.slots[row]![index] === grid.slots[row]![index - 1]),
    );
  return [...tables[0]!.grid.slots[0]!.keys()].filter((index) => !spanned(index));
}

export function tableColumns(pageIndex: PageIndex, tables: readonly LaidTable[]): Column[] {
  let links = 0;
  return ownColumns(tables)
    .flatMap((index) => columnsAt(pageIndex, tables, index))
    .map((column, at) => (at ? column : withDaysFilledDown(column, rowsOf(tables).length)))
    .filter(({ role }) => role !== 'link' || links++ < MAX_LINK_COLUMNS)
    .concat(sectionColumn(pageIndex, tables));
}

/** Each cell as a whole, and each thing in it, whether or not a suggestion would read it. */
export function everyTableColumn(pageIndex: PageIndex, tables: readonly LaidTable[]): Column[] {
  return ownColumns(tables).flatMap((index) => {
    const { whole, scope, inner } = cellContents(pageIndex, tables, index, true);
    const parts = inner.filter(
      ({ role, values }) => role !== 'text' || values.some((value, row) => value !== whole.values[row]),
    );
    return [
      wholeCell(pageIndex, tables, index, whole),
      ...inCell(everyColumnOf(scope, parts), tables, index, false),
    ];
  });
}
