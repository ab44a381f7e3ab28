/**
 * Finds saved evidence in the live page. The same words at the same path are not enough, since another row with
 * the same price may have moved there: the text around them and the rest of their row must be as they were.
 */
import type { Evidence } from '../engine/plan/batch.ts';
import { rawText } from '../engine/plan/sources/sources.ts';
import { isText, placeEvidence, textSpans, type Span } from '../engine/plan/spans.ts';
import { resolvePath, type Target } from '../engine/tree/path.ts';
import { normalise } from '../engine/tree/spaces.ts';
import { closest, isHidden, textContent, type Tree } from '../engine/tree/tree.ts';
import type { Mark } from '../protocol/page.ts';
import { fail } from '../model/result.ts';

/** How much text on each side of a quote must be unchanged. */
const MARGIN = 40;

export function pageChanged(): never {
  fail('page_changed', 'The page has changed since this value was read.', 'See it in the saved page.');
}

/** The target in the live tree, with the quote's place in its text, if that text is what it was. */
function findAgain(saved: Tree, live: Tree, evidence: Evidence): { was: Target; is: Target; span?: Span } {
  const placed = placeEvidence(saved, evidence);
  const is = resolvePath(live, evidence.location?.nodePath ?? '');
  if (!placed || !is) pageChanged();
  // A value without an offset may have been computed from all of the text.
  const span = evidence.location?.offset === undefined ? undefined : placed.span;
  const [from, to] = span ? [Math.max(0, span.start - MARGIN), span.end + MARGIN] : [0, Infinity];
  if (placed.raw.slice(from, to) !== rawText(live, is)?.slice(from, to)) pageChanged();
  return { was: placed.target, is, span };
}

/** The text of the nearest element that says more than the quote. */
function surroundings({ node }: Target, { wording }: Evidence): string {
  const quoted = normalise(wording);
  const around = closest(node, (element) => !['', quoted].includes(normalise(textContent(element))));
  // A quote that is part of a longer text already has surrounding text to compare.
  return around && around !== node ? normalise(textContent(around)) : '';
}

function marksOf(tree: Tree, target: Target, span: Span | undefined): Mark[] {
  const { node } = target;
  if (!span || !isText(target))
    return isHidden(node) ? [] : [{ position: node.kind === 'text' ? node.parent.index : node.index }];
  return textSpans(tree, node, span)
    .filter(([each]) => !isHidden(each))
    .map(([{ index, text }, { start, end }]) => ({ position: index, span: [start, end], text }));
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
