import { Refusal } from '../refusal.ts';
import type { Target } from '../tree/path.ts';
import type { Tree, TreeNode } from '../tree/tree.ts';
import { BLANK_TREE, perTree } from './per-tree.ts';
import { compileExpression } from './xpath/compile.ts';
import { itemsOf } from './xpath/node-set.ts';
import { targetOf } from './xpath/nodes.ts';
import { parseXPath } from './xpath/parse.ts';
import { XPathFault } from './xpath/syntax.ts';
import { asString } from './xpath/values.ts';

export interface XPathQuery {
  /** A node set in document order, or the string value of a scalar. The default context is the root element. */
  evaluate(tree: Tree, context?: TreeNode): Target[] | string;
  /** The expression computes a number, which XPath spells with a decimal point in any locale. */
  givesNumber: boolean;
}

function prepare(expression: string, namespaces: Readonly<Record<string, string>>): XPathQuery {
  const parsed = parseXPath(expression, namespaces);
  const bind = perTree((tree) => {
    const value = compileExpression(parsed, tree);
    if (value.type === 'nodes')
      return (node: number) => itemsOf(value.run(node, 1, 1)).map((each) => targetOf(tree, each));
    const text = asString(value, tree);
    return (node: number) => text(node, 1, 1);
  });
  return {
    evaluate: (tree, context = tree.root) => bind(tree)(context.index),
    givesNumber: compileExpression(parsed, BLANK_TREE).type === 'number',
  };
}

/** XPath 1.0. Prefixes mean what `namespaces` says, whatever the document declares. */
export function compileXPath(
  expression: string,
  namespaces: Readonly<Record<string, string>> = {},
): XPathQuery {
  try {
    return prepare(expression, namespaces);
  } catch (error) {
    if (!(error instanceof XPathFault)) throw error;
    throw new Refusal('bad_selector', `The XPath "${expression}" is not valid. ${error.message}.`);
  }
}
