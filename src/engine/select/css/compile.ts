/**
 * Turns parsed selectors into one test. css-select matches names and attributes. Combinators and
 * pseudo-classes are matched here, because its own walk all the siblings again for each element, and cannot
 * be held to a scope that changes.
 */
import { parse, SelectorType, type PseudoSelector, type Selector } from 'css-what';
import { countBelow } from '../../sorted.ts';
import type { Tree } from '../../tree/tree.ts';
import { isInLanguage, isXml } from '../names.ts';
import { hasText, wholeText } from '../whole-text.ts';
import { lookAhead, lookBack } from './combinators.ts';
import type { Context, Test } from './context.ts';
import { argumentIn, compoundsOf, mentionsScope, textIn } from './parse.ts';
import { positionTest } from './positions.ts';
import { simpleTest } from './simple.ts';
import { ALIASES, STATES } from './states.ts';

const both =
  (first: Test, second: Test): Test =>
  (element) =>
    first(element) && second(element);
const either =
  (first: Test, second: Test): Test =>
  (element) =>
    first(element) || second(element);

/** The lists in `:has()` and after `of` are conditions on an element, and see the whole document. */
function unconfined({ tree, scope }: Context, selectors: Selector[][]): Context {
  return { tree, scope: mentionsScope(selectors) ? scope : () => tree.root, confined: false };
}

/** An accent may be one character or two, in the selector as on the page. */
function containsTest(tree: Tree, wanted: string): Test {
  const spellings = new Set([wanted, wanted.normalize('NFC'), wanted.normalize('NFD')]);
  return Array.from(spellings, (spelling) => spellingTest(tree, spelling)).reduce(either);
}

function spellingTest(tree: Tree, wanted: string): Test {
  if (!wanted) return () => true;
  const { text, starts } = wholeText(tree);
  const places: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) places.push(at);
  return ({ index, end }) =>
    (places[countBelow(places, starts[index]!)] ?? Infinity) + wanted.length <= starts[end]!;
}

function hasTest(tokens: Selector[], context: Context): Test {
  let rest: Test | undefined;
  for (const { combinator = 'descendant', parts } of compoundsOf(tokens).reverse()) {
    const own = compoundTest(parts, context);
    rest = lookAhead(combinator, rest ? both(own, rest) : own, context);
  }
  return rest!;
}

/** `takeNext` gives the part after this one, where the parser has put an argument there. */
function pseudoTest(
  { name, data }: PseudoSelector,
  takeNext: () => Selector | undefined,
  context: Context,
): Test {
  const { tree } = context;
  if (Array.isArray(data)) {
    if (name === 'is' || name === 'where') return listTest(data, context);
    if (name === 'has')
      return data.map((tokens) => hasTest(tokens, unconfined(context, data))).reduce(either);
    if (name === 'not') {
      const test = listTest(data, context);
      return (element) => !test(element);
    }
  } else if (name === 'contains') {
    return containsTest(tree, data ?? textIn(takeNext()));
  } else if (name === 'text-is' || name === 'text-starts') {
    const wanted = data ?? textIn(takeNext());
    return (element) => hasText(tree, element, wanted, name === 'text-is');
  } else if (data === null) {
    if (name === 'scope') return (element) => element === context.scope();
    const state = STATES.get(name);
    if (state) return (element) => state(element, tree);
    const alias = ALIASES.get(name);
    if (alias) return listTest(parse(alias), context);
  } else if (name === 'lang') {
    const attributes = isXml(tree) ? ['xml:lang'] : ['lang'];
    const languages = data.split(',').map((each) => each.replace(/["'\s]/g, ''));
    return (element) => languages.some((language) => isInLanguage(element, language, attributes));
  } else if (/^nth-(last-)?(child|of-type)$/.test(name)) {
    if (!/\sof$/i.test(data)) return positionTest(name, data, context);
    const among = argumentIn(takeNext());
    const inner = unconfined(context, among);
    return positionTest(name, data.slice(0, -2), inner, listTest(among, inner));
  }
  throw new Error(`:${name}${data === null ? '' : '()'} is unknown, or has no meaning in a snapshot`);
}

function compoundTest(parts: Selector[], context: Context): Test {
  const tests: Test[] = [];
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index]!;
    if (part.type === SelectorType.PseudoElement) throw new Error(`::${part.name} is not an element`);
    if (part.type === SelectorType.Pseudo) tests.push(pseudoTest(part, () => parts[++index], context));
    else tests.push(simpleTest(part, context.tree));
  }
  return tests.reduce(both);
}

function complexTest(tokens: Selector[], context: Context): Test {
  let before: Test | undefined;
  for (const { combinator, parts } of compoundsOf(tokens)) {
    const own = compoundTest(parts, context);
    if (combinator && !before)
      throw new Error('Only :has() may hold a selector that starts with a combinator');
    before = combinator ? both(own, lookBack(combinator, before!, context)) : own;
  }
  return before!;
}

export function listTest(selectors: Selector[][], context: Context): Test {
  return selectors.map((tokens) => complexTest(tokens, context)).reduce(either);
}
