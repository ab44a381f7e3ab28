// Records from the rows of a table, and fields from its columns.
import { Unresolved } from '../../refusal.ts';
import { drawnTableIn } from '../../tables/drawn.ts';
import { isTable, type Grid, type GridCell } from '../../tables/grid.ts';
import { findColumn, firstPartOf, hasMost, structureOf } from '../../tables/header.ts';
import { layOutPlain } from '../../tables/plain-rows.ts';
import { isHidden, type ElementNode } from '../../tree/tree.ts';
import type { Location } from '../batch.ts';
import type { Page } from '../page.ts';
import type { NoValue, TextMatch, Scope, FieldSource } from '../plan.ts';

export interface TableRow {
  grid: Grid;
  /** One name a column; undefined where the table has no header. */
  columns: string[] | undefined;
  index: number;
}

export function cellLocation(cell: GridCell, row: number, column: number, header: string): Location {
  return { row, column, originRow: cell.row, originColumn: cell.column, header };
}

export function notATable({ name }: ElementNode): Unresolved {
  return new Unresolved(
    'not_a_table',
    `The selector finds a <${name}>, which is not a table. Select the table itself.`,
  );
}

/**
 * One scope a data row. A file's tables have no classes to select them by, so there the wanted `headers`
 * choose: a table that has most of them is read, and its missing columns are reported.
 */
export function tableScopes(
  page: Page,
  elements: ElementNode[],
  headers: readonly string[],
): (Scope | Unresolved)[] {
  const tables = elements
    .filter((element) => !isHidden(element))
    .map((element) => {
      const table = isTable(element) ? element : drawnTableIn(page.tree, element);
      const grid = table ? page.gridOf(table) : layOutPlain(page.tree, element, headers);
      if (!grid) return notATable(element);
      return { grid, ...structureOf(page.tree, grid, headers) };
    });
  const fitting = tables.filter(
    (table) => !(table instanceof Unresolved) && hasMost(table.columns ?? [], headers),
  );
  // The later parts of a PDF table go with it, so that one whose columns came out differently is reported.
  const wholeOf = (table: (typeof tables)[number]): unknown =>
    table instanceof Unresolved ? table : firstPartOf(page.tree, table.grid.table);
  const wanted = new Set(fitting.map(wholeOf));
  const chooses = page.tree.snapshot.kind !== 'html' && wanted.size > 0;
  const chosen = chooses ? tables.filter((table) => wanted.has(wholeOf(table))) : tables;
  return chosen.flatMap((table): (Scope | Unresolved)[] => {
    if (table instanceof Unresolved) return [table];
    const { grid, columns } = table;
    return table.dataRows.map((index) => ({ node: grid.rowNodes[index]!, row: { grid, columns, index } }));
  });
}

function missingColumn(header: string, columns: readonly string[] | undefined): NoValue {
  const has = columns ? `Its columns are: ${columns.slice(0, 20).join(', ')}.` : 'It has no header row.';
  return { state: 'absent', code: 'no_column', reason: `The table has no column "${header}". ${has}` };
}

/** Reads `inCell` in the row's cell under a header, or at a position counted from 1. */
export function columnSource(header: string | number, inCell: FieldSource, isOptional = false): FieldSource {
  const positions = new WeakMap<Grid, number[]>();
  return (page, scope) => {
    const { grid, columns, index: row } = scope!.row!;
    let found = positions.get(grid);
    if (!found)
      positions.set(
        grid,
        (found = typeof header === 'number' ? [header - 1] : findColumn(columns ?? [], header)),
      );
    if (!found.length) return isOptional ? [] : missingColumn(String(header), columns);
    const readings: TextMatch[] = [];
    let previous: GridCell | undefined;
    for (const column of found) {
      const cell = grid.slots[row]![column];
      if (!cell || cell === previous) continue;
      previous = cell;
      const result = inCell(page, { node: cell.node });
      if (!Array.isArray(result)) return result;
      const place = cellLocation(cell, row, column, columns?.[column] ?? '');
      for (const reading of result)
        readings.push({ ...reading, location: { ...reading.location, ...place } });
    }
    return readings;
  };
}
