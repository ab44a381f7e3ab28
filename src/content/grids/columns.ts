// Puts each cell under its header: by the grid's own column index, or else by where the two stand.
import { groupBy } from '../../engine/grouping.ts';
import { isCell, roleOf } from '../../engine/tables/grid.ts';
import { fold } from '../../engine/tables/lines.ts';
import { visibleText } from '../../engine/tree/mapped-text.ts';
import { isElement, type ElementNode } from '../../engine/tree/tree.ts';
import { hasSize, SLACK, type Band } from './bands.ts';
import { numberAt, widthOf, type Drawing, type Piece } from './drawing.ts';

export interface Column {
  /** The same in every view of the grid. */
  key: string;
  /** From the top down: the headers of the groups that it is in, then its own. */
  headers: Piece[];
  width: number;
  /** Its place by the grid's own index. */
  index?: number;
}

export interface Placed {
  columns: Column[];
  /** For each band, its cells by the keys of their columns. A cell that spans columns is there for each. */
  cells: Map<string, Piece>[];
  /** Some cell stands under no header, and was given a column of its own. */
  hasStrays: boolean;
  /** Empty cells that only take up the room of columns which are not drawn. */
  fillers: Set<ElementNode>;
}

/** The stretch that a cell takes up, in pixels or in column indexes. */
interface Stretch {
  node: ElementNode;
  from: number;
  to: number;
}

interface Header extends Stretch {
  name: string;
  top: number;
  bottom: number;
}

/** Less room than this is a margin, a scroll bar or a handle. */
export const LEAST_COLUMN = 60;

const middleOf = ({ from, to }: Stretch): number => (from + to) / 2;
const covers = (outer: Stretch, inner: Stretch): boolean =>
  middleOf(inner) > outer.from && middleOf(inner) < outer.to;
const isFilter = (element: ElementNode): boolean =>
  /^(input|select)$/.test(element.name) || roleOf(element) === 'combobox';

function stretchOf(drawing: Drawing, node: ElementNode, isIndexed: boolean): Stretch {
  if (!isIndexed) return { node, from: drawing.rect(node).left, to: drawing.rect(node).right };
  const from = numberAt(node, 'aria-colindex')!;
  return { node, from, to: from + ((numberAt(node, 'aria-colspan') ?? numberAt(node, 'colspan')) || 1) };
}

/** The headers that name one column each, without clones, filters and the blanks that hold a pinned column's room. */
function leavesOf(drawing: Drawing, headers: Header[]): Header[] {
  const isBelow = (lower: Header, upper: Header): boolean =>
    lower.top > upper.bottom - SLACK && covers(upper, lower);
  const named = headers.filter(
    (each) =>
      each.name &&
      !(
        headers.some((upper) => upper.name && isBelow(each, upper)) &&
        drawing.outermost(each.node, isFilter)[0]
      ),
  );
  const leaves: Header[] = [];
  for (const each of named) {
    const isGroup = named.some((lower) => isBelow(lower, each) && lower.name !== each.name);
    if (!isGroup && !leaves.some((leaf) => leaf.name === each.name && covers(leaf, each))) leaves.push(each);
  }
  for (const each of headers) if (!each.name && !leaves.some((leaf) => covers(each, leaf))) leaves.push(each);
  return leaves.sort((a, b) => a.from - b.from);
}

/** Indexes are used if every cell has one, and they agree with the screen. Some grids count only the drawn columns. */
function areIndexed(drawing: Drawing, header: readonly ElementNode[], bands: readonly Band[]): boolean {
  const indexOf = (cell: ElementNode): number | undefined => numberAt(cell, 'aria-colindex');
  const rows = bands.map(({ cells }) => cells).filter(({ length }) => length > 1);
  if (!rows.length || ![header, ...rows].every((cells) => cells.every((cell) => indexOf(cell)))) return false;
  const standsUnder = (cell: ElementNode): boolean =>
    header.some(
      (each) =>
        indexOf(each) === indexOf(cell) &&
        covers(stretchOf(drawing, each, false), stretchOf(drawing, cell, false)),
    );
  if (header.length && rows[0]!.filter(standsUnder).length * 1.5 < rows[0]!.length) return false;
  const texts = groupBy(rows[0]!, indexOf).values();
  return [...texts].every((cells) => new Set(cells.map(visibleText).filter(Boolean)).size < 2);
}

/** Undefined where nothing tells the columns apart. */
export function placeCells(
  drawing: Drawing,
  header: readonly ElementNode[],
  bands: readonly Band[],
  origin: number,
): Placed | undefined {
  const isIndexed = areIndexed(drawing, header, bands);
  if (!header.length && !isIndexed) return undefined;
  const headers = header.map((node): Header => {
    const { top, bottom } = drawing.rect(node);
    return { ...stretchOf(drawing, node, isIndexed), name: fold(visibleText(node)), top, bottom };
  });
  const leaves = leavesOf(drawing, headers);
  const columns = new Map<string, Column>();
  const keys = leaves.map((leaf, at) => {
    const groups = headers
      .filter((each) => each.name && each.name !== leaf.name && each.bottom < leaf.top + SLACK)
      .filter((each) => covers(each, leaf))
      .sort((a, b) => a.top - b.top);
    const stack = [...groups, leaf];
    // A column without a name is known by the one to its left.
    let key = stack.map(({ name }) => name).join('/') || `after ${leaves[at - 1]?.name ?? ''}`;
    while (columns.has(key)) key += '+';
    const pieces = stack.map(({ node }) => drawing.piece(node));
    const index = isIndexed ? leaf.from : undefined;
    columns.set(key, { key, headers: pieces, width: widthOf(drawing.rect(leaf.node)), index });
    return key;
  });

  let hasStrays = false;
  const fillers = new Set<ElementNode>();
  const place = (node: ElementNode, row: Map<string, Piece>): void => {
    const rect = drawing.rect(node);
    if (!hasSize(rect) && !drawing.hasContent(node)) return;
    const cell = stretchOf(drawing, node, isIndexed && !!numberAt(node, 'aria-colindex'));
    const piece = drawing.piece(node);
    const isFree = (at: number): boolean => {
      const taken = row.get(keys[at]!);
      return !taken || (!drawing.hasContent(taken.node) && drawing.hasContent(node));
    };
    const distance = ({ from, to }: Stretch): number => Math.abs(from - cell.from) + Math.abs(to - cell.to);
    const near = leaves.flatMap((leaf, at) => (covers(cell, leaf) || covers(leaf, cell) ? at : []));
    // A pinned column lies over those that are scrolled under it, so the header with the same edges wins.
    const exact = near.filter((at) => distance(leaves[at]!) < (isIndexed ? 1 : SLACK * 2));
    const inside = near.filter((at) => covers(cell, leaves[at]!));
    const spanned = exact.length || inside.length < 2 ? undefined : inside;
    const nearest = near.toSorted((a, b) => distance(leaves[a]!) - distance(leaves[b]!)).slice(0, 1);
    const wanted = spanned ?? (exact.length ? exact : nearest);
    // The numbers down the side of a spreadsheet are no values of its rows.
    const isRowNumber = roleOf(node) === 'rowheader' && /^\d+$/.test(visibleText(node));
    if (isRowNumber && (!exact.length || exact.some((at) => !leaves[at]!.name)) && header.length) return;
    const free = wanted.filter(isFree).slice(0, spanned ? undefined : 1);
    for (const at of free) row.set(keys[at]!, piece);
    if (!wanted.length && !drawing.hasContent(node)) fillers.add(node);
    if (free.length || !drawing.hasContent(node)) return;
    const text = visibleText(node);
    if (wanted.some((at) => visibleText(row.get(keys[at]!)!.node) === text)) return;
    const key = isIndexed && !wanted.length ? String(cell.from) : `at ${Math.round(rect.left - origin)}`;
    hasStrays ||= header.length > 0;
    const index = isIndexed ? cell.from : undefined;
    if (!columns.has(key)) columns.set(key, { key, headers: [], width: widthOf(rect), index });
    if (!row.has(key)) row.set(key, piece);
  };

  // Cells as wide as their text drift from under their headers, and those of a column without width overlap the next.
  // Where the markup gives one cell for each header, and both begin at the same edge, their order says more than
  // their position.
  const hasStray = (row: Map<string, Piece>): boolean => [...row.keys()].some((key) => !keys.includes(key));
  const isDeclaredRow = ({ units, cells: nodes }: Band): boolean =>
    units.length === 1 &&
    nodes.every(isCell) &&
    Math.abs(drawing.rect(nodes[0]!).left - leaves[0]!.from) < SLACK;

  // Measuring every cell of a long list would hold up the page, and a full row in one piece needs none of it.
  let fullRowKeys: string[] | undefined;
  const cells = bands.map((band) => {
    const isFull = !isIndexed && band.cells.length === leaves.length;
    if (isFull && fullRowKeys && band.units.length === 1)
      return new Map(band.cells.map((node, at) => [fullRowKeys![at]!, drawing.piece(node)]));
    const row = new Map<string, Piece>();
    for (const node of band.cells) place(node, row);
    if (isFull && (hasStray(row) || row.size < leaves.length) && isDeclaredRow(band))
      return new Map(band.cells.map((node, at) => [keys[at]!, drawing.piece(node)]));
    const isInOrder = [...row.values()].every(({ node }, at) => node === band.cells[at]);
    if (isFull && isInOrder && row.size === leaves.length && bands.length > 200)
      fullRowKeys = [...row.keys()];
    return row;
  });
  for (const key of columns.keys())
    if (!keys.includes(key) && !cells.some((row) => row.has(key))) columns.delete(key);
  for (const [at, row] of cells.entries())
    for (const [key, piece] of row) {
      const isOwn = bands[at]!.cells.includes(piece.node);
      const span = isOwn ? (numberAt(piece.node, 'rowspan') ?? 1) : 1;
      for (const below of cells.slice(at + 1, at + span)) if (!below.has(key)) below.set(key, piece);
    }
  for (const { key, headers: names, width } of columns.values()) {
    const nodes = [...names, ...cells.flatMap((row) => row.get(key) ?? [])].map(({ node }) => node);
    if (
      width < LEAST_COLUMN ||
      nodes.some((node) => node.children.some(isElement) || drawing.hasContent(node))
    )
      continue;
    for (const node of nodes) fillers.add(node);
    for (const row of [columns, ...cells]) row.delete(key);
  }
  const all = [...columns.values()];
  return { columns: isIndexed ? all.sort((a, b) => a.index! - b.index!) : all, cells, hasStrays, fillers };
}
