// `:nth-child()` and its kin. All the children of a parent are numbered at once, and only once.
import nthCheck from 'nth-check';
import { isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { perTree } from '../per-tree.ts';
import { perScope, type Context, type Test } from './context.ts';

/** How many of its own group stand before or after an element among its siblings; -1 if it is in no group. */
type Numbering = (element: ElementNode, fromEnd: boolean) => number;

function numbering(tree: Tree, groupOf: (element: ElementNode) => string | undefined): Numbering {
  // Two slots for each node. A count is stored plus two, so that 0 can mean "not yet numbered".
  const counts = new Uint32Array(tree.nodes.length * 2);
  function numberSiblings(element: ElementNode): void {
    const siblings = element.parent?.children.filter(isElement) ?? [element];
    const groups = siblings.map(groupOf);
    const sizes = new Map<string | undefined, number>();
    const ordinals = groups.map((group) => {
      const ordinal = sizes.get(group) ?? 0;
      sizes.set(group, ordinal + 1);
      return ordinal;
    });
    siblings.forEach(({ index }, at) => {
      const counted = groups[at] !== undefined;
      counts[index * 2] = counted ? ordinals[at]! + 2 : 1;
      counts[index * 2 + 1] = counted ? sizes.get(groups[at])! - ordinals[at]! + 1 : 1;
    });
  }
  return (element, fromEnd) => {
    const slot = element.index * 2 + (fromEnd ? 1 : 0);
    if (!counts[slot]) numberSiblings(element);
    return counts[slot]! - 2;
  };
}

const amongAll = perTree((tree) => numbering(tree, () => ''));
const amongType = perTree((tree) => numbering(tree, ({ name }) => name));

/** `name` is one of the four `nth-` pseudo-classes, and `among` the selector after its `of`. */
export function positionTest(name: string, formula: string, context: Context, among?: Test): Test {
  const { tree } = context;
  const fits = nthCheck(formula);
  const fromEnd = name.includes('last');
  if (!among) {
    const count = (name.endsWith('type') ? amongType : amongAll)(tree);
    return (element) => fits(count(element, fromEnd));
  }
  const memory = perScope(context, () => numbering(tree, (element) => (among(element) ? '' : undefined)));
  return (element) => {
    const count = memory()(element, fromEnd);
    return count >= 0 && fits(count);
  };
}
