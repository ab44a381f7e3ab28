// Ranks the lists of a page by how likely each is to be what a visitor came for.
import { attributeOf, contains, isElement, type ElementNode } from '../tree/tree.ts';
import { inOnePlace, itemsOf, proposeGroups, withoutStrangers } from './groups.ts';
import { COST, type Hook } from './hooks.ts';
import { firstFrom, sampleOf, shareOf, type Item } from './kin.ts';
import { sharedHooks } from './paths.ts';
import { regionsOf, type Region, type Regions } from './regions.ts';
import type { Survey } from './survey.ts';

/** A list's score is the product of these. */
const WEIGHT = {
  /** Below 1, so that a long menu does not win by length; above `textPower`, so that cards beat their rows. */
  countPower: 0.75,
  /** Past this, each further item counts for much less. */
  manyItems: 60,
  /** Two or three like blocks are more often a layout than a list. */
  fewItems: [0, 0, 0.25, 0.6, 0.85],
  /** Of the text that differs between items, up to `mostLetters`: a teaser is no better for being longer. */
  textPower: 0.5,
  mostLetters: 260,
  /** By the number of parts that most items have and that differ between them. A menu entry has one. */
  parts: [0.03, 0.12, 0.45, 0.75, 0.9, 1],
  /** On the share of text that stands in such parts: page sections have little in common. */
  regularityPower: 1,
  region: { main: 1.3, plain: 1, aside: 0.2, furniture: 0.06 } satisfies Record<Region, number>,
  /** Each for a list whose every item has one. */
  link: 1.4,
  heading: 1.25,
  image: 1.15,
  figure: 1.2,
  /** The rows of a table with a header. */
  tableRow: 1.8,
  /** Running text has paragraphs, not records. */
  paragraph: 0.3,
  /** The items are parts of the items of another good list, as the features in each card. */
  part: 0.25,
  /** The items only bundle those of another good list, as the rows of a grid. */
  bundle: 0.3,
  /** Breaks the tie between a card and its wrapper. */
  named: 1.1,
} as const;

/** How many groups get a close look. The others lose on size alone. */
const MOST_EXAMINED = 36;
const FIGURE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr|zł|円|元)|\d[:./-]\d\d/u;

export interface List {
  items: Item[];
  score: number;
}

interface Measured extends List {
  elements: ElementNode[];
  letters: number;
  parts: number;
}

function countWeight(count: number): number {
  const capped = Math.min(count, WEIGHT.manyItems);
  return capped ** WEIGHT.countPower * (count / capped) ** 0.35 * (WEIGHT.fewItems[count] ?? 1);
}

const partsWeight = (parts: number): number =>
  WEIGHT.parts[Math.min(Math.round(parts), WEIGHT.parts.length - 1)]!;
const textWeight = (letters: number): number => Math.min(letters, WEIGHT.mostLetters) ** WEIGHT.textPower;
const mean = <Value>(values: readonly Value[], of: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + of(value), 0) / values.length;

function regionWeight(regions: Regions, elements: readonly ElementNode[]): number {
  return mean(sampleOf(elements, 3), ({ parent }) => WEIGHT.region[regions.of(parent)]);
}

function roughScore(survey: Survey, regions: Regions, group: ElementNode[]): number {
  const sample = sampleOf(group, 8);
  const pieces = mean(sample, (element) => survey.pieces(element));
  const letters = mean(sample, (element) => survey.letters(element));
  // A heading or a term may stand for a record that goes on in its siblings.
  const leads = /^(dt|h[2-5])$/.test(group[0]!.name) && group[0]!.parent === group[1]!.parent;
  return (
    countWeight(group.length) *
    textWeight(letters) *
    partsWeight(leads ? 4 : pieces) *
    regionWeight(regions, group)
  );
}

/** The texts of the sampled items, by the place that they have in an item. */
function textsByPlace(survey: Survey, sample: readonly Item[]): Map<number, string[]> {
  const places = new Map<number, string[]>();
  for (const [row, item] of sample.entries()) {
    let budget = 150;
    const visit = (element: ElementNode, place: number): void => {
      let cell = 0;
      for (const child of element.children) {
        if (isElement(child)) cell++;
        if (!survey.letters(child) || budget <= 0) continue;
        if (isElement(child)) {
          const lead: Hook = survey
            .hooks(child)
            .find(({ elements }) => elements.length * 2 >= sample.length)!;
          // Cells, and the children of an item, may differ by nothing but their order.
          const ordered =
            /^t[dh]$/.test(child.name) ||
            (element === item[0] && !/^(li|a|p)$/.test(child.name) && lead?.isTag);
          const step =
            (lead?.elements[0]!.index ?? 0) * 7 + (lead?.css.length ?? 0) + (ordered ? cell * 1009 : 0);
          visit(child, (Math.imul(place, 31) + step + 1) | 0);
        } else {
          budget--;
          const texts = places.get(place) ?? places.set(place, []).get(place)!;
          texts[row] = (texts[row] ?? '') + child.text.trim();
        }
      }
    };
    for (const [part, element] of item.entries()) visit(element, part);
  }
  return places;
}

function isNamed(survey: Survey, elements: readonly ElementNode[]): boolean {
  return sharedHooks(survey, sampleOf(elements, 12), 1).some(({ cost }) => cost <= COST.attribute);
}

function measure(survey: Survey, regions: Regions, elements: ElementNode[]): Measured {
  const items = itemsOf(survey, elements);
  const sample = sampleOf(items, 10);
  let [parts, varying, regular, all] = [0, 0, 0, 1];
  const figures = new Set<number>();
  for (const sparse of textsByPlace(survey, sample).values()) {
    const texts = sparse.filter(Boolean);
    const length = texts.reduce((sum, text) => sum + Math.min(text.length, WEIGHT.mostLetters), 0);
    all += length;
    sparse.forEach((text, row) => text.length < 60 && FIGURE.test(text) && figures.add(row));
    if (texts.length < 2 || texts.length < sample.length * 0.4) continue;
    regular += length;
    if (new Set(texts).size === 1) continue;
    varying += length;
    parts += texts.length / sample.length;
  }
  const bonus = (weight: number, share: number): number => 1 + (weight - 1) * share;
  const shareWith = (...names: string[]): number =>
    shareOf(sample, (item) =>
      names.some((name) => {
        const tagged = survey.tagged(name);
        return (tagged[firstFrom(tagged, item[0]!.index)]?.index ?? Infinity) < item.at(-1)!.end;
      }),
    );
  const first = elements[0]!;
  const letters = mean(sample, (item) => item.reduce((sum, each) => sum + survey.letters(each), 0));
  const table = first.name === 'tr' ? first.parent!.parent : null;
  const header = table && survey.tagged('th')[firstFrom(survey.tagged('th'), table.index)];
  const isTableRow = (header && header.index < first.index) || attributeOf(first, 'role') === 'row';
  const score =
    countWeight(elements.length) *
    textWeight((letters * varying) / all) *
    partsWeight(parts) *
    (regular / all) ** WEIGHT.regularityPower *
    regionWeight(regions, elements) *
    bonus(WEIGHT.link, shareWith('a')) *
    bonus(WEIGHT.heading, shareWith('h2', 'h3', 'h4', 'h5')) *
    bonus(WEIGHT.image, shareWith('img')) *
    bonus(WEIGHT.figure, figures.size / sample.length) *
    (isTableRow ? WEIGHT.tableRow : 1) *
    (first.name === 'p' ? WEIGHT.paragraph : 1) *
    (isNamed(survey, elements) ? WEIGHT.named : 1);
  return { items, elements, score, letters: letters * elements.length, parts };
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
    if (other.score < list.score * 0.3) continue;
    const [inner, outer] = list.items.length > other.items.length ? [list, other] : [other, list];
    if (inner.items.length < outer.items.length * 1.5 || shareInside(inner, outer) < 0.9) continue;
    const bundled = inner.letters > outer.letters * 0.75 && inner.parts >= 1.8;
    if (bundled && list === outer) weight = Math.min(weight, WEIGHT.bundle);
    if (!bundled && list === inner && outer.items.length > 2) weight = Math.min(weight, WEIGHT.part);
  }
  return weight;
}

/** Scores the groups and sorts them, best first. A group that only repeats a better one is left out. */
export function rankLists(
  survey: Survey,
  groups: ElementNode[][] = proposeGroups(survey),
  admits?: (items: Item[]) => boolean,
): List[] {
  const regions = regionsOf(survey.tree);
  const seen = new Set<string>();
  const measured: Measured[] = [];
  const rough = groups.map((group) => ({ group, score: roughScore(survey, regions, group) }));
  rough.sort((one, other) => other.score - one.score);
  const isNew = (group: ElementNode[], stage: string): boolean => {
    // Wrappers with nothing else in them make the same list.
    const letters = group.reduce((sum, each) => sum + survey.letters(each), 0);
    return (
      group.length > 1 &&
      seen.size < seen.add(`${stage} ${group.length} ${letters} ${isNamed(survey, group)}`).size
    );
  };
  for (const { group, score } of rough) {
    if (measured.length >= MOST_EXAMINED || score < rough[0]!.score / 60) break;
    const main = inOnePlace(survey, regions, group);
    const placed = !admits || admits(itemsOf(survey, main)) ? main : group;
    const elements = isNew(placed, 'placed') ? withoutStrangers(survey, placed) : [];
    if (isNew(elements, 'weeded')) measured.push(measure(survey, regions, elements));
  }
  const ranked = measured
    .filter(({ items }) => admits?.(items) ?? true)
    .map((list) => ({ ...list, score: list.score * nestingWeight(list, measured) }))
    .sort((one, other) => other.score - one.score);
  const kept: Measured[] = [];
  for (const list of ranked) {
    const repeats = (better: Measured): boolean =>
      shareInside(list, better) > 0.5 || shareInside(better, list) > 0.5;
    if (list.score > 0 && !kept.some(repeats)) kept.push(list);
  }
  return kept;
}
