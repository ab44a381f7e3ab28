import type { Evidence } from '../../engine/plan/batch.ts';
import { placeEvidence, textSpans, type Span } from '../../engine/plan/spans.ts';
import { isHidden, type Tree, type TreeNode } from '../../engine/tree/tree.ts';

/** Cited words that a reader of the page does not see in its text. */
export interface Aside extends Span {
  /** Where they stand, in plain words. */
  place: string;
  raw: string;
  /** The attribute whose whole value `raw` is. */
  attribute?: string;
}

/** Where the evidence of one value stands in a saved page. */
export interface Citation {
  /** The first cited node, around which the page is shown. */
  focus: TreeNode | undefined;
  /** Cited stretches of shown text nodes, in order. */
  spans: Map<TreeNode, Span[]>;
  asides: Map<TreeNode, Aside[]>;
  /** Nodes that are cited as a whole, because the evidence gives no words in them. */
  whole: Set<TreeNode>;
}

function add<T extends Span>(lists: Map<TreeNode, T[]>, node: TreeNode, item: T): void {
  const others = lists.get(node) ?? [];
  lists.set(
    node,
    [...others, item].sort((a, b) => a.start - b.start),
  );
}

export function cite(tree: Tree, evidences: Evidence[]): Citation {
  const citation: Citation = { focus: undefined, spans: new Map(), asides: new Map(), whole: new Set() };
  for (const evidence of evidences) {
    const placed = placeEvidence(tree, evidence);
    if (!placed) continue;
    const { target, raw, span } = placed;
    const { node, attribute, formValue } = target;
    const aside = (place: string): void => {
      citation.focus ??= node;
      const only = { raw: evidence.wording, start: 0, end: evidence.wording.length };
      add(citation.asides, node, { place, ...(span ? { raw, attribute, ...span } : only) });
    };
    if (formValue) aside('Entered in a form');
    else if (attribute) aside(`In the page’s code, as “${attribute}”`);
    else {
      const parts = (span ? textSpans(tree, node, span) : []).filter(([{ text }, { start, end }]) =>
        text.slice(start, end).trim(),
      );
      if (parts.length ? parts.some(([text]) => isHidden(text)) : isHidden(node)) {
        aside('In data that the page does not show');
        continue;
      }
      citation.focus ??= parts[0]?.[0] ?? node;
      for (const [text, part] of parts) add(citation.spans, text, part);
      if (!parts.length) citation.whole.add(node.kind === 'text' ? node.parent : node);
    }
  }
  return citation;
}
