// How elements stand to each other, and the counting that the rest of inference shares.
import { contains, type ElementNode, type TreeNode } from '../../tree/tree.ts';

/** The elements of one record: the one that its selector matches, then any siblings that belong to it. */
export type Item = ElementNode[];

/** The position in `elements`, which are in document order, of the first one at or after a node position. */
export function firstFrom(elements: readonly TreeNode[], position: number): number {
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle]!.index < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether one of `elements`, in document order, lies below `ancestor`. */
export function holdsAny(ancestor: ElementNode, elements: readonly ElementNode[]): boolean {
  return (elements[firstFrom(elements, ancestor.index + 1)]?.index ?? Infinity) < ancestor.end;
}

/** How many of `elements`, in document order, lie below `ancestor`. */
export function countIn(ancestor: ElementNode, elements: readonly ElementNode[]): number {
  return firstFrom(elements, ancestor.end) - firstFrom(elements, ancestor.index + 1);
}

/** The nearest element above all of `elements`, which are in document order. */
export function commonAncestor(elements: readonly ElementNode[]): ElementNode {
  let ancestor = elements[0]!.parent ?? elements[0]!;
  while (!contains(ancestor, elements.at(-1)!)) ancestor = ancestor.parent!;
  return ancestor;
}

export function depthOf(element: ElementNode): number {
  return element.parent ? depthOf(element.parent) + 1 : 0;
}

export function siblingElement(node: TreeNode, direction: 1 | -1): ElementNode | undefined {
  const siblings = node.parent?.children ?? [];
  for (let at = firstFrom(siblings, node.index) + direction; siblings[at]; at += direction) {
    const sibling = siblings[at]!;
    if (sibling.kind === 'element') return sibling;
  }
  return undefined;
}

/** The first of the values with the highest measure. */
export function maxBy<Value>(values: Iterable<Value>, measure: (value: Value) => number): Value | undefined {
  let best: Value | undefined;
  let highest = -Infinity;
  for (const value of values) {
    const measured = measure(value);
    if (measured > highest) [best, highest] = [value, measured];
  }
  return best;
}

export function shareOf<Value>(values: readonly Value[], test: (value: Value) => unknown): number {
  let count = 0;
  for (const value of values) if (test(value)) count++;
  return count / (values.length || 1);
}

/** At most `most` values, from first to last. The steps are uneven, so that striped rows show both stripes. */
export function sampleOf<Value>(values: readonly Value[], most: number): readonly Value[] {
  if (values.length <= most) return values;
  const step = (values.length - 1) / (most - 1);
  const sample: Value[] = [];
  for (let at = 0; at < most; at++)
    sample.push(values[Math.round(at * step) - (step > 2 && at < most - 1 ? at % 2 : 0)]!);
  return sample;
}
