// The groups of a fact config: containers named by a key, and table cells named by their row and header.
import type { ResolutionCode } from '../../../codes.ts';
import { checkLimit } from '../../../limits.ts';
import type { Page } from '../../../plan/page.ts';
import type { Locator, NoValue, TextMatch, Scope } from '../../../plan/plan.ts';
import { cellLocation, notATable } from '../../../plan/sources/table-source.ts';
import { at, Unresolved } from '../../../refusal.ts';
import { compileCss } from '../../../select/css.ts';
import { isTable, slotCount, type Grid } from '../../../tables/grid.ts';
import { MappedText } from '../../../tree/mapped-text.ts';
import { pathOf } from '../../../tree/path.ts';
import { likeness, normalise, trim } from '../../../tree/spaces.ts';
import { textContent, type ElementNode } from '../../../tree/tree.ts';
import type { Projection } from './schema.ts';

export interface GroupScope extends Scope {
  group: string;
  /** Where the group's name was read. */
  key?: TextMatch;
  /** The cell that a projection reads. */
  cell?: TextMatch;
}

const error = (code: ResolutionCode, reason: string): NoValue => ({ state: 'error', code, reason });

/** The text as a whole, quoted as a whole. */
function named(text: string, node: ElementNode): TextMatch {
  const raw = new MappedText(textContent(node), 'tidy');
  return { words: { text, quotes: () => (raw.text ? raw.quotes() : [{ wording: text }]) }, target: { node } };
}

export function containerLocator(container: string, groupKey: string): Locator {
  const containers = at('container', () => compileCss(container));
  const keys = at('groupKey', () => compileCss(groupKey));
  return ({ tree }) => {
    const scopes = containers.all(tree).map((node): GroupScope => {
      const keyNode = keys.first(tree, node);
      const group = keyNode ? trim(textContent(keyNode)) : '';
      if (keyNode && normalise(group)) return { node, group, key: named(group, keyNode) };
      return {
        node,
        group: pathOf(tree, node),
        problem: error('missing_key', `The container has no key at "${groupKey}".`),
      };
    });
    return [...scopes.filter((scope) => scope.problem), ...scopes.filter((scope) => !scope.problem)];
  };
}

/** `a:b` with `c` and `a` with `b:c` would share a name, so whichever comes later is named by its parts. */
const groupNames = new WeakMap<Page, Map<string, string>>();

function groupName(page: Page, key: string, header: string): string {
  const taken = groupNames.get(page) ?? groupNames.set(page, new Map()).get(page)!;
  const name = `${key}:${header}`;
  if (!taken.has(name)) taken.set(name, key);
  return taken.get(name) === key ? name : JSON.stringify([key, header]);
}

function projectRows(page: Page, grid: Grid, { headerRow, keyColumn, skip }: Projection): GroupScope[] {
  // Each cell gives a value and its group's name.
  checkLimit('batchValues', 2 * slotCount(grid));
  const textAt = (row: number, column: number): string => {
    const cell = grid.slots[row]?.[column];
    return cell ? normalise(textContent(cell.node)) : '';
  };
  const headers = Array.from(grid.slots[headerRow] ?? [], (_, column) => textAt(headerRow, column));
  const readCell = (row: number, column: number): TextMatch => {
    const cell = grid.slots[row]![column]!;
    const text = textAt(row, column);
    // The wording is the cell's normalised text, which has no offset in the raw text.
    const words = { text, quotes: () => [{ wording: text }] };
    return {
      words,
      target: { node: cell.node },
      location: cellLocation(cell, row, column, headers[column] ?? ''),
    };
  };
  return grid.slots.flatMap((slots, row): GroupScope | GroupScope[] => {
    if (row <= headerRow || !slots.some(Boolean)) return [];
    const node = grid.rowNodes[row]!;
    const key = textAt(row, keyColumn);
    if (!key) return { node, group: String(row), problem: error('missing_key', `Row ${row} has no key.`) };
    if (skip !== undefined && likeness(key) === likeness(skip)) {
      const evidences = page.cite(readCell(row, keyColumn));
      return {
        node,
        group: key,
        problem: { state: 'not_applicable', code: 'skipped', reason: 'The row is skipped.', evidences },
      };
    }
    const keyCell = slots[keyColumn]!;
    return slots.flatMap((cell, column): GroupScope | [] => {
      if (!cell || cell === keyCell) return [];
      if (!headers[column] || !textAt(row, column)) {
        return {
          node,
          group: `${key}:${column}`,
          problem: error('empty_cell', `Row ${row}: the cell or its header is empty.`),
        };
      }
      const group = groupName(page, key, headers[column]);
      return { node: cell.node, group, key: named(group, keyCell.node), cell: readCell(row, column) };
    });
  });
}

export function projectionLocator(projection: Projection): Locator {
  const tables = at('selector', () => compileCss(projection.selector));
  return (page) =>
    tables
      .all(page.tree)
      .flatMap((table): (Scope | Unresolved)[] =>
        isTable(table) ? projectRows(page, page.gridOf(table), projection) : [notATable(table)],
      );
}
