import type { Evidence } from '../../engine/plan/batch.ts';
import { resolvePath } from '../../engine/tree/path.ts';
import { attributeOf, isHidden, textContent, type Tree, type TreeNode } from '../../engine/tree/tree.ts';

export interface Span {
  start: number;
  end: number;
}

/** Cited words that a reader of the page does not see in its text. */
export interface Aside extends Span {
  /** Where they stand, in plain words. */
  place: string;
  raw: string;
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

function spanIn(raw: string, { wording, location }: Evidence): Span | undefined {
  let start = 0;
  for (let left = location?.offset ?? 0; left > 0 && start < raw.length; left--)
    start += raw.codePointAt(start)! > 0xffff ? 2 : 1;
  // Some formats give no offset. Their wording is marked only where it can mean one place.
  if (location?.offset === undefined && raw.indexOf(wording) === raw.lastIndexOf(wording))
    start = raw.indexOf(wording);
  else if (location?.offset === undefined) return undefined;
  return wording && start >= 0 && raw.startsWith(wording, start)
    ? { start, end: start + wording.length }
    : undefined;
}

function add<T extends Span>(lists: Map<TreeNode, T[]>, node: TreeNode, item: T): void {
  const others = lists.get(node) ?? [];
  lists.set(
    node,
    [...others, item].sort((a, b) => a.start - b.start),
  );
}

/** The parts of `span`, which counts in the whole text of `node`, by text node. */
function textSpans(tree: Tree, node: TreeNode, span: Span): [TreeNode, Span][] {
  const parts: [TreeNode, Span][] = [];
  for (let [index, before] = [node.index, 0]; index < node.end && before < span.end; index++) {
    const each = tree.nodes[index]!;
    if (each.kind !== 'text') continue;
    const [start, end] = [Math.max(span.start - before, 0), Math.min(span.end - before, each.text.length)];
    if (each.text.slice(start, end).trim()) parts.push([each, { start, end }]);
    before += each.text.length;
  }
  return parts;
}

export function cite(tree: Tree, evidences: Evidence[]): Citation {
  const citation: Citation = { focus: undefined, spans: new Map(), asides: new Map(), whole: new Set() };
  for (const evidence of evidences) {
    const target = resolvePath(tree, evidence.location?.nodePath ?? '');
    if (!target) continue;
    const { node, attribute, formValue } = target;
    const aside = (place: string, raw: string): void => {
      citation.focus ??= node;
      const span = spanIn(raw, evidence);
      const only = { raw: evidence.wording, start: 0, end: evidence.wording.length };
      add(citation.asides, node, { place, ...(span ? { raw, ...span } : only) });
    };
    if (formValue) aside('Entered in a form', tree.values.get(node.index) ?? '');
    else if (attribute && node.kind === 'element')
      aside(`In the page’s code, as “${attribute}”`, attributeOf(node, attribute) ?? '');
    else {
      const raw = textContent(node);
      const span = spanIn(raw, evidence);
      const parts = span ? textSpans(tree, node, span) : [];
      if (parts.length ? parts.some(([text]) => isHidden(text)) : isHidden(node)) {
        aside('In data that the page does not show', raw);
        continue;
      }
      citation.focus ??= parts[0]?.[0] ?? node;
      for (const [text, part] of parts) add(citation.spans, text, part);
      if (!parts.length) citation.whole.add(node.kind === 'text' ? node.parent : node);
    }
  }
  return citation;
}
