// The columns of a table that show values and that no field reads.
import { Unresolved } from '../refusal.ts';
import { findColumn } from '../tables/header.ts';
import { visibleText } from '../tree/mapped-text.ts';
import { isBlank } from '../tree/spaces.ts';
import { isHidden } from '../tree/tree.ts';
import { quoted } from '../wording.ts';
import type { Scope } from './plan.ts';
import type { TableRow } from './sources/table-source.ts';

/** Their headers. `known` has headers, and positions counted from 1. */
export function unreadHeaders(rows: readonly TableRow[], known: readonly (string | number)[]): string[] {
  const unknown = new Map<TableRow['grid'], number[]>();
  const headers = new Set<string>();
  for (const { grid, columns = [], index } of rows) {
    if (!unknown.has(grid)) {
      const read = known.flatMap((each) => (typeof each === 'number' ? each - 1 : findColumn(columns, each)));
      unknown.set(
        grid,
        columns.flatMap((header, at) => (header && !read.includes(at) ? at : [])),
      );
    }
    for (const at of unknown.get(grid)!) {
      const cell = grid.slots[index]![at];
      if (headers.has(columns[at]!) || cell?.column !== at || isHidden(cell.node)) continue;
      if (!isBlank(visibleText(cell.node))) headers.add(columns[at]!);
    }
  }
  return [...headers];
}

/** The rows, and a fault for each column that the definition has not heard of. */
export function withNewColumns(
  scopes: (Scope | Unresolved)[],
  known: readonly (string | number)[],
): (Scope | Unresolved)[] {
  const rows = scopes.flatMap((scope) => (scope instanceof Unresolved ? [] : scope.row!));
  const faults = unreadHeaders(rows, known).map(
    (header) =>
      new Unresolved(
        'new_column',
        `The table has a new column, ${quoted(header)}, which is not read. Add a field for it, or name it in "skippedColumns".`,
      ),
  );
  return scopes.concat(faults);
}
