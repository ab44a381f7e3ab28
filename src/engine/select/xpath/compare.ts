// A comparison with a node set is true if it is true of any of its nodes.
import type { Tree } from '../../tree/tree.ts';
import { itemsOf, type NodeSet } from './node-set.ts';
import { stringValue } from './nodes.ts';
import type { Comparison } from './syntax.ts';
import {
  asBoolean,
  asNumber,
  asString,
  booleanValue,
  joinRuns,
  parseNumber,
  type Run,
  type Value,
} from './values.ts';

type Scalar = string | number | boolean;

const HOLDS: Record<Comparison, (left: Scalar, right: Scalar) => boolean> = {
  '=': (left, right) => left === right,
  '!=': (left, right) => left !== right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const MIRRORED: Record<Comparison, Comparison> = {
  '=': '=',
  '!=': '!=',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

const isEquality = (operator: Comparison): boolean => operator === '=' || operator === '!=';

function compareScalars(operator: Comparison, left: Value, right: Value, tree: Tree): Run<boolean> {
  const types = [left.type, right.type];
  const convert = (value: Value): Run<Scalar> => {
    if (isEquality(operator) && types.includes('boolean')) return asBoolean(value);
    return isEquality(operator) && !types.includes('number') ? asString(value, tree) : asNumber(value, tree);
  };
  return joinRuns(convert(left), convert(right), HOLDS[operator]);
}

/** Sums a set up as a test of one text, so that comparing two sets costs their sum and not their product. */
function againstAny(operator: Comparison, texts: string[]): (text: string) => boolean {
  if (isEquality(operator)) {
    const distinct = new Set(texts);
    return operator === '='
      ? (text) => distinct.has(text)
      : (text) => distinct.size > Number(distinct.has(text));
  }
  const numbers = texts.map(parseNumber).filter((number) => !Number.isNaN(number));
  const easiest = operator.startsWith('<') ? Math.max : Math.min;
  const bound = numbers.length ? numbers.reduce((left, right) => easiest(left, right)) : NaN;
  return (text) => HOLDS[operator](parseNumber(text), bound);
}

export function compare(operator: Comparison, left: Value, right: Value, tree: Tree): Run<boolean> {
  if (left.type !== 'nodes') {
    return right.type === 'nodes'
      ? compare(MIRRORED[operator], right, left, tree)
      : compareScalars(operator, left, right, tree);
  }
  if (right.type === 'boolean') return compareScalars(operator, booleanValue(asBoolean(left)), right, tree);
  if (right.type === 'nodes') {
    // In `[@id = //a/@for]` the right side is the very same set for each candidate.
    let last: { nodes: NodeSet; test: (text: string) => boolean } | undefined;
    return joinRuns(left.run, right.run, (own, nodes) => {
      if (last?.nodes !== nodes) {
        const texts = itemsOf(nodes).map((node) => stringValue(tree, node));
        last = { nodes, test: againstAny(operator, texts) };
      }
      const { test } = last;
      return itemsOf(own).some((node) => test(stringValue(tree, node)));
    });
  }
  const holds = HOLDS[operator];
  const asText = right.type === 'string' && isEquality(operator);
  const scalar: Run<Scalar> = asText ? right.run : asNumber(right, tree);
  return joinRuns(left.run, scalar, ({ list, from, to }, wanted) => {
    for (let at = from; at < to; at++) {
      const text = stringValue(tree, list[at]!);
      if (holds(asText ? text : parseNumber(text), wanted)) return true;
    }
    return false;
  });
}
