// Ranks the lists of a page by how likely each is to be what a visitor came for.
import { attributeOf, contains, isElement, type ElementNode } from '../tree/tree.ts';
import { inOnePlace, itemsOf, proposeGroups, withoutStrangers } from './groups.ts';
import { COST } from './hooks.ts';
import { firstFrom, holdsAny, sampleOf, shareOf, type Item } from './kin.ts';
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
  fewItems: [0, 0, 0.3, 0.7, 0.9],
  /** Of the text that differs between items, up to `mostLetters`: a teaser is no better for being longer. */
  textPower: 0.5,
  mostLetters: 260,
  /** By the number of parts that most items have and that differ between them. A menu entry has one. */
  parts: [0.03, 0.12, 0.45, 0.75, 0.9, 1],
  /** Shorter parts count for less: the weeks of a calendar have seven. */
  lettersInPart: 5,
  /** On the share of text that stands in such parts: page sections have little in common. */
  regularityPower: 1,
  region: { main: 1.3, plain: 1, aside: 0.12, furniture: 0.04 } satisfies Record<Region, number>,
  /** Each for a list whose every item has one. */
  link: 2.2,
  heading: 1.25,
  image: 1.15,
  figure: 1.4,
  /** The rows of a table with a header. */
  tableRow: 2.5,
  /** Each item is a heap of short links, as in a menu that nothing marks as one. */
  linkHeap: 0.08,
  /** Content comes after the page's main heading. */
  beforeHeading: 0.5,
  /** Running text has paragraphs, not records. */
  paragraph: 0.3,
  /** The items are parts of the items of another good list, as the features in each card. */
  part: 0.25,
  /** The items only bundle those of another good list, as the rows of a grid. */
  bundle: 0.3,
  /** A list that holds all the items of another needs only this share of its score to take its place. */
  larger: 0.5,
  /** Breaks the tie between a card and its wrapper. */
  named: 1.1,
} as const;

/** How many groups get a close look. The others lose on size alone. */
const MOST_EXAMINED = 36;
/** With every bonus, a group that starts below this share of the best score could not come near it. */
const LEAST_ROUGH_SHARE = 0.05;
const FIGURE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr|zł|円|元)|\d[:./-]\d\d/u;

export interface List {
  items: Item[];
  score: number;
}

interface Measured extends List {
  elements: ElementNode[];
  letters: number;
  parts: number;
  /** The share of the items that have a link. */
  linked: number;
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

function roughScore(survey: Survey, group: ElementNode[]): number {
  const sample = sampleOf(group, 5);
  const pieces = mean(sample, (element) => survey.pieces(element));
  const letters = mean(sample, (element) => survey.letters(element));
  // A heading or a term may stand for a record that goes on in its siblings.
  const leads = /^(dt|h[2-5])$/.test(group[0]!.name) && group[0]!.parent === group[1]!.parent;
  return countWeight(group.length) * textWeight(letters) * partsWeight(leads ? 4 : pieces);
}

/** The texts of the sampled items, by the place that they have in an item. */
function textsByPlace(survey: Survey, sample: readonly Item[], rows: number): Map<number, string[]> {
  const places = new Map<number, string[]>();
  for (const [row, item] of sample.entries()) {
    let budget = 150;
    const visit = (element: ElementNode, place: number): void => {
      const parts = survey.pieces(element);
      let cell = 0;
      for (const child of element.children) {
        if (isElement(child)) cell++;
        if (!survey.letters(child) || budget <= 0) continue;
        if (isElement(child)) {
          const hooks = survey.hooks(child);
          const lead = hooks.find(
            ({ isTag, cost, elements }) => !isTag && cost !== COST.state && elements.length >= rows * 0.6,
          );
          // Cells, and the few parts of a box, may differ by nothing but their order.
          const ordered =
            child.name === 'td' ||
            (!lead && (parts < 6 || element === item[0]) && child.name !== 'li' && child.name !== 'a');
          const kind = lead ?? survey.index.tag(child.name);
          const step = kind.elements[0]!.index * 7 + kind.css.length + (ordered ? cell * 1009 : 0);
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

function isLinkHeap(survey: Survey, element: ElementNode): boolean {
  const all = survey.tagged('a');
  const links = all
    .slice(firstFrom(all, element.index), firstFrom(all, element.end))
    .filter((link) => survey.letters(link));
  const lengths = links.map((link) => survey.letters(link));
  const linked = lengths.reduce((sum, length) => sum + length, 0);
  const listed = shareOf(links, (link) => link.parent!.name === 'li' || link.parent === links.at(-1)!.parent);
  return (
    links.length > 3 && listed > 0.7 && linked > survey.letters(element) * 0.8 && linked < links.length * 25
  );
}

function isNamed(survey: Survey, elements: readonly ElementNode[]): boolean {
  return sharedHooks(survey, sampleOf(elements, 12), 1).some(({ cost }) => cost <= COST.attribute);
}

function measure(survey: Survey, regions: Regions, elements: ElementNode[]): Measured {
  const items = itemsOf(survey, elements);
  const sample = sampleOf(items, 8);
  let [parts, varying, regular, all] = [0, 0, 0, 1];
  const figures = new Set<number>();
  for (const sparse of textsByPlace(survey, sample, items.length).values()) {
    const texts = sparse.filter(Boolean);
    const length = texts.reduce((sum, text) => sum + Math.min(text.length, WEIGHT.mostLetters), 0);
    all += length;
    sparse.forEach((text, row) => text.length < 60 && FIGURE.test(text) && figures.add(row));
    if (texts.length < 2 || texts.length < sample.length * 0.4) continue;
    // Two kinds of row in turn have each of their parts half of the time.
    const fill = texts.length / sample.length;
    const trust = fill > 0.6 ? 1 : 0.4;
    regular += length * trust;
    if (new Set(texts).size === 1) continue;
    varying += length;
    parts += fill * trust;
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
  const linked = shareWith('a');
  const { heading } = survey;
  const letters = mean(sample, (item) => item.reduce((sum, each) => sum + survey.letters(each), 0));
  const table = first.name === 'tr' ? first.parent!.parent : null;
  const header = table && survey.tagged('th')[firstFrom(survey.tagged('th'), table.index)];
  const isTableRow = (header && header.index < first.index) || attributeOf(first, 'role') === 'row';
  const score =
    countWeight(elements.length) *
    textWeight((letters * varying) / all) *
    partsWeight(Math.min(parts, letters / WEIGHT.lettersInPart)) *
    (regular / all) ** WEIGHT.regularityPower *
    regionWeight(regions, elements) *
    bonus(WEIGHT.link, linked) *
    bonus(
      WEIGHT.linkHeap,
      shareOf(sample, ([element]) => isLinkHeap(survey, element!)),
    ) *
    (heading && heading.index > elements.at(-1)!.end ? WEIGHT.beforeHeading : 1) *
    bonus(WEIGHT.heading, shareWith('h2', 'h3', 'h4', 'h5')) *
    bonus(WEIGHT.image, shareWith('img')) *
    bonus(WEIGHT.figure, figures.size / sample.length) *
    (isTableRow ? WEIGHT.tableRow : 1) *
    (first.name === 'p' ? WEIGHT.paragraph : 1) *
    (isNamed(survey, elements) ? WEIGHT.named : 1);
  return { items, elements, score, letters: letters * elements.length, parts, linked };
}

/** A part of each card may outscore the cards. The record is still the whole card. */
function wholeItems(survey: Survey, { items, elements }: Measured): Pick<Measured, 'items' | 'elements'> {
  let whole = elements;
  for (let level = elements; items[0]!.length === 1;) {
    level = level.map(({ parent }) => parent!);
    if (level.some((each, at) => each.name !== level[0]!.name || each.index < (level[at - 1]?.end ?? 0)))
      break;
    const adds =
      shareOf(
        level.map((each, at) => survey.pieces(each) > survey.pieces(whole[at]!)),
        Boolean,
      ) > 0.5;
    if (adds && !/^(t[dh]|tbody)$/.test(level[0]!.name)) whole = level;
  }
  return { elements: whole, items: whole === elements ? items : itemsOf(survey, whole) };
}

/** The items with a badge are more alike than all the items are. Unless the page names them apart, all are meant. */
function completed(survey: Survey, list: Measured, all: readonly Measured[]): Measured {
  const names = ({ elements }: Measured): number =>
    sharedHooks(survey, elements, 9).filter(({ cost }) => cost <= COST.attribute).length;
  for (const other of all) {
    if (other.items.length <= list.items.length || other.score < list.score * WEIGHT.larger) continue;
    const whole = { ...other, ...wholeItems(survey, other), score: list.score };
    const holdsList = list.elements.every(
      (element) => whole.elements[firstFrom(whole.elements, element.index)] === element,
    );
    if (holdsList && names(whole) >= names(list)) return completed(survey, whole, all);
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
    if (other.score < list.score * 0.3) continue;
    const [inner, outer] = list.items.length > other.items.length ? [list, other] : [other, list];
    if (inner.items.length < outer.items.length * 1.5 || shareInside(inner, outer) < 0.9) continue;
    const bundled =
      inner.letters > outer.letters * 0.75 && inner.parts >= 1.8 && inner.linked > outer.linked - 0.5;
    if (bundled && list === outer) weight = Math.min(weight, WEIGHT.bundle);
    if (
      !bundled &&
      list === inner &&
      outer.items.length > 2 &&
      shareOf(sampleOf(outer.items, 12), (item) => item.some((part) => holdsAny(part, inner.elements))) > 0.5
    )
      weight = Math.min(weight, WEIGHT.part);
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
  let best: Measured | undefined;
  let examined = 0;
  const rough = groups.map((group) => ({ group, score: roughScore(survey, group) }));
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
    if (examined >= MOST_EXAMINED || score < (best?.score ?? 0) * LEAST_ROUGH_SHARE) break;
    if (score * regionWeight(regions, group) < (best?.score ?? 0) * LEAST_ROUGH_SHARE) continue;
    // One element in each item of the best list makes that list again.
    const isPart =
      !admits &&
      best?.elements.length === group.length &&
      isNamed(survey, best.elements) &&
      group.every((each, at) => contains(best!.elements[at]!, each));
    if (isPart) continue;
    const main = inOnePlace(survey, regions, group);
    const placed = !admits || admits(itemsOf(survey, main)) ? main : group;
    const elements = isNew(placed, 'placed') ? withoutStrangers(survey, placed) : [];
    if (!isNew(elements, 'weeded')) continue;
    const list = measure(survey, regions, elements);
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
      kept.push(completed(survey, { ...list, ...wholeItems(survey, list) }, ranked));
  }
  return kept;
}
