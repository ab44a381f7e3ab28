// One session of picking, over this frame and the frames of its own origin inside it.
import { PICKER_KEYS, type PickerEvent } from '../../protocol/picker.ts';
import * as dom from '../dom.ts';
import { afterArrow, elementAt, partOf, rangeBetween, type Point } from './aim.ts';
import { Overlay, type OutlineKind } from './overlay.ts';

const WITHHELD = [
  ...['pointer', 'mouse'].flatMap((kind) =>
    ['down', 'up', 'move', 'over', 'enter'].map((step) => kind + step),
  ),
  ...'click dblclick auxclick dragstart selectstart touchstart touchend keydown keypress keyup'.split(' '),
];
/** A hand that moves less than this meant a click. */
const DRAG_PX = 5;

const viewOf = (node: Node): typeof window | null => dom.windowOf(dom.ownerDocument(node)!);
const isFar = (a: Point, b: Point): boolean =>
  Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) >= DRAG_PX;

export class Picker {
  readonly marks = new Map<string, Element>();
  readonly #tell: (event: PickerEvent) => void;
  readonly #signal: AbortSignal;
  readonly #overlays = new Map<Document, Overlay>();
  #hover: Element | undefined;
  #below: Element[] = [];
  #pointer: Point | undefined;
  /** Where the pointer was when an arrow key moved the outline, which then stays until it really moves. */
  #restingAt: Point | undefined;
  #pressed: { at: Point; part?: Range } | undefined;

  constructor(tell: (event: PickerEvent) => void, signal: AbortSignal) {
    this.#tell = tell;
    this.#signal = signal;
    this.#enter(document);
  }

  outline(live: Node[], positions: Record<OutlineKind, number[]>): void {
    for (const node of live) this.#enterFrame(node);
    const kinds = new Map(
      [...this.#overlays.keys()].map((page) => [page, new Map<Element, OutlineKind[]>()]),
    );
    for (const kind of ['rows', 'matches', 'rejected', 'closed'] as const) {
      for (const element of positions[kind].flatMap((position) => (live[position] as Element) ?? [])) {
        const own = kinds.get(dom.ownerDocument(element)!);
        own?.set(element, [...(own.get(element) ?? []), kind]);
      }
    }
    for (const [page, overlay] of this.#overlays) overlay.show(kinds.get(page)!);
  }

  press(key: string): void {
    if (key === 'Enter') return this.#hover && this.#pick(this.#hover);
    // Without a mouse, the outline starts in the middle of the window.
    const middle = { clientX: innerWidth / 2, clientY: innerHeight / 2 };
    const start = window === top && !this.#pointer ? elementAt(document, middle) : undefined;
    const next = this.#hover ? afterArrow(key, this.#hover, this.#below) : start;
    this.#restingAt = this.#pointer;
    this.#aimAt(next);
    if (next && key !== 'ArrowUp') dom.scrollIntoView(next, { block: 'nearest', behavior: 'instant' });
  }

  #enter(page: Document): void {
    const view = dom.windowOf(page);
    if (!view || !dom.rootElement(page) || this.#overlays.has(page)) return;
    const signal = this.#signal;
    this.#overlays.set(page, new Overlay(view, signal));
    for (const type of WITHHELD)
      view.addEventListener(type, (event) => this.#onEvent(event, page), { capture: true, signal });
  }

  /** Returns whether the node is a frame. */
  #enterFrame(node: Node): boolean {
    if (dom.nodeType(node) !== Node.ELEMENT_NODE || !/^i?frame$/.test(dom.localName(node as Element)))
      return false;
    const inner = (node as HTMLIFrameElement).contentDocument;
    if (inner) this.#enter(inner);
    return true;
  }

  #aimAt(element: Element | undefined, part?: Range): void {
    this.#hover = element;
    for (const [page, overlay] of this.#overlays)
      Object.assign(
        overlay,
        element && viewOf(element)?.document === page
          ? { hover: element, part }
          : { hover: undefined, part: undefined },
      );
  }

  #pick(element: Element, more: object = {}): void {
    const known = [...this.marks].find(([, each]) => each === element)?.[0];
    const mark = known ?? crypto.getRandomValues(new Uint32Array(2)).join('-');
    this.marks.set(mark, element);
    this.#tell({ type: 'click', node: mark, ...more });
  }

  /** Events that a script made are the page's own business, and never a pick. */
  #onEvent(event: Event, page: Document): void {
    if (!event.isTrusted) return;
    event.stopImmediatePropagation();
    if (event.type === 'keydown') return this.#onKey(event as KeyboardEvent);
    // Keys and fingers still scroll.
    if (!/^(key|touch)/.test(event.type)) event.preventDefault();
    if (event.type.startsWith('pointer')) this.#onPointer(event as PointerEvent, page);
  }

  #onKey(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey } = event;
    const isCommand = ctrlKey || metaKey;
    if (key === 'Escape') this.#tell({ type: 'leave' });
    else if (isCommand && key.toLowerCase() === 'z') this.#tell({ type: 'undo' });
    else if (PICKER_KEYS.includes(key)) this.press(key);
    else if (isCommand || key.length > 1) return;
    event.preventDefault();
  }

  #onPointer(event: PointerEvent, page: Document): void {
    const point = (this.#pointer = { clientX: event.clientX, clientY: event.clientY });
    if (event.target === this.#overlays.get(page)!.host) {
      if (event.type === 'pointerup') this.#tell({ type: 'closed_frame' });
      return this.#aimAt(undefined);
    }
    if (event.type === 'pointerup') return this.#release(event);
    if (this.#pressed && this.#hover && event.type !== 'pointerdown' && event.buttons) {
      const { at } = this.#pressed;
      this.#pressed.part = isFar(at, point) ? rangeBetween(this.#hover, at, point) : undefined;
      return this.#aimAt(this.#hover, this.#pressed.part);
    }
    if (!this.#restingAt || isFar(this.#restingAt, point)) {
      const element = elementAt(page, point);
      [this.#restingAt, this.#below] = [undefined, []];
      this.#aimAt(
        element && !this.#enterFrame(element) && dom.localName(element) !== 'html' ? element : undefined,
      );
    }
    if (event.type === 'pointerdown' && event.button === 0) this.#pressed = { at: point };
  }

  #release({ shiftKey }: PointerEvent): void {
    const [pressed, element] = [this.#pressed, this.#hover];
    this.#pressed = undefined;
    if (!pressed || !element) return;
    const words = pressed.part && partOf(pressed.part);
    this.#aimAt(element);
    if (words) this.#pick(words.element, { part: words.part });
    else this.#pick(element, shiftKey ? { as: 'example' } : {});
  }
}
