// How rows are grouped: by the cards around them, or by the headings that they follow.
import { Headings } from '../../plan/groups.ts';
import { compileCss } from '../../select/css.ts';
import { findHeading } from '../../signs/sections.ts';
import { isTable } from '../../tables/grid.ts';
import { headedTableOf } from '../tables/table-records.ts';
import { kindOf } from '../../values/classify.ts';
import { textParts } from '../../tree/text-parts.ts';
import { closest, contains, isElement, isHidden, type ElementNode } from '../../tree/tree.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import {
  countIn,
  depthOf,
  firstFrom,
  holdsAny,
  maxBy,
  shareOf,
  siblingElement,
} from '../page-index/relations.ts';
import type { Scope } from '../selectors/field-selector.ts';
import { byCost, cssOf } from '../selectors/paths.ts';
import { plainSteps, selectorFor } from '../selectors/record-selector.ts';
import { groupBy } from '../../grouping.ts';
import { COST, GROUPS } from '../weights.ts';

export interface Grouping {
  /** The key that makes a field read in a row's group. */
  place: { within: string } | { under: string };
  /** The cards or the headings, in page order. */
  groups: ElementNode[];
  /** For each row, the position of its group, or -1. */
  groupOf: number[];
}

const HEADING_TAG = /^(h[1-6]|dt|caption|legend|summary)$/;
/** A table's rows with one cell, or with a wide one. */
const BANNERS = ['tr:has(> :only-child)', 'tbody > tr:has(> [colspan])'];

const unique = <Value>(values: readonly Value[]): Value[] => [...new Set(values)];
const cellsIn = (row: ElementNode): ElementNode[] => row.children.filter(isElement);

/** The rows that name the columns of the tables in which the items stand. */
export function headerRowsOf({ pageIndex, items }: Scope): Set<ElementNode> {
  const firsts = items.filter(([row], at) => row!.parent !== items[at - 1]?.[0]!.parent);
  const tables = unique(firsts.flatMap(([row]) => headedTableOf(pageIndex, row!) ?? []));
  const isHeader = (row: ElementNode, names: ElementNode): boolean =>
    pageIndex.textLength(row) === pageIndex.textLength(names) &&
    pageIndex.text(row) === pageIndex.text(names);
  return new Set(
    tables.flatMap(({ grid: { rowNodes }, headerRows }) =>
      rowNodes.filter((row) => headerRows.some((at) => isHeader(row, rowNodes[at]!))),
    ),
  );
}

/** Answers what is asked about the rows of one list. */
class ListShape {
  readonly pageIndex: PageIndex;
  readonly rows: ElementNode[];
  readonly headers: Set<ElementNode>;
  readonly #parts: ElementNode[];

  constructor({ pageIndex, items }: Scope) {
    this.pageIndex = pageIndex;
    this.rows = items.map(([first]) => first!);
    this.#parts = items.flat();
    this.headers = headerRowsOf({ pageIndex, items });
  }

  /** Whether the element is, or holds, a part of a row. */
  holdsRow(element: ElementNode): boolean {
    return (this.#parts[firstFrom(this.#parts, element.index)]?.index ?? Infinity) < element.end;
  }

  /** The ancestors of rows that stand as deep as this one, and have its tag. */
  peersOf(ancestor: ElementNode): ElementNode[] {
    const depth = depthOf(ancestor);
    return unique(this.rows.map(({ parent }) => parent!))
      .flatMap((parent) => {
        let above = parent;
        for (let level = depthOf(parent); level > depth; level--) above = above.parent!;
        return above.name === ancestor.name && depthOf(above) === depth ? above : [];
      })
      .filter((each, at, all) => each !== all[at - 1]);
  }

  /** The elements between and before the rows that play the same part as this one. */
  headingsLike(example: ElementNode): ElementNode[] {
    const { pageIndex } = this;
    const name = pageIndex
      .anchors(example)
      .find(({ isTag, cost, elements }) => !isTag && cost !== COST.state && elements.length > 1);
    const isAlike = (each: ElementNode): boolean =>
      each.name === example.name &&
      (!name || HEADING_TAG.test(each.name) || pageIndex.anchors(each).includes(name)) &&
      (each.name !== 'tr' || cellsIn(each).length === cellsIn(example).length);
    return this.peersOf(example.parent!)
      .flatMap(cellsIn)
      .filter((each) => pageIndex.textLength(each) && !this.holdsRow(each) && isAlike(each));
  }

  /** The selector is as wide as the page allows, since a later page may have more headings than this one. */
  under(headings: ElementNode[]): Grouping | undefined {
    const { pageIndex, rows } = this;
    const wanted = new Set(headings);
    const isExact = (css: string): boolean => {
      const found = compileCss(css)
        .all(pageIndex.tree)
        .filter((each) => !isHidden(each) && each.parent);
      const near = found.filter((each) => holdsAny(each.parent!, rows) && pageIndex.textLength(each));
      return near.length === wanted.size && near.every((each) => wanted.has(each));
    };
    const named = plainSteps(pageIndex, headings).filter(
      ({ anchors }) =>
        anchors.every(({ cost, css, isTag }) => isTag || (cost !== COST.state && !css.startsWith('#'))) &&
        anchors.some(
          ({ cost, isTag }) => !isTag || cost <= COST.tellingTag || headings[0]!.name === 'caption',
        ),
    );
    const plain = [
      ...byCost(named.map((step) => [step])).map(cssOf),
      ...(headings[0]!.name === 'tr' ? BANNERS : []),
    ];
    const css = plain.find(isExact) ?? selectorFor(pageIndex, headings).css;
    const found = new Headings(
      compileCss(css)
        .all(pageIndex.tree)
        .filter((each) => !isHidden(each)),
    );
    const meant = new Headings(headings);
    const above = rows.map((row) => meant.over(row));
    return rows.every((row, at) => found.over(row) === above[at])
      ? groupingOf({ under: css }, above)
      : undefined;
  }

  within(cards: ElementNode[]): Grouping {
    const { pageIndex } = this;
    const anchors = pageIndex.anchors(cards[0]!);
    // A cancelled order may have no items, and is still a card.
    const twins = anchors.some(({ name }) => name)
      ? cellsIn(cards[0]!.parent ?? cards[0]!).filter(
          (each) => pageIndex.anchors(each) === anchors && pageIndex.textLength(each),
        )
      : [];
    const { css, elements } = selectorFor(
      pageIndex,
      unique([...cards, ...twins]).sort((a, b) => a.index - b.index),
    );
    const found = new Set(elements);
    return groupingOf(
      { within: css },
      this.rows.map((row) => closest(row, (each) => found.has(each))),
      elements,
    );
  }
}

function groupingOf(
  place: Grouping['place'],
  above: readonly (ElementNode | undefined)[],
  groups = unique(above.flatMap((each) => each ?? [])),
): Grouping {
  const positions = new Map(groups.map((group, at) => [group, at]));
  return { place, groups, groupOf: above.map((group) => (group ? positions.get(group)! : -1)) };
}

/** The grouping in which an element outside the rows is read for each of them. */
export function groupingAround(scope: Scope, element: ElementNode): Grouping | undefined {
  const list = new ListShape(scope);
  const box = closest(element, (each) => holdsAny(each, list.rows));
  if (!box) return undefined;
  const branch = cellsIn(box).find((child) => contains(child, element));
  const boxes = list.peersOf(box);
  if (branch) {
    const headings = list.headingsLike(branch);
    const above = new Headings(headings);
    const used = unique(list.rows.flatMap((row) => above.over(row) ?? []));
    // A box with nothing but a heading and rows is a section, and may go on over a page break.
    const isSection = cellsIn(box).every(
      (child) =>
        child === branch ||
        child.name === 'thead' ||
        list.holdsRow(child) ||
        !scope.pageIndex.textLength(child),
    );
    const isHeading = used.length > boxes.length || boxes.length === 1 || isSection;
    const grouping = used.includes(branch) && isHeading ? list.under(headings) : undefined;
    if (grouping) return grouping;
  }
  return list.within(boxes);
}

function isDate(pageIndex: PageIndex, element: ElementNode): boolean {
  const first = textParts(element, [])[0]?.nodes[0];
  return !!first && (kindOf(pageIndex.text(first)) === 'date' || holdsAny(element, pageIndex.tagged('time')));
}

function isMarkedAsHeading(pageIndex: PageIndex, element: ElementNode): boolean {
  return [...pageIndex.shown(element)].some(({ name }) => HEADING_TAG.test(name) || name === 'th');
}

/** The headings that stand between these elements, which are rows or hold them. */
function headingsAmong(
  list: ListShape,
  branches: readonly ElementNode[],
  parents: number,
): Grouping | undefined {
  const { pageIndex } = list;
  const before = (branch: ElementNode): ElementNode[] => {
    const found: ElementNode[] = [];
    for (
      let each = siblingElement(branch, -1);
      each && !list.holdsRow(each);
      each = siblingElement(each, -1)
    ) {
      const isShort =
        pageIndex.textLength(each) <= GROUPS.headingLength &&
        pageIndex.textNodeCount(each) <= GROUPS.headingTexts;
      const namesColumns =
        each.name === 'thead' ? countIn(each, pageIndex.tagged('th')) > 1 : list.headers.has(each);
      if (pageIndex.textLength(each) && isShort && each.name !== 'h1' && !namesColumns) found.push(each);
      if (found.length === GROUPS.headingsTried) break;
    }
    return found;
  };
  const kinds = groupBy(
    branches.flatMap(before),
    (each) => `${each.name} ${each.name === 'tr' && cellsIn(each).length}`,
  );
  // Of a heading and the note below it, the heading.
  const merit = (alike: ElementNode[]): number =>
    alike.length * (isDate(pageIndex, alike.at(-1)!) || isMarkedAsHeading(pageIndex, alike.at(-1)!) ? 2 : 1);
  const example = maxBy([...kinds.values()].reverse(), merit)?.at(-1);
  if (!example) return undefined;
  const headings = list.headingsLike(example);
  const above = new Headings(headings);
  const used = unique(list.rows.flatMap((row) => above.over(row) ?? []));
  if (!used.length) return undefined;
  const areDates = shareOf(used, (each) => isDate(pageIndex, each)) >= 0.5;
  const areMarked = used.every((each) => isMarkedAsHeading(pageIndex, each));
  const isBanner = example.name === 'tr' && cellsIn(example).length === 1;
  if (used.length === 1) {
    // One heading is the list's title, unless it is a day's, or stands below the header of a table.
    const isBelowHeader =
      isBanner &&
      areMarked &&
      !!closest(example, ({ name }) => name === 'table')?.children.some(
        (child) => isElement(child) && child.name === 'thead' && child.end <= example.index,
      );
    const isDay =
      kindOf(pageIndex.text(example)) === 'date' && pageIndex.textLength(example) < GROUPS.dayLength;
    return isDay || isBelowHeader ? list.under(headings) : undefined;
  }
  const differ = new Set(used.map((each) => pageIndex.text(each))).size > 1;
  // Advertisements and notes also stand between rows, but not before the first.
  const opensList = !!above.over(list.rows[0]!) && used.length < list.rows.length;
  return differ && used.length > parents && (areDates || areMarked || opensList)
    ? list.under(headings)
    : undefined;
}

/** Every grouping that the page gives the rows, the innermost first. Cards may turn out to hold nothing else. */
export function findGroupings(scope: Scope): Grouping[] {
  const list = new ListShape(scope);
  const { pageIndex, rows } = list;
  const groupings: Grouping[] = [];
  const parentsOf = (elements: readonly ElementNode[]): ElementNode[] =>
    unique(elements.flatMap(({ parent }) => parent ?? []));
  const lengthOf = (elements: readonly ElementNode[]): number =>
    elements.reduce((sum, each) => sum + pageIndex.textLength(each), 0);
  let [branches, inner] = [rows, scope.items.flat()];
  for (let [level, lone] = [0, 0]; level < GROUPS.levels; level++) {
    const parents = parentsOf(branches);
    const headings = headingsAmong(list, branches, parents.length);
    if (headings) groupings.push(headings);
    if (headings) inner = [...inner, ...headings.groups];
    // A page may have one day's rows only, with the day above their box.
    const isTangled = parents.some((each, at) => each.index < (parents[at - 1]?.end ?? 0));
    if (
      isTangled ||
      !parents.length ||
      (parents.length === 1 && (groupings.length > 0 || ++lone > GROUPS.loneLevels))
    )
      break;
    // Of the wrappers around the same rows, the outermost holds all that the card says.
    if (parents.length > 1 && parentsOf(parents).length < parents.length) {
      if (lengthOf(parents) > lengthOf(inner)) groupings.push(list.within(parents));
      inner = parents;
    }
    branches = parents;
  }
  return groupings;
}

/** For sections that are wrapped unevenly, and so have no level in common: the heading of each. */
export function sectionHeadings(scope: Scope): Grouping | undefined {
  const list = new ListShape(scope);
  const boxOf = (row: ElementNode): ElementNode =>
    (row.name === 'tr' && closest(row, isTable)) || row.parent!;
  const sections = [...groupBy(list.rows, boxOf)];
  const headings = sections.flatMap(([element, rows]) => {
    const heading = findHeading(list.pageIndex.tree, { element, rows });
    return (heading && closest(heading, ({ parent }) => !!parent && contains(parent, rows[0]!))) ?? [];
  });
  return sections.length > 1 && new Set(headings).size === sections.length ? list.under(headings) : undefined;
}
