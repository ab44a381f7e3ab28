// A list of orders is meant as their items, and a list of days as their transactions.
import { groupBy } from '../../grouping.ts';
import { contains, type ElementNode } from '../../tree/tree.ts';
import { holdsAmount } from '../../values/classify.ts';
import { measure } from '../lists/list-score.ts';
import { withoutOutliers } from '../lists/outliers.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { regionsOf } from '../page-index/regions.ts';
import { firstFrom, holdsAny, maxBy, sampleOf, shareOf, type Item } from '../page-index/relations.ts';
import { textParts } from '../../tree/text-parts.ts';
import { GROUPS } from '../weights.ts';

/** The rows that each of the cards holds some number of, if it does. `groups` are all the lists that the page may have. */
export function innerItems(
  pageIndex: PageIndex,
  cards: readonly Item[],
  groups: readonly ElementNode[][],
): Item[] | undefined {
  const starts = cards.map(([first]) => first!);
  const cardOf = (element: ElementNode): number => {
    const at = firstFrom(starts, element.index + 1) - 1;
    return element !== starts[at] && cards[at]?.some((part) => contains(part, element)) ? at : -1;
  };
  const lengthOf = (elements: readonly ElementNode[]): number =>
    elements.reduce((sum, each) => sum + pageIndex.textLength(each), 0);
  const whole = lengthOf(cards.flat());
  const firstText = (element: ElementNode): string =>
    pageIndex.text(textParts(element, [])[0]?.nodes[0] ?? element);
  const isInner = (group: readonly ElementNode[]): boolean => {
    const sample = sampleOf(group, 12);
    if (group.length < 3 || sample.some((each) => cardOf(each) < 0 || pageIndex.textNodeCount(each) < 2))
      return false;
    const byCard = [...groupBy(group, cardOf).values()];
    const full = maxBy(byCard, ({ length }) => length)!;
    if (full.length < 2 || byCard.length < 2 || lengthOf(group) < whole * GROUPS.innerShare) return false;
    const [one, other] = full.map((each) => pageIndex.textKinds(each)) as [number[], number[]];
    if (pageIndex.text(full[0]!) === pageIndex.text(full[1]!)) return false;
    const isTable = group[0]!.name === 'tr';
    // The lines "Subtotal", "Tax" and "Total" of each card are its fields, and the sizes of a product are no items.
    const areLabels =
      new Set(group.map(firstText)).size <= full.length + 1 &&
      new Set(full.map(firstText)).size === full.length;
    const hasAmount = shareOf(sample, (each) => holdsAmount(pageIndex.text(each))) > GROUPS.innerMarked;
    const varies = new Set(byCard.map(({ length }) => length)).size > 1;
    const isProduct =
      shareOf(sample, (each) =>
        ['a', 'img'].every(
          (name) =>
            (pageIndex.tagged(name)[firstFrom(pageIndex.tagged(name), each.index)]?.index ?? Infinity) <
            each.end,
        ),
      ) > GROUPS.innerMarked;
    return (
      !areLabels &&
      shareOf(one, (kind) => other.includes(kind)) > GROUPS.innerAlike &&
      (hasAmount ||
        (varies && (isTable || isProduct)) ||
        (varies && lengthOf(group) > whole * GROUPS.sectionShare))
    );
  };
  const lists = groups
    .map((group) =>
      group[0]!.name === 'tr' ? group.filter((row) => holdsAny(row, pageIndex.tagged('td'))) : group,
    )
    .filter(isInner)
    .map((group) => withoutOutliers(pageIndex, group))
    .filter((group) => group.length > 2)
    .map((group) => measure(pageIndex, regionsOf(pageIndex.tree), group))
    .filter(
      ({ parts, regularity, elements }) =>
        parts >= GROUPS.innerParts &&
        regularity > GROUPS.innerRegularity &&
        // Cards without an item may be cancelled orders, or the headings between the others.
        new Set(elements.map(cardOf)).size >= cards.length * GROUPS.cardsWithItems,
    );
  return maxBy(lists, ({ score }) => score)?.items;
}
