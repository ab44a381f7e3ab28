// The CSS cascade for `display` and `visibility`, as far as it hides things. It never shows what attributes hide.
import { parse, SelectorType, type Selector } from 'css-what';
import { listTest } from '../../select/css/compile.ts';
import { compoundsOf } from '../../select/css/parse.ts';
import { Flag, type Snapshot, type SnapshotElement } from '../../tree/snapshot.ts';
import { attributeOf, buildTree, closest, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import type { StyleSheet } from './hiding.ts';
import { styleRulesOf, type StyleRule } from './style-rules.ts';

interface Winner {
  rank: number;
  hides: boolean;
}

/** What decides between two rules, from the least to the most. */
const WEIGHT = { name: 1, class: 1e2, id: 1e4, layer: 1e6, inline: 1e10, important: 1e11 };

function specificity(tokens: readonly Selector[]): number {
  return tokens.reduce((sum, token) => {
    if (token.type === SelectorType.Tag) return sum + WEIGHT.name;
    if (token.type === SelectorType.Attribute)
      return sum + (token.name === 'id' && token.ignoreCase === 'quirks' ? WEIGHT.id : WEIGHT.class);
    if (token.type !== SelectorType.Pseudo || token.name === 'where') return sum;
    return sum + (Array.isArray(token.data) ? Math.max(0, ...token.data.map(specificity)) : WEIGHT.class);
  }, 0);
}

/** `.class`, `#id` or an element's name. */
function keyOf(token: Selector): string[] {
  if (token.type === SelectorType.Tag) return [token.name.toLowerCase()];
  const isShorthand = token.type === SelectorType.Attribute && token.ignoreCase === 'quirks';
  return isShorthand ? [(token.name === 'id' ? '#' : '.') + token.value] : [];
}

/** Finds what selectors match by looking only at the elements that have their rarest class, id or name. */
class Matcher {
  readonly #elements: ElementNode[];
  readonly #byKey = new Map<string, ElementNode[]>();

  constructor(private readonly tree: Tree) {
    this.#elements = tree.nodes.filter(isElement);
    const add = (key: string, element: ElementNode): unknown =>
      this.#byKey.get(key)?.push(element) ?? this.#byKey.set(key, [element]);
    for (const element of this.#elements) {
      add(element.name.toLowerCase(), element);
      const [id, classes] = [attributeOf(element, 'id'), attributeOf(element, 'class')];
      if (id) add(`#${id}`, element);
      if (classes) for (const name of classes.split(/\s+/)) add(`.${name}`, element);
    }
  }

  /** A selector that is invalid, or means nothing in a snapshot, such as one with `:hover`, matches nothing. */
  matches(selectors: string): { elements: ElementNode[]; weight: number }[] {
    const orNothing = <T>(find: () => T[]): T[] => {
      try {
        return find();
      } catch {
        return [];
      }
    };
    return orNothing(() => parse(selectors)).map((tokens) => ({
      elements: orNothing(() => this.#find(tokens)),
      weight: specificity(tokens),
    }));
  }

  #find(tokens: Selector[]): ElementNode[] {
    if (!tokens.flatMap(keyOf).every((key) => this.#byKey.has(key))) return [];
    const lists = compoundsOf(tokens)
      .at(-1)!
      .parts.flatMap(keyOf)
      .map((key) => this.#byKey.get(key)!);
    const candidates = lists.reduce((a, b) => (b.length < a.length ? b : a), this.#elements);
    const { tree } = this;
    return candidates.filter(listTest([tokens], { tree, scope: () => tree.root, confined: false }));
  }
}

const shadowHostOf = ({ parent }: ElementNode): ElementNode | undefined =>
  parent ? closest(parent, ({ flags }) => !!(flags & Flag.shadowHost)) : undefined;

export function hideByStyle(snapshot: Snapshot, sheets: readonly StyleSheet[]): void {
  const tree = buildTree(snapshot);
  const matcher = new Matcher(tree);
  const hasShadows = tree.nodes.some((node) => isElement(node) && node.flags & Flag.shadowHost);
  const winners = { display: new Map<ElementNode, Winner>(), visibility: new Map<ElementNode, Winner>() };
  const layers: string[] = [];
  const offer = (element: ElementNode, { property, hides, isImportant }: StyleRule, weight: number): void => {
    const rank = weight + (isImportant ? WEIGHT.important : 0);
    if (rank >= (winners[property].get(element)?.rank ?? 0)) winners[property].set(element, { rank, hides });
  };
  for (const { css, position, media } of sheets) {
    const scope = shadowHostOf(tree.nodes[position] as ElementNode);
    for (const rule of styleRulesOf(css, media)) {
      if (rule.layer !== undefined && !layers.includes(rule.layer)) layers.push(rule.layer);
      // A later layer outranks an earlier one, and a rule in no layer outranks them all.
      const layer = rule.layer === undefined ? WEIGHT.inline / 2 : layers.indexOf(rule.layer) * WEIGHT.layer;
      for (const { elements, weight } of matcher.matches(rule.selectors))
        for (const element of elements)
          if (!hasShadows || shadowHostOf(element) === scope) offer(element, rule, layer + weight);
    }
  }
  const visit = (element: ElementNode, undisplayed: boolean, invisible: boolean): void => {
    const style = attributeOf(element, 'style') ?? '';
    if (/display|visibility/i.test(style))
      for (const rule of styleRulesOf(`*{${style}}`, [])) offer(element, rule, WEIGHT.inline);
    // A page that hides all of itself is waiting for a script to show it.
    const isPage = element.name === 'html' || element.name === 'body';
    const isUndisplayed = undisplayed || (!isPage && !!winners.display.get(element)?.hides);
    const isInvisible = !isPage && (winners.visibility.get(element)?.hides ?? invisible);
    if (isUndisplayed || isInvisible) (snapshot.nodes[element.index] as SnapshotElement)[1] |= Flag.hidden;
    for (const child of element.children) if (isElement(child)) visit(child, isUndisplayed, isInvisible);
  };
  visit(tree.root, false, false);
}
