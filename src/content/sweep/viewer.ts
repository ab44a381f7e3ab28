// Scrolls a grid, and looks at it once it has drawn. Only the grid is read, never the page around it.
import { Flag } from '../../engine/tree/snapshot.ts';
import { buildTree, contains } from '../../engine/tree/tree.ts';
import * as dom from '../dom.ts';
import { Drawing } from '../grids/drawing.ts';
import { likelyContainers, measure, type Measured } from '../grids/measure.ts';
import { Walk } from '../snapshot/walk.ts';
import { drawnFrame, nextTask } from '../next-frame.ts';

export interface Sight {
  /** Absent while the grid shows no rows. */
  grid?: Measured;
  /** Equal for two sights of the same words. */
  text: string;
}

/** Thrown where the sweep cannot go on. */
export class Interrupted extends Error {
  constructor(readonly reason: 'hidden' | 'lost') {
    super(reason);
  }
}

/** Live prices never keep still, so a grid that changes in this many frames in a row is read as it is. */
const MAX_RESTLESS_FRAMES = 8;

const textOf = ({ snapshot }: Walk): string =>
  snapshot.nodes.map((node) => (typeof node === 'string' ? node : '<')).join('') + snapshot.values.join();

/** The grid whose rows are in `container`, or the largest one if the page has replaced that element. */
export function measureIn(drawing: Drawing, container: Element, area?: Element): Measured | undefined {
  const known = drawing.tree.nodes[drawing.live.indexOf(container)];
  if (known?.kind === 'element') return measure(drawing, known, true);
  const within = drawing.tree.nodes[area ? drawing.live.indexOf(area) : 0];
  const likely = within && likelyContainers(drawing).find((each) => contains(within, each));
  return likely && measure(drawing, likely, true);
}

export class Viewer {
  readonly area: Element;
  container: Element;
  /** Where each box stood before it was first scrolled. */
  readonly #found = new Map<Element, { left: number; top: number }>();
  readonly #isComposed: boolean;
  /** The grid's words before the first of those scrolls. */
  #foundText = '';

  constructor({ container, root, track, rows }: Measured) {
    const { drawing } = rows[0]!.units[0]!;
    const outer = track && contains(track.node, root) ? track.node : root;
    // The table inside a canvas is known to be shown only by that canvas.
    this.area = drawing.element(outer.parent?.name === 'canvas' ? outer.parent : outer);
    this.container = drawing.element(container);
    this.#isComposed = drawing.tree.nodes
      .slice(outer.index, outer.end)
      .some((node) => node.kind === 'element' && (node.name === 'slot' || node.flags & Flag.shadowHost));
  }

  remember(box: Element): void {
    if (!this.#found.size) this.#foundText = this.text;
    if (!this.#found.has(box)) this.#found.set(box, { left: box.scrollLeft, top: box.scrollTop });
  }

  /** Returns whether the box has moved. */
  scroll(box: Element | undefined, to: { left?: number; top?: number }): boolean {
    if (!box) return false;
    this.remember(box);
    const { scrollLeft, scrollTop } = box;
    box.scrollTo({ ...to, behavior: 'instant' });
    if (box.scrollLeft === scrollLeft && box.scrollTop === scrollTop) return false;
    // The browser's own event comes with the next frame. With this one, that frame is already the quiet one.
    const page = dom.ownerDocument(box)!;
    const isPage = box === page.scrollingElement;
    dom.dispatch(isPage ? page : box, new Event('scroll', { bubbles: isPage }));
    return true;
  }

  /** The grid after a frame in which its words did not change. */
  async look(): Promise<Sight> {
    await nextTask();
    let text = this.text;
    for (let frames = 1; ; frames++) {
      await drawnFrame();
      // What the page draws in its own frame callbacks is there by the next task.
      await nextTask();
      const before = text;
      text = this.text;
      if (text !== before && frames < MAX_RESTLESS_FRAMES) continue;
      const walk = new Walk(this.area);
      const drawing = new Drawing(buildTree(walk.snapshot), walk.live);
      const grid = measureIn(drawing, this.container);
      if (grid) this.container = drawing.element(grid.container);
      return { grid, text };
    }
  }

  /** The grid's words as they are now. Reading them from the DOM is far cheaper than a walk, but misses shadow trees. */
  get text(): string {
    if (document.hidden) throw new Interrupted('hidden');
    if (!dom.isConnected(this.area)) throw new Interrupted('lost');
    return this.#isComposed ? textOf(new Walk(this.area)) : dom.textContent(this.area)!;
  }

  /** Restores the boxes and waits for the rows to follow, or the next sweep would begin on those of another place. */
  async putBack(waitMs: number): Promise<void> {
    const [left, start] = [this.text, performance.now()];
    if (!this.restore()) return;
    const isStale = (text: string): boolean => text === left && text !== this.#foundText;
    while (isStale((await this.look()).text) && performance.now() - start < waitMs);
  }

  /** Puts every box back where it stood. Returns whether any has moved. */
  restore(): boolean {
    const moved = [...this.#found].map(([box, place]) => this.scroll(box, place));
    this.#found.clear();
    return moved.includes(true);
  }
}
