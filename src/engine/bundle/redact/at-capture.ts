/**
 * What is dropped from a page before it is read and stored: the tokens that it declares, and the code of its scripts.
 * Data in a script stays, so that a later definition can read it. So does whatever the definitions may be reading.
 */
import { Refusal } from '../../refusal.ts';
import { compileCss, type CssQuery } from '../../select/css.ts';
import type { Snapshot, SnapshotElement } from '../../tree/snapshot.ts';
import { attributeOf, type ElementNode, type Tree } from '../../tree/tree.ts';
import { filled, stringsOf } from './masks.ts';
import { declaredTokens, isTokenHolder } from '../../tree/declared-tokens.ts';
import { mayBeToken, TokenValues } from '../../token-values.ts';

const CODE_TYPE = /^(|module|(text|application)\/(x-)?(java|ecma)script)$/i;
/** A list or an object written as JSON, as servers hand their data to a page's code. */
const DATA = /[[{]\s*\\?"[^"]{0,200}"\s*:|\[\s*\[|\[\s*\{|JSON\.parse\(\s*['"`]/;
/** Each token is looked for in the whole page, which a page with one for each row would make slow. */
const MOST_SEARCHED = 16;

/** Whether a definition may read the element. It errs towards yes. */
export type MayRead = (tree: Tree, element: ElementNode) => boolean;

function asCss(text: string): CssQuery | undefined {
  try {
    // What `:scope` stands for is not known here, and the selector's last part is no narrower without it.
    return compileCss(text.replace(/:scope\s*[>+~]?\s*(?=[^\s,])/g, ''));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The formats keep selectors under many keys, so every text of a definition is tried as one. */
export function readersOf(bodies: unknown[]): MayRead {
  const texts = [
    ...new Set(bodies.flatMap((body) => stringsOf({ ...(body as object), actions: [], match: {} }))),
  ].map((text) => ({ text, query: asCss(text) }));
  // XPath and patterns cannot be tried on one element. They count if they name it, or could match any.
  const others = texts.flatMap(({ text, query }) => (query ? [] : text.toLowerCase()));
  const readsSource = texts.some(({ text }) => /^(regex|jsonScript)$/.test(text));
  return (tree, element) => {
    const names = [
      element.name,
      ...['id', 'name', 'class'].flatMap((name) => attributeOf(element, name) || []),
    ];
    const isNamed = (text: string): boolean =>
      /\/\/(\*|text\(\)|node\(\))/.test(text) ||
      names.some((name) => text.split(/[^\w-]+/).includes(name.toLowerCase()));
    return readsSource || texts.some(({ query }) => query?.matches(tree, element)) || others.some(isNamed);
  };
}

const withValues = (entry: SnapshotElement, change: (text: string) => string): SnapshotElement =>
  entry.map((part, at) =>
    at > 3 && /^(content|value)$/.test(entry[at - 1] as string) && at % 2 === 0
      ? change(part as string)
      : part,
  ) as SnapshotElement;

/** Undefined if there is nothing to drop. Every node keeps its position. */
export function withoutSecrets(
  tree: Tree,
  mayRead: MayRead,
): { snapshot: Snapshot; json: string } | undefined {
  const elements = tree.nodes.filter(
    (node): node is ElementNode =>
      node.kind === 'element' &&
      (node.name === 'script' ? node.children.length > 0 : isTokenHolder(node)) &&
      !mayRead(tree, node),
  );
  if (tree.snapshot.kind !== 'html' || !elements.length) return undefined;
  const nodes = [...tree.snapshot.nodes];
  const values = new Map(tree.snapshot.values);
  const dropped = new Map<string, ElementNode>();
  let tokens: TokenValues | undefined;
  for (const element of elements) {
    const { index } = element;
    const drop = (text: string): string =>
      mayBeToken(text) ? (dropped.set(text, element), filled(text, '*')) : text;
    if (element.name !== 'script') {
      nodes[index] = withValues(nodes[index] as SnapshotElement, drop);
      if (values.has(index)) values.set(index, drop(values.get(index)!));
      continue;
    }
    const isCode = CODE_TYPE.test(attributeOf(element, 'type')?.trim() ?? '');
    for (const child of element.children) {
      if (child.kind !== 'text') continue;
      nodes[child.index] =
        isCode && !DATA.test(child.text)
          ? ' '
          : (tokens ??= new TokenValues(declaredTokens(tree))).scrub(child.text);
    }
  }
  const isSame = (position: number): boolean => nodes[position] === tree.snapshot.nodes[position];
  if (!dropped.size && elements.every(({ children }) => children.every(({ index }) => isSame(index))))
    return undefined;
  const written = (): { snapshot: Snapshot; json: string } => {
    const snapshot = { ...tree.snapshot, nodes, values: [...values] };
    return { snapshot, json: JSON.stringify(snapshot) };
  };
  const result = written();
  // A token with a copy elsewhere is stored anyway. Its declaration is how a bundle knows to mask that copy.
  const copied = [...dropped].slice(0, MOST_SEARCHED).filter(([token]) => result.json.includes(token));
  for (const [, { index }] of copied) nodes[index] = tree.snapshot.nodes[index]!;
  return copied.length ? written() : result;
}
