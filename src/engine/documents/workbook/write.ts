// Writes a workbook's sheets, each with its tables. Rows and columns without any content are left out.
import { checkLimit } from '../../limits.ts';
import { Flag, type SnapshotWriter } from '../../tree/snapshot.ts';
import { BOLD, writeBlock, writeTable, type OfficeCell, type OfficeRow } from '../office/write.ts';
import { regionsOf, rowsOf, type Region } from './regions.ts';
import type { DeclaredTable, SheetCell, Worksheet } from './sheet.ts';

interface SheetTable {
  rows: Region;
  /** Known only for a range that was formatted as a table. */
  declared?: { headerRows: number; footerRows: number };
}

/** Excel does not always extend a table over the rows that are typed right under it. */
function lastRowOf(table: DeclaredTable, { cells, tables }: Worksheet): number {
  let { bottom } = table;
  if (table.footerRows) return bottom;
  const next = Math.min(
    ...tables
      .filter(({ top, left, right }) => top > bottom && left <= table.right && right >= table.left)
      .map(({ top }) => top),
  );
  const below = cells.filter(
    ({ top, left }) => top > bottom && top < next && left >= table.left && left <= table.right,
  );
  // A lone cell at the end is a note.
  let reach = bottom;
  for (const row of rowsOf(below)) {
    if (row[0]!.top > ++reach) break;
    if (row.length > 1 || table.left === table.right) bottom = reach;
  }
  return bottom;
}

/** The ranges formatted as tables, then those found in the rest, all in reading order. */
function tablesOf(sheet: Worksheet): SheetTable[] {
  const tables: SheetTable[] = [];
  let rest = sheet.cells;
  for (const table of sheet.tables) {
    const bottom = lastRowOf(table, sheet);
    const isInside = ({ top, left }: SheetCell): boolean =>
      top >= table.top && top <= bottom && left >= table.left && left <= table.right;
    const rows = rowsOf(rest.filter(isInside));
    if (!rows.length) continue;
    rest = rest.filter((cell) => !isInside(cell));
    const headerRows = rows[0]![0]!.top === table.top ? table.headerRows : 0;
    const footerRows = rows.at(-1)![0]!.top === bottom ? table.footerRows : 0;
    tables.push({ rows, declared: { headerRows, footerRows } });
  }
  const corner = ({ rows }: SheetTable): SheetCell => rows[0]![0]!;
  return [...tables, ...regionsOf(rest).map((rows) => ({ rows }))].sort(
    (a, b) => corner(a).top - corner(b).top || corner(a).left - corner(b).left,
  );
}

function officeRows(writer: SnapshotWriter, sheet: Worksheet, rows: Region, sheetFlags: number): OfficeRow[] {
  const columns = [...new Set(rows.flatMap((row) => row.map(({ left }) => left)))].sort((a, b) => a - b);
  checkLimit('tableSlots', columns.length * rows.length);
  const isHidden = (column: number): boolean =>
    sheet.hiddenColumns.some(([first, last]) => column >= first && column <= last);
  const columnFlags = columns.map((column) => (isHidden(column) ? Flag.hidden : 0));
  const mergedUntil = columns.map(() => 0);
  return rows.map((row, rowIndex) => {
    const { top } = row[0]!;
    const rowFlags = sheetFlags | (sheet.hiddenRows.has(top) ? Flag.hidden : 0);
    const cells: OfficeCell[] = [];
    for (let index = 0, next = 0; next < row.length && index < columns.length; index++) {
      // Of cells at one address the last counts, and a cell under a merged one is not shown.
      let cell: SheetCell | undefined;
      while (row[next]?.left === columns[index]) cell = row[next++];
      if (mergedUntil[index]! >= top) continue;
      let [rowSpan, columnSpan] = [1, 1];
      let flags = rowFlags | columnFlags[index]!;
      if (!cell) {
        cells.push({ rowSpan, columnSpan, flags });
        continue;
      }
      const { text, value, bold, bottom, right } = cell;
      while ((rows[rowIndex + rowSpan]?.[0]!.top ?? Infinity) <= bottom) rowSpan++;
      while ((columns[index + columnSpan] ?? Infinity) <= right && mergedUntil[index + columnSpan]! < top)
        columnSpan++;
      mergedUntil.fill(bottom, index, index + columnSpan);
      // A merged cell shows its text as long as any part of it is shown.
      if (rowSpan * columnSpan > 1) {
        const showsRow = rows
          .slice(rowIndex, rowIndex + rowSpan)
          .some(([first]) => !sheet.hiddenRows.has(first!.top));
        if (showsRow && columnFlags.slice(index, index + columnSpan).includes(0)) flags = sheetFlags;
      }
      const attributes = [...(bold ? BOLD : []), ...(value === undefined ? [] : ['data-value', value])];
      cells.push({ rowSpan, columnSpan, flags, attributes, text });
    }
    return { cells, flags: rowFlags, attributes: ['data-row', String(top)] };
  });
}

/** A date above a column of other things is that column's name, and reads as the sheet shows it. */
function labelHeadings([first, ...below]: Region): void {
  if (first!.every(({ label }) => label === undefined)) return;
  const dated = new Set(below.flatMap((row) => row.flatMap(({ label, left }) => (label ? left : []))));
  const isHeader = below.length > 0 && first!.every(({ value, label }) => label || value === undefined);
  for (const cell of first!) if (isHeader && cell.label && !dated.has(cell.left)) cell.text = cell.label;
}

/** A title or a note is a line or two of lone cells. A longer run of them is a table with one column. */
const MAX_NOTE_LINES = 2;

function writeSheet(
  writer: SnapshotWriter,
  sheet: Worksheet,
  tables: readonly SheetTable[],
  flags: number,
): void {
  for (const { rows, declared } of tables) {
    const isNote =
      rows.every(({ length }) => length === 1) && rows.length <= (tables.length > 1 ? MAX_NOTE_LINES : 1);
    if (isNote && !declared) {
      for (const { text, top } of rows.flat()) {
        const noteFlags = flags | (sheet.hiddenRows.has(top) ? Flag.hidden : 0);
        writeBlock(writer, 'p', { flags: noteFlags, attributes: ['data-row', String(top)] }, () =>
          writer.text(text),
        );
      }
      continue;
    }
    labelHeadings(rows);
    const first = rows[0]!;
    const isPinned =
      first.length > 1 &&
      sheet.pinnedRows.includes(first[0]!.top) &&
      first.every(({ left, right }) => left === right);
    writeTable(writer, {
      rows: officeRows(writer, sheet, rows, flags),
      flags,
      headerRows: Number(isPinned),
      ...declared,
    });
  }
}

/** The sheets are taken one at a time, so that a reader need not hold them all. */
export function writeSheets(writer: SnapshotWriter, sheets: Iterable<Worksheet>): void {
  let number = 0;
  for (const sheet of sheets) {
    sheet.cells.sort((a, b) => a.top - b.top || a.left - b.left);
    const merges = new Map(sheet.merges.map((range) => [`${range.top} ${range.left}`, range]));
    if (merges.size)
      for (const cell of sheet.cells) Object.assign(cell, merges.get(`${cell.top} ${cell.left}`));
    const flags = sheet.isHidden ? Flag.hidden : 0;
    const attributes = ['number', String(++number), 'name', sheet.name];
    writeBlock(writer, 'page', { flags, attributes }, () =>
      writeSheet(writer, sheet, tablesOf(sheet), flags),
    );
  }
}
