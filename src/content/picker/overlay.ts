// Draws the outlines over one window. The page's own elements are never touched.
import * as dom from '../dom.ts';

export type Kind = 'rows' | 'matches' | 'rejected' | 'closed';
type Look = Kind | 'hover' | 'part';

const LOOKS: Record<Look, { stroke: string; fill: string; width: number; dash?: number[] }> = {
  rows: { stroke: '#5b6cf0b0', fill: '#0000', width: 1, dash: [4, 3] },
  matches: { stroke: '#12924f', fill: '#1fbf6b30', width: 1.5 },
  rejected: { stroke: '#d92d20', fill: '#d92d2024', width: 1.5, dash: [3, 2] },
  closed: { stroke: '#80869a', fill: '#80869a55', width: 1 },
  hover: { stroke: '#4356e6', fill: '#4356e61f', width: 2 },
  part: { stroke: '#0000', fill: '#4356e659', width: 1 },
};

const LAYER =
  'position:fixed;inset:0;width:100%;height:100%;margin:0;padding:0;border:0;overflow:hidden;background:none;pointer-events:none';

export class Overlay {
  hover: Element | undefined;
  part: Range | undefined;
  readonly host: HTMLElement;
  readonly #view: typeof window;
  readonly #layer: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #observer: IntersectionObserver;
  #kinds = new Map<Element, Kind[]>();
  /** Only these are measured for a frame, however many matches there are. */
  readonly #inView = new Set<Element>();
  #drawn = '';

  constructor(view: typeof window, signal: AbortSignal) {
    this.#view = view;
    const create = (name: string): HTMLElement => view.document.createElement(name);
    this.host = create('factpin-picker');
    this.host.style.cssText = 'all:initial!important;display:contents!important';
    this.#layer = Object.assign(create('div'), { popover: 'manual' });
    this.#canvas = create('canvas') as HTMLCanvasElement;
    this.#layer.style.cssText = this.#canvas.style.cssText = LAYER;
    this.#layer.append(this.#canvas);
    this.host.attachShadow({ mode: 'closed' }).append(this.#layer);
    dom.rootElement(view.document).append(this.host);
    // The top layer is above any z-index.
    this.#layer.showPopover();
    this.#observer = new view.IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries)
        this.#inView[isIntersecting ? 'add' : 'delete'](target);
    });
    // Scrolling in a shadow root and shifts of layout raise no event here, so every frame is checked.
    const frame = (): void => {
      if (signal.aborted) return;
      this.#draw();
      view.requestAnimationFrame(frame);
    };
    frame();
    signal.addEventListener('abort', () => {
      this.#observer.disconnect();
      this.host.remove();
    });
  }

  show(kinds: Map<Element, Kind[]>): void {
    for (const element of this.#kinds.keys()) {
      if (kinds.has(element)) continue;
      this.#observer.unobserve(element);
      this.#inView.delete(element);
    }
    for (const element of kinds.keys()) this.#observer.observe(element);
    this.#kinds = kinds;
  }

  #boxes(): [Look, DOMRect][] {
    const boxes: [Look, DOMRect][] = [];
    for (const element of this.#inView)
      for (const kind of this.#kinds.get(element) ?? []) boxes.push([kind, dom.boxOf(element)]);
    if (this.hover) boxes.push(['hover', dom.boxOf(this.hover)]);
    for (const box of this.part?.getClientRects() ?? []) boxes.push(['part', box]);
    return boxes;
  }

  #cover({ x, y, width, height }: DOMRect): HTMLElement {
    const cover = this.#view.document.createElement('div');
    const place = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    cover.style.cssText = `position:fixed;pointer-events:auto;cursor:not-allowed;${place}`;
    return cover;
  }

  #draw(): void {
    const boxes = this.#boxes();
    const { clientWidth, clientHeight } = this.#layer;
    const scale = this.#view.devicePixelRatio;
    const places = boxes.map(([look, { x, y, width, height }]) => [look, x, y, width, height]);
    const picture = [clientWidth, clientHeight, scale, places].join();
    if (picture === this.#drawn) return;
    this.#drawn = picture;
    const covers = boxes.filter(([look]) => look === 'closed').map(([, box]) => this.#cover(box));
    while (this.#canvas.nextSibling) this.#canvas.nextSibling.remove();
    this.#layer.append(...covers);
    // Setting the size also clears it.
    Object.assign(this.#canvas, { width: clientWidth * scale, height: clientHeight * scale });
    const pen = this.#canvas.getContext('2d')!;
    pen.scale(scale, scale);
    for (const [look, { x, y, width, height }] of boxes) {
      const { stroke, fill, width: lineWidth, dash = [] } = LOOKS[look];
      const margin = look === 'rows' ? -1.5 : look === 'part' ? 0 : 2;
      Object.assign(pen, { strokeStyle: stroke, fillStyle: fill, lineWidth });
      pen.setLineDash(dash);
      pen.beginPath();
      pen.roundRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin, 3);
      pen.fill();
      pen.stroke();
    }
  }
}
