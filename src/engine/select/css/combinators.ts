// Each test remembers enough of its earlier answers to stay linear over long lists and deep nesting.
import { contains, isElement, type ElementNode, type Tree, type TreeNode } from '../../tree/tree.ts';
import { perScope, type Context, type Test } from './context.ts';
import type { Combinator } from './parse.ts';

function previousElement({ nodes }: Tree, { index, parent }: ElementNode): ElementNode | undefined {
  let node: TreeNode | undefined = nodes[index - 1];
  while (node && node !== parent) {
    if (node.parent !== parent) node = node.parent!;
    else if (node.kind === 'element') return node;
    else node = nodes[node.index - 1];
  }
  return undefined;
}

function nextElement({ nodes }: Tree, { end, parent }: ElementNode): ElementNode | undefined {
  for (let index = end; index < (parent?.end ?? 0); index++) {
    const node = nodes[index]!;
    if (node.kind === 'element') return node;
  }
  return undefined;
}

function remembered<T>(context: Context, answer: (element: ElementNode) => T): (element: ElementNode) => T {
  const memory = perScope(context, () => new Map<ElementNode, T>());
  return (element) => {
    const answers = memory();
    let known = answers.get(element);
    if (known === undefined) answers.set(element, (known = answer(element)));
    return known;
  };
}

/** Whether an element has the ancestor, parent or earlier sibling that a combinator asks for. */
export function lookBack(combinator: Combinator, test: Test, context: Context): Test {
  const isTop: Test = (element) => !element.parent || (context.confined && element === context.scope());
  switch (combinator) {
    case 'child':
      return (element) => !isTop(element) && test(element.parent!);
    case 'adjacent':
      return (element) => {
        const previous = isTop(element) ? undefined : previousElement(context.tree, element);
        return previous !== undefined && test(previous);
      };
    case 'sibling': {
      const firstMatch = remembered(
        context,
        ({ children }) => children.find((child) => isElement(child) && test(child))?.index ?? Infinity,
      );
      return (element) => !isTop(element) && firstMatch(element.parent!) < element.index;
    }
    case 'descendant': {
      // `hit` passed the test. `miss` failed it, and so did everything above `miss`.
      const memory = perScope<{ hit?: ElementNode; miss?: ElementNode }>(context, () => ({
        hit: undefined,
        miss: undefined,
      }));
      return (element) => {
        const last = memory();
        if (last.hit && last.hit !== element && contains(last.hit, element)) return true;
        let each = element;
        while (!isTop(each) && !(last.miss && contains(each.parent!, last.miss))) {
          each = each.parent!;
          if (test(each)) {
            last.hit = each;
            return true;
          }
        }
        if (each !== element) last.miss = element.parent!;
        return false;
      };
    }
  }
}

/** For `:has()`: whether an element has the descendant, child or later sibling that a combinator asks for. */
export function lookAhead(combinator: Combinator, test: Test, context: Context): Test {
  const passes = (node: TreeNode): boolean => isElement(node) && test(node);
  switch (combinator) {
    case 'child':
      return remembered(context, ({ children }) => children.some(passes));
    case 'adjacent':
      return (element) => {
        const next = nextElement(context.tree, element);
        return next !== undefined && test(next);
      };
    case 'sibling': {
      const lastMatch = remembered(context, ({ children }) => children.findLast(passes)?.index ?? -1);
      return ({ parent, index }) => parent !== null && lastMatch(parent) > index;
    }
    case 'descendant': {
      const holds: Test = remembered(context, ({ children }) =>
        children.some((child) => isElement(child) && (test(child) || holds(child))),
      );
      return holds;
    }
  }
}
