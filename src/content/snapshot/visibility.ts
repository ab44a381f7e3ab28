// The computed counterpart of the rules in engine/tree/html.ts. Asking the browser about style is most of what a
// snapshot costs, so it is asked only where the answer can change what is read.
import { UNSHOWN_NAMES } from '../../engine/tree/html-rules.ts';
import { Flag, type SnapshotElement } from '../../engine/tree/snapshot.ts';
import { checkVisibility, localName } from '../dom.ts';

/** These never have a box, and count as shown where their parent is. */
const BOXLESS_NAMES = new Set('area base col colgroup link meta param source track wbr'.split(' '));
const VISIBLE = { visibilityProperty: true };

/** Nothing below an `undrawn` element is drawn either, whereas a child of an `invisible` one may be. */
type Visibility = 'shown' | 'invisible' | 'undrawn';

/** For an element that the browser has said is not visible. */
function lookOfUnseen(element: Element, above: Visibility): Visibility {
  const name = localName(element);
  if (UNSHOWN_NAMES.has(name)) return 'undrawn';
  if (BOXLESS_NAMES.has(name)) return above;
  if (checkVisibility(element)) return 'invisible';
  // `display: contents` has no box of its own, yet its text is drawn.
  const { display, visibility } = getComputedStyle(element);
  if (display !== 'contents') return 'undrawn';
  return visibility === 'visible' ? 'shown' : 'invisible';
}

/** Follows a walk, and tells what is hidden. An element around one that is shown is never asked. */
export class VisibilityTracker {
  readonly #open: Element[] = [];
  /** For each open element, if it is known yet. */
  readonly #looks: (Visibility | undefined)[] = [];
  /** How many of the open elements, from the root down, hold something that is shown. */
  #holdingShown = 0;
  /** The level below which everything counts as shown. */
  #paintedAt = Infinity;

  enter(element: Element, undrawn: boolean): void {
    this.#open.push(element);
    const isUndrawn = undrawn || this.#looks[this.#looks.length - 1] === 'undrawn';
    this.#looks.push(isUndrawn ? 'undrawn' : this.#looks.length > this.#paintedAt ? 'shown' : undefined);
  }

  /** What the present element holds has no boxes, but is what it paints. */
  showAllBelow(): void {
    this.#paintedAt = Math.min(this.#paintedAt, this.#open.length - 1);
  }

  /** Whether the present element's own text is shown. */
  isShown(): boolean {
    const level = this.#open.length - 1;
    const look = (this.#looks[level] ??= checkVisibility(this.#open[level]!, VISIBLE)
      ? 'shown'
      : this.#lookFromAbove());
    if (look === 'shown') this.#holdingShown = level + 1;
    return look === 'shown';
  }

  /** Whether the present element is shown, or holds something that is. */
  showsAnything(): boolean {
    const level = this.#open.length - 1;
    return (this.#looks[level] === undefined && this.#holdingShown > level) || this.isShown();
  }

  /** Returns whether the element is hidden. */
  leave(): boolean {
    const shown = this.showsAnything();
    const level = this.#open.length - 1;
    this.#holdingShown = Math.min(this.#holdingShown, level);
    if (level === this.#paintedAt) this.#paintedAt = Infinity;
    this.#open.pop();
    this.#looks.pop();
    return !shown;
  }

  /** Finding the topmost undrawn element spares asking the rest of a closed menu. */
  #lookFromAbove(): Visibility {
    let level = this.#open.length - 1;
    while (level > this.#holdingShown && this.#looks[level - 1] === undefined) level--;
    let look = this.#looks[level - 1] ?? 'shown';
    for (; level < this.#open.length; level++) {
      const element = this.#open[level]!;
      const isPresent = level === this.#open.length - 1;
      if (look !== 'undrawn')
        look = !isPresent && checkVisibility(element, VISIBLE) ? 'shown' : lookOfUnseen(element, look);
      this.#looks[level] = look;
    }
    return look;
  }
}

const INLINE = /^(inline|contents|none|ruby|math|table-column|$)/;

/** Follows a walk, and marks the elements that a style sheet made blocks, where they alone part two words. */
export class WordGaps {
  // The edges that were passed since the last word, while no space or block has been.
  readonly #elements: Element[] = [];
  readonly #entries: SnapshotElement[] = [];
  #edges = 0;
  #parted = true;

  /** Call for the start of an element and for its end. */
  edge(element: Element, entry: SnapshotElement, sight: VisibilityTracker): void {
    if (this.#parted) return;
    if (entry[1] & Flag.block) {
      this.#parted = sight.showsAnything();
    } else {
      this.#elements[this.#edges] = element;
      this.#entries[this.#edges++] = entry;
    }
  }

  shownText(text: string): void {
    if (!this.#parted && text.charCodeAt(0) > 32) {
      for (let index = 0; index < this.#edges; index++) {
        const entry = this.#entries[index]!;
        if (entry[1] & Flag.hidden || INLINE.test(getComputedStyle(this.#elements[index]!).display)) continue;
        entry[1] |= Flag.block;
        break;
      }
    }
    this.#edges = 0;
    this.#parted = text.charCodeAt(text.length - 1) <= 32;
  }
}
