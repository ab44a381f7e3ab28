// The computed counterpart of engine/tree/typography.ts. The browser is asked only about what could be a part of a price.
import { Flag, type SnapshotElement, type SnapshotNode } from '../../engine/tree/snapshot.ts';

/** A price and its parts have no more nodes than this. */
const MOST_NODES = 6;
const PRICE = /\p{Sc}|\d[.,]\d\d(?!\d)/u;
const CENTS_OR_NOTE = /^\s*\d\d?\s*$/;
const ENDS_IN_NUMBER = /[\d\p{Sc}]\s?$/u;

/** Follows a walk, so that each text is looked at once, and an element only if it holds one that could be a price. */
export class Typography {
  /** The positions of the latest text that could be a price, and of the latest that could be its cents. */
  #priceAt = -1;
  #centsAt = -1;

  constructor(private readonly nodes: readonly SnapshotNode[]) {}

  /** Call for a text with words that has just been added. */
  text(text: string): void {
    const position = this.nodes.length - 1;
    if (text.length < 40 && PRICE.test(text)) this.#priceAt = position;
    else if (CENTS_OR_NOTE.test(text)) this.#centsAt = position;
  }

  /** The flags of an element that has just been walked, and stands at `position`. */
  flagsOf(element: Element, position: number): number {
    const { nodes } = this;
    const size = nodes.length - position;
    const isCents = size === 2 && this.#centsAt > position;
    if (size > MOST_NODES || (!isCents && this.#priceAt < position)) return 0;
    const entry = nodes[position] as SnapshotElement;
    if (entry[0] === 'td' || !entry.includes('class') || entry.includes('role')) return 0;
    if (!isCents)
      return getComputedStyle(element).textDecorationLine.includes('line-through') ? Flag.struck : 0;
    const before = nodes[position - 1];
    if (typeof before !== 'string' || !ENDS_IN_NUMBER.test(before.slice(-3))) return 0;
    const { verticalAlign, top } = getComputedStyle(element);
    const isRaised =
      /^(super|top|text-top)$/.test(verticalAlign) || parseFloat(verticalAlign) > 0 || parseFloat(top) < 0;
    return isRaised ? Flag.raised : 0;
  }
}
