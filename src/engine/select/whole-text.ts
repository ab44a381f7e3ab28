import type { Tree, TreeNode } from '../tree/tree.ts';
import { perTree } from './per-tree.ts';

/**
 * All the text of a tree, and where each position starts in it. A node's text content is the stretch from
 * `starts[index]` to `starts[end]`, so no query has to walk a subtree for it.
 */
export const wholeText = perTree(({ nodes }) => {
  const starts = new Uint32Array(nodes.length + 1);
  const parts: string[] = [];
  let length = 0;
  for (const node of nodes) {
    if (node.kind === 'text') {
      parts.push(node.text);
      length += node.text.length;
    }
    starts[node.index + 1] = length;
  }
  return { text: parts.join(''), starts };
});

const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 13;

/**
 * Whether the node's text content is `wanted`, or starts with it, once its spaces are as XPath's
 * `normalize-space()` leaves them. It reads no further than the first difference.
 */
export function hasText(tree: Tree, { index, end }: TreeNode, wanted: string, whole: boolean): boolean {
  const { text, starts } = wholeText(tree);
  const stop = starts[end]!;
  let at = starts[index]!;
  const skipSpaces = (): boolean => {
    const from = at;
    while (at < stop && isSpace(text.charCodeAt(at))) at++;
    return at > from;
  };
  skipSpaces();
  for (let letter = 0; letter < wanted.length; letter++) {
    if (wanted[letter] === ' ' ? !skipSpaces() : at === stop || text[at++] !== wanted[letter]) return false;
  }
  skipSpaces();
  return !whole || at === stop;
}
