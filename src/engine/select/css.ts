import { messageOf, Refusal } from '../refusal.ts';
import { isHidden, type ElementNode, type Tree } from '../tree/tree.ts';
import { listTest } from './css/compile.ts';
import { parseCss } from './css/parse.ts';
import { BLANK_TREE, perTree } from './per-tree.ts';

/**
 * Matches come in document order. With a scope, the scope itself can match, and every part of the selector
 * must match at or below it.
 */
export interface CssQuery {
  all(tree: Tree, scope?: ElementNode): ElementNode[];
  first(tree: Tree, scope?: ElementNode): ElementNode | undefined;
  matches(tree: Tree, element: ElementNode): boolean;
}

function prepare(selector: string): CssQuery {
  const selectors = parseCss(selector);
  const bind = perTree((tree) => {
    const search = { scope: tree.root };
    return { search, test: listTest(selectors, { tree, scope: () => search.scope, confined: true }) };
  });
  bind(BLANK_TREE);

  function find(tree: Tree, scope: ElementNode, most: number): ElementNode[] {
    const { search, test } = bind(tree);
    search.scope = scope;
    const found: ElementNode[] = [];
    for (let index = scope.index; index < scope.end; index++) {
      const node = tree.nodes[index]!;
      if (node.kind === 'element' && test(node) && found.push(node) === most) break;
    }
    return found;
  }
  return {
    all: (tree, scope = tree.root) => find(tree, scope, Infinity),
    first: (tree, scope = tree.root) => find(tree, scope, 1)[0],
    matches(tree, element) {
      const { search, test } = bind(tree);
      search.scope = tree.root;
      return test(element);
    },
  };
}

export function compileCss(selector: string): CssQuery {
  try {
    return prepare(selector);
  } catch (error) {
    const advice = /^\s*\(*\.{0,2}\//.test(selector) ? 'It looks like XPath' : messageOf(error);
    throw new Refusal('bad_selector', `The CSS selector "${selector}" is not valid. ${advice}.`);
  }
}

export function firstShown(tree: Tree, selector: string): ElementNode | undefined {
  const query = compileCss(selector);
  const first = query.first(tree);
  return first && isHidden(first) ? query.all(tree).find((element) => !isHidden(element)) : first;
}
