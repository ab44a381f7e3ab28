/** Tables that are held together by alignment, with few rules or none. */
import { around, overlapX, runsOf } from '../text/geometry.ts';
import { columnsOf, entryIn } from './columns.ts';
import { columnsGoingOn, repeatedHeaderLength, withoutSectionName } from './continuation.ts';
import { headerCells } from './header-cells.ts';
import { headerLength, withoutPreamble } from './header.ts';
import { looksLikeTable } from './false-tables.ts';
import { type Cell, type Line, type Scene, type Table, tableOf } from './model.ts';
import { regionsOf } from './regions.ts';
import type { CellText, PositionedPhrase } from './cell-text.ts';
import { groupRows } from './rows.ts';

function cellsOf(entries: readonly CellText[], row: number, width: number): Cell[] {
  const parts = entries.flatMap((entry) => entry.parts).sort((a, b) => a.column - b.column);
  const [lone] = parts as [PositionedPhrase];
  // A heading in the middle of the values names them all.
  if (parts.length === 1 && lone.column > 0 && lone.columnSpan > 1) {
    return [{ row, column: 1, rowSpan: 1, columnSpan: width - 1, words: lone.phrase.words }];
  }
  const groups = runsOf(parts, (a, b) => a.column !== b.column);
  return groups.map((group, index) => {
    const { column } = group[0]!;
    const room = (groups[index + 1]?.[0]!.column ?? Infinity) - column;
    const columnSpan = Math.min(room, Math.max(...group.map((part) => part.columnSpan)));
    return { row, column, rowSpan: 1, columnSpan, words: group.flatMap(({ phrase }) => phrase.words) };
  });
}

function tableIn(region: Line[], scene: Scene, earlier: readonly Table[]): Table | undefined {
  const extent = around(region.flat());
  const levels = scene.levels.filter((rule) => overlapX(rule, extent) > 0);
  const found = headerLength(region, levels);
  const length = repeatedHeaderLength(region.slice(0, found), earlier) ?? found;
  const body = region.slice(length);
  if (!body.some((line) => line.length > 1)) return undefined;
  const names = withoutSectionName(withoutPreamble(region.slice(0, length), levels), earlier);
  // What stands above the rows of a table that runs on is its header only if it names most of the columns.
  const inherited = earlier
    .filter((table) => names.every((line) => line.length * 2 < table.columns.length))
    .map((table) => columnsGoingOn(body, table))
    .find(Boolean);
  const head = inherited ? [] : names;
  const rect = around([...head, ...body].flat());
  const columns = inherited ?? columnsOf(body, head);
  if (columns.length < 2) return undefined;
  const rows = groupRows(
    body.map((line) => entryIn(line, columns)),
    levels,
  );
  if (!inherited && !looksLikeTable(rows, columns.length, head.length > 0, rect, scene)) return undefined;
  const header = headerCells(head, columns, levels);
  const cells = rows.flatMap((row, index) => cellsOf(row, header.rows + index, columns.length));
  return tableOf(rect, [...header.cells, ...cells], columns, header.rows);
}

/** `earlier` are the tables of the page before whose columns may go on here without a header. */
export function findAlignedTables(lines: readonly Line[], scene: Scene, earlier: readonly Table[]): Table[] {
  const tables: Table[] = [];
  for (const region of regionsOf(lines, scene.levels)) {
    const table = tableIn(
      region,
      scene,
      [...tables.toReversed(), ...earlier].filter(({ headerRows }) => headerRows > 0),
    );
    if (table) tables.push(table);
  }
  return tables;
}
