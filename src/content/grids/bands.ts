// The rows of a list as they stand on the screen, whatever their order and nesting in the document.
import { isCell, isRow, roleOf } from '../../engine/tables/grid.ts';
import { closest, isElement, type ElementNode, shownChildren } from '../../engine/tree/tree.ts';
import { around, heightOf, median, numberAt, widthOf } from './drawing.ts';
import type { Drawing, Rect } from './drawing.ts';

/** The children of a list's container that stand side by side. Mostly that is one. */
export interface Band {
  units: ElementNode[];
  cells: ElementNode[];
  top: number;
  bottom: number;
  isBlank: boolean;
  /** The page's own number for the row. */
  index?: number;
}

export interface Bands {
  bands: Band[];
  /** The cells are marked as such, by their tag or their role. */
  isMarked: boolean;
  /** The usual distance from one row to the next. */
  pitch: number;
}

/** Edges that are no further apart than this are the same edge. */
export const SLACK = 3;
/** A blank element that is this many times the height of a row stands in for rows that are not drawn. */
const SPACER_RATIO = 1.5;

export const hasSize = (rect: Rect): boolean => widthOf(rect) > 1 && heightOf(rect) > 1;

export function isHeaderCell(cell: ElementNode): boolean {
  if (roleOf(cell) === 'columnheader' || cell.parent?.parent?.name === 'thead') return true;
  if (cell.name !== 'th' || roleOf(cell) === 'rowheader') return false;
  const siblings = shownChildren(cell.parent!);
  return siblings.length > 1 && siblings.every(({ name }) => name === 'th');
}

/** The elements that stand side by side in a row whose cells are not marked. */
export function partsOf(row: ElementNode): ElementNode[] {
  const parts = shownChildren(row);
  const [only] = parts;
  return parts.length === 1 && only!.children.some(isElement) ? partsOf(only!) : parts;
}

/** Numbers that count the rows one by one, in whichever attribute the page keeps them. */
function numberBands(bands: Band[]): void {
  const holders = (band: Band): (ElementNode | undefined)[] => {
    const [cell] = band.cells;
    return [band.units[0], cell && closest(cell, isRow), cell];
  };
  const sample = bands[bands.length >> 1]!;
  const own = sample.units[0]!.attributes.filter((name, at) => at % 2 === 0 && /index$|row$/.test(name));
  for (const name of ['aria-rowindex', 'aria-posinset', ...own]) {
    const level = holders(sample).findIndex((holder) => numberAt(holder, name) !== undefined);
    const numbers = bands.map((band) => numberAt(holders(band)[level], name) ?? Number.NaN);
    const steps = numbers.slice(1).map((number, at) => number - numbers[at]!);
    if (level < 0 || !steps.every((step) => step > 0) || (steps.length && median(steps) !== 1)) continue;
    for (const [at, band] of bands.entries()) band.index = numbers[at];
    return;
  }
}

/** With `most`, only so many of the first children are measured. */
export function bandsIn(drawing: Drawing, container: ElementNode, most?: number): Bands | undefined {
  const children = shownChildren(container)
    .slice(0, most)
    .map((unit) => ({ unit, cells: drawing.outermost(unit, isCell) }));
  const holdsOneRow = ({ unit, cells }: (typeof children)[number]): boolean =>
    cells.length > 0 && (isRow(unit) || cells[0]!.parent === cells.at(-1)!.parent);
  const isMarked = children.filter(holdsOneRow).length * 2 > children.length;
  const units = children
    .filter(({ unit, cells }) => !isMarked || isRow(unit) || cells.length || drawing.hasContent(unit))
    .filter(({ cells }) => !isMarked || !cells.some(isHeaderCell))
    .map((each) => ({ ...each, rect: drawing.rect(each.unit), isBlank: !drawing.hasContent(each.unit) }))
    .filter(({ rect }) => hasSize(rect));
  const filled = units.filter(({ isBlank }) => !isBlank);
  if (!filled.length) return undefined;
  const height = median(filled.map(({ rect }) => heightOf(rect)));
  const groups: (typeof units)[] = [];
  for (const unit of units.sort((a, b) => a.rect.top - b.rect.top)) {
    if (unit.isBlank && heightOf(unit.rect) > height * SPACER_RATIO) continue;
    const group = groups.at(-1);
    if (group && unit.rect.top - group[0]!.rect.top < SLACK) group.push(unit);
    else groups.push([unit]);
  }
  const isMatrix = median(groups.map(({ length }) => length)) > 1;
  const bands = groups.map((group): Band => {
    const { top, bottom } = around(group.map(({ rect }) => rect));
    const members = group.map(({ unit }) => unit);
    const cells = isMarked ? group.flatMap((each) => each.cells) : isMatrix ? members : partsOf(members[0]!);
    return { units: members, cells, top, bottom, isBlank: group.every(({ isBlank }) => isBlank) };
  });
  // A small spacer looks like an empty row, but has fewer cells than one.
  const isSpacer = (band?: Band): boolean => !!band?.isBlank && band.cells.length < 2;
  if (isSpacer(bands[0])) bands.shift();
  if (isSpacer(bands.at(-1))) bands.pop();
  numberBands(bands);
  const pitch = median(bands.slice(1).map(({ top }, at) => top - bands[at]!.top)) || height;
  return { bands, isMarked, pitch };
}
