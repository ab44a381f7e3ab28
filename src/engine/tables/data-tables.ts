// Which of a document's tables hold data, and what each is called. Old pages also use tables for layout.
import { groupBy } from '../grouping.ts';
import { checkLimit } from '../limits.ts';
import { perTree } from '../select/per-tree.ts';
import { isElement, isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import { isTable, layOut, roleOf, slotCount, type Grid } from './grid.ts';
import { firstPartOf, structureOf, type Structure } from './header.ts';
import { linesOf } from './lines.ts';

export interface DataTable extends Structure {
  /** Shared by the parts of a PDF table that runs over pages. */
  tableId: string;
  grid: Grid;
}

const LANDMARKS = /^(h1|nav|main)$/;
const CONTAINERS = /^(table|form|h2|article|iframe)$/;
/** A cell with more than this share of a table's nodes is the page's content, if it holds one of those. */
const DOMINANT_SHARE = 0.5;

function holdsData(tree: Tree, grid: Grid, { columns }: Structure): boolean {
  const { table } = grid;
  const lines = linesOf(tree, grid);
  if (!lines.length) return false;
  if (tree.snapshot.kind !== 'html' || table.name !== 'table') return true;
  if (/^(presentation|none)$/.test(roleOf(table))) return false;
  const cells = lines.flatMap((line) => line.cells.map(({ node }) => node));
  const isDeclared = table.children.some((child) => isElement(child) && /^(caption|thead)$/.test(child.name));
  if (isDeclared) return true;
  const holds = (names: RegExp, { index, end }: ElementNode): boolean =>
    tree.nodes.slice(index + 1, end).some((node) => isElement(node) && names.test(node.name));
  const wideRows = lines.filter((line) => line.cells.length > 1).length;
  if (columns && wideRows > 1) return true;
  const containers = cells.filter((cell) => holds(CONTAINERS, cell));
  const isDominant = ({ index, end }: ElementNode): boolean =>
    end - index > (table.end - table.index) * DOMINANT_SHARE;
  if (holds(LANDMARKS, table) || containers.some(isDominant)) return false;
  if (columns) return cells.length > 1;
  if (wideRows && cells.some(({ name }) => name === 'th')) return true;
  return wideRows > 1 && containers.length * 2 < wideRows;
}

/** In document order. Hidden tables are left out. */
export const dataTables = perTree((tree): DataTable[] => {
  const tables: DataTable[] = [];
  const ids = new Map<ElementNode, string>();
  // An ARIA grid may be drawn with tables, whose rows are then its own.
  const takenRows = new Set<ElementNode | undefined>();
  let slots = 0;
  for (const node of tree.nodes) {
    if (!isElement(node) || !isTable(node) || isHidden(node)) continue;
    const grid = layOut(node);
    if (takenRows.has(grid.rowNodes.at(-1))) continue;
    checkLimit('tableSlots', (slots += slotCount(grid)));
    const structure = structureOf(tree, grid);
    if (!holdsData(tree, grid, structure)) continue;
    if (node.name !== 'table') for (const row of grid.rowNodes) takenRows.add(row);
    // A header in a table of its own is a part of the table below it.
    const header = tables.at(-1)?.grid.rowNodes[0] === grid.rowNodes[0] ? tables.pop() : undefined;
    const whole = header?.grid.table ?? firstPartOf(tree, node);
    if (!ids.has(whole)) ids.set(whole, `table-${ids.size + 1}`);
    tables.push({ tableId: ids.get(whole)!, grid, ...structure });
  }
  return tables;
});

/** Each table's one part, or the several of a PDF table that runs over pages. */
export const partsById = perTree((tree) => groupBy(dataTables(tree), ({ tableId }) => tableId));
