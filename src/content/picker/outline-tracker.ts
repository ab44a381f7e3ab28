/**
 * Which of many elements are in view, while measuring only a few for each frame. An
 * IntersectionObserver knows what scrolling boxes hide, but takes a frame's whole time over 10,000 elements.
 * So it is given only those near the window, by their last known place, and a few places are renewed each frame.
 */
import * as dom from '../dom.ts';

const MEASURED_A_FRAME = 300;

export class OutlineTracker {
  readonly #view: typeof window;
  readonly #observer: IntersectionObserver;
  readonly #observed = new Set<Element>();
  readonly #inView = new Set<Element>();
  /** Tops and bottoms are from the top of the page, and so stay true while the window scrolls. */
  #places: { element: Element; top: number; bottom: number; isNear: boolean }[] = [];
  #next = 0;

  constructor(view: typeof window, signal: AbortSignal) {
    this.#view = view;
    this.#observer = new view.IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries)
          this.#inView[isIntersecting && this.#observed.has(target) ? 'add' : 'delete'](target);
      },
      { rootMargin: '200px' },
    );
    signal.addEventListener('abort', () => this.#observer.disconnect());
  }

  follow(elements: Element[]): void {
    const kept = new Set(elements);
    for (const element of this.#observed) if (!kept.has(element)) this.#drop(element);
    this.#places = elements.map((element) => ({
      element,
      top: 0,
      bottom: 0,
      isNear: this.#observed.has(element),
    }));
    this.#measure(elements.length);
  }

  /** To be asked once a frame. */
  inView(): ReadonlySet<Element> {
    this.#measure(Math.min(MEASURED_A_FRAME, this.#places.length));
    const { scrollY, innerHeight } = this.#view;
    for (const place of this.#places) {
      const isNear = place.bottom > scrollY - innerHeight && place.top < scrollY + 2 * innerHeight;
      if (isNear === place.isNear) continue;
      place.isNear = isNear;
      if (isNear) this.#add(place.element);
      else this.#drop(place.element);
    }
    return this.#inView;
  }

  #measure(count: number): void {
    const { scrollY } = this.#view;
    for (let left = count; left > 0; left--) {
      const place = this.#places[this.#next++ % this.#places.length]!;
      const { top, bottom } = dom.boxOf(place.element);
      place.top = top + scrollY;
      place.bottom = bottom + scrollY;
    }
  }

  #add(element: Element): void {
    this.#observed.add(element);
    this.#observer.observe(element);
  }

  #drop(element: Element): void {
    this.#observed.delete(element);
    this.#inView.delete(element);
    this.#observer.unobserve(element);
  }
}
