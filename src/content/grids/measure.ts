// Finds the lists of a page that its markup alone would misread: grids of plain elements, grids in several parts,
// and lists that draw only the rows and columns in sight.
import { isRow, isTable, roleOf } from '../../engine/tables/grid.ts';
import { Flag } from '../../engine/tree/snapshot.ts';
import {
  attributeOf,
  closest,
  contains,
  isElement,
  type ElementNode,
  shownChildren,
} from '../../engine/tree/tree.ts';
import { bandsIn, type Band } from './bands.ts';
import { placeCells, type Column } from './columns.ts';
import { median, type Drawing, type Piece } from './drawing.ts';
import { findParts, hasOtherRows } from './parts.ts';
import { boxOfUndrawnColumns, showsOwnScrollBar, trackOf, type Track } from './undrawn.ts';

export interface Row {
  /** The elements of the row among the container's children. */
  units: Piece[];
  /** By the keys of their columns. */
  cells: Map<string, Piece>;
}

export interface Measured {
  /** The parent of the rows. */
  container: ElementNode;
  /** The element that stands for the whole grid. */
  root: ElementNode;
  /** From the top down. */
  rows: (Row & { band: Band })[];
  /** Empty for a list that is no table. */
  columns: Column[];
  hasStrays: boolean;
  /** The cells are marked as such, by their tag or their role. */
  isMarked: boolean;
  pitch: number;
  track?: Track;
  /** The box that scrolls to the columns which are not drawn. */
  across?: Element;
  hasOwnScrollBar?: true;
}

/** Only the largest lists of a page are measured. */
const MAX_CONTAINERS = 5;
/** A list with more children than this draws all that it has. */
const MOST_DRAWN = 2000;
const MOST_DRAWN_TABLE_ROWS = 250;
const SAMPLED_ROWS = 10;
/** Where the children are single cells, as in a CSS grid, it takes more of them to make a few rows. */
const SAMPLED_CELLS = 100;

/** The elements whose children repeat most, largest first. */
export function likelyContainers({ tree }: Drawing): ElementNode[] {
  const scored: { node: ElementNode; score: number }[] = [];
  for (const node of tree.nodes) {
    if (!isElement(node) || node.end - node.index < 8 || node.flags & (Flag.hidden | Flag.svg)) continue;
    if (node.children.length < 2 && !node.children.some((each) => isElement(each) && isRow(each))) continue;
    const children = shownChildren(node);
    const middle = children[children.length >> 1];
    if (!middle || isRow(node) || (children.length < 3 && !isRow(middle))) continue;
    const size = median(children.map(({ index, end }) => end - index));
    const alike = children.filter(
      ({ name, index, end }) => name === middle.name && end - index < size * 3 && (end - index) * 3 > size,
    );
    if (size > 1 && alike.length * 2 > children.length)
      scored.push({ node, score: (alike.length - 0.9) * size });
  }
  return scored.sort((a, b) => b.score - a.score).map(({ node }) => node);
}

/** The element with a grid's role if there is one, since that stays the same however many rows there are. */
function rootOf(area: ElementNode, isMarked: boolean): ElementNode {
  const table = isMarked
    ? closest(area, (each) => isTable(each) && !/^(presentation|none)$/.test(roleOf(each)))
    : undefined;
  const cell = closest(area, ({ name }) => name === 'td');
  return table && !(cell && contains(table, cell)) ? table : area;
}

/** A long list whose items no script has placed draws them all. A few of them show whether it has a header. */
function isLongPlainList(
  drawing: Drawing,
  container: ElementNode,
  children: readonly ElementNode[],
): boolean {
  if (children.length <= MOST_DRAWN_TABLE_ROWS || attributeOf(children.at(-2)!, 'style')) return false;
  const areCells = children.slice(0, SAMPLED_ROWS).every((child) => shownChildren(child).length < 2);
  const sample = bandsIn(drawing, container, areCells ? SAMPLED_CELLS : SAMPLED_ROWS);
  return !sample?.bands.length || !findParts(drawing, container, sample).header.length;
}

/** Unless `always`, nothing is returned for a list that its markup describes well enough. */
export function measure(drawing: Drawing, container: ElementNode, always = false): Measured | undefined {
  const children = shownChildren(container);
  const isOfTable = children.some(isRow);
  if (
    !always &&
    isOfTable &&
    children.length > (container.name === 'tbody' ? MOST_DRAWN_TABLE_ROWS : MOST_DRAWN)
  )
    return undefined;
  if (!always && !isOfTable && isLongPlainList(drawing, container, children)) return undefined;
  const found = bandsIn(drawing, container);
  if (!found?.bands.length) return undefined;
  const { bands, isMarked, pitch } = found;
  const parts = findParts(drawing, container, found);
  const track = children.length > MOST_DRAWN ? undefined : trackOf(drawing, container, found);
  const isInOrder = bands.every((band, at) => !at || band.units[0]!.index > bands[at - 1]!.units[0]!.index);
  const isInParts = bands.some(({ cells }) => cells.some((cell) => !contains(container, cell)));
  const hasOwnScrollBar = (!track?.undrawnRows && showsOwnScrollBar(drawing, container, found)) || undefined;
  const isVirtual = always || !!track?.undrawnRows || hasOwnScrollBar;
  const isPlainTable =
    container.name === 'tbody' && !closest(container, (each) => roleOf(each).endsWith('grid'));
  if (isPlainTable && !isVirtual && !isInParts) return undefined;
  if (!isMarked && !isVirtual && (!parts.header.length || hasOtherRows(drawing, parts, found)))
    return undefined;
  const placed = placeCells(drawing, parts.header, bands, drawing.rect(container).left);
  const across = boxOfUndrawnColumns(drawing, container, found, placed);
  const root = rootOf(parts.area, isMarked);
  const hasOtherGroups = (): boolean =>
    drawing
      .outermost(root, (each) => isRow(each) && !contains(each, container), container)
      .some((row) => drawing.hasContent(row) && !parts.header.some((cell) => contains(row, cell)));
  const isDescribed = isInOrder && !isInParts && isTable(root) && isOfTable;
  if (isMarked && !isVirtual && !across && (isDescribed || (!isInParts && hasOtherGroups())))
    return undefined;
  const rows = bands.map((band, at) => ({
    band,
    units: band.units.map((unit) => drawing.piece(unit)),
    cells: placed?.cells[at] ?? new Map<string, Piece>(),
  }));
  const { columns = [], hasStrays = false } = placed ?? {};
  return { container, root, rows, columns, hasStrays, isMarked, pitch, track, across, hasOwnScrollBar };
}

export function findGrids(drawing: Drawing): Measured[] {
  const grids: Measured[] = [];
  const tried: ElementNode[] = [];
  for (const container of likelyContainers(drawing)) {
    if (grids.some(({ root }) => contains(root, container) || contains(container, root))) continue;
    // The rows of a long list would use up all the tries.
    if (tried.some((list) => list.children.length > 8 && contains(list, container))) continue;
    const grid = measure(drawing, container);
    if (grid && !grids.some(({ root }) => contains(grid.root, root))) grids.push(grid);
    if (tried.push(container) === MAX_CONTAINERS) break;
  }
  return grids;
}
