// A quote with the words around it, as plain text.
import type { Evidence } from '../../plan/batch.ts';
import { isText, placeEvidence, textSpans } from '../../plan/spans.ts';
import { perTree } from '../../select/per-tree.ts';
import { Flag } from '../../tree/snapshot.ts';
import { isHidden, type Tree, type TreeNode } from '../../tree/tree.ts';

export interface Excerpt {
  before: string;
  quote: string;
  after: string;
  /** Where it stands, if that is not in the text that the page shows. */
  aside?: 'computed' | 'lost' | 'form' | 'hidden' | { attribute: string };
}

const CONTEXT = 130;
/** Markup is mostly indentation, so this much is taken to find `CONTEXT`. */
const RAW_CONTEXT = 1500;
const LONGEST_QUOTE = 1000;
/** Blocks that stand beside each other. Styles make blocks of inline elements to lay them out in a row. */
const CELL = /^(td|th|dt|dd|span|a|time|button|b|strong)$/;

/** The shown text with a tab between cells and a newline between blocks, and where each position starts in it. */
const shownText = perTree(({ root, nodes, snapshot }) => {
  const starts = new Uint32Array(nodes.length);
  let text = '';
  const visit = (node: TreeNode): void => {
    starts[node.index] = text.length;
    if (node.kind === 'text') {
      if (!isHidden(node))
        text += node.text.replace(
          snapshot.kind === 'pdf' && node.parent.name === 'p' ? /\t/g : /[\t\n]/g,
          ' ',
        );
      return;
    }
    const isBlock = (node.flags & Flag.block || snapshot.kind === 'xml') && !isHidden(node);
    const edge = isBlock ? (CELL.test(node.name) ? '\t' : '\n') : '';
    text += edge;
    node.children.forEach(visit);
    text += edge;
  };
  visit(root);
  return { text, starts };
});

const tidied = (text: string): string =>
  text.replace(/\s+/g, (gap) => (gap.includes('\n') ? '\n' : gap.includes('\t') ? '\u2003' : ' '));

export const clipped = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

function around(text: string, start: number, end: number): Excerpt {
  const before = tidied(text.slice(Math.max(0, start - RAW_CONTEXT), start)).trimStart();
  const after = tidied(text.slice(end, end + RAW_CONTEXT)).trimEnd();
  return {
    before: before.length > CONTEXT ? `…${before.slice(-CONTEXT).replace(/^\S{0,20}\s/, '')}` : before,
    quote: clipped(tidied(text.slice(start, end)), LONGEST_QUOTE),
    after: after.length > CONTEXT ? `${after.slice(0, CONTEXT).replace(/\s\S{0,20}$/, '')}…` : after,
  };
}

export function excerptOf(tree: Tree, evidence: Evidence): Excerpt {
  const placed = placeEvidence(tree, evidence);
  const { target, raw = '', span } = placed ?? {};
  if (!target || !span) {
    const aside = evidence.location?.offset === undefined ? 'computed' : 'lost';
    return { before: '', quote: clipped(evidence.wording, LONGEST_QUOTE), after: '', aside };
  }
  const parts = isText(target) ? textSpans(tree, target.node, span) : [];
  const words = parts.filter(([{ text }, { start, end }]) => text.slice(start, end).trim());
  if (words.length && !words.some(([node]) => isHidden(node))) {
    const { text, starts } = shownText(tree);
    const [[first, { start }], [last, { end }]] = [words[0]!, words.at(-1)!];
    return around(text, starts[first.index]! + start, starts[last.index]! + end);
  }
  const inCode = target.attribute ? { attribute: target.attribute } : 'hidden';
  return { ...around(raw, span.start, span.end), aside: target.formValue ? 'form' : inCode };
}
