// A table's cells in their slots, by the table model of the HTML standard. ARIA tables follow the same steps.
import { checkLimit } from '../limits.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { attributeOf, isHidden, type ElementNode } from '../tree/tree.ts';
import { isDrawnTable, layOutDrawn } from './drawn.ts';
import { tableAbove } from './split-header.ts';

/** `row` and `column` name the cell's top-left slot. */
export interface GridCell {
  node: ElementNode;
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
}

export interface Grid {
  table: ElementNode;
  rowNodes: ElementNode[];
  /** A rectangle. A spanning cell stands in every slot that it covers. */
  slots: (GridCell | undefined)[][];
  /** How many of the first rows are known to be the header. */
  headerRowCount?: number;
}

interface SourceRow {
  node: ElementNode;
  cells: ElementNode[];
  /** No span reaches out of a row group. */
  group: ElementNode;
}

interface Placement {
  rows: GridCell[][];
  width: number;
  /** Whether all the rows that are shown end in the same column. */
  even: boolean;
}

const MAX_COLUMNS_SPANNED = 1000;
const TABLE_ROLES = new Set(['table', 'grid', 'treegrid']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
const GROUP_NAMES = new Set(['thead', 'tbody', 'tfoot']);

export function roleOf(element: ElementNode): string {
  return attributeOf(element, 'role')?.trim().toLowerCase().split(/\s/, 1)[0] ?? '';
}

export function isTable(element: ElementNode): boolean {
  return element.name === 'table' || TABLE_ROLES.has(roleOf(element)) || isDrawnTable(element);
}

/** The standard reads the digits at the front: `2px` is 2, and `two` is nothing. */
function integerOf(element: ElementNode, name: string): number | undefined {
  if (!element.attributes.length) return undefined;
  const value = Number.parseInt(attributeOf(element, name) ?? '', 10);
  return value >= 0 ? value : undefined;
}

const spanOf = (cell: ElementNode, name: string): number | undefined =>
  integerOf(cell, name) ?? integerOf(cell, `aria-${name}`);

export const isRow = (element: ElementNode): boolean => element.name === 'tr' || roleOf(element) === 'row';

function sourceRows(table: ElementNode): SourceRow[] {
  const rows: SourceRow[] = [];
  // A grid with pinned columns draws one row as several elements with the same index.
  const indexed = new Map<number, SourceRow>();
  const rowFor = (node: ElementNode, group: ElementNode): SourceRow => {
    const index = integerOf(node, 'aria-rowindex');
    const known = index === undefined ? undefined : indexed.get(index);
    if (known && continuesRow(known, node)) return known;
    const row: SourceRow = { node, cells: [], group };
    if (index !== undefined) indexed.set(index, row);
    rows.push(row);
    return row;
  };
  const visit = (parent: ElementNode, group: ElementNode): void => {
    for (const child of parent.children) {
      if (child.kind !== 'element' || child.name === 'caption') continue;
      if (isRow(child)) {
        const { cells } = rowFor(child, group);
        collectCells(child, cells);
        // A tree grid may keep a row's children inside it.
        if (child.name !== 'tr') visit(child, group);
      } else if (!isCell(child) && (table.name !== 'table' || !isTable(child))) {
        visit(child, GROUP_NAMES.has(child.name) || roleOf(child) === 'rowgroup' ? child : group);
      }
    }
  };
  visit(table, table);
  return rows;
}

export function isCell(element: ElementNode): boolean {
  return element.name === 'td' || element.name === 'th' || CELL_ROLES.has(roleOf(element));
}

function collectCells(parent: ElementNode, cells: ElementNode[]): ElementNode[] {
  for (const child of parent.children) {
    if (child.kind !== 'element') continue;
    if (isCell(child)) cells.push(child);
    else if (!isRow(child) && !isTable(child)) collectCells(child, cells);
  }
  return cells;
}

/** Pages also repeat an index by mistake, so the element must bring later columns than the row has. */
function continuesRow({ cells }: SourceRow, element: ElementNode): boolean {
  const [last, next] = [cells.at(-1), collectCells(element, [])[0]];
  if (!last || !next) return true;
  return (integerOf(next, 'aria-colindex') ?? 0) > (integerOf(last, 'aria-colindex') ?? Infinity);
}

/** Finds every cell's place while holding one number for each column, so that a span bomb costs nothing. */
function place(source: readonly SourceRow[]): Placement {
  const takenUntil: number[] = [];
  const ends = new Set<number>();
  let groupEnd = 0;
  const rows = source.map(({ node: rowNode, cells, group }, row) => {
    if (groupEnd <= row) while (source[groupEnd]?.group === group) groupEnd++;
    let next = 0;
    const placed = cells.map((node): GridCell => {
      let column = Math.max(next, (integerOf(node, 'aria-colindex') ?? 0) - 1);
      while ((takenUntil[column] ?? 0) > row) column++;
      const columnSpan = Math.min(spanOf(node, 'colspan') || 1, MAX_COLUMNS_SPANNED);
      const rowSpan = Math.min((spanOf(node, 'rowspan') ?? 1) || Infinity, groupEnd - row);
      next = column + columnSpan;
      checkLimit('tableSlots', next * source.length);
      while (takenUntil.length < next) takenUntil.push(0);
      for (let each = column; each < next; each++)
        takenUntil[each] = Math.max(takenUntil[each]!, row + rowSpan);
      return { node, row, column, rowSpan, columnSpan };
    });
    while ((takenUntil[next] ?? 0) > row) next++;
    if (cells.length > 1 && !isHidden(rowNode)) ends.add(next);
    return placed;
  });
  return { rows, width: takenUntil.length, even: ends.size <= 1 };
}

/**
 * A cell with `display: none` takes no room on the screen. Where only some rows have one (a hidden id, say),
 * counting it would put their values under the wrong headers.
 */
function placeAsShown(source: readonly SourceRow[]): Placement {
  const all = place(source);
  if (all.even) return all;
  const shown = place(
    source.map((row) =>
      isHidden(row.node) ? row : { ...row, cells: row.cells.filter((cell) => !isHidden(cell)) },
    ),
  );
  return shown.even ? shown : all;
}

const isHeaderRow = ({ cells, group }: SourceRow): boolean =>
  group.name === 'thead' ||
  (cells.length > 1 && cells.every((cell) => cell.name === 'th' || roleOf(cell) === 'columnheader'));

/** The rows of a table right above that has a header of the same width and nothing else, if this one has none. */
function headerAbove(table: ElementNode, own: readonly SourceRow[]): SourceRow[] {
  const top = own.slice(0, 3);
  if (!top.length || top.some((row) => isHeaderRow(row) && visibleText(row.node))) return [];
  const above = tableAbove(table, isTable);
  const rows = above ? sourceRows(above) : [];
  if (!rows.length || !rows.every(isHeaderRow)) return [];
  // The header may have one cell more, above the scroll bar.
  const spare = place(rows).width - place(top).width;
  return spare === 0 || spare === 1 ? rows : [];
}

export function layOut(table: ElementNode): Grid {
  const drawn = layOutDrawn(table);
  if (drawn) return drawn;
  const own = sourceRows(table);
  const source = headerAbove(table, own).concat(own);
  const { rows, width } = placeAsShown(source);
  const endOf = (cell: GridCell | undefined): number => (cell ? cell.row + cell.rowSpan : 0);
  // For each column, the cell that reaches furthest down. Where cells overlap, the earlier keeps the slot.
  const reaching = Array.from<GridCell | undefined>({ length: width });
  const slots = rows.map((cells, row) => {
    const line = reaching.map((cell) => (endOf(cell) > row ? cell : undefined));
    for (const cell of cells) {
      for (let column = cell.column; column < cell.column + cell.columnSpan; column++) {
        line[column] ??= cell;
        if (endOf(cell) > endOf(reaching[column])) reaching[column] = cell;
      }
    }
    return line;
  });
  return { table, rowNodes: source.map(({ node }) => node), slots };
}

export const slotCount = ({ slots }: Grid): number => slots.length * (slots[0]?.length ?? 0);
