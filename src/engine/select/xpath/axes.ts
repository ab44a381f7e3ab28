/**
 * Each axis gives the nodes that `accept` lets through, in document order. The axes that look sideways find
 * those once for a parent or the document, and answer with a stretch of that list: asked from each of n rows,
 * they cost n log n and not n².
 */
import { countBelow } from '../../sorted.ts';
import type { Tree } from '../../tree/tree.ts';
import { perTree } from '../per-tree.ts';
import { NO_NODES, setOf, type NodeSet } from './node-set.ts';
import { attributeTest, nodeTest, type Accept } from './node-tests.ts';
import { attributeNode, DOCUMENT, elementAt, endOf, isAttribute, parentOf } from './nodes.ts';
import type { Axis, NodeTest } from './syntax.ts';

/** An axis may leave out all but the `nearest` so many nodes. */
type Walk = (node: number, nearest: number) => NodeSet;

export const isReverse = (axis: Axis): boolean => /^(ancestor|preceding)/.test(axis);

function children(tree: Tree, node: number, accept: Accept): NodeSet {
  let found: number[] | undefined;
  const end = endOf(tree, node);
  for (let child = Math.floor(node) + 1; child < end; child = tree.nodes[child]!.end) {
    if (accept(child)) (found ??= []).push(child);
  }
  return found ? setOf(found) : NO_NODES;
}

function descendants(
  tree: Tree,
  node: number,
  accept: Accept,
  found: number[],
  nearest = Infinity,
): number[] {
  const end = endOf(tree, node);
  for (let each = Math.floor(node) + 1; each < end && found.length < nearest; each++) {
    if (accept(each)) found.push(each);
  }
  return found;
}

function ancestorsFrom(tree: Tree, node: number | undefined, accept: Accept, nearest = Infinity): number[] {
  const found: number[] = [];
  for (let each = node; each !== undefined && found.length < nearest; each = parentOf(tree, each)) {
    if (accept(each)) found.push(each);
  }
  return found.reverse();
}

const after = (list: readonly number[], start: number): NodeSet => ({
  list,
  from: countBelow(list, start),
  to: list.length,
});
const before = (list: readonly number[], end: number): NodeSet => ({
  list,
  from: 0,
  to: countBelow(list, end),
});

function siblings(
  tree: Tree,
  accept: Accept,
  side: (list: readonly number[], node: number) => NodeSet,
): Walk {
  const lists = new Map<number, readonly number[]>();
  return (node) => {
    if (node === DOCUMENT || isAttribute(node)) return NO_NODES;
    const parent = parentOf(tree, node)!;
    let list = lists.get(parent);
    if (!list) lists.set(parent, (list = children(tree, parent, accept).list));
    return side(list, node);
  };
}

function attributes(tree: Tree, test: NodeTest, condition: Accept | undefined): Walk {
  const named = attributeTest(test, tree);
  return (node) => {
    const element = elementAt(tree, node);
    if (!element) return NO_NODES;
    let found: number[] | undefined;
    for (let slot = 0; slot < element.attributes.length; slot += 2) {
      if (!named(element, element.attributes[slot]!)) continue;
      const attribute = attributeNode(element, slot);
      if (condition && !condition(attribute)) continue;
      if (found) found.push(attribute);
      else found = [attribute];
    }
    return found ? setOf(found) : NO_NODES;
  };
}

/** Shared by all expressions, since a page of n tables is read by n of them: `(//table)[1]` and so on. */
const listsByName = perTree(() => new Map<string, readonly number[]>());

/** `condition` stands for the predicates that do not depend on a node's position. */
export function walkAxis(axis: Axis, test: NodeTest, condition: Accept | undefined, tree: Tree): Walk {
  if (axis === 'attribute') return attributes(tree, test, condition);
  const fits = nodeTest(test, tree);
  const accept: Accept = condition ? (node) => fits(node) && condition(node) : fits;
  const only = (node: number | undefined): NodeSet =>
    node !== undefined && accept(node) ? setOf([node]) : NO_NODES;
  let accepted: number[] | undefined;
  const everywhere = (): number[] => (accepted ??= descendants(tree, DOCUMENT, accept, []));
  switch (axis) {
    case 'self':
      return only;
    case 'parent':
      return (node) => only(parentOf(tree, node));
    case 'child':
      return (node) => children(tree, node, accept);
    case 'descendant':
      return (node, nearest) => {
        if (node !== DOCUMENT || condition || typeof test === 'string')
          return setOf(descendants(tree, node, accept, [], nearest));
        const [lists, name] = [listsByName(tree), JSON.stringify(test)];
        return setOf(lists.get(name) ?? lists.set(name, everywhere()).get(name)!);
      };
    case 'descendant-or-self':
      return (node, nearest) => setOf(descendants(tree, node, accept, accept(node) ? [node] : [], nearest));
    case 'ancestor':
      return (node, nearest) => setOf(ancestorsFrom(tree, parentOf(tree, node), accept, nearest));
    case 'ancestor-or-self':
      return (node, nearest) => setOf(ancestorsFrom(tree, node, accept, nearest));
    case 'following-sibling':
      return siblings(tree, accept, (list, node) => after(list, node + 1));
    case 'preceding-sibling':
      return siblings(tree, accept, before);
    case 'following':
      return (node) => after(everywhere(), endOf(tree, node));
    case 'preceding':
      return (node, nearest) => {
        // Ancestors start earlier too, and are not on this axis.
        const list = everywhere();
        const isListed = (each: number): boolean => list[countBelow(list, each)] === each;
        if (!ancestorsFrom(tree, parentOf(tree, node), isListed, 1).length) return before(list, node);
        const found: number[] = [];
        for (let at = countBelow(list, node) - 1; at >= 0 && found.length < nearest; at--) {
          if (tree.nodes[list[at]!]!.end <= node) found.push(list[at]!);
        }
        return setOf(found.reverse());
      };
  }
}
