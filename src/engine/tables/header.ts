// What the rows of a grid are: the header that names its columns, records, or neither.
import { perTree } from '../select/per-tree.ts';
import { attributeOf, isElement, isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import { layOut, type Grid } from './grid.ts';
import { findHeader, isWithin, MAX_ROWS_ABOVE } from './header-rows.ts';
import { fold, isColumnHeader, linesOf, textOf, type Line } from './lines.ts';
import { withoutTotals } from './totals.ts';

export interface Structure {
  /** One name for each column of the grid, empty where the header has none. */
  columns: string[] | undefined;
  headerRows: number[];
  dataRows: number[];
}

interface Header {
  columns: string[];
  /** The folded text of each slot of each header row. */
  rows: string[][];
}

/** Whether a cell that is shown starts in each column. The others are hidden, or made by too wide a span. */
function usedColumns({ slots }: Grid): boolean[] {
  const used = (slots[0] ?? []).map(() => false);
  for (const row of slots) for (const cell of row) if (cell && !isHidden(cell.node)) used[cell.column] = true;
  return used;
}

/** The columns that a reader sees. */
export function shownColumns(grid: Grid): number[] {
  return usedColumns(grid).flatMap((used, column) => (used ? column : []));
}

function bannerTest(lines: readonly Line[]): (line: Line) => boolean {
  let [first, last] = [Infinity, 0];
  for (const { cells } of lines) {
    if (cells.length > 1)
      [first, last] = [Math.min(first, cells[0]!.column), Math.max(last, cells.at(-1)!.column)];
  }
  return ({ cells }) =>
    last > 0 &&
    cells.length === 1 &&
    cells[0]!.column <= first &&
    cells[0]!.column + cells[0]!.columnSpan > last;
}

function headerOf(grid: Grid, lines: readonly Line[]): Header | undefined {
  if (!lines.length) return undefined;
  const columns = usedColumns(grid).map((used, column) => {
    const names = used ? lines.map(({ row }) => textOf(grid.slots[row]![column])).filter(Boolean) : [];
    return names.filter((name, index) => name !== names[index - 1]).join(' / ');
  });
  return { columns, rows: lines.map(({ row }) => grid.slots[row]!.map((cell) => fold(textOf(cell)))) };
}

const partOf = (tree: Tree, table: ElementNode): string | undefined =>
  tree.snapshot.kind === 'pdf' ? attributeOf(table, 'data-table') : undefined;

/** The first part of each PDF table, with its header. */
const firstParts = perTree((tree) => {
  const parts = new Map<string, { table: ElementNode; header: Header | undefined }>();
  for (const table of tree.nodes.filter(isElement)) {
    const id = partOf(tree, table);
    if (id === undefined || parts.has(id)) continue;
    const grid = layOut(table);
    const lines = linesOf(tree, grid);
    parts.set(id, { table, header: headerOf(grid, findHeader(grid, lines, bannerTest(lines))) });
  }
  return parts;
});

/** The table itself, or the first part of a PDF table that runs over pages. */
export function firstPartOf(tree: Tree, table: ElementNode): ElementNode {
  const id = partOf(tree, table);
  return id === undefined ? table : firstParts(tree).get(id)!.table;
}

function repeats({ rows }: Header, { cells }: Line): boolean {
  const marked = cells.every(isColumnHeader);
  return rows.some((names) => {
    const isSame = (cell: Line['cells'][number]): boolean => fold(textOf(cell)) === names[cell.column];
    // Header cells may have lost a footnote mark on the way; ordinary ones must repeat every name.
    if (marked) return cells.filter(isSame).length * 2 > cells.length;
    return cells.length > 1 && cells.every(isSame);
  });
}

/** A lone header cell that names the rows below it. */
function isSectionHeading({ slots }: Grid, { row, cells }: Line): boolean {
  if (cells.length > 1 || cells[0]!.node.name !== 'th' || slots[row]!.length === 1) return false;
  const scope = attributeOf(cells[0]!.node, 'scope') ?? '';
  return /group$/i.test(scope) || slots[row]!.every((cell) => !cell || isColumnHeader(cell));
}

function isFilterRow(grid: Grid, line: Line): boolean {
  return isWithin(grid, line, 'thead') && !line.cells.some(textOf);
}

/** The row near the top that has most of the wanted names, however little it looks like a header. */
function rowNaming(lines: readonly Line[], wanted: readonly string[]): Line[] | undefined {
  // One name further down is more likely a label or a value.
  const reach = wanted.length > 1 ? MAX_ROWS_ABOVE : 1;
  const line = lines.slice(0, reach).find(({ cells }) => hasMost(cells.map(textOf), wanted));
  return line && [line];
}

export function hasMost(columns: readonly string[], wanted: readonly string[]): boolean {
  return wanted.filter((header) => findColumn(columns, header).length > 0).length * 2 > wanted.length;
}

/** `wanted` are the headers that a definition names. They point out a header that nothing else marks. */
export function structureOf(tree: Tree, grid: Grid, wanted: readonly string[] = []): Structure {
  const lines = linesOf(tree, grid);
  const isBanner = bannerTest(lines);
  const isLater = firstPartOf(tree, grid.table) !== grid.table;
  const earlier = isLater ? firstParts(tree).get(partOf(tree, grid.table)!) : undefined;
  // A later part starts with a record, however much that looks like a header, unless the reader marked one.
  const continues = earlier && !lines.some((line) => isWithin(grid, line, 'thead'));
  const seen = continues ? [] : findHeader(grid, lines, isBanner);
  const headerLines = seen.length || continues || !wanted.length ? seen : (rowNaming(lines, wanted) ?? []);
  const inherited = earlier?.header?.columns.length === grid.slots[0]?.length ? earlier?.header : undefined;
  const header = headerOf(grid, headerLines) ?? inherited;

  const headerRows = headerLines.map(({ row }) => row);
  const inHeader = new Set(headerRows);
  // What stands above a header is its title, unless that is a `thead` written after the body.
  const isTitle = (line: Line): boolean =>
    line.row < (headerRows[0] ?? 0) &&
    (isWithin(grid, line, 'thead') || !isWithin(grid, headerLines[0]!, 'thead'));
  const rest = lines.filter(
    (line) =>
      !inHeader.has(line.row) &&
      !isTitle(line) &&
      !isBanner(line) &&
      !isFilterRow(grid, line) &&
      !(header && (repeats(header, line) || isSectionHeading(grid, line))),
  );
  const body = rest.filter((line) => !isWithin(grid, line, 'tfoot'));
  // Without a header, rows such as "Total | 12.00" are what the table is there to say.
  const records = header ? withoutTotals(grid, body, isLater) : body.length ? body : rest;
  return { columns: header?.columns, headerRows, dataRows: records.map(({ row }) => row) };
}

/** The columns with this header. Failing an exact one, those that differ only in how it is written. */
export function findColumn(columns: readonly string[], header: string): number[] {
  const where = (test: (name: string) => boolean): number[] =>
    columns.flatMap((name, index) => (test(name) ? index : []));
  const exact = where((name) => name === header);
  const folded = fold(header);
  return exact.length || !folded ? exact : where((name) => fold(name) === folded);
}
