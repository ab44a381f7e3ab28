import { perTree } from '../../select/per-tree.ts';
import { countBelow } from '../../sorted.ts';
import { RECOGNITIONS, type Box, type Recognition } from '../../tree/snapshot.ts';
import type { Tree, TreeNode } from '../../tree/tree.ts';

/** Each printed word in document order, with its range in the code points of the whole document's text. */
interface WordIndex {
  /** By node position: the code points of text before that node. */
  before: Uint32Array;
  words: { start: number; end: number; page: number; box: Box; recognition?: Recognition }[];
  ends: number[];
}

const indexOf = perTree(({ nodes, snapshot }): WordIndex => {
  const before = new Uint32Array(nodes.length + 1);
  for (const node of nodes) {
    before[node.index + 1] = before[node.index]! + (node.kind === 'text' ? Array.from(node.text).length : 0);
  }
  const words = (snapshot.boxes ?? []).map(([position, page, x0, y0, x1, y1, recognition]) => ({
    start: before[position]!,
    end: before[position + 1]!,
    page,
    box: { x0, y0, x1, y1 },
    recognition,
  }));
  return { before, words, ends: words.map(({ end }) => end) };
});

const rankOf = (recognition?: Recognition): number => (recognition ? RECOGNITIONS.indexOf(recognition) : -1);

/**
 * Where a stretch of a node's raw text content is printed: the box around the words that it touches.
 * `offset` and `length` count code points. A stretch that runs over pages gets its part on the first one.
 */
export function pdfPlace(
  tree: Tree,
  node: TreeNode,
  offset: number,
  length: number,
): { page: number; box: Box; recognition?: Recognition } | undefined {
  if (!tree.snapshot.boxes) return undefined;
  const { before, words, ends } = indexOf(tree);
  const start = before[node.index]! + offset;
  const end = Math.min(start + length, before[node.end]!);
  let index = countBelow(ends, start + 1);
  const first = words[index];
  if (!first || first.start >= end) return undefined;
  const box = { ...first.box };
  let { recognition } = first;
  for (let word = words[++index]; word && word.start < end; word = words[++index]) {
    if (rankOf(word.recognition) > rankOf(recognition)) recognition = word.recognition;
    if (word.page !== first.page) continue;
    box.x0 = Math.min(box.x0, word.box.x0);
    box.y0 = Math.min(box.y0, word.box.y0);
    box.x1 = Math.max(box.x1, word.box.x1);
    box.y1 = Math.max(box.y1, word.box.y1);
  }
  return { page: first.page, box, ...(recognition && { recognition }) };
}
