// css-what reads the selector. This file regroups its tokens, and refuses what it lets through by mistake.
import { isTraversal, parse, SelectorType, type Selector } from 'css-what';

export type Combinator = 'descendant' | 'child' | 'adjacent' | 'sibling';

/** The simple selectors that one element must match, and how it stands to the element before. */
export interface Compound {
  combinator?: Combinator;
  parts: Selector[];
}

const SCOPE: Selector = { type: SelectorType.Pseudo, name: 'scope', data: null };
const STRING = String.raw`"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*'`;
const ARGUMENTS = new RegExp(
  String.raw`\\.|${STRING}|/\*.*?\*/|:(contains|text-is|text-starts)\(\s*(${STRING})\s*\)|(:nth-(?:last-)?child\([^()]*?\sof)\b`,
  'gis',
);

/**
 * css-what takes the argument of most pseudo-classes as plain text: it counts brackets inside quotes, and
 * undoes escapes too early. So the text of `:contains()` and its kin is handed over as the value of an attribute, and
 * the list after `of` as an `:is()` that follows. It also trips over comments, which are dropped.
 */
function protectArguments(selector: string): string {
  return selector.replace(ARGUMENTS, (whole, name?: string, text?: string, nth?: string) => {
    if (whole.startsWith('/*')) return '';
    if (text) return `:${name}:is([text=${text}])`;
    return nth ? `${nth}):is(` : whole;
  });
}

/** The selector list that `protectArguments` put after a pseudo-class. */
export function argumentIn(part: Selector | undefined): Selector[][] {
  if (part?.type === SelectorType.Pseudo && Array.isArray(part.data)) return part.data;
  throw new Error('A pseudo-class lacks its argument');
}

export function textIn(part: Selector | undefined): string {
  const token = argumentIn(part)[0]![0]!;
  if (token.type !== SelectorType.Attribute) throw new Error(':contains() needs a text');
  return token.value;
}

const isScope = (token: Selector): boolean => token.type === SelectorType.Pseudo && token.name === 'scope';

export function mentionsScope(selectors: Selector[][]): boolean {
  return selectors.flat().some((token) => {
    if (token.type !== SelectorType.Pseudo) return false;
    return Array.isArray(token.data) ? mentionsScope(token.data) : isScope(token);
  });
}

export function compoundsOf(tokens: Selector[]): Compound[] {
  const compounds: Compound[] = [];
  for (const token of tokens) {
    if (token.type === SelectorType.Parent || token.type === SelectorType.ColumnCombinator)
      throw new Error('The combinators are a space, ">", "+" and "~"');
    if (isTraversal(token)) {
      compounds.push({ combinator: token.type as Combinator, parts: [] });
      continue;
    }
    if (!compounds.length) compounds.push({ parts: [] });
    const { parts } = compounds.at(-1)!;
    // Any sign may start a name for css-what, so `a $b` or `a/b` would quietly match nothing.
    if (token.type === SelectorType.Tag && (parts.length || !/^[a-z_\u0080-\uffff]/i.test(token.name)))
      throw new Error(`"${token.name}" cannot stand there`);
    parts.push(token);
  }
  if (!compounds.at(-1)?.parts.length) throw new Error('A selector must follow the last combinator');
  return compounds;
}

export function parseCss(selector: string): Selector[][] {
  const selectors = parse(protectArguments(selector));
  if (!selectors.length) throw new Error('It is empty');
  for (const tokens of selectors) {
    const [first, second] = compoundsOf(tokens);
    const start = first!.parts.some(isScope) ? second : first;
    if (start?.combinator === 'adjacent' || start?.combinator === 'sibling')
      throw new Error('CSS finds nothing beside the element that it starts from. XPath can reach siblings');
  }
  return selectors.map((tokens) => (tokens[0]!.type === SelectorType.Child ? [SCOPE, ...tokens] : tokens));
}
