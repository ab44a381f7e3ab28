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
