// Draws the outlines over one window. The page's own elements are never touched.
import * as dom from '../dom.ts';
import { OutlineTracker } from './outline-tracker.ts';

export type OutlineKind = 'rows' | 'matches' | 'rejected' | 'closed';
type OutlineStyle = OutlineKind | 'hover' | 'part';

type Box = [x: number, y: number, width: number, height: number];

const LOOKS: Record<OutlineStyle, { stroke?: string; fill?: string; width?: number }> = {
  rows: { stroke: '#5b6cf080', width: 1 },
  matches: { stroke: '#12924f', fill: '#1fbf6b30', width: 1.5 },
  rejected: { stroke: '#d92d20', fill: '#d92d2024', width: 1.5 },
  closed: { fill: '#80869a55' },
  hover: { stroke: '#4356e6', fill: '#4356e61f', width: 2 },
  part: { fill: '#4356e659' },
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
  #kinds = new Map<Element, OutlineKind[]>();
  readonly #sight: OutlineTracker;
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
    this.#sight = new OutlineTracker(view, signal);
    // Scrolling in a shadow root and shifts of layout raise no event here, so every frame is checked.
    const frame = (): void => {
      if (signal.aborted) return;
      this.#draw();
      view.requestAnimationFrame(frame);
    };
    frame();
    signal.addEventListener('abort', () => this.host.remove());
  }

  show(kinds: Map<Element, OutlineKind[]>): void {
    this.#sight.follow([...kinds.keys()]);
    this.#kinds = kinds;
  }

  #boxes(): [OutlineStyle, DOMRect][] {
    const boxes: [OutlineStyle, DOMRect][] = [];
    for (const element of this.#sight.inView())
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
    const size = { width: Math.round(clientWidth * scale), height: Math.round(clientHeight * scale) };
    if (this.#canvas.width !== size.width || this.#canvas.height !== size.height)
      Object.assign(this.#canvas, size);
    const pen = this.#canvas.getContext('2d')!;
    pen.reset();
    pen.scale(scale, scale);
    for (const [look, { x, y, width, height }] of boxes) {
      const { stroke, fill, width: lineWidth } = LOOKS[look];
      const margin = look === 'rows' ? -2 : look === 'part' ? 0 : 2;
      Object.assign(pen, { strokeStyle: stroke, fillStyle: fill, lineWidth });
      // Whole pixels and square corners cost a fraction of the rest where there is no GPU.
      const box = [x - margin, y - margin, width + 2 * margin, height + 2 * margin].map(Math.round) as Box;
      if (fill) pen.fillRect(...box);
      if (stroke) pen.strokeRect(...box);
    }
  }
}
