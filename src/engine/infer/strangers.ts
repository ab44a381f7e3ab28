// Weeds out what only stands among the items of a list: headers, advertisements, pagers.
import { groupBy } from '../grouping.ts';
import { isElement, type ElementNode } from '../tree/tree.ts';
import { COST, type Hook } from './hooks.ts';
import { countIn, holdsAny, maxBy, sampleOf, shareOf } from './kin.ts';
import type { Survey } from './survey.ts';

const ADVERTISEMENT = /(^|[-_])(ads?|advert\w*|adslot|werbung|promo|banner|skeleton|placeholder)$|^ads?[-_]/i;
/** An item has texts in this share of the kinds of element in which most items have them, or hardly any others. */
const LEAST_SHARED_KINDS = 0.3;
/** An item has at least this share of the parts that most items have. */
const LEAST_LIKENESS = 0.4;
/** The same, for one that the page itself gives the name of the others. */
const LEAST_LIKENESS_IF_NAMED = 0.2;
/** The same, for one that lacks the name which the others have. */
const LEAST_LIKENESS_IF_UNNAMED = 0.7;

/** The hooks that something in most of the elements has. */
function usualParts(survey: Survey, sample: readonly ElementNode[]): Hook[] {
  const { nodes } = survey.tree;
  const parts = new Set<Hook>();
  for (const element of sampleOf(sample, 3)) {
    for (let index = element.index + 1; index < Math.min(element.end, element.index + 600);) {
      const node = nodes[index]!;
      const shown = survey.hasContent(node);
      if (shown && isElement(node)) for (const hook of survey.hooks(node)) parts.add(hook);
      index = shown ? index + 1 : node.end;
    }
  }
  const common = sampleOf(
    [...parts].filter(({ elements }) => elements.length > sample.length / 2),
    24,
  );
  return common.filter((hook) => shareOf(sample, (element) => holdsAny(element, hook.elements)) > 0.55);
}

/** A first row without the link or the figures that all others have names the columns. */
function isHeaderRow(survey: Survey, [first, ...others]: readonly ElementNode[]): boolean {
  const holds = (element: ElementNode, name: string): boolean =>
    element.name === name || holdsAny(element, survey.tagged(name));
  if (
    holds(first!, 'img') ||
    survey.letters(first!) > 200 ||
    survey.letters(first!) >= survey.pieces(first!) * 16 ||
    /\d/.test(survey.text(first!))
  )
    return false;
  if (
    survey.hooks(first!).some((hook) => /head/i.test(hook.name) && !survey.hooks(others[0]!).includes(hook))
  )
    return true;
  if (holds(first!, 'a') || survey.pieces(first!) < 2) return false;
  return others.every((each) => holds(each, 'a')) || others.every((each) => /\d/.test(survey.text(each)));
}

function rowsOnly(survey: Survey, rows: ElementNode[]): ElementNode[] {
  const width = (row: ElementNode): number => row.children.filter(isElement).length;
  const usual = width(maxBy(groupBy(sampleOf(rows, 30), width).values(), ({ length }) => length)![0]!);
  return rows.filter(
    (row) =>
      holdsCell(row) &&
      !/^t(head|foot)$/.test(row.parent!.name) &&
      (width(row) * 2 > usual || width(row) > 2),
  );
  function holdsCell(row: ElementNode): boolean {
    return row.children.some((cell) => isElement(cell) && cell.name === 'td' && survey.hasContent(cell));
  }
}

/** Tells an element whose texts stand in other kinds of element than those of most items. No name is needed for it. */
function builtOtherwise(survey: Survey, sample: readonly ElementNode[]): (element: ElementNode) => boolean {
  const counts = new Map<number, number>();
  for (const element of sample)
    for (const kind of new Set(survey.textKinds(element))) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const usual = [...counts.keys()].filter((kind) => counts.get(kind)! * 2 > sample.length);
  if (!usual.length) return () => false;
  return (element) => {
    const kinds = survey.textKinds(element);
    const shared = shareOf(usual, (kind) => kinds.includes(kind));
    return shared < LEAST_SHARED_KINDS && shareOf(kinds, (kind) => usual.includes(kind)) < 0.5;
  };
}

/** Without the headings, advertisements and pagers that stand among the items. */
export function withoutStrangers(survey: Survey, group: ElementNode[]): ElementNode[] {
  const isAdvertisement = survey.perHooks((hooks) => hooks.some(({ name }) => ADVERTISEMENT.test(name)));
  let elements =
    shareOf(sampleOf(group, 30), isAdvertisement) < 0.5
      ? group.filter((each) => !isAdvertisement(each))
      : group;
  if (elements[0]?.name === 'tr') elements = rowsOnly(survey, elements);
  if (elements.length < 3) return elements;
  const sample = sampleOf(elements, 16);
  if (isHeaderRow(survey, sample)) elements = elements.slice(1);
  const names = [...new Set(sampleOf(sample, 4).flatMap((element) => survey.hooks(element)))].filter(
    (hook) =>
      hook.cost <= COST.attribute && shareOf(sample, (element) => survey.hooks(element).includes(hook)) > 0.6,
  );
  const usualSize = sample.map((element) => survey.pieces(element)).sort((a, b) => a - b)[
    sample.length >> 1
  ]!;
  const core = usualParts(survey, sample);
  const opening = (element: ElementNode): readonly Hook[] | undefined => {
    const first = element.children.find((child) => survey.letters(child));
    return first && isElement(first) ? survey.hooks(first) : undefined;
  };
  // An item that has only its heading is still an item.
  const opensAlike = (element: ElementNode): boolean =>
    !!opening(element)?.some(({ cost }) => cost <= COST.tellingTag) &&
    shareOf(sample, (each) => opening(each) === opening(element)) > 0.6;
  const namedParts = core.filter(({ isTag }) => !isTag);
  const likeness = (element: ElementNode, parts: Hook[]): number =>
    parts.length ? shareOf(parts, (hook) => holdsAny(element, hook.elements)) : 1;
  const isBuiltOtherwise = builtOtherwise(survey, sample);
  const links = survey.tagged('a');
  const mostAreLinked = shareOf(sample, (element) => holdsAny(element, links)) > 0.75;
  // Such as a block of advertisements, or a carousel, with cards like the items.
  const isBundle = (element: ElementNode): boolean => {
    const single = core.filter(
      (hook) =>
        holdsAny(element, hook.elements) &&
        shareOf(sample, (each) => countIn(each, hook.elements) === 1) > 0.6,
    );
    return single.length > 1 && shareOf(single, (hook) => countIn(element, hook.elements) > 2) > 0.6;
  };
  const isHeader = (element: ElementNode): boolean =>
    !holdsAny(element, links) &&
    survey.letters(element) < survey.pieces(element) * 10 &&
    !/\d/.test(survey.text(element));
  return elements.filter((element) => {
    if (isBuiltOtherwise(element) || (mostAreLinked && element.name !== 'tr' && isHeader(element)))
      return false;
    const named = shareOf(names, (hook) => survey.hooks(element).includes(hook));
    const size = survey.pieces(element) / usualSize;
    if (size > 2 && isBundle(element)) return false;
    if (named === 1) {
      // The name may be that of a grid's cell, which also holds teasers.
      const isForeign = namedParts.length > 2 && !namedParts.some((hook) => holdsAny(element, hook.elements));
      if ((size > 0.6 && !isForeign) || opensAlike(element)) return true;
      return likeness(element, core) >= (isForeign ? LEAST_LIKENESS : LEAST_LIKENESS_IF_NAMED);
    }
    if (!names.length || named) return likeness(element, core) >= LEAST_LIKENESS;
    return likeness(element, core) >= LEAST_LIKENESS_IF_UNNAMED && size <= 2;
  });
}
