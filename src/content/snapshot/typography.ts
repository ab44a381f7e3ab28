// The computed counterpart of engine/tree/typography.ts. The browser is asked only about what could be a part of a price.
import { Flag, type SnapshotElement, type SnapshotNode } from '../../engine/tree/snapshot.ts';

/** A price and its parts have no more nodes than this. */
const MOST_NODES = 6;
const PRICE = /\p{Sc}|\d[.,]\d\d(?!\d)/u;
const CENTS_OR_NOTE = /^\s*\d\d?\s*$/;
const ENDS_IN_NUMBER = /[\d\p{Sc}]\s?$/u;

/** The flags of an element that has just been walked, and stands at `position`. */
export function typographyOf(element: Element, nodes: readonly SnapshotNode[], position: number): number {
  const entry = nodes[position] as SnapshotElement;
  const size = nodes.length - position;
  if (
    size < 2 ||
    size > MOST_NODES ||
    entry[0] === 'td' ||
    !entry.includes('class') ||
    entry.includes('role')
  )
    return 0;
  const [before, first] = [nodes[position - 1], nodes[position + 1]];
  if (size === 2 && typeof first === 'string' && CENTS_OR_NOTE.test(first)) {
    if (typeof before !== 'string' || !ENDS_IN_NUMBER.test(before.slice(-3))) return 0;
    const { verticalAlign, top } = getComputedStyle(element);
    const isRaised =
      /^(super|top|text-top)$/.test(verticalAlign) || parseFloat(verticalAlign) > 0 || parseFloat(top) < 0;
    return isRaised ? Flag.raised : 0;
  }
  for (let at = position + 1; at < nodes.length; at++) {
    const node = nodes[at];
    if (typeof node === 'string' && node.length < 40 && PRICE.test(node))
      return getComputedStyle(element).textDecorationLine.includes('line-through') ? Flag.struck : 0;
  }
  return 0;
}
