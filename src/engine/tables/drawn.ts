// Grids whose cells were placed by measuring the live page. The snapshot says where each one belongs.
import type { DrawnGrid } from '../tree/snapshot.ts';
import {
  contains,
  drawnGridOf,
  isElement,
  type ElementNode,
  type Tree,
  type TreeNode,
} from '../tree/tree.ts';
import type { Grid, GridCell } from './grid.ts';

/** A list without columns is no table, although it may have been measured. */
const hasColumns = ({ rows }: DrawnGrid): boolean => (rows[0]?.length ?? 0) > 1;

export function isDrawnTable(element: ElementNode): boolean {
  const drawn = drawnGridOf(element);
  return !!drawn && hasColumns(drawn.grid);
}

/** The one measured table in the element. Which of its wrappers was measured may differ from page to page. */
export function drawnTableIn({ snapshot, nodes }: Tree, element: ElementNode): ElementNode | undefined {
  const inside = (snapshot.grids ?? [])
    .filter((grid) => hasColumns(grid) && contains(element, nodes[grid.position]!))
    .map(({ position }) => nodes[position]!)
    .filter(isElement);
  return inside.length === 1 ? inside[0] : undefined;
}

export function layOutDrawn(table: ElementNode): Grid | undefined {
  if (!isDrawnTable(table)) return undefined;
  const { grid, nodes } = drawnGridOf(table)!;
  const elementAt = (position: number): ElementNode | undefined => {
    const node: TreeNode | undefined = nodes[position];
    return node && isElement(node) ? node : undefined;
  };
  const cells = new Map<ElementNode, GridCell>();
  const slots = [...grid.header, ...grid.rows.map((row) => row.slice(1))].map((positions, row) =>
    positions.map((position, column) => {
      const node = elementAt(position);
      if (!node) return undefined;
      const cell = cells.get(node) ?? { node, row, column, rowSpan: 1, columnSpan: 1 };
      [cell.rowSpan, cell.columnSpan] = [
        row - cell.row + 1,
        Math.max(cell.columnSpan, column - cell.column + 1),
      ];
      cells.set(node, cell);
      return cell;
    }),
  );
  const rowNodes = [
    ...grid.header.map((_, row) => slots[row]!.find(Boolean)?.node.parent ?? table),
    ...grid.rows.map(([position]) => elementAt(position!) ?? table),
  ];
  return { table, rowNodes, slots, headerRowCount: grid.header.length };
}
