import type { Tree } from '../../tree/tree.ts';
import { isReverse, walkAxis } from './axes.ts';
import { firstOf, itemsOf, NO_NODES, sizeOf, unite, type NodeSet } from './node-set.ts';
import type { Accept } from './node-tests.ts';
import { DOCUMENT, endOf, isAttribute, parentOf } from './nodes.ts';
import { isPositional, narrowing } from './predicates.ts';
import type { Axis, Expression, Step } from './syntax.ts';
import { asBoolean, type Value } from './values.ts';

/** A step with its predicates compiled. */
export interface BoundStep extends Omit<Step, 'predicates'> {
  predicates: { expression: Expression; value: Value }[];
}

/** What is left of a path, from one node or from several. */
export interface Route {
  fromNode: (node: number) => NodeSet;
  fromSet: (nodes: NodeSet) => NodeSet;
}

/** From a node that holds more nodes than this, the rest of a path is worth remembering. */
const LARGE = 64;

function firstPositional({ predicates }: BoundStep): number {
  const at = predicates.findIndex(({ expression, value }) => isPositional(expression, value));
  return at < 0 ? predicates.length : at;
}

const ignoresPositions = (step: BoundStep): boolean => firstPositional(step) === step.predicates.length;

const isAnyNode = (step: BoundStep | undefined, axis: Axis): boolean =>
  step?.axis === axis && step.test === 'node' && !step.predicates.length;

/** `.` changes nothing, and `//name` is one scan unless positions among siblings matter. */
function simplify(steps: BoundStep[]): BoundStep[] {
  const simple: BoundStep[] = [];
  for (const step of steps) {
    if (step.axis === 'child' && isAnyNode(simple.at(-1), 'descendant-or-self') && ignoresPositions(step))
      simple[simple.length - 1] = { ...step, axis: 'descendant' };
    else if (!isAnyNode(step, 'self') || steps.length === 1) simple.push(step);
  }
  return simple.length ? simple : steps;
}

/** Leaves out the starting points from which an axis reaches nothing that it does not reach from another. */
function outermost(axis: Axis, nodes: readonly number[], tree: Tree): readonly number[] {
  if (axis === 'preceding') return nodes.slice(-1);
  if (axis === 'following')
    return [nodes.reduce((best, node) => (endOf(tree, node) < endOf(tree, best) ? node : best))];
  if (axis.endsWith('sibling')) {
    const ordered = axis === 'preceding-sibling' ? nodes : nodes.toReversed();
    const byParent = new Map<number | undefined, number>();
    for (const node of ordered) if (!isAttribute(node)) byParent.set(parentOf(tree, node), node);
    return [...byParent.values()];
  }
  if (!axis.startsWith('descendant')) return nodes;
  let covered = -Infinity;
  return nodes.filter((node) => {
    if (isAttribute(node)) return true;
    if (node < covered) return false;
    covered = endOf(tree, node);
    return true;
  });
}

function stepRoute(step: BoundStep, tree: Tree): Route {
  const { axis, test, predicates } = step;
  const split = firstPositional(step);
  let condition: Accept | undefined;
  for (const { value } of predicates.slice(0, split)) {
    const [earlier, passes] = [condition, asBoolean(value)];
    condition = earlier ? (node) => earlier(node) && passes(node, 0, 0) : (node) => passes(node, 0, 0);
  }
  const walk = walkAxis(axis, test, condition, tree);
  const narrowings = predicates
    .slice(split)
    .map(({ expression, value }) => narrowing(expression, value, isReverse(axis)));
  const nearest = narrowings[0]?.reach ?? Infinity;

  function fromNode(node: number): NodeSet {
    let nodes = walk(node, nearest);
    for (let at = 0; at < narrowings.length && sizeOf(nodes); at++) nodes = narrowings[at]!.apply(nodes);
    return nodes;
  }
  function fromSet(nodes: NodeSet): NodeSet {
    const sets: NodeSet[] = [];
    for (const node of narrowings.length ? itemsOf(nodes) : outermost(axis, itemsOf(nodes), tree)) {
      const found = fromNode(node);
      if (sizeOf(found)) sets.push(found);
    }
    return unite(sets);
  }
  return { fromNode, fromSet };
}

export function follow(route: Route, nodes: NodeSet): NodeSet {
  if (sizeOf(nodes) > 1) return route.fromSet(nodes);
  return sizeOf(nodes) ? route.fromNode(firstOf(nodes)!) : NO_NODES;
}

/** Every row of a table that asks for `//h1` or `ancestor::table//th` gets the answer found for the first. */
function remembering({ fromNode, fromSet }: Route, tree: Tree): Route {
  let last: { node: number; found: NodeSet } | undefined;
  return {
    fromSet,
    fromNode(node) {
      if (node !== DOCUMENT && endOf(tree, node) - node <= LARGE) return fromNode(node);
      if (last?.node !== node) last = { node, found: fromNode(node) };
      return last.found;
    },
  };
}

/** There must be at least one step. */
export function routeOf(steps: BoundStep[], tree: Tree): Route {
  let rest: Route | undefined;
  for (const step of simplify(steps).toReversed()) {
    const [own, next] = [stepRoute(step, tree), rest];
    rest = next
      ? {
          fromNode: (node) => follow(next, own.fromNode(node)),
          fromSet: (nodes) => follow(next, own.fromSet(nodes)),
        }
      : own;
    if (/^(child|descendant)/.test(step.axis)) rest = remembering(rest, tree);
  }
  return rest!;
}
