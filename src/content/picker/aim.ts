// Which element, or which words, the pointer and the arrow keys mean. The page is seen as it is rendered.
import * as dom from '../dom.ts';

export interface Point {
  clientX: number;
  clientY: number;
}

const says = (element: Element): boolean =>
  /^(img|input|select|textarea|iframe|svg)$/.test(dom.localName(element)) ||
  !!dom.textContent(element)?.trim();

/** Cards often lie under one empty link that makes all of them clickable. What is meant is what is seen. */
export function elementAt(root: Document | ShadowRoot, point: Point): Element | undefined {
  const stack = root
    .elementsFromPoint(point.clientX, point.clientY)
    .filter((each) => dom.rootOf(each) === root);
  const [top] = stack;
  if (!top) return undefined;
  const shadow = dom.anyShadowRoot(top);
  if (shadow) return elementAt(shadow, point) ?? top;
  const beneath = says(top) ? top : stack.find(says);
  return beneath && !dom.contains(beneath, top) ? beneath : top;
}

function parentOf(element: Element): Element | undefined {
  return (
    dom.assignedSlot(element) ??
    dom.parentElement(element) ??
    (dom.rootOf(element) as Partial<ShadowRoot>).host
  );
}

/** Elements without a box of their own, such as slots, give way to their children. */
function childrenOf(element: Element): Element[] {
  const assigned =
    dom.localName(element) === 'slot'
      ? ((element as Partial<HTMLSlotElement>).assignedElements?.() ?? [])
      : [];
  const children = assigned.length
    ? assigned
    : [...(dom.anyShadowRoot(element)?.children ?? dom.children(element))];
  return children.flatMap((child) => (dom.checkVisibility(child) ? child : childrenOf(child)));
}

function boxedParentOf(element: Element): Element | undefined {
  const parent = parentOf(element);
  if (!parent || dom.localName(parent) === 'html') return undefined;
  return dom.checkVisibility(parent) ? parent : boxedParentOf(parent);
}

/** `below` is the way that was come up by, which Down goes back along. */
export function afterArrow(key: string, element: Element, below: Element[]): Element {
  const parent = boxedParentOf(element);
  if (key === 'ArrowDown') return below.pop() ?? childrenOf(element)[0] ?? element;
  if (!parent) return element;
  if (key === 'ArrowUp') {
    below.push(element);
    return parent;
  }
  below.length = 0;
  const siblings = childrenOf(parent);
  return siblings[siblings.indexOf(element) + (key === 'ArrowRight' ? 1 : -1)] ?? element;
}

/** The words between two points in an element. The browser's own selection would drag a link away. */
export function rangeBetween(element: Element, from: Point, to: Point): Range | undefined {
  const page = dom.ownerDocument(element)!;
  const root = dom.rootOf(element);
  const shadowRoots = root === page ? [] : [root as ShadowRoot];
  const [start, end] = [from, to].map(({ clientX, clientY }) =>
    page.caretPositionFromPoint(clientX, clientY, { shadowRoots }),
  );
  const isText = (caret: CaretPosition): boolean =>
    dom.nodeType(caret.offsetNode) === Node.TEXT_NODE && dom.rootOf(caret.offsetNode) === root;
  if (!start || !end || !isText(start) || !isText(end)) return undefined;
  const range = page.createRange();
  range.setStart(start.offsetNode, start.offset);
  range.collapse(true);
  if (range.comparePoint(end.offsetNode, end.offset) < 0) range.setStart(end.offsetNode, end.offset);
  else range.setEnd(end.offsetNode, end.offset);
  return range.toString().trim() ? range : undefined;
}

/** The element that holds the words, and how much of its text stands before them. */
export function partOf(range: Range): { element: Element; part: { text: string; near: number } } | undefined {
  const common = range.commonAncestorContainer;
  const element = dom.nodeType(common) === Node.ELEMENT_NODE ? (common as Element) : common.parentElement;
  if (!element) return undefined;
  const before = range.cloneRange();
  before.collapse(true);
  before.setStart(element, 0);
  const near = before.toString().replace(/\s+/g, ' ').trimStart().length;
  return { element, part: { text: range.toString(), near } };
}
