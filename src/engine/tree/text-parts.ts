// One element often holds several values: on lines of their own, or each after its label.
import { Flag } from './snapshot.ts';
import { isBlank, normalise } from './spaces.ts';
import { isHidden, type TextNode, type TreeNode } from './tree.ts';

/** A line of shown text, or the words that follow a label. */
export interface TextPart {
  /** Without its colon. */
  label?: string;
  /** The extent of the value in the element's raw text. */
  start: number;
  end: number;
  /** The shown texts that the value lies in. */
  nodes: TextNode[];
}

/** Up to five words and a colon. The colons of `10:30` and `https://` are followed by no space. */
const LABEL = /^\s*(\p{L}[\p{L}\p{M}.#'’/()-]*(?:\s+[\p{L}\p{M}.#'’/()&-]+){0,4})\s*(?::(?=\s|$)|：)\s*/u;
const MAX_LABEL_LENGTH = 200;
/** What stands between one value and the next label. */
const SEPARATOR = /[\s,;|·•]/;

const labelKey = (label: string): string => normalise(label).replace(/\s*[:：]$/, '');

/**
 * Lines end at block edges and `<br>`. A label starts a part where it opens a line or has an element to itself, and
 * a label that is alone on its line takes the next one. With `labels`, no other words are a label.
 */
export function textParts(element: TreeNode, labels?: readonly string[]): TextPart[] {
  const parts: TextPart[] = [];
  let position = 0;
  let isLineStart = true;
  const addText = (node: TextNode, start: number): void => {
    const words = labels?.length === 0 ? null : LABEL.exec(node.text.slice(0, MAX_LABEL_LENGTH));
    const found =
      words && (labels?.some((label) => labelKey(label) === labelKey(words[1]!)) ?? true) ? words : null;
    const last = parts.at(-1);
    const isWaiting = !!last && !last.nodes.length;
    const isAlone = found?.[0].length === node.text.length;
    if (found && (isAlone ? isLineStart || node.parent.children.length === 1 : isLineStart && !isWaiting)) {
      if (last && !isLineStart) dropSeparator(last);
      const from = start + found[0].length;
      parts.push({ label: labelKey(found[1]!), start: from, end: position, nodes: isAlone ? [] : [node] });
    } else if (last && (!isLineStart || isWaiting)) {
      last.end = position;
      last.nodes.push(node);
    } else {
      parts.push({ start, end: position, nodes: [node] });
    }
    isLineStart = false;
  };
  const visit = (node: TreeNode): void => {
    if (node.kind === 'text') {
      position += node.text.length;
      if (!isHidden(node) && !isBlank(node.text)) addText(node, position - node.text.length);
      return;
    }
    const isBlock = (node.flags & (Flag.block | Flag.hidden)) === Flag.block;
    isLineStart ||= isBlock;
    for (const child of node.children) visit(child);
    isLineStart ||= isBlock;
  };
  visit(element);
  return parts;
}

function dropSeparator(part: TextPart): void {
  const text = part.nodes.at(-1)?.text ?? '';
  for (let at = text.length - 1; part.end > part.start && SEPARATOR.test(text[at] ?? ''); at--) part.end--;
}

export interface PartName {
  /** From 1. `"3+"` is the third line with all later ones. */
  line?: number | string;
  /** What follows these labels is no line. */
  except?: string[];
  label?: string;
}

export function partsNamed(element: TreeNode, { line, except = [], label }: PartName): TextPart[] {
  if (label !== undefined) return textParts(element).filter((part) => part.label === labelKey(label));
  const first = Number.parseInt(String(line), 10);
  return textParts(element, except)
    .filter((part) => part.label === undefined)
    .slice(first - 1, typeof line === 'number' ? first : undefined);
}
