// Scrolls the container of a list, a screen at a time, until the list shows something else.
import type { Scrolled } from '../../protocol/page.ts';
import * as dom from '../dom.ts';
import { outerOf, scrolls } from '../grids/scrollers.ts';
import { drawnFrame } from '../next-frame.ts';
import { watch } from '../watch.ts';

/** Less than a whole screen, so that two views always share a row. */
const SCREENS_A_STEP = 0.9;

/** The list and everything around it, innermost first. A page may replace the inner ones as it draws. */
let nest: Element[] = [];
let latest: { step: string; outcome: Promise<Scrolled> } | undefined;
/** What the list said before a scroll whose effect a hidden tab has yet to draw. */
let undrawn: string | null | undefined;

/** Where the last step left the box. If the user has scrolled since, the next one goes on from there all the same. */
let left: { box: Element; top: number; disturbed: boolean } | undefined;

function noteUser({ isTrusted }: Event): void {
  if (left && isTrusted) left.disturbed = true;
}

export function setList(list: Element): void {
  for (const type of ['wheel', 'touchmove', 'keydown', 'pointerdown'])
    addEventListener(type, noteUser, { capture: true, passive: true });
  nest = [];
  for (let each: Element | null = list; each; each = outerOf(each)) nest.push(each);
}

/** Whether the list is drawn beyond the foot of the box, so that the page has had no reason to add to it. */
function reachesBeyond(list: Element, box: Element): boolean {
  const page = dom.ownerDocument(list)!;
  const walker = page.createTreeWalker(list, NodeFilter.SHOW_TEXT, (text) =>
    text.nodeValue!.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
  );
  const last = walker.lastChild();
  if (!last || dom.ownerDocument(box) !== page) return false;
  const foot = box === page.scrollingElement ? box.clientHeight : dom.boxOf(box).bottom;
  return dom.boxOf(last.parentElement!).top > foot;
}

async function scroll(rewind: boolean): Promise<Scrolled> {
  const around = nest.filter((element) => dom.isConnected(element));
  const [list] = around;
  if (!list) return 'lost';
  const box = around.find((each) => scrolls(each)) ?? document.scrollingElement ?? list;
  const isPage = box === dom.ownerDocument(box)!.scrollingElement;
  const before = undrawn ?? dom.textContent(list);
  for (let catchUp = undrawn !== undefined; ; catchUp = false) {
    if (document.hidden) return 'hidden';
    const from = left?.box === box && left.disturbed ? left.top : box.scrollTop;
    const top = rewind ? 0 : from + box.clientHeight * SCREENS_A_STEP;
    if (!catchUp) box.scrollTo({ top, behavior: 'instant' });
    const isEnd = !catchUp && Math.abs(box.scrollTop - from) < 1;
    if (!catchUp) left = { box, top: box.scrollTop, disturbed: false };
    // What loads more is often watched against the viewport, which the foot of a box may be outside of.
    if (!isPage && !rewind)
      dom.scrollIntoView(box, { block: isEnd ? 'end' : 'nearest', behavior: 'instant' });
    undrawn = before;
    // Scroll events come before one frame, intersections after it, and what they draw with the next.
    await drawnFrame();
    await drawnFrame();
    if (document.hidden) return 'hidden';
    undrawn = undefined;
    if (isEnd) return 'end';
    if (rewind || watch().isBusy()) return 'busy';
    if (dom.textContent(list) !== before) return 'drawn';
    if (!reachesBeyond(list, box)) return 'busy';
  }
}

/** The same step again gives the same answer, and scrolls no further. */
export function scrollList(step: string, rewind: boolean): Promise<Scrolled> {
  if (latest?.step !== step) latest = { step, outcome: scroll(rewind) };
  return latest.outcome;
}

export function awaitVisible(timeoutMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const answer = (): void => resolve(!document.hidden);
    if (!document.hidden) answer();
    addEventListener('visibilitychange', answer, { signal, capture: true });
    signal.addEventListener('abort', answer);
  });
}
