// Lights up evidence with a custom highlight or an animation, neither of which changes the page's nodes.
import type { Mark } from '../protocol/page.ts';
import * as dom from './dom.ts';
import type { Root } from './snapshot/walk.ts';

const NAME = 'factpin-evidence';
const COLOUR = '#ffd84d';
const SHOWN_MS = 60_000;

let clearing: AbortController | undefined;

export function clearHighlight(): void {
  clearing?.abort();
}

/** Sheets, ranges and highlights belong to the window of their nodes, which may be a frame's. */
const viewOf = (node: Node): typeof window => dom.windowOf(dom.ownerDocument(node)!)!;

function lightText(ranges: Range[], undo: (step: () => void) => void): void {
  for (const view of new Set(ranges.map((range) => viewOf(range.startContainer)))) {
    const own = ranges.filter((range) => viewOf(range.startContainer) === view);
    const highlight = new view.Highlight();
    for (const range of own) highlight.add(range);
    view.CSS.highlights.set(NAME, highlight);
    undo(() => view.CSS.highlights.delete(NAME));
    const sheet = new view.CSSStyleSheet();
    sheet.replaceSync(`::highlight(${NAME}) { background-color: ${COLOUR}; color: #1a1400 }`);
    for (const root of new Set(own.map((range) => dom.rootOf(range.startContainer) as Root))) {
      root.adoptedStyleSheets.push(sheet);
      undo(() => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)));
    }
  }
}

/** The nearest element with a box, since one with `display: contents` cannot be scrolled to. */
function boxAround(node: Node): Element | undefined {
  if (dom.nodeType(node) === Node.ELEMENT_NODE && dom.checkVisibility(node)) return node as Element;
  const above = dom.parentNode(node) ?? (node as Partial<ShadowRoot>).host;
  return above ? boxAround(above) : undefined;
}

function scrollTo(node: Node, range: Range | undefined): void {
  const box = boxAround(node);
  if (box) dom.scrollIntoView(box, { block: 'center', inline: 'nearest', behavior: 'instant' });
  // In an element taller than the window, the quote may still be out of sight.
  const view = viewOf(node);
  const { top = 0, bottom = 0 } = range?.getBoundingClientRect() ?? {};
  if (top < 0 || bottom > view.innerHeight)
    view.scrollBy({ top: top - view.innerHeight / 2, behavior: 'instant' });
}

/** Stays until it is cleared, the user goes on with the page, or a minute has passed. */
export function highlight(marks: { node: Node; span: Mark['span'] }[]): void {
  clearHighlight();
  const own = (clearing = new AbortController());
  const undo = (step: () => void): void => own.signal.addEventListener('abort', step);
  const ranges: Range[] = [];
  // A page that reuses the node for other words must not have those lit.
  const rewrites = new MutationObserver(() => own.abort());
  undo(() => rewrites.disconnect());
  for (const { node, span } of marks) {
    rewrites.observe(node, { characterData: true, childList: true, subtree: true });
    if (span) {
      const range = new (viewOf(node).Range)();
      range.setStart(node, span[0]);
      range.setEnd(node, span[1]);
      ranges.push(range);
    } else {
      const ring = { outline: `3px solid ${COLOUR}`, outlineOffset: '1px' };
      const animation = dom.animate(node, [ring, ring], { duration: SHOWN_MS });
      undo(() => animation.cancel());
    }
  }
  lightText(ranges, undo);
  scrollTo(marks[0]!.node, ranges[0]);
  const timer = setTimeout(() => own.abort(), SHOWN_MS);
  undo(() => clearTimeout(timer));
  for (const type of ['pointerdown', 'keydown', 'pagehide'])
    viewOf(marks[0]!.node).addEventListener(type, () => own.abort(), { capture: true, signal: own.signal });
}
