import type { Column } from '../../engine/plan/batch.ts';
import type { Cell, Row } from '../../engine/run/rows.ts';

export interface Position {
  row: number;
  column: number;
}

/** Where a table gets its rows. It asks only for those in view, and again when it is given a new source. */
export interface TableSource {
  name: string | null;
  columns: Column[];
  count: number;
  /** Said where there are no rows, if the page is not the cause. */
  whyEmpty?: string;
  read(start: number, end: number): Promise<Row[]>;
}

/** A cell of one of several tables. */
export interface CellRef extends Position {
  table: number;
}

const SEARCHED_ROWS = 1000;

export function hasProblem({ resolution }: Cell): boolean {
  return resolution !== undefined && resolution.state !== 'not_applicable';
}

async function problemAfter(source: TableSource, after: Position): Promise<Position | undefined> {
  for (let start = after.row; start < source.count; start += SEARCHED_ROWS) {
    for (const [offset, { cells }] of (await source.read(start, start + SEARCHED_ROWS)).entries()) {
      const row = start + offset;
      const column = cells.findIndex(
        (cell, at) => hasProblem(cell) && (row > after.row || at > after.column),
      );
      if (column >= 0) return { row, column };
    }
  }
  return undefined;
}

/** The first cell with a problem after this one, going on through the other tables and round to itself. */
export async function nextProblem(sources: TableSource[], after: CellRef): Promise<CellRef | undefined> {
  for (let step = 0; step <= sources.length; step++) {
    const table = (after.table + step) % sources.length;
    const found = await problemAfter(sources[table]!, step ? { row: 0, column: -1 } : after);
    if (found) return { table, ...found };
  }
  return undefined;
}
