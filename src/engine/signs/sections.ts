// Further tables and sections that are built like those which hold the rows.
import { layOut } from '../tables/grid.ts';
import { structureOf } from '../tables/header.ts';
import { fold } from '../tables/lines.ts';
import { countBelow } from '../sorted.ts';
import { visibleText } from '../tree/mapped-text.ts';
import {
  attributeOf,
  closest,
  isElement,
  isHidden,
  type ElementNode,
  type Tree,
  shownChildren,
} from '../tree/tree.ts';
import type { Omission } from './signs.ts';

/** The heading of what only stands beside a page's own list. */
export const ASIDE_HEADING = new RegExp(
  '^((references|notes|sources|bibliography|further reading|external links|see also|' +
    String.raw`einzelnachweise)(\[|$)|(\p{L}+ ){1,2}for you$|(your )?recently viewed|` +
    'you (may|might) (also )?like|related|similar|recommended|customers (also|who)|people also|' +
    'most (read|popular)|trending|frequently asked|ähnliche|das könnte|vous aimerez|también te|productos relacionados)',
  'iu',
);
/** How far above the rows their section may lie. */
const MAX_LEVELS = 5;
const MAX_NAMED = 3;
const MAX_NAME_LENGTH = 60;

export interface Section {
  /** The table, or the box around the rows. */
  element: ElementNode;
  rows: ElementNode[];
}

const classOf = (element: ElementNode): string => attributeOf(element, 'class') ?? '';
const isHeading = ({ name }: ElementNode): boolean => /^(h[2-6]|caption|legend|summary)$/.test(name);

function firstIn(
  { nodes }: Tree,
  { index, end }: ElementNode,
  test: (element: ElementNode) => boolean,
  before = end,
): ElementNode | undefined {
  for (let at = index; at < before; at++) {
    const node = nodes[at]!;
    if (isElement(node) && test(node) && !isHidden(node)) return node;
  }
  return undefined;
}

/** The heading in the section before its rows, or else right before it or a wrapper of it. */
export function findHeading(tree: Tree, { element, rows }: Section): ElementNode | undefined {
  let heading = firstIn(tree, element, isHeading, rows[0]!.index);
  for (
    let [box, level] = [element, 0];
    !heading && box.parent && level < MAX_LEVELS;
    box = box.parent, level++
  ) {
    const siblings = shownChildren(box.parent);
    const before = siblings[siblings.indexOf(box) - 1];
    if (!before) continue;
    heading = before.end - before.index < MAX_NAME_LENGTH ? firstIn(tree, before, isHeading) : undefined;
    break;
  }
  return heading;
}

export function headingOf(tree: Tree, section: Section): string | undefined {
  const heading = findHeading(tree, section);
  return heading && visibleText(heading);
}

function tablesLike(tree: Tree, table: ElementNode, holdsRow: (element: ElementNode) => boolean): Section[] {
  const headerOf = (each: ElementNode): string => {
    const row = firstIn(tree, each, ({ name }) => name === 'tr');
    return row && shownChildren(row).length > 1 ? fold(visibleText(row)) : '';
  };
  const header = headerOf(table);
  if (!header) return [];
  return tree.nodes.flatMap((element) => {
    if (!isElement(element) || element.name !== 'table' || holdsRow(element) || headerOf(element) !== header)
      return [];
    const grid = layOut(element);
    const { columns, dataRows } = structureOf(tree, grid);
    return columns ? { element, rows: dataRows.map((row) => grid.rowNodes[row]!) } : [];
  });
}

/** The siblings of the row's ancestors that have a heading, and like rows by the same way down. */
function boxesLike(tree: Tree, row: ElementNode, holdsRow: (element: ElementNode) => boolean): Section[] {
  const shapeOf = (element: ElementNode): string => `${element.name} ${classOf(element)}`;
  const isLikeRow = (each: ElementNode): boolean =>
    shownChildren(each).length > 0 &&
    shownChildren(each).slice(0, 2).map(shapeOf).join() ===
      shownChildren(row).slice(0, 2).map(shapeOf).join();
  // Shops draw the products that they advertise as they draw the list, but in a box of another class.
  const hasPicture = !!firstIn(tree, row, ({ name }) => name === 'img');
  const sections: Section[] = [];
  const way = [row];
  for (let box = row.parent; box?.parent && way.length <= MAX_LEVELS; way.unshift(box), box = box.parent) {
    for (const element of shownChildren(box.parent)) {
      if (element.name !== box.name || holdsRow(element) || (hasPicture && classOf(element) !== classOf(box)))
        continue;
      const rows = way
        .reduce(
          (level, step) => level.flatMap(shownChildren).filter((each) => shapeOf(each) === shapeOf(step)),
          [element],
        )
        .filter(isLikeRow);
      if (rows.length && headingOf(tree, { element, rows })) sections.push({ element, rows });
    }
  }
  return sections;
}

/** `rows` are in page order. A copy of some of them, as for small screens or under "Overdue", is no further section. */
export function findUnreadSections(tree: Tree, rows: readonly ElementNode[]): Section[] {
  const [first] = rows;
  if (!first) return [];
  const starts = rows.map(({ index }) => index);
  const holdsRow = ({ index, end }: ElementNode): boolean =>
    (rows[countBelow(starts, end) - 1]?.end ?? 0) > index;
  const table = first.name === 'tr' ? closest(first, ({ name }) => name === 'table') : undefined;
  const sections = table ? tablesLike(tree, table, holdsRow) : boxesLike(tree, first, holdsRow);
  if (!sections.length) return [];
  const linkOf = (row: ElementNode): string | undefined => {
    const link = firstIn(tree, row, ({ name }) => name === 'a');
    return link && attributeOf(link, 'href');
  };
  const [texts, links] = [new Set(rows.map((row) => visibleText(row))), new Set(rows.map(linkOf))];
  const isCopy = (some: readonly ElementNode[]): boolean =>
    some.every((row) => texts.has(visibleText(row))) ||
    (some.length > 1 &&
      links.size === rows.length &&
      !links.has(undefined) &&
      some.every((row) => links.has(linkOf(row))));
  return sections.filter(
    (section) => !isCopy(section.rows) && !ASIDE_HEADING.test(headingOf(tree, section) ?? ''),
  );
}

export function unreadSections(tree: Tree, rows: readonly ElementNode[]): Omission[] {
  const sections = findUnreadSections(tree, rows);
  if (!sections.length) return [];
  const names = sections.slice(0, MAX_NAMED).map((section) => {
    const heading = headingOf(tree, section);
    const words = (heading ?? visibleText(section.rows[0]!)).slice(0, MAX_NAME_LENGTH);
    return heading ? `"${words}"` : `the one that begins "${words}"`;
  });
  const more = sections.length > MAX_NAMED ? ` and ${sections.length - MAX_NAMED} more` : '';
  const [what, verb, them] =
    sections.length === 1 ? ['A section', 'was', 'it'] : ['Sections', 'were', 'them'];
  const message = `${what} of the same shape ${verb} not read: ${names.join(', ')}${more}. Widen the record's selector to read ${them}.`;
  return [{ code: 'unread_section', message }];
}
