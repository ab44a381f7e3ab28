// Rows and columns that a grid has and does not draw until it is scrolled.
import type { Page } from '../plan/page.ts';
import { isTable } from '../tables/grid.ts';
import { shownColumns } from '../tables/header.ts';
import type { DrawnGrid } from '../tree/snapshot.ts';
import { attributeOf, closest, contains, type ElementNode, type Tree } from '../tree/tree.ts';
import { figure } from '../wording.ts';
import type { Omission } from './signs.ts';

/** What the verdict and the page driver need to know of the grid that holds the rows. */
export type GridSigns = Omit<DrawnGrid, 'header' | 'rows'>;

/** The measured list that these rows are in, or are parts of. */
export function gridAround({ snapshot, nodes }: Tree, rows: readonly ElementNode[]): DrawnGrid | undefined {
  return snapshot.grids?.find((grid) => {
    const middle = nodes[grid.rows[grid.rows.length >> 1]?.[0] ?? -1];
    const around = middle?.parent;
    return around && rows.some((row) => row !== around && contains(around, row));
  });
}

export function findGridSigns({ tree, rows }: Page): GridSigns | undefined {
  const grid = gridAround(tree, rows);
  if (!grid) return undefined;
  const { header: _header, rows: _rows, ...signs } = grid;
  return signs;
}

export function needsSweep({ signs }: { signs?: { grid?: GridSigns } }): boolean {
  const { undrawnRows, undrawnColumns, sweep } = signs?.grid ?? {};
  return !sweep && !!(undrawnRows ?? undrawnColumns);
}

/** A saved page has no geometry, but may state how many columns there are. */
function lacksStatedColumns(page: Page): boolean {
  const [row] = page.rows;
  const table = row && closest(row, (each) => isTable(each) && !!attributeOf(each, 'aria-colcount'));
  if (!table) return false;
  const grid = page.gridOf(table);
  const width = grid.slots[0]?.length ?? 0;
  const drawn = grid.slots.some((row) => row.every(Boolean)) ? width : shownColumns(grid).length;
  return drawn > 0 && Number(attributeOf(table, 'aria-colcount')) > drawn;
}

/** A column of buttons has no header either, but it is there in rows that have all their cells. */
function hasStrayCells({ tree, rows: read }: Page): boolean {
  const { header = [], rows = [] } = gridAround(tree, read) ?? {};
  const names = header.at(-1) ?? [];
  const lacksCell = (row: number[]): boolean => names.some((name, at) => name >= 0 && row[at + 1] === -1);
  return names.some((name, at) => {
    const holders = name < 0 ? rows.filter((row) => row[at + 1] !== -1) : [];
    return holders.length > 0 && holders.every(lacksCell);
  });
}

export function undrawnOmissions(page: Page, grid: GridSigns | undefined): Omission[] {
  const omissions: Omission[] = [];
  if (grid && hasStrayCells(page)) {
    const message =
      'Some cells of the grid stand under no header, so their own column may be empty. Check the column without a name.';
    omissions.push({ code: 'stray_cells', message });
  }
  if (grid?.hasOwnScrollBar) {
    const message =
      'The list has more rows behind a scroll bar of its own, which Factpin cannot move. Use a view with a pager, or download the list from the site and open that file.';
    omissions.push({ code: 'unread_rows', message });
  }
  if (grid?.undrawnRows) {
    const message = grid.sweep
      ? 'The list stopped drawing rows before its end was reached. Reload the page, and read it again.'
      : `The list has about ${figure(grid.undrawnRows)} more rows, which it draws only as it is scrolled. Read every page to get them.`;
    omissions.push({ code: 'unread_rows', message });
  }
  if (grid?.undrawnColumns || (!grid && lacksStatedColumns(page))) {
    const message =
      'The grid has more columns than it has drawn. Read it in a tab that is in sight, or widen the window.';
    omissions.push({ code: 'unread_columns', message });
  }
  return omissions;
}
