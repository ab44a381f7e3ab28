/**
 * Writes grids into a snapshot as a reader sees them: the rows from the top down, each with all of its cells. The rows
 * may come from several views of the page. Nodes are only moved and copied, never changed.
 */
import type { DrawnGrid, Snapshot, SnapshotElement } from '../../engine/tree/snapshot.ts';
import { Flag } from '../../engine/tree/snapshot.ts';
import { contains, isElement, type TreeNode } from '../../engine/tree/tree.ts';
import type { Column } from './columns.ts';
import type { Drawing, Piece } from './drawing.ts';
import type { Measured, Row } from './measure.ts';

export interface GridContent extends Pick<DrawnGrid, 'undrawnRows' | 'undrawnColumns' | 'sweep'> {
  /** The grid as the page's own drawing has it. */
  measured: Measured;
  rows: readonly Row[];
  columns: readonly Column[];
}

export interface Composed {
  snapshot: Snapshot;
  live: Node[];
  /** Where a node of the page's drawing has come to stand. */
  positionOf(this: void, node: TreeNode): number | undefined;
}

export const asDrawn = (measured: Measured): GridContent => ({
  measured,
  rows: measured.rows,
  columns: measured.columns,
  undrawnRows: measured.track?.undrawnRows || undefined,
  undrawnColumns: measured.across && true,
});

const cellsOf = ({ cells }: Row, columns: readonly Column[]): Piece[] => [
  ...new Set(columns.flatMap(({ key }) => cells.get(key) ?? [])),
];

/** The cells are the container's own children, so that no element stands for the row. */
const isRowless = ({ units, cells }: Row): boolean =>
  units.length > 1 && [...cells.values()].some(({ node }) => units.some((unit) => unit.node === node));

class Composer {
  readonly snapshot: Snapshot;
  readonly live: Node[] = [];
  readonly positions = new Map<TreeNode, number>();
  /** The elements that were made for rows without one. */
  readonly madeRows = new Map<Row, number>();
  readonly #left = new Set<TreeNode>();
  readonly #before = new Map<TreeNode, () => void>();
  readonly #after = new Map<TreeNode, () => void>();

  constructor(page: Drawing, grids: readonly GridContent[]) {
    this.snapshot = { ...page.tree.snapshot, nodes: [], values: [], frames: [] };
    for (const { measured, rows, columns } of grids) {
      const own = measured.rows.flatMap(({ units }) => units);
      const pinned = measured.rows
        .flatMap(({ cells }) => [...cells.values()])
        .filter(({ node }) => !contains(measured.container, node));
      for (const { node } of [...own, ...pinned]) this.#left.add(node);
      const first = own.reduce((least, each) => (each.node.index < least.node.index ? each : least));
      this.#before.set(first.node, () => rows.forEach((row) => this.#row(row, columns)));
      this.#join([...new Set(columns.flatMap(({ headers }) => headers))], ({ drawing }) => drawing === page);
    }
    this.#copy(page, page.tree.root);
  }

  /** Has the pieces that are not at home written next to their neighbours that are. */
  #join(pieces: readonly Piece[], isAtHome: (piece: Piece) => boolean): void {
    const write = (some: Piece[]) => (): void => {
      for (const { drawing, node } of some) if (!this.positions.has(node)) this.#copy(drawing, node);
    };
    const homes = pieces.flatMap((piece, at) => (isAtHome(piece) ? at : []));
    if (homes[0]) this.#before.set(pieces[homes[0]]!.node, write(pieces.slice(0, homes[0])));
    for (const [order, at] of homes.entries()) {
      const following = pieces.slice(at + 1, homes[order + 1]);
      if (following.length) this.#after.set(pieces[at]!.node, write(following));
    }
  }

  #row(row: Row, columns: readonly Column[]): void {
    const cells = cellsOf(row, columns);
    const isAtHome = ({ drawing, node }: Piece): boolean =>
      row.units.some((unit) => unit.drawing === drawing && contains(unit.node, node));
    if (!isRowless(row) && (!cells.length || cells.some(isAtHome))) {
      this.#join(cells, isAtHome);
      for (const { drawing, node } of row.units) this.#copy(drawing, node);
      return;
    }
    const entry: SnapshotElement = ['div', Flag.block, 0];
    const [{ drawing, node }] = row.units as [Piece];
    this.madeRows.set(row, this.snapshot.nodes.push(entry) - 1);
    this.live.push(drawing.element(node));
    for (const cell of cells) if (!this.positions.has(cell.node)) this.#copy(cell.drawing, cell.node);
    entry[2] = this.snapshot.nodes.length;
  }

  #copy(drawing: Drawing, node: TreeNode): void {
    const { nodes, values, frames } = this.snapshot;
    const position = nodes.length;
    this.positions.set(node, position);
    this.live.push(drawing.live[node.index]!);
    if (!isElement(node)) return void nodes.push(node.text);
    const entry = drawing.tree.snapshot.nodes[node.index]!.slice() as SnapshotElement;
    nodes.push(entry);
    const value = drawing.tree.values.get(node.index);
    if (value !== undefined) values.push([position, value]);
    const frame =
      /^i?frame$/.test(node.name) &&
      drawing.tree.snapshot.frames.find((each) => each.position === node.index);
    if (frame) frames.push({ ...frame, position });
    for (const child of node.children) {
      this.#before.get(child)?.();
      if (!this.#left.has(child)) this.#copy(drawing, child);
      this.#after.get(child)?.();
    }
    entry[2] = nodes.length;
  }
}

function standsAsShown({ measured, rows }: GridContent): boolean {
  const units = rows.flatMap((row) => row.units);
  return (
    rows === measured.rows &&
    units.every(({ node }, at) => !at || node.index > units[at - 1]!.node.index) &&
    rows.every(
      (row) =>
        !isRowless(row) && [...row.cells.values()].every(({ node }) => contains(measured.container, node)),
    )
  );
}

export function compose(page: Drawing, grids: readonly GridContent[]): Composed {
  const moved = grids.filter((grid) => !standsAsShown(grid));
  const composer = moved.length ? new Composer(page, moved) : undefined;
  const positionOf = (node: TreeNode): number | undefined =>
    composer ? composer.positions.get(node) : node.index;
  const at = (piece: Piece | undefined): number => (piece && positionOf(piece.node)) ?? -1;
  const described = grids.map(({ measured, rows, columns, ...state }): DrawnGrid => {
    const depth = Math.max(0, ...columns.map(({ headers }) => headers.length));
    const header = Array.from({ length: depth }, (_, level) =>
      columns.map(({ headers }) => at(headers[Math.max(0, level - depth + headers.length)])),
    );
    const body = rows.flatMap((row) =>
      columns.length
        ? [
            [
              composer?.madeRows.get(row) ?? at(row.units[0]),
              ...columns.map(({ key }) => at(row.cells.get(key))),
            ],
          ]
        : row.units.map((unit) => [at(unit)]),
    );
    const { root, hasOwnScrollBar } = measured;
    return { position: positionOf(root)!, header, rows: body, hasOwnScrollBar, ...state };
  });
  const { snapshot, live } = composer ?? { snapshot: page.tree.snapshot, live: page.live };
  return { snapshot: described.length ? { ...snapshot, grids: described } : snapshot, live, positionOf };
}
