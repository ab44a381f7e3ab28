// Ranks the lists of a page, and settles between those that hold or follow each other.
import { contains, type ElementNode } from '../../tree/tree.ts';
import { inOnePlace, itemsOf, proposeGroups } from './groups.ts';
import { firstFrom, holdsAny, sampleOf, shareOf, type Item } from '../page-index/relations.ts';
import { isNamed, measure, regionWeight, roughScore, type List, type Measured } from './list-score.ts';
import { sharedAnchors } from '../selectors/paths.ts';
import { regionsOf } from '../page-index/regions.ts';
import { withoutOutliers } from './outliers.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST, LIST, RANKING } from '../weights.ts';

/** A part of each card may outscore the cards. The record is still the whole card. */
function wholeItems(
  pageIndex: PageIndex,
  { items, elements }: Measured,
): Pick<Measured, 'items' | 'elements'> {
  let whole = elements;
  for (let level = elements; items[0]!.length === 1;) {
    level = level.map(({ parent }) => parent!);
    if (level.some((each, at) => each.name !== level[0]!.name || each.index < (level[at - 1]?.end ?? 0)))
      break;
    const adds =
      shareOf(
        level.map((each, at) => pageIndex.textNodeCount(each) > pageIndex.textNodeCount(whole[at]!)),
        Boolean,
      ) > 0.5;
    if (adds && !/^(t[dh]|tbody)$/.test(level[0]!.name)) whole = level;
  }
  return { elements: whole, items: whole === elements ? items : itemsOf(pageIndex, whole) };
}

/** The items with a badge are more alike than all the items are. Unless the page names them apart, all are meant. */
function completed(pageIndex: PageIndex, list: Measured, all: readonly Measured[]): Measured {
  const names = ({ elements }: Measured): number => {
    const anchors = sharedAnchors(pageIndex, elements, 9);
    // Generated names count only against having none, as each variant of a card gets its own.
    return anchors.filter(({ cost }) => cost <= COST.attribute).length || Number(anchors.length > 1) / 2;
  };
  for (const other of all) {
    if (other.items.length <= list.items.length || other.score < list.score * LIST.larger) continue;
    const whole = { ...other, ...wholeItems(pageIndex, other), score: list.score };
    const holdsList = list.elements.every(
      (element) => whole.elements[firstFrom(whole.elements, element.index)] === element,
    );
    if (holdsList && names(whole) >= names(list)) return completed(pageIndex, whole, all);
  }
  return list;
}

/** The share of `inner`'s items that lie in one of `outer`'s. */
function shareInside(inner: Measured, outer: Measured): number {
  return shareOf(sampleOf(inner.elements, 12), (element) =>
    outer.items[firstFrom(outer.elements, element.index + 1) - 1]?.some((part) => contains(part, element)),
  );
}

function nestingWeight(list: Measured, all: readonly Measured[]): number {
  let weight = 1;
  for (const other of all) {
    if (other.score < list.score * RANKING.nestedScore) continue;
    const [inner, outer] = list.items.length > other.items.length ? [list, other] : [other, list];
    if (
      inner.items.length < outer.items.length * RANKING.nestedCount ||
      shareInside(inner, outer) < RANKING.nestedInside
    )
      continue;
    const bundled =
      inner.textLength > outer.textLength * RANKING.bundleText &&
      inner.parts >= RANKING.bundleParts &&
      inner.linked > outer.linked - RANKING.bundleLinks &&
      inner.regularity > outer.regularity * RANKING.bundleRegularity;
    if (bundled && list === outer) weight = Math.min(weight, LIST.bundle);
    if (
      !bundled &&
      list === inner &&
      outer.items.length > 2 &&
      shareOf(sampleOf(outer.items, 12), (item) => item.some((part) => holdsAny(part, inner.elements))) > 0.5
    )
      weight = Math.min(weight, LIST.part);
  }
  return weight;
}

/** Small things in the items of a far better list can neither beat it nor be a next guess. */
function isDetailOf(
  pageIndex: PageIndex,
  list: Measured,
  group: readonly ElementNode[],
  rough: number,
): boolean {
  const sample = sampleOf(group, 6);
  const holder = (element: ElementNode): ElementNode | undefined => {
    const before = list.elements[firstFrom(list.elements, element.index + 1) - 1];
    return before && contains(before, element) ? before : undefined;
  };
  return (
    list.elements.length > 4 &&
    rough * 3 < list.score &&
    sample.every(
      (element) => pageIndex.textLength(element) * 2 < pageIndex.textLength(holder(element) ?? element),
    ) &&
    group.reduce((sum, each) => sum + pageIndex.textLength(each), 0) < list.textLength * RANKING.detailText
  );
}

/** Scores the groups and sorts them, best first. A group that only repeats a better one is left out. */
export function rankLists(
  pageIndex: PageIndex,
  groups: ElementNode[][] = proposeGroups(pageIndex),
  admits?: (items: Item[]) => boolean,
): List[] {
  const regions = regionsOf(pageIndex.tree);
  const seen = new Set<string>();
  const measured: Measured[] = [];
  let best: Measured | undefined;
  let examined = 0;
  const rough = groups.map((group) => ({ group, score: roughScore(pageIndex, group) }));
  rough.sort((one, other) => other.score - one.score);
  const isNew = (group: ElementNode[], stage: string): boolean => {
    // Wrappers with nothing else in them make the same list.
    const textLength = group.reduce((sum, each) => sum + pageIndex.textLength(each), 0);
    return (
      group.length > 1 &&
      seen.size < seen.add(`${stage} ${group.length} ${textLength} ${isNamed(pageIndex, group)}`).size
    );
  };
  for (const { group, score } of rough) {
    if (examined >= RANKING.examined || score < (best?.score ?? 0) * RANKING.roughShare) break;
    if (score * regionWeight(regions, group) < (best?.score ?? 0) * RANKING.roughShare) continue;
    // One element in each item of the best list makes that list again.
    const isPart =
      !admits &&
      best?.elements.length === group.length &&
      isNamed(pageIndex, best.elements) &&
      group.every((each, at) => contains(best!.elements[at]!, each));
    if (isPart || (best && !admits && isDetailOf(pageIndex, best, group, score))) continue;
    const main = inOnePlace(pageIndex, regions, group);
    const placed = !admits || admits(itemsOf(pageIndex, main)) ? main : group;
    const elements = isNew(placed, 'placed') ? withoutOutliers(pageIndex, placed) : [];
    if (!isNew(elements, 'weeded')) continue;
    const list = measure(pageIndex, regions, elements);
    if (admits && !admits(list.items)) continue;
    measured.push(list);
    if (regions.isContent(elements[0]!.parent)) examined++;
    if (list.score > (best?.score ?? 0)) best = list;
  }
  const ranked = measured
    .map((list) => ({ ...list, score: list.score * nestingWeight(list, measured) }))
    .sort((one, other) => other.score - one.score);
  const kept: Measured[] = [];
  for (const list of ranked) {
    const repeats = (better: Measured): boolean =>
      shareInside(list, better) > 0.5 || shareInside(better, list) > 0.5;
    if (list.score > 0 && !kept.some(repeats))
      kept.push(completed(pageIndex, { ...list, ...wholeItems(pageIndex, list) }, ranked));
  }
  const followsRival = (list: Measured): boolean =>
    kept.some(
      (other) =>
        other.elements.length > 2 &&
        other.parts > RANKING.rivalParts &&
        (other.parts > RANKING.rivalShortParts ||
          other.textLength > other.elements.length * LIST.headlineLength) &&
        (other.linked > 0.5 || other.elements[0]!.name === 'tr') &&
        other.score > list.score * LIST.rivalShare &&
        other.elements.at(-1)!.end <= list.elements[0]!.index &&
        other.elements[0]!.index > (pageIndex.heading?.index ?? 0),
    );
  return kept
    .map((list) => ({ items: list.items, score: list.score * (followsRival(list) ? LIST.afterRival : 1) }))
    .sort((one, other) => other.score - one.score);
}
