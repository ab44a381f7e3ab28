import { NO_NODES, setOf, sizeOf, type NodeSet } from './node-set.ts';
import type { Expression } from './syntax.ts';
import { asBoolean, type Value } from './values.ts';

/** A predicate that depends on where a node stands among the others. */
interface Narrowing {
  apply: (nodes: NodeSet) => NodeSet;
  /** No node past this position can pass. */
  reach: number;
}

const isCall = (expression: Expression, name: string): boolean =>
  expression.kind === 'call' && expression.name === name;

/** The predicates inside an expression have positions of their own, and do not count. */
function calls(expression: Expression, name: 'position' | 'last'): boolean {
  switch (expression.kind) {
    case 'call':
      return expression.name === name || expression.args.some((each) => calls(each, name));
    case 'binary':
      return calls(expression.left, name) || calls(expression.right, name);
    case 'filter':
      return calls(expression.source, name);
    case 'path':
      return typeof expression.start === 'object' && calls(expression.start, name);
    default:
      return false;
  }
}

export function isPositional(expression: Expression, value: Value): boolean {
  return value.type === 'number' || calls(expression, 'position') || calls(expression, 'last');
}

/** The last position at which a condition can be true, where its form shows that. */
function reachOf(expression: Expression): number {
  if (expression.kind !== 'binary') return Infinity;
  const { operator, left, right } = expression;
  if (operator === 'and') return Math.min(reachOf(left), reachOf(right));
  if (operator === 'or') return Math.max(reachOf(left), reachOf(right));
  const bounded = isCall(left, 'position') && right.kind === 'number' && ['=', '<', '<='].includes(operator);
  return bounded ? Math.floor(right.value) : Infinity;
}

/** Whether an expression is the same for all the nodes of a set, as `2` and `last() - 1` are. */
function isFixed(expression: Expression): boolean {
  if (expression.kind === 'binary') return isFixed(expression.left) && isFixed(expression.right);
  return expression.kind === 'number' || isCall(expression, 'last');
}

/** On a reverse axis, positions count from the end. */
export function narrowing(expression: Expression, value: Value, reverse: boolean): Narrowing {
  if (value.type === 'number' && isFixed(expression)) {
    return {
      reach: expression.kind === 'number' ? expression.value : Infinity,
      apply({ list, from, to }) {
        const position = value.run(0, 0, to - from);
        if (!Number.isInteger(position) || position < 1 || position > to - from) return NO_NODES;
        const at = reverse ? to - position : from + position - 1;
        return { list, from: at, to: at + 1 };
      },
    };
  }
  const passes =
    value.type === 'number'
      ? (node: number, position: number, size: number) => value.run(node, position, size) === position
      : asBoolean(value);
  const reach = reachOf(expression);
  return {
    // With `last()` in it, the predicate needs the true size of the set.
    reach: calls(expression, 'last') ? Infinity : reach,
    apply(nodes) {
      const size = sizeOf(nodes);
      const kept: number[] = [];
      for (let position = 1; position <= size && position <= reach; position++) {
        const node = nodes.list[reverse ? nodes.to - position : nodes.from + position - 1]!;
        if (passes(node, position, size)) kept.push(node);
      }
      return setOf(reverse ? kept.reverse() : kept);
    },
  };
}
