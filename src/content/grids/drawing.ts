// A snapshot's tree together with the live nodes behind it, so that its elements can be measured.
import { attributeOf, closest, isElement, isHidden, shownChildren } from '../../engine/tree/tree.ts';
import type { ElementNode, Tree, TreeNode } from '../../engine/tree/tree.ts';
import { visibleText } from '../../engine/tree/mapped-text.ts';
import { Flag } from '../../engine/tree/snapshot.ts';
import { isBlank } from '../../engine/tree/spaces.ts';
import * as dom from '../dom.ts';
import { scrollerOver } from './scrollers.ts';

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const widthOf = ({ left, right }: Rect): number => right - left;
export const heightOf = ({ top, bottom }: Rect): number => bottom - top;

export function around(rects: readonly Rect[]): Rect {
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of rects) {
    [all.left, all.top] = [Math.min(all.left, left), Math.min(all.top, top)];
    [all.right, all.bottom] = [Math.max(all.right, right), Math.max(all.bottom, bottom)];
  }
  return all;
}

export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/** A whole number that is not negative. */
export function numberAt(element: ElementNode | undefined, name: string): number | undefined {
  const text = element && attributeOf(element, name);
  return text && /^\d+$/.test(text) ? Number(text) : undefined;
}

/** The element and those around it in its own document, innermost first. */
export function ancestry(element: ElementNode): ElementNode[] {
  const chain: ElementNode[] = [];
  for (let each: ElementNode | null = element; each && !(each.flags & Flag.frame); each = each.parent)
    chain.push(each);
  return chain;
}

/** A node, with the drawing that it belongs to. */
export interface Piece {
  drawing: Drawing;
  node: ElementNode;
}

export class Drawing {
  readonly #rects = new Map<ElementNode, Rect>();
  readonly #texts = new Map<ElementNode, string>();

  constructor(
    readonly tree: Tree,
    readonly live: Node[],
  ) {}

  element(node: ElementNode): Element {
    return this.live[node.index] as Element;
  }

  piece(node: ElementNode): Piece {
    return { drawing: this, node };
  }

  /** In the coordinates of the element's own window. One without a box of its own has that of its children. */
  rect(node: ElementNode): Rect {
    let rect = this.#rects.get(node);
    if (rect) return rect;
    rect = dom.boxOf(this.element(node));
    if (!widthOf(rect) && !heightOf(rect) && !isHidden(node))
      rect = this.#paintedRect(node) ?? this.#rectOfChildren(node) ?? rect;
    this.#rects.set(node, rect);
    return rect;
  }

  text(node: ElementNode): string {
    return this.#texts.get(node) ?? this.#texts.set(node, visibleText(node)).get(node)!;
  }

  /** Whether it shows words or a picture. */
  hasContent({ index, end }: TreeNode): boolean {
    for (let at = index; at < end; at++) {
      const node = this.tree.nodes[at]!;
      if ((isElement(node) ? node.name === 'img' : !isBlank(node.text)) && !isHidden(node)) return true;
    }
    return false;
  }

  /** The shown elements in `root` that pass the test, without those inside them or inside `skipped`. */
  outermost(root: ElementNode, test: (element: ElementNode) => boolean, skipped?: TreeNode): ElementNode[] {
    const found: ElementNode[] = [];
    for (let at = root.index; at < root.end; at++) {
      const node = this.tree.nodes[at]!;
      if (!isElement(node) || (node !== skipped && !test(node))) continue;
      if (node !== skipped && !isHidden(node)) found.push(node);
      at = node.end - 1;
    }
    return found;
  }

  #rectOfChildren(node: ElementNode): Rect | undefined {
    const rects = shownChildren(node)
      .map((child) => this.rect(child))
      .filter((rect) => widthOf(rect) || heightOf(rect));
    return rects.length ? around(rects) : undefined;
  }

  /** The table inside a canvas has no boxes. Its indexes say roughly where in the scrolled area each part is painted. */
  #paintedRect(node: ElementNode): Rect | undefined {
    const canvas = closest(node, ({ name }) => name === 'canvas');
    if (!canvas) return undefined;
    const numberAbove = (name: string): number | undefined =>
      numberAt(
        closest(node, (each) => numberAt(each, name) !== undefined),
        name,
      );
    const surface = this.element(canvas);
    const box = scrollerOver(surface) ?? surface;
    const { left, top } = dom.boxOf(box);
    const span = (start: number, size: number, axis: string): [number, number] => {
      const [index, count] = [numberAbove(`aria-${axis}index`), numberAbove(`aria-${axis}count`)];
      if (!index || !count) return [start, start + size];
      return [start + ((index - 1) * size) / count, start + (index * size) / count];
    };
    const across = span(left - box.scrollLeft, box.scrollWidth, 'col');
    const down = span(top - box.scrollTop, box.scrollHeight, 'row');
    return { left: across[0], right: across[1], top: down[0], bottom: down[1] };
  }
}
