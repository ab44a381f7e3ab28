// Whether a list keeps room for rows or columns that it has not drawn.
import { attributeOf, closest, contains, type ElementNode, shownChildren } from '../../engine/tree/tree.ts';
import * as dom from '../dom.ts';
import { hasSize, type Bands } from './bands.ts';
import { LEAST_COLUMN, type Placed } from './columns.ts';
import { ancestry, around, heightOf, numberAt, widthOf, type Drawing } from './drawing.ts';
import { isPage, scrollerOf, viewportOf } from './scrollers.ts';

/** The stretch of a scroll box that belongs to a list. */
export interface Track {
  box: Element;
  node: ElementNode;
  /** About how many rows have room there, and are not drawn. */
  undrawnRows: number;
  /** Where the room for rows ends, in the window. */
  bottom: number;
}

/** What stands beside the rows and is taller than this is other content, and no header or footer of theirs. */
const TALLEST_TRIM = 160;
/** Blank room of less than this share of a row is padding. */
const LEAST_ROW = 0.7;
/** In a page that scrolls as a whole, smaller sizes in a `style` attribute are those of ordinary layout. */
const LEAST_PAGE_SPACER = 100;

/** The largest height or room that a script has set on the element. Every list that draws only some rows sets one. */
function inlineSize(element: ElementNode): number {
  const sizes = attributeOf(element, 'style')?.matchAll(
    /(?:height|padding|margin)[\w-]*:[^;]*?([\d.e+]+)px/g,
  );
  return Math.max(0, ...Array.from(sizes ?? [], ([, size]) => Number(size) || 0));
}

export function statedCount(container: ElementNode, name: string): number | undefined {
  return numberAt(
    closest(container, (each) => attributeOf(each, name) !== undefined),
    name,
  );
}

export function trackOf(
  drawing: Drawing,
  container: ElementNode,
  { bands, pitch }: Bands,
): Track | undefined {
  const box = scrollerOf(drawing.element(container), 'down');
  if (!box) return undefined;
  const [top, bottom] = [bands[0]!.top, bands.at(-1)!.bottom];
  const units = new Set(bands.flatMap((band) => band.units));
  const own = around([...units].slice(0, 50).map((unit) => drawing.rect(unit)));
  // A row that has the focus stays drawn, however far it is from the others.
  const gaps = bands.slice(1).map((band, at) => band.top - bands[at]!.bottom);
  const drawn = bottom - top - gaps.filter((gap) => gap > pitch * 2).reduce((sum, gap) => sum + gap, 0);
  let [node, extent, end, trim, footer, size] = [container, 0, bottom, 0, 0, 0];
  let inner: ElementNode | undefined;
  for (const outer of ancestry(container)) {
    const others = shownChildren(outer).filter((each) => each !== inner && !units.has(each));
    const filled = others
      .filter((each) => drawing.hasContent(each))
      .map((each) => drawing.rect(each))
      .filter((rect) => hasSize(rect) && rect.left < own.right && rect.right > own.left);
    const element = drawing.element(outer);
    const added = outer.parent?.name === 'canvas' ? 0 : filled.reduce((sum, rect) => sum + heightOf(rect), 0);
    if (inner && (trim + added > TALLEST_TRIM || /^(body|canvas)$/.test(outer.name))) break;
    [node, inner, trim] = [outer, outer, trim + added];
    for (const rect of filled) if (rect.top > top) footer += heightOf(rect);
    const rect = drawing.rect(outer);
    const height = element === box ? box.scrollHeight : heightOf(rect);
    extent = Math.max(extent, height);
    end = Math.max(end, element === box ? viewportOf(box).top - box.scrollTop + height : rect.bottom);
    const spacers = others.filter((each) => !drawing.hasContent(each));
    for (const each of element === box ? spacers : [outer, ...spacers])
      size = Math.max(size, inlineSize(each), ...spacers.flatMap(shownChildren).map(inlineSize));
    if (element === box) break;
  }
  const room = (extent - drawn - trim) / pitch;
  const isStated = (statedCount(container, 'aria-rowcount') ?? 0) > bands.length + 1;
  const isOwnBox = !isPage(box) && drawing.element(node) === box;
  // Blank room that is in sight is not waiting for rows.
  const viewport = viewportOf(box);
  const reachesEdge = bottom > viewport.bottom - pitch * 2 - footer || top < viewport.top + pitch + trim;
  const isVirtual = isOwnBox
    ? room > LEAST_ROW && (isStated || size > pitch * LEAST_ROW || room > bands.length)
    : room > 1 && reachesEdge && (isStated || size > Math.max(pitch * 2, LEAST_PAGE_SPACER));
  return { box, node, undrawnRows: isVirtual ? Math.max(1, Math.round(room)) : 0, bottom: end - footer };
}

/** A scroll bar is no wider than this. */
const WIDEST_BAR = 24;

/**
 * Whether the rows move only by the mouse wheel, beside a bar that stands for many more of them. The bar is an empty
 * box that scrolls, or a track with a thumb.
 */
export function showsOwnScrollBar(drawing: Drawing, container: ElementNode, { bands }: Bands): boolean {
  const { top, bottom, right } = around(
    [bands[0]!, bands.at(-1)!].map(({ units }) => drawing.rect(units.at(-1)!)),
  );
  const drawn = bottom - top;
  const isBar = (bar: ElementNode): boolean => {
    const rect = drawing.rect(bar);
    const height = heightOf(rect);
    if (
      !widthOf(rect) ||
      widthOf(rect) > WIDEST_BAR ||
      height < drawn / 3 ||
      rect.right < Math.min(right, drawing.rect(bar.parent!).right) - WIDEST_BAR
    )
      return shownChildren(bar).some(isBar);
    const thumb = Math.max(0, ...shownChildren(bar).map((each) => heightOf(drawing.rect(each))));
    const whole = thumb && thumb < height ? (height * height) / thumb : drawing.element(bar).scrollHeight;
    return rect.top < bottom && rect.bottom > top && whole > Math.max(drawn, height) * 1.5;
  };
  const scroller = scrollerOf(drawing.element(container), 'down');
  return (
    ancestry(container)
      .slice(1)
      .filter((outer) => heightOf(drawing.rect(outer)) < drawn + TALLEST_TRIM * 2 && outer.name !== 'body')
      // A bar around a box that does scroll is that box's, in the site's own style.
      .filter((outer) => !scroller || !dom.contains(drawing.element(outer), scroller))
      .some((outer) => shownChildren(outer).some((each) => !drawing.hasContent(each) && isBar(each)))
  );
}

/** The box that must be scrolled across to draw the other columns, if some are not drawn. */
export function boxOfUndrawnColumns(
  drawing: Drawing,
  container: ElementNode,
  { bands, isMarked }: Bands,
  placed: Placed | undefined,
): Element | undefined {
  const box = scrollerOf(drawing.element(container), 'across');
  if (!box) return undefined;
  const drawn = new Set(placed?.cells.flatMap((row) => [...row.keys()]));
  if (placed && (statedCount(container, 'aria-colcount') ?? 0) > drawn.size) return box;
  if (isPage(box) || (!placed && !isMarked)) return undefined;
  const { cells } = bands.reduce((most, band) => (band.cells.length > most.cells.length ? band : most));
  const rects = cells
    .filter((cell) => contains(container, cell) && !placed?.fillers.has(cell))
    .map((cell) => drawing.rect(cell));
  // A pinned cell lies over others, so the widths are added up rather than measured from end to end.
  const width = rects.reduce((sum, { left, right }) => sum + right - left, 0);
  const { left, right } = around(rects);
  const isSticky = (cell: ElementNode): boolean =>
    getComputedStyle(drawing.element(cell)).position === 'sticky';
  const room = box.scrollWidth - (cells.some(isSticky) ? width : Math.max(width, right - left));
  const isNarrow = right - left < box.clientWidth / 2;
  return room > LEAST_COLUMN && !isNarrow ? box : undefined;
}
