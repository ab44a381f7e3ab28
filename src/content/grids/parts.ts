// The parts of a grid that stand apart from its rows: the header, and columns that are pinned in boxes of their own.
import { groupBy } from '../../engine/grouping.ts';
import { isCell, isRow, isTable } from '../../engine/tables/grid.ts';
import { visibleText } from '../../engine/tree/mapped-text.ts';
import {
  attributeOf,
  closest,
  contains,
  isElement,
  type ElementNode,
  shownChildren,
} from '../../engine/tree/tree.ts';
import { hasSize, isHeaderCell, partsOf, SLACK, type Band, type Bands } from './bands.ts';
import { ancestry, around, type Drawing, type Rect } from './drawing.ts';
import { scrollerOf, viewportOf } from './scrollers.ts';

export interface Parts {
  /** The element around the rows, the header and the pinned columns. */
  area: ElementNode;
  header: ElementNode[];
}

const MAX_LEVELS = 9;
/** A header ends no further than this above the first row that shows. */
const MAX_HEADER_GAP = 90;
/** A cell is under a header if one of their edges is no further apart than this. */
const MAX_INDENT = 17;
const LEAST_PLAIN_COLUMNS = 3;
/** How many nodes on each side of the rows are tried as a header that nothing marks. */
const HEADER_REACH = 600;
const LONGEST_NAME = 60;
/** A name may hold a year or a short number, as "Q1 2026" and "Last 30 days" do. */
const YEAR = /(?<=^| )(19|20)\d\d(?= |$)/;
const LOOKS_LIKE_VALUE = /\d{3}|\d[.,:/]\d|\S@\S|^\P{L}*\d\P{L}*$/u;

const lookOf = (element: ElementNode): string =>
  `${element.name} ${attributeOf(element, 'class')?.split(' ', 1)[0]}`;

function isUnder(cell: Rect, header: Rect): boolean {
  const middle = (cell.left + cell.right) / 2;
  const indent = Math.min(Math.abs(cell.left - header.left), Math.abs(cell.right - header.right));
  return middle > header.left && middle < header.right && indent <= MAX_INDENT;
}

/** Whether the elements read as names, and the cells of the rows stand under them one by one. */
function namesColumns(drawing: Drawing, names: ElementNode[], bands: readonly Band[]): boolean {
  const texts = names.map(visibleText);
  const words = texts.filter((text) => /\p{L}/u.test(text) && text.length <= LONGEST_NAME);
  if (words.length < Math.max(LEAST_PLAIN_COLUMNS, names.length * 0.6)) return false;
  if (texts.some((text) => LOOKS_LIKE_VALUE.test(text.replace(YEAR, '')))) return false;
  const rects = names.map((name) => drawing.rect(name));
  const fitting = bands.slice(0, 8).filter(({ cells }) => {
    const shown = cells.map((cell) => drawing.rect(cell)).filter(hasSize);
    const columns = new Set(shown.map((cell) => rects.findIndex((header) => isUnder(cell, header))));
    columns.delete(-1);
    return columns.size >= Math.max(LEAST_PLAIN_COLUMNS, shown.length * 0.85);
  });
  return fitting.length * 2 > Math.min(bands.length, 8);
}

/** A header that is the first of the rows must be set apart from them, or it may well be a record. */
function isSetApart(drawing: Drawing, [first, ...rest]: readonly Band[]): boolean {
  const styleOf = ({ units, cells }: Band): string =>
    [units[0]!, cells.at(-1) ?? units[0]!]
      .map((each) => getComputedStyle(drawing.element(each)))
      .map(({ fontWeight, fontSize, textTransform, backgroundColor }) =>
        [fontWeight, fontSize, textTransform, backgroundColor].join(),
      )
      .join();
  const own = styleOf(first!);
  return rest.length > 1 && rest.slice(0, 3).every((band) => styleOf(band) !== own);
}

function headerIn(drawing: Drawing, area: ElementNode, container: ElementNode, found: Bands): ElementNode[] {
  const { bands, isMarked } = found;
  const box = scrollerOf(drawing.element(container), 'down');
  const top = Math.max(bands[0]!.top, box ? viewportOf(box).top : -Infinity);
  const isAbove = (cells: ElementNode[]): boolean => {
    const rect = around(cells.map((cell) => drawing.rect(cell)));
    return rect.bottom > bands[0]!.top - MAX_HEADER_GAP && rect.top < top + MAX_HEADER_GAP;
  };
  if (isMarked) {
    const rows = new Set(bands.flatMap(({ units }) => units));
    const cells = drawing
      .outermost(area, (each) => rows.has(each) || (isCell(each) && !contains(each, container)))
      .filter((cell) => !rows.has(cell) && isHeaderCell(cell) && hasSize(drawing.rect(cell)));
    const isOwn = cells.length > 0 && closest(cells[0]!, isTable) === closest(container, isTable);
    return isOwn || (cells.length && isAbove(cells)) ? cells : [];
  }
  const near = drawing.tree.nodes
    .slice(Math.max(area.index, container.index - HEADER_REACH), container.index)
    .reverse()
    .concat(drawing.tree.nodes.slice(container.end, Math.min(area.end, container.end + HEADER_REACH)));
  for (const row of near) {
    if (!isElement(row) || row.children.length < LEAST_PLAIN_COLUMNS || contains(row, container)) continue;
    const names = shownChildren(row).filter((name) => hasSize(drawing.rect(name)));
    if (names.length && isAbove(names) && namesColumns(drawing, names, bands)) return names;
  }
  return [];
}

/** Whether all else that the element shows lies right beside `inner`, as a pane of pinned columns does. */
function onlyAdjoins(drawing: Drawing, inner: ElementNode): boolean {
  const own = drawing.rect(inner);
  return shownChildren(inner.parent!).every((other) => {
    if (other === inner || !drawing.hasContent(other)) return true;
    const { left, right, top } = drawing.rect(other);
    return Math.abs(top - own.top) < SLACK && left < own.right + SLACK && right > own.left - SLACK;
  });
}

/** Adds the cells that stand on a level with a row, but in another element. */
function joinPinned(drawing: Drawing, area: ElementNode, container: ElementNode, found: Bands): void {
  const { bands, isMarked } = found;
  const look = lookOf(bands.at(-1)!.units[0]!);
  const isPart = (each: ElementNode): boolean =>
    !contains(each, container) && (isMarked ? isCell(each) : lookOf(each) === look);
  const matches = drawing.outermost(area, isPart, container).flatMap((part) => {
    const rect = drawing.rect(part);
    const band = bands.find(({ top }) => Math.abs(top - rect.top) < SLACK);
    return band && hasSize(rect) && !isHeaderCell(part) ? { part, band } : [];
  });
  const paneOf = ({ part }: { part: ElementNode }): unknown =>
    (isMarked ? (closest(part, isRow) ?? part.parent!) : part).parent;
  for (const pane of groupBy(matches, paneOf).values()) {
    // A header or a total that sticks to an edge is on a level with some row now and then.
    if (new Set(pane.map(({ band }) => band)).size < Math.min(bands.length, 2)) continue;
    for (const { part, band } of pane) band.cells = band.cells.concat(isMarked ? part : partsOf(part));
  }
}

/** Finds the header, taking it out of the rows if it is the first of them, and adds the pinned cells to the rows. */
export function findParts(drawing: Drawing, container: ElementNode, found: Bands): Parts {
  const { bands, isMarked } = found;
  const chain = ancestry(container).filter(({ name }) => name !== 'html');
  const standsInLine = ({ cells, top }: Band): boolean =>
    cells.length >= LEAST_PLAIN_COLUMNS &&
    drawing.rect(cells[1]!).left !== drawing.rect(cells[0]!).left &&
    drawing.rect(cells[1]!).top < top + MAX_HEADER_GAP;
  // Most lists are of cards, and are spared the search for a header.
  if (!isMarked && !bands.slice(0, 8).some(standsInLine)) return { area: container, header: [] };
  if (!isMarked && namesColumns(drawing, bands[0]!.cells, bands.slice(1)) && isSetApart(drawing, bands))
    return { area: container, header: bands.shift()!.cells };
  const headed = chain
    .slice(0, isMarked ? MAX_LEVELS : 5)
    .find((each) => headerIn(drawing, each, container, found).length);
  const declared = chain.slice(0, MAX_LEVELS + 3).find((each) => isTable(each) && each.name !== 'table');
  let area = [headed, declared].reduce<ElementNode>(
    (outer, each) => (each && isMarked && contains(each, outer) ? each : outer),
    headed ?? container,
  );
  if (!headed) return { area, header: [] };
  for (let inner = area, level = 0; level < 3 && inner.parent && onlyAdjoins(drawing, inner); level++) {
    const others = shownChildren(inner.parent).filter((each) => each !== inner);
    inner = inner.parent;
    if (others.some((each) => drawing.outermost(each, isCell).length)) area = inner;
  }
  const header = headerIn(drawing, area, container, found);
  joinPinned(drawing, area, container, found);
  return { area, header };
}

/** Whether more elements like the rows stand elsewhere under the header, as in a list with sections. */
export function hasOtherRows(drawing: Drawing, { area, header }: Parts, { bands }: Bands): boolean {
  const [unit] = bands.at(-1)!.units;
  const isLike = (each: ElementNode): boolean =>
    lookOf(each) === lookOf(unit!) && !contains(each, unit!) && partsOf(each).length >= LEAST_PLAIN_COLUMNS;
  return drawing.outermost(area, isLike, unit!.parent!).some((each) => !contains(each, header[0]!));
}
