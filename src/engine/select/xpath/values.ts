// The four types of XPath and the conversions between them. With no variables, each type is known beforehand.
import type { Tree } from '../../tree/tree.ts';
import { firstOf, sizeOf, type NodeSet } from './node-set.ts';
import { stringValue } from './nodes.ts';
import { XPathFault } from './syntax.ts';

export type Run<T> = (node: number, position: number, size: number) => T;

export type Value =
  | { type: 'nodes'; run: Run<NodeSet> }
  | { type: 'string'; run: Run<string> }
  | { type: 'number'; run: Run<number> }
  | { type: 'boolean'; run: Run<boolean> };

export const nodesValue = (run: Run<NodeSet>): Value => ({ type: 'nodes', run });
export const textValue = (run: Run<string>): Value => ({ type: 'string', run });
export const numberValue = (run: Run<number>): Value => ({ type: 'number', run });
export const booleanValue = (run: Run<boolean>): Value => ({ type: 'boolean', run });

export function mapRun<A, B>(run: Run<A>, convert: (value: A) => B): Run<B> {
  return (node, position, size) => convert(run(node, position, size));
}

export function joinRuns<A, B, C>(left: Run<A>, right: Run<B>, join: (left: A, right: B) => C): Run<C> {
  return (node, position, size) => join(left(node, position, size), right(node, position, size));
}

/** Stricter than `Number`: blank text, a plus sign and an exponent are all NaN. */
export function parseNumber(text: string): number {
  return /^[ \t\r\n]*-?(?:\d+(?:\.\d*)?|\.\d+)[ \t\r\n]*$/.test(text) ? Number(text) : NaN;
}

/** XPath writes no exponent. */
function printNumber(number: number): string {
  const text = String(number);
  const [, sign, first, rest = '', power] = /^(-?)(\d)(?:\.(\d+))?e(.+)$/.exec(text) ?? [];
  if (!power) return text;
  const digits = first + rest;
  const exponent = Number(power);
  return sign + (exponent > 0 ? digits.padEnd(exponent + 1, '0') : `0.${'0'.repeat(-exponent - 1)}${digits}`);
}

/** `user` names what needs the nodes, for the message. */
export function asNodes(value: Value, user: string): Run<NodeSet> {
  if (value.type !== 'nodes') throw new XPathFault(`${user} needs nodes, and is given a ${value.type}`);
  return value.run;
}

export function asString(value: Value, tree: Tree): Run<string> {
  switch (value.type) {
    case 'string':
      return value.run;
    case 'number':
      return mapRun(value.run, printNumber);
    case 'boolean':
      return mapRun(value.run, String);
    case 'nodes':
      return mapRun(value.run, (nodes) => (sizeOf(nodes) ? stringValue(tree, firstOf(nodes)!) : ''));
  }
}

export function asNumber(value: Value, tree: Tree): Run<number> {
  if (value.type === 'number') return value.run;
  return value.type === 'boolean' ? mapRun(value.run, Number) : mapRun(asString(value, tree), parseNumber);
}

export function asBoolean(value: Value): Run<boolean> {
  if (value.type === 'boolean') return value.run;
  if (value.type === 'nodes') return mapRun(value.run, (nodes) => sizeOf(nodes) > 0);
  return mapRun<string | number, boolean>(value.run, Boolean);
}
