// Which element scrolls a list, in each direction.
import * as dom from '../dom.ts';

export type Axis = 'down' | 'across';

/** A box that moves by fewer pixels than this holds no list. */
const LEAST_TRAVEL = 16;
/** How far above a canvas the element that scrolls for it is looked for. */
const OVERLAY_LEVELS = 3;

/** The parent as it is drawn: through slots, shadow roots and frames. */
export function outerOf(element: Element): Element | null {
  const inTree = dom.assignedSlot(element) ?? dom.parentElement(element);
  if (inTree) return inTree;
  const root = dom.rootOf(element);
  return (root as Document).defaultView?.frameElement ?? (root as ShadowRoot).host ?? null;
}

export const isPage = (box: Element): boolean => box === dom.ownerDocument(box)!.scrollingElement;

export function scrolls(element: Element, axis: Axis = 'down'): boolean {
  const [whole, shown] =
    axis === 'down'
      ? [element.scrollHeight, element.clientHeight]
      : [element.scrollWidth, element.clientWidth];
  if (whole <= shown + 1 || !shown) return false;
  if (isPage(element)) return true;
  const overflow = getComputedStyle(element)[axis === 'down' ? 'overflowY' : 'overflowX'];
  // Custom scroll bars hide the browser's. A box that only clips an edge is not that much too small.
  const hidesBar = overflow === 'hidden' && whole - shown > Math.min(shown / 2, 100);
  if (!/auto|scroll/.test(overflow) && !hidesBar) return false;
  // The overflow of a body may be that of the viewport.
  const page = dom.ownerDocument(element)!;
  if (element.scrollTop > 0 || element !== page.body) return whole - shown > LEAST_TRAVEL;
  return getComputedStyle(dom.rootElement(page)).overflowY !== 'visible';
}

/** A canvas does not move. An empty box lies over it, and it is painted anew as that is scrolled. */
export function scrollerOver(canvas: Element): Element | undefined {
  let outer = outerOf(canvas);
  for (let level = 0; outer && level < OVERLAY_LEVELS; level++, outer = outerOf(outer)) {
    const found = [...dom.children(outer)].find(
      (each) => !dom.contains(each, canvas) && (scrolls(each) || scrolls(each, 'across')),
    );
    if (found) return found;
  }
  return undefined;
}

/** The nearest box of the same document that scrolls the element. */
export function scrollerOf(element: Element, axis: Axis): Element | undefined {
  const page = dom.ownerDocument(element);
  for (let each: Element | null = element; each && dom.ownerDocument(each) === page; each = outerOf(each)) {
    const box = (dom.localName(each) === 'canvas' && scrollerOver(each)) || each;
    if (scrolls(box, axis)) return box;
  }
  return undefined;
}

/** Where the part of the box that shows begins and ends, from top to bottom of its window. */
export function viewportOf(box: Element): { top: number; bottom: number } {
  const top = isPage(box) ? 0 : dom.boxOf(box).top + box.clientTop;
  return { top, bottom: top + box.clientHeight };
}
