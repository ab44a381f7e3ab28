// The core function library of XPath 1.0.
import { attributeOf, isElement, type Tree } from '../../tree/tree.ts';
import {
  attributeLocalName,
  attributeNamespace,
  elementNamespace,
  isInLanguage,
  localName,
} from '../names.ts';
import { perTree } from '../per-tree.ts';
import { firstOf, itemsOf, setOf, sizeOf, unite } from './node-set.ts';
import { attributeName, elementAt, isAttribute, ownerOf, parentOf, stringValue } from './nodes.ts';
import { XPathFault } from './syntax.ts';
import {
  asBoolean,
  asNodes,
  asNumber,
  asString,
  booleanValue,
  joinRuns,
  mapRun,
  nodesValue,
  numberValue,
  parseNumber,
  textValue,
  type Value,
} from './values.ts';

/** Their number is checked before a function is built. One that is given none gets the context node. */
type Arguments = [Value, Value, ...Value[]];
type Definition = [least: number, most: number, build: (args: Arguments, tree: Tree) => Value];

const CONTEXT_NODE = nodesValue((node) => setOf([node]));
const words = (text: string): string[] => text.match(/[^ \t\r\n]+/g) ?? [];

/** Characters are counted as code points, so that none is cut in half. */
const characters = (text: string): string | string[] =>
  /[\ud800-\udfff]/.test(text) ? Array.from(text) : text;

const elementsById = perTree(({ nodes }) => {
  const elements = new Map<string | undefined, number>();
  for (const node of nodes.toReversed())
    if (isElement(node)) elements.set(attributeOf(node, 'id'), node.index);
  return elements;
});

function id([value]: Arguments, tree: Tree): Value {
  const texts =
    value.type === 'nodes'
      ? mapRun(value.run, (nodes) => itemsOf(nodes).map((node) => stringValue(tree, node)))
      : mapRun(asString(value, tree), (text) => [text]);
  const find = (word: string): number | [] => elementsById(tree).get(word) ?? [];
  return nodesValue(mapRun(texts, (all) => unite([setOf(all.flatMap(words).flatMap(find))])));
}

function nameOf(tree: Tree, node: number, part: 'name' | 'local-name' | 'namespace-uri'): string {
  if (isAttribute(node)) {
    const name = attributeName(tree, node);
    if (part === 'name') return name;
    return (part === 'local-name' ? attributeLocalName : attributeNamespace)(tree, ownerOf(tree, node), name);
  }
  const element = elementAt(tree, node);
  if (!element || part === 'name') return element?.name ?? '';
  return part === 'local-name' ? localName(tree, element.name) : elementNamespace(tree, element);
}

function naming(part: Parameters<typeof nameOf>[2]): Definition {
  return [
    0,
    1,
    ([value], tree) =>
      textValue(
        mapRun(asNodes(value, `${part}()`), (nodes) =>
          sizeOf(nodes) ? nameOf(tree, firstOf(nodes)!, part) : '',
        ),
      ),
  ];
}

function substring(args: Arguments, tree: Tree): Value {
  const text = asString(args[0], tree);
  const start = asNumber(args[1], tree);
  const length = args[2] && asNumber(args[2], tree);
  return textValue((...context) => {
    const from = Math.round(start(...context)) - 1;
    const to = length ? from + Math.round(length(...context)) : Infinity;
    if (!(to > from && to > 0)) return '';
    const part = characters(text(...context)).slice(Math.max(from, 0), to);
    return typeof part === 'string' ? part : part.join('');
  });
}

function translate(args: Arguments, tree: Tree): Value {
  const [text, from, to] = args.map((value) => asString(value, tree));
  let last = { from: '', to: '', table: new Map<string, string>() };
  const tableOf = joinRuns(from!, to!, (from, to) => {
    if (from === last.from && to === last.to) return last.table;
    const targets = Array.from(to);
    const pairs = Array.from(from, (character, at) => [character, targets[at] ?? ''] as const);
    // Of a character that is listed twice, the first counts.
    last = { from, to, table: new Map(pairs.reverse()) };
    return last.table;
  });
  return textValue(
    joinRuns(text!, tableOf, (source, table) => {
      let result = '';
      for (const character of source) result += table.get(character) ?? character;
      return result;
    }),
  );
}

function lang([value]: Arguments, tree: Tree): Value {
  const language = asString(value, tree);
  return booleanValue((node, position, size) => {
    const element = elementAt(tree, node) ?? elementAt(tree, parentOf(tree, node) ?? node);
    return !!element && isInLanguage(element, language(node, position, size), ['xml:lang']);
  });
}

function sum([value]: Arguments, tree: Tree): Value {
  const add = (total: number, node: number): number => total + parseNumber(stringValue(tree, node));
  return numberValue(mapRun(asNodes(value, 'sum()'), (nodes) => itemsOf(nodes).reduce(add, 0)));
}

function concat(args: Arguments, tree: Tree): Value {
  const texts = args.map((value) => asString(value, tree));
  return textValue(texts.reduce((left, right) => joinRuns(left, right, (first, second) => first + second)));
}

const searching = (search: (text: string, part: string) => boolean): Definition => [
  2,
  2,
  ([text, part], tree) => booleanValue(joinRuns(asString(text, tree), asString(part, tree), search)),
];

const cutting = (cut: (text: string, at: number, length: number) => string): Definition => [
  2,
  2,
  ([text, part], tree) =>
    textValue(
      joinRuns(asString(text, tree), asString(part, tree), (whole, mark) => {
        const at = whole.indexOf(mark);
        return at < 0 ? '' : cut(whole, at, mark.length);
      }),
    ),
];

const rounding = (round: (number: number) => number): Definition => [
  1,
  1,
  ([value], tree) => numberValue(mapRun(asNumber(value, tree), round)),
];

const FUNCTIONS: Record<string, Definition> = {
  last: [0, 0, () => numberValue((_node, _position, size) => size)],
  position: [0, 0, () => numberValue((_node, position) => position)],
  count: [1, 1, ([value]) => numberValue(mapRun(asNodes(value, 'count()'), sizeOf))],
  id: [1, 1, id],
  'local-name': naming('local-name'),
  'namespace-uri': naming('namespace-uri'),
  name: naming('name'),
  string: [0, 1, ([value], tree) => textValue(asString(value, tree))],
  concat: [2, Infinity, concat],
  'starts-with': searching((text, part) => text.startsWith(part)),
  contains: searching((text, part) => text.includes(part)),
  'substring-before': cutting((text, at) => text.slice(0, at)),
  'substring-after': cutting((text, at, length) => text.slice(at + length)),
  substring: [2, 3, substring],
  'string-length': [
    0,
    1,
    ([value], tree) => numberValue(mapRun(asString(value, tree), (text) => characters(text).length)),
  ],
  'normalize-space': [0, 1, ([value], tree) => textValue(mapRun(asString(value, tree), normalizeSpace))],
  translate: [3, 3, translate],
  boolean: [1, 1, ([value]) => booleanValue(asBoolean(value))],
  not: [1, 1, ([value]) => booleanValue(mapRun(asBoolean(value), (truth) => !truth))],
  true: [0, 0, () => booleanValue(() => true)],
  false: [0, 0, () => booleanValue(() => false)],
  lang: [1, 1, lang],
  number: [0, 1, ([value], tree) => numberValue(asNumber(value, tree))],
  sum: [1, 1, sum],
  floor: rounding(Math.floor),
  ceiling: rounding(Math.ceil),
  round: rounding(Math.round),
};

function normalizeSpace(text: string): string {
  return /[\t\r\n]|^ | $| {2}/.test(text) ? words(text).join(' ') : text;
}

export function call(name: string, args: Value[], tree: Tree): Value {
  if (!Object.hasOwn(FUNCTIONS, name)) throw new XPathFault(`XPath 1.0 has no function ${name}()`);
  const [least, most, build] = FUNCTIONS[name]!;
  if (args.length < least || args.length > most) {
    const range = least === most ? least : `${least} or ${most === Infinity ? 'more' : most}`;
    throw new XPathFault(
      `${name}() takes ${range} argument${range === 1 ? '' : 's'}, and is given ${args.length}`,
    );
  }
  return build((args.length ? args : [CONTEXT_NODE]) as Arguments, tree);
}
