/**
 * Finds saved evidence in the live page. The same words at the same path are not enough, since another row with
 * the same price may have moved there: the text around them and the rest of their row must be as they were.
 */
import type { Evidence } from '../engine/plan/batch.ts';
import { rawText } from '../engine/plan/sources.ts';
import { resolvePath, type Target } from '../engine/tree/path.ts';
import { normalise } from '../engine/tree/spaces.ts';
import { closest, isHidden, textContent, type Tree } from '../engine/tree/tree.ts';
import type { Mark } from '../protocol/page.ts';
import { fail } from '../protocol/result.ts';

/** How much text on each side of a quote must be unchanged. */
const MARGIN = 40;

type Span = [start: number, end: number];

export function pageChanged(): never {
  fail('page_changed', 'The page has changed since this value was read.', 'See it in the saved page.');
}

function spanIn(raw: string, { wording, location }: Evidence): Span | undefined {
  if (location?.offset === undefined) return undefined;
  let start = 0;
  for (let left = location.offset; left > 0 && start < raw.length; left--)
    start += raw.codePointAt(start)! > 0xffff ? 2 : 1;
  return raw.startsWith(wording, start) ? [start, start + wording.length] : undefined;
}

/** The target in the live tree, with the quote's place in its text, if that text is what it was. */
function findAgain(saved: Tree, live: Tree, evidence: Evidence): { was: Target; is: Target; span?: Span } {
  const [was, is] = [saved, live].map((tree) => resolvePath(tree, evidence.location?.nodePath ?? ''));
  if (!was || !is) pageChanged();
  const [before = '', now] = [rawText(saved, was), rawText(live, is)];
  const span = spanIn(before, evidence);
  const [from, to] = span ? [Math.max(0, span[0] - MARGIN), span[1] + MARGIN] : [0, Infinity];
  if (before.slice(from, to) !== now?.slice(from, to)) pageChanged();
  return { was, is, span };
}

/** The text of the nearest element that says more than the quote. */
function surroundings({ node }: Target, { wording }: Evidence): string {
  const quoted = normalise(wording);
  const around = closest(node, (element) => !['', quoted].includes(normalise(textContent(element))));
  // A quote from a longer text has its margins already.
  return around && around !== node ? normalise(textContent(around)) : '';
}

function marksOf(tree: Tree, { node, attribute, formValue }: Target, span: Span | undefined): Mark[] {
  if (!span || attribute !== undefined || formValue)
    return isHidden(node) ? [] : [{ position: node.kind === 'text' ? node.parent.index : node.index }];
  const marks: Mark[] = [];
  for (let [position, passed] = [node.index, 0]; position < node.end && passed < span[1]; position++) {
    const each = tree.nodes[position]!;
    if (each.kind !== 'text') continue;
    const part: Span = [Math.max(span[0] - passed, 0), Math.min(span[1] - passed, each.text.length)];
    if (part[0] < part[1] && !isHidden(each)) marks.push({ position, span: part, text: each.text });
    passed += each.text.length;
  }
  return marks;
}

export function locate(saved: Tree, live: Tree, evidences: Evidence[], context: Evidence[]): Mark[] {
  if (saved.snapshot.url !== live.snapshot.url) pageChanged();
  for (const evidence of context) if (evidence.location?.nodePath) findAgain(saved, live, evidence);
  const marks = evidences.flatMap((evidence) => {
    if (!evidence.location?.nodePath) return [];
    const { was, is, span } = findAgain(saved, live, evidence);
    if (isHidden(was.node)) return marksOf(live, is, span);
    if (isHidden(is.node) || surroundings(was, evidence) !== surroundings(is, evidence)) pageChanged();
    return marksOf(live, is, span);
  });
  if (!marks.length)
    fail('not_shown', 'This value comes from data that the page does not show.', 'See it in the saved page.');
  return marks;
}
