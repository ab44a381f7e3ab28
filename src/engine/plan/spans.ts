// The inverse of `Page.cite`: from evidence, whose offsets count code points, to the characters that it quotes.
import { perTree } from '../select/per-tree.ts';
import { wholeText } from '../select/whole-text.ts';
import { countBelow } from '../sorted.ts';
import { ASTRAL } from '../tree/mapped-text.ts';
import { resolvePath, type Target } from '../tree/path.ts';
import type { TextNode, Tree, TreeNode } from '../tree/tree.ts';
import type { Evidence } from './batch.ts';
import { rawText } from './sources/sources.ts';

/** In UTF-16 units, as strings are sliced. */
export interface Span {
  start: number;
  end: number;
}

export interface LocatedEvidence {
  target: Target;
  /** The whole text that the path names. */
  raw: string;
  /** Absent if the wording is not at its offset or, having none, does not stand in `raw` exactly once. */
  span?: Span;
}

/** One script may be cited 100,000 times, so a longer text than this is measured only once. */
const SHORT_TEXT = 256;

const measured = perTree(() => new Map<string, number[]>());
const textNodes = perTree(({ nodes }) => nodes.filter((node) => node.kind === 'text' && node.text !== ''));
const textEnds = perTree((tree) => textNodes(tree).map(({ end }) => wholeText(tree).starts[end]!));

/** The offsets of the code points that take two units. */
const astralOffsets = (raw: string): number[] =>
  Array.from(raw.matchAll(ASTRAL), (pair, before) => pair.index - before);

function startOf(tree: Tree, raw: string, { wording, location }: Evidence): number {
  const { nodePath = '', offset } = location!;
  if (offset === undefined)
    return raw.indexOf(wording) === raw.lastIndexOf(wording) ? raw.indexOf(wording) : -1;
  const known = raw.length > SHORT_TEXT ? measured(tree) : undefined;
  const astrals = known?.get(nodePath) ?? astralOffsets(raw);
  known?.set(nodePath, astrals);
  return offset + countBelow(astrals, offset);
}

/** Undefined if the evidence names no node of this tree. */
export function placeEvidence(tree: Tree, evidence: Evidence): LocatedEvidence | undefined {
  const target = resolvePath(tree, evidence.location?.nodePath ?? '');
  if (!target) return undefined;
  const { text, starts } = wholeText(tree);
  const { index, end } = target.node;
  const raw = isText(target) ? text.slice(starts[index], starts[end]) : (rawText(tree, target) ?? '');
  const { wording } = evidence;
  const start = startOf(tree, raw, evidence);
  const stands = wording !== '' && start >= 0 && raw.startsWith(wording, start);
  return stands ? { target, raw, span: { start, end: start + wording.length } } : { target, raw };
}

/** Whether the target is a node's text, and not an attribute or a control's value. */
export const isText = ({ attribute, formValue }: Target): boolean => attribute === undefined && !formValue;

/** The parts of `span`, which counts in the whole text of `node`, by text node. */
export function textSpans(tree: Tree, node: TreeNode, span: Span): [TextNode, Span][] {
  const { starts } = wholeText(tree);
  const [from, to] = [starts[node.index]! + span.start, starts[node.index]! + span.end];
  const texts = textNodes(tree) as TextNode[];
  const parts: [TextNode, Span][] = [];
  for (let at = countBelow(textEnds(tree), from + 1); at < texts.length; at++) {
    const each = texts[at]!;
    const before = starts[each.index]!;
    if (before >= to) break;
    parts.push([each, { start: Math.max(from - before, 0), end: Math.min(to - before, each.text.length) }]);
  }
  return parts;
}
