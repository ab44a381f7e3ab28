// How likely one list is, taken by itself, to be what a visitor came for.
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import { itemsOf } from './groups.ts';
import { COST } from '../page-index/anchors.ts';
import {
  firstFrom,
  holdsAny,
  sampleOf,
  shareOf,
  siblingElement,
  type Item,
} from '../page-index/relations.ts';
import { sharedAnchors } from '../selectors/paths.ts';
import type { Region, Regions } from '../page-index/regions.ts';
import type { PageIndex } from '../page-index/page-index.ts';

/** A list's score is the product of these. */
export const WEIGHT = {
  /** Below 1, so that a long menu does not win by length; above `textPower`, so that cards beat their rows. */
  countPower: 0.75,
  /** Past this, each further item counts for much less. */
  manyItems: 60,
  /** Two or three like blocks are more often a layout than a list. */
  fewItems: [0, 0, 0.3, 0.7, 0.9],
  /** Of the text that differs between items, up to `mostLetters`: a teaser is no better for being longer. */
  textPower: 0.5,
  mostLength: 260,
  /** By the number of parts that most items have and that differ between them. A menu entry has one. */
  parts: [0.03, 0.12, 0.45, 0.75, 0.9, 1],
  /** Shorter parts count for less: the weeks of a calendar have seven. */
  partLength: 5,
  /** A lone link with this many letters is a headline and no menu entry, and counts as two parts. */
  headlineLength: 30,
  /** A shorter one is a menu entry, or with a count a filter, whether or not the page marks it as one. */
  menuEntry: 0.3,
  /** On the share of text that stands in such parts: page sections have little in common. */
  regularityPower: 1,
  region: { main: 1.3, plain: 1, aside: 0.12, boilerplate: 0.04 } satisfies Record<Region, number>,
  /** Each for a list whose every item has one. */
  link: 2.2,
  heading: 1.25,
  image: 1.25,
  figure: 1.4,
  /** For a link, an image and a figure together. */
  card: 1.25,
  /** The rows of a table with a header, with or without links. */
  tableRow: 4.5,
  /** Each item is a heap of short links, as in a menu that nothing marks as one. */
  linkHeap: 0.08,
  /** Content comes after the page's main heading. */
  beforeHeading: 0.5,
  /** For a list that starts within `nearLetters` of it. */
  underHeading: 1.3,
  nearLength: 150,
  /** Every item stands twice, once for small screens and once for large. */
  doubled: 0.15,
  /** What a page is about comes first: the weight of a list after one that has `rivalShare` of its score. */
  afterRival: 0.55,
  rivalShare: 0.35,
  /** Running text has paragraphs, not records. */
  paragraph: 0.2,
  /** The items are parts of the items of another good list, as the features in each card. */
  part: 0.25,
  /** The items only bundle those of another good list, as the rows of a grid. */
  bundle: 0.3,
  /** A list that holds all the items of another needs only this share of its score to take its place. */
  larger: 0.5,
  /** Breaks the tie between a card and its wrapper. */
  named: 1.1,
} as const;

const FIGURE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr|zł|円|元)|\d[:./-]\d\d|\d.{0,12} 20\d\d\b/u;

const FILTER = /^[^\p{Sc}]+[\p{L} (]\d[\d.,]*\)?$/u;

export interface List {
  items: Item[];
  score: number;
}

export interface Measured extends List {
  elements: ElementNode[];
  textLength: number;
  parts: number;
  /** The share of the items that have a link. */
  linked: number;
  /** The share of the text that stands in parts which most items have. */
  regularity: number;
}

function countWeight(count: number): number {
  const capped = Math.min(count, WEIGHT.manyItems);
  return capped ** WEIGHT.countPower * (count / capped) ** 0.35 * (WEIGHT.fewItems[count] ?? 1);
}

const partsWeight = (parts: number): number =>
  WEIGHT.parts[Math.min(Math.round(parts), WEIGHT.parts.length - 1)]!;
const textWeight = (textLength: number): number =>
  Math.min(textLength, WEIGHT.mostLength) ** WEIGHT.textPower;
const mean = <Value>(values: readonly Value[], of: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + of(value), 0) / values.length;

export function regionWeight(regions: Regions, elements: readonly ElementNode[]): number {
  return mean(sampleOf(elements, 3), ({ parent }) => WEIGHT.region[regions.of(parent)]);
}

export function roughScore(pageIndex: PageIndex, group: ElementNode[]): number {
  const sample = sampleOf(group, 5);
  const textNodeCount = mean(sample, (element) => pageIndex.textNodeCount(element));
  const textLength = mean(sample, (element) => pageIndex.textLength(element));
  // A heading or a term may stand for a record that goes on in its siblings.
  const leads =
    /^(dt|h[2-5]|tr)$/.test(group[0]!.name) &&
    group[0]!.parent === group[1]!.parent &&
    siblingElement(group[0]!, 1) !== group[1];
  return (
    countWeight(group.length) *
    textWeight(textLength) *
    partsWeight(leads ? 4 : Math.max(textNodeCount, textLength > WEIGHT.headlineLength ? 2 : 0))
  );
}

/** The texts of the sampled items, by the place that they have in an item. */
function textsByPlace(pageIndex: PageIndex, sample: readonly Item[], rows: number): Map<number, string[]> {
  const places = new Map<number, string[]>();
  for (const [row, item] of sample.entries()) {
    let budget = 150;
    const visit = (element: ElementNode, place: number): void => {
      const parts = pageIndex.textNodeCount(element);
      let cell = 0;
      for (const child of element.children) {
        if (isElement(child)) cell++;
        if (!pageIndex.textLength(child) || budget <= 0) continue;
        if (isElement(child)) {
          const anchors = pageIndex.anchors(child);
          const lead = anchors.find(
            ({ isTag, cost, elements }) => !isTag && cost !== COST.state && elements.length >= rows * 0.6,
          );
          // Cells, and the few parts of a box, may differ by nothing but their order.
          const ordered =
            child.name === 'td' ||
            (!lead && (parts < 6 || element === item[0]) && child.name !== 'li' && child.name !== 'a');
          const kind = lead ?? pageIndex.index.tag(child.name);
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

function isLinkHeap(pageIndex: PageIndex, element: ElementNode): boolean {
  const all = pageIndex.tagged('a');
  const links = all
    .slice(firstFrom(all, element.index), firstFrom(all, element.end))
    .filter((link) => pageIndex.textLength(link));
  const lengths = links.map((link) => pageIndex.textLength(link));
  const linked = lengths.reduce((sum, length) => sum + length, 0);
  const listed = shareOf(links, (link) => link.parent!.name === 'li' || link.parent === links.at(-1)!.parent);
  return (
    links.length > 3 &&
    listed > 0.7 &&
    linked > pageIndex.textLength(element) * 0.8 &&
    linked < links.length * 25
  );
}

export function isNamed(pageIndex: PageIndex, elements: readonly ElementNode[]): boolean {
  return sharedAnchors(pageIndex, sampleOf(elements, 12), 1).some(({ cost }) => cost <= COST.attribute);
}

/** Whether the row's table has a header: a row of `th` cells, or a first row of short words without links. */
function isUnderHeader(pageIndex: PageIndex, row: ElementNode): boolean {
  if (attributeOf(row, 'role') === 'row') return true;
  if (row.name !== 'tr') return false;
  const rows = pageIndex.tagged('tr');
  const above = rows
    .slice(firstFrom(rows, row.parent!.parent!.index), firstFrom(rows, row.index))
    .slice(0, 3);
  const width = row.children.filter(isElement).length;
  return above.some((each) => {
    const cells = each.children.filter(isElement);
    if (cells.filter(({ name }) => name === 'th').length > 1) return true;
    return (
      width > 2 &&
      cells.length === width &&
      pageIndex.textLength(each) < width * 16 &&
      pageIndex.textNodeCount(each) > 2 &&
      !holdsAny(each, pageIndex.tagged('a')) &&
      !/\d/.test(pageIndex.text(each))
    );
  });
}

function placeWeight(pageIndex: PageIndex, elements: readonly ElementNode[]): number {
  const { heading } = pageIndex;
  if (!heading) return 1;
  if (heading.index > elements.at(-1)!.end) return WEIGHT.beforeHeading;
  const isNear =
    heading.end <= elements[0]!.index &&
    pageIndex.textLengthBetween(heading, elements[0]!) < WEIGHT.nearLength;
  return isNear ? WEIGHT.underHeading : 1;
}

/** Whether the items repeat in pairs, or the second half of the list repeats the first. */
function isDoubled(pageIndex: PageIndex, elements: readonly ElementNode[]): boolean {
  const same = (one: ElementNode, other: ElementNode): boolean =>
    pageIndex.textLength(one) === pageIndex.textLength(other) &&
    pageIndex.text(one) === pageIndex.text(other);
  if (elements.length < 4 || elements.length % 2) return false;
  const [first, last] = [elements[0]!, elements.at(-1)!];
  return [1, elements.length / 2].some(
    (gap) => same(first, elements[gap]!) && same(last, elements.at(-1 - gap)!) && !same(first, last),
  );
}

export function measure(pageIndex: PageIndex, regions: Regions, elements: ElementNode[]): Measured {
  const items = itemsOf(pageIndex, elements);
  const sample = sampleOf(items, 8);
  let [parts, varying, regular, all] = [0, 0, 0, 1];
  const figures = new Set<number>();
  for (const sparse of textsByPlace(pageIndex, sample, items.length).values()) {
    const texts = sparse.filter(Boolean);
    const length = texts.reduce((sum, text) => sum + Math.min(text.length, WEIGHT.mostLength), 0);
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
        const tagged = pageIndex.tagged(name);
        return (tagged[firstFrom(tagged, item[0]!.index)]?.index ?? Infinity) < item.at(-1)!.end;
      }),
    );
  const first = elements[0]!;
  const linked = shareWith('a');
  const textLength = mean(sample, (item) => item.reduce((sum, each) => sum + pageIndex.textLength(each), 0));
  const isHeadline = linked > 0.8 && (textLength * varying) / all > WEIGHT.headlineLength;
  const isMenuEntry =
    textLength < WEIGHT.headlineLength &&
    (parts < 1.5
      ? linked > 0.8
      : parts < 2.2 && first.name !== 'tr' && sample.every(([each]) => FILTER.test(pageIndex.text(each!))));
  const isTableRow = isUnderHeader(pageIndex, first);
  // A table's cells may be short, but not as short as the days of a calendar.
  const fullParts =
    isTableRow && textLength > parts * 2.2 ? parts : Math.min(parts, textLength / WEIGHT.partLength);
  const score =
    countWeight(elements.length) *
    textWeight((textLength * varying) / all) *
    partsWeight(Math.max(fullParts, isHeadline ? 2 : 0)) *
    (regular / all) ** WEIGHT.regularityPower *
    regionWeight(regions, elements) *
    (isTableRow ? WEIGHT.tableRow : bonus(WEIGHT.link, linked)) *
    bonus(
      WEIGHT.linkHeap,
      shareOf(sample, ([element]) => isLinkHeap(pageIndex, element!)),
    ) *
    placeWeight(pageIndex, elements) *
    (isDoubled(pageIndex, elements) ? WEIGHT.doubled : 1) *
    bonus(WEIGHT.heading, shareWith('h2', 'h3', 'h4', 'h5')) *
    bonus(WEIGHT.image, shareWith('img')) *
    bonus(WEIGHT.figure, figures.size / sample.length) *
    bonus(WEIGHT.card, Math.min(linked, shareWith('img'), figures.size / sample.length)) *
    (isMenuEntry ? WEIGHT.menuEntry : 1) *
    (first.name === 'p' ? WEIGHT.paragraph : 1) *
    (isNamed(pageIndex, elements) ? WEIGHT.named : 1);
  return {
    items,
    elements,
    score,
    textLength: textLength * elements.length,
    parts,
    linked,
    regularity: regular / all,
  };
}
