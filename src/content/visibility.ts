// The computed counterpart of the rules in engine/tree/html.ts.
import { BLOCK_NAMES, UNSHOWN_NAMES } from '../engine/tree/html-rules.ts';
import { Flag } from '../engine/tree/snapshot.ts';
import { checkVisibility } from './dom.ts';

/** Beside the snapshot's flags: nothing below is drawn either, so no style need be asked there. */
export const UNDISPLAYED = 1 << 16;
export const ALL_HIDDEN = Flag.hidden | UNDISPLAYED;

/** These never have a box, and count as shown where their parent is. */
const BOXLESS_NAMES = new Set('area base col colgroup link meta param source track wbr'.split(' '));
const VISIBLE = { visibilityProperty: true };

const blockFlags = new Map<string, number>();

function blockFlag(display: string): number {
  let flag = blockFlags.get(display);
  if (flag === undefined)
    blockFlags.set(
      display,
      (flag = /^(inline|contents|none|ruby|math|table-column|$)/.test(display) ? 0 : Flag.block),
    );
  return flag;
}

/** `above` are the parent's flags. */
export function displayFlags(element: Element, name: string, above: number): number {
  const block = BLOCK_NAMES.has(name) ? Flag.block : 0;
  if (above & UNDISPLAYED) return block | ALL_HIDDEN;
  if (checkVisibility(element, VISIBLE)) return block || blockFlag(getComputedStyle(element).display);
  if (UNSHOWN_NAMES.has(name)) return block | ALL_HIDDEN;
  if (BOXLESS_NAMES.has(name)) return above & Flag.hidden;
  const { display, visibility } = getComputedStyle(element);
  // `display: contents` has no box of its own, yet its text is drawn.
  if (display === 'contents') return block | (visibility === 'visible' ? 0 : Flag.hidden);
  return block | blockFlag(display) | (checkVisibility(element) ? Flag.hidden : ALL_HIDDEN);
}
