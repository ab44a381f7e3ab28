// How likely one list is, taken by itself, to be what a visitor came for.
import { holdsFigure } from '../../values/classify.ts';
import { attributeOf, isElement, type ElementNode } from '../../tree/tree.ts';
import { isDatedRow } from './outliers.ts';
import { itemsOf } from './groups.ts';
import {
  firstFrom,
  holdsAny,
  sampleOf,
  shareOf,
  siblingElement,
  type Item,
} from '../page-index/relations.ts';
import { sharedAnchors } from '../selectors/paths.ts';
import type { Regions } from '../page-index/regions.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { COST, LIST } from '../weights.ts';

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
  const capped = Math.min(count, LIST.manyItems);
  return capped ** LIST.countPower * (count / capped) ** LIST.furtherPower * (LIST.fewItems[count] ?? 1);
}

const partsWeight = (parts: number): number =>
  LIST.parts[Math.min(Math.round(parts), LIST.parts.length - 1)]!;
const textWeight = (textLength: number): number => Math.min(textLength, LIST.mostLength) ** LIST.textPower;
const mean = <Value>(values: readonly Value[], of: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + of(value), 0) / values.length;

export function regionWeight(regions: Regions, elements: readonly ElementNode[]): number {
  return mean(sampleOf(elements, 3), ({ parent }) => LIST.region[regions.of(parent)]);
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
    partsWeight(leads ? 4 : Math.max(textNodeCount, textLength > LIST.headlineLength ? 2 : 0))
  );
}

/** The texts of the sampled items, by the place that they have in an item. */
function textsByPlace(
  pageIndex: PageIndex,
  sample: readonly Item[],
  rows: number,
  byCell: boolean,
): Map<number, string[]> {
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
            ({ isTag, cost, elements }) =>
              !isTag && cost !== COST.state && elements.length >= rows * LIST.fullPartFill,
          );
          // Cells, and the few parts of a box, may differ by nothing but their order.
          const ordered =
            child.name === 'td' ||
            (!lead && (parts < 6 || element === item[0]) && child.name !== 'li' && child.name !== 'a');
          const kind = (child.name === 'td' ? undefined : lead) ?? pageIndex.index.tag(child.name);
          const step = kind.elements[0]!.index * 7 + kind.css.length + (ordered ? cell * 1009 : 0);
          visit(child, byCell && element.name !== 'tr' ? place : (Math.imul(place, 31) + step + 1) | 0);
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
    listed > LIST.heapListed &&
    linked > pageIndex.textLength(element) * LIST.heapLinked &&
    linked < links.length * LIST.heapLinkLength
  );
}

export function isNamed(pageIndex: PageIndex, elements: readonly ElementNode[]): boolean {
  return sharedAnchors(pageIndex, sampleOf(elements, 12), 1).some(({ cost }) => cost <= COST.attribute);
}

/** Whether the row's table has a header: a row of `th` cells, or a first row of short words without links. */
function isUnderHeader(pageIndex: PageIndex, row: ElementNode): boolean {
  if (attributeOf(row, 'role') === 'row') return true;
  if (row.name !== 'tr') return false;
  if (pageIndex.headerAbove(row)) return true;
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
      pageIndex.textLength(each) < width * LIST.headerCellLength &&
      pageIndex.textNodeCount(each) > 2 &&
      !holdsAny(each, pageIndex.tagged('a')) &&
      !/\d/.test(pageIndex.text(each))
    );
  });
}

function placeWeight(pageIndex: PageIndex, elements: readonly ElementNode[]): number {
  const { heading } = pageIndex;
  if (!heading) return 1;
  if (heading.index > elements.at(-1)!.end) return LIST.beforeHeading;
  const isNear =
    heading.end <= elements[0]!.index && pageIndex.textLengthBetween(heading, elements[0]!) < LIST.nearLength;
  return isNear ? LIST.underHeading : 1;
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
  const areDated = shareOf(sample, ([row]) => isDatedRow(pageIndex, row!)) > LIST.datedShare;
  const isHeaded = isUnderHeader(pageIndex, elements[0]!);
  for (const sparse of textsByPlace(pageIndex, sample, items.length, areDated && !isHeaded).values()) {
    const texts = sparse.filter(Boolean);
    const length = texts.reduce((sum, text) => sum + Math.min(text.length, LIST.mostLength), 0);
    all += length;
    sparse.forEach((text, row) => text.length < 60 && holdsFigure(text) && figures.add(row));
    if (texts.length < 2 || texts.length < sample.length * LIST.partFill) continue;
    // Two kinds of row in turn have each of their parts half of the time.
    const fill = texts.length / sample.length;
    const trust = fill > LIST.fullPartFill ? 1 : LIST.partTrust;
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
  const isHeadline = linked > LIST.allLinked && (textLength * varying) / all > LIST.headlineLength;
  const isMenuEntry =
    textLength < LIST.headlineLength &&
    (parts < LIST.menuParts
      ? linked > LIST.allLinked
      : parts < LIST.filterParts &&
        first.name !== 'tr' &&
        sample.every(([each]) => FILTER.test(pageIndex.text(each!))));
  const isTableRow = isHeaded || areDated;
  // A table's cells may be short, but not as short as the days of a calendar.
  const fullParts =
    isTableRow && textLength > parts * LIST.cellLength
      ? parts
      : Math.min(parts, textLength / LIST.partLength);
  const score =
    countWeight(elements.length) *
    textWeight((textLength * varying) / all) *
    partsWeight(Math.max(fullParts, isHeadline ? 2 : 0)) *
    (regular / all) ** LIST.regularityPower *
    regionWeight(regions, elements) *
    (isTableRow ? LIST.tableRow : bonus(LIST.link, linked)) *
    bonus(
      LIST.linkHeap,
      shareOf(sample, ([element]) => isLinkHeap(pageIndex, element!)),
    ) *
    placeWeight(pageIndex, elements) *
    (isDoubled(pageIndex, elements) ? LIST.doubled : 1) *
    bonus(LIST.heading, shareWith('h2', 'h3', 'h4', 'h5')) *
    bonus(LIST.image, shareWith('img')) *
    bonus(LIST.figure, figures.size / sample.length) *
    bonus(LIST.card, Math.min(linked, shareWith('img'), figures.size / sample.length)) *
    (isMenuEntry ? LIST.menuEntry : 1) *
    (first.name === 'p' ? LIST.paragraph : 1) *
    (isNamed(pageIndex, elements) ? LIST.named : 1);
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
