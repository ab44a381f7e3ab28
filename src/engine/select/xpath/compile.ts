// Turns a parsed expression into closures over one tree.
import type { Tree } from '../../tree/tree.ts';
import { compare } from './compare.ts';
import { call } from './functions.ts';
import { setOf, unite } from './node-set.ts';
import { DOCUMENT } from './nodes.ts';
import { narrowing } from './predicates.ts';
import { follow, routeOf } from './steps.ts';
import type { Arithmetic, Expression, Operator } from './syntax.ts';
import {
  asBoolean,
  asNodes,
  asNumber,
  booleanValue,
  joinRuns,
  mapRun,
  nodesValue,
  numberValue,
  textValue,
  type Value,
} from './values.ts';

const ARITHMETIC: Record<Arithmetic, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  div: (left, right) => left / right,
  mod: (left, right) => left % right,
};

const isArithmetic = (operator: Operator): operator is Arithmetic => operator in ARITHMETIC;

function binary(operator: Operator, left: Value, right: Value, tree: Tree): Value {
  if (operator === '|')
    return nodesValue(
      joinRuns(asNodes(left, '"|"'), asNodes(right, '"|"'), (first, second) => unite([first, second])),
    );
  if (operator === 'and' || operator === 'or') {
    const [first, second] = [asBoolean(left), asBoolean(right)];
    const settles = operator === 'or';
    return booleanValue((node, position, size) =>
      first(node, position, size) === settles ? settles : second(node, position, size),
    );
  }
  if (isArithmetic(operator))
    return numberValue(joinRuns(asNumber(left, tree), asNumber(right, tree), ARITHMETIC[operator]));
  return booleanValue(compare(operator, left, right, tree));
}

function path({ start, steps }: Extract<Expression, { kind: 'path' }>, tree: Tree): Value {
  if (!steps.length) return nodesValue(() => setOf([DOCUMENT]));
  const bound = steps.map((step) => ({
    ...step,
    predicates: step.predicates.map((expression) => ({
      expression,
      value: compileExpression(expression, tree),
    })),
  }));
  const route = routeOf(bound, tree);
  if (start === 'context') return nodesValue(route.fromNode);
  if (start === 'document') return nodesValue(() => route.fromNode(DOCUMENT));
  return nodesValue(mapRun(asNodes(compileExpression(start, tree), '"/"'), (nodes) => follow(route, nodes)));
}

export function compileExpression(expression: Expression, tree: Tree): Value {
  const compile = (part: Expression): Value => compileExpression(part, tree);
  switch (expression.kind) {
    case 'string':
      return textValue(() => expression.value);
    case 'number':
      return numberValue(() => expression.value);
    case 'call':
      return call(expression.name, expression.args.map(compile), tree);
    case 'binary':
      return binary(expression.operator, compile(expression.left), compile(expression.right), tree);
    case 'path':
      return path(expression, tree);
    case 'filter': {
      let nodes = asNodes(compile(expression.source), 'A predicate');
      for (const predicate of expression.predicates)
        nodes = mapRun(nodes, narrowing(predicate, compile(predicate), false).apply);
      return nodesValue(nodes);
    }
  }
}
