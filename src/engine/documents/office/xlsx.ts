// A workbook's sheets, each with its tables. Rows and columns without any content are left out.
import { checkLimit } from '../../limits.ts';
import { Flag, type SnapshotWriter } from '../../tree/snapshot.ts';
import type { ElementNode } from '../../tree/tree.ts';
import {
  childOf,
  childrenOf,
  countOf,
  isTrue,
  linkedPart,
  attributeValue,
  type Relationship,
  type Parts,
} from './parts.ts';
import { BOLD, writeBlock, writeTable, type OfficeCell, type OfficeRow } from './write.ts';
import { regionsOf, rowsOf, type Region } from './xlsx-regions.ts';
import {
  rangeOf,
  readSharedStrings,
  readSheet,
  type Worksheet,
  type SheetCell,
  type Workbook,
} from './xlsx-sheet.ts';
import { readCellStyles } from './xlsx-styles.ts';

interface SheetTable {
  rows: Region;
  /** Known only for a range that was formatted as a table. */
  declared?: { headerRows: number; footerRows: number };
}

/** The ranges formatted as tables, then those found in the rest, all in reading order. */
function tablesOf(sheet: Worksheet, declarations: readonly ElementNode[]): SheetTable[] {
  const tables: SheetTable[] = [];
  let rest = sheet.cells;
  for (const declaration of declarations) {
    const range = rangeOf(attributeValue(declaration, 'ref'));
    if (!range) continue;
    const isInside = ({ top, left }: SheetCell): boolean =>
      top >= range.top && top <= range.bottom && left >= range.left && left <= range.right;
    const rows = rowsOf(rest.filter(isInside));
    if (!rows.length) continue;
    rest = rest.filter((cell) => !isInside(cell));
    const countAt = (row: SheetCell[] | undefined, edge: number, count?: string): number =>
      row![0]!.top === edge ? countOf(count) : 0;
    const headerRows = countAt(rows[0], range.top, attributeValue(declaration, 'headerRowCount') ?? '1');
    const footerRows = countAt(rows.at(-1), range.bottom, attributeValue(declaration, 'totalsRowCount'));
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
      cells.push({ rowSpan, columnSpan, flags, attributes, writeContent: () => void writer.text(text) });
    }
    return { cells, flags: rowFlags, attributes: ['data-row', String(top)] };
  });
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

export function writeXlsx(
  writer: SnapshotWriter,
  parts: Parts,
  root: ElementNode,
  links: Relationship[],
): void {
  const [stringsPath, stylesPath] = ['sharedStrings', 'styles'].map(
    (type) => links.find((link) => link.type === type)?.target,
  );
  const from1904 = isTrue(attributeValue(childOf(root, 'workbookPr'), 'date1904'));
  const workbook: Workbook = {
    strings: stringsPath ? readSharedStrings(parts, stringsPath) : [],
    styleAt: readCellStyles(stylesPath ? parts.read(stylesPath) : undefined, from1904),
  };
  for (const [index, entry] of childrenOf(childOf(root, 'sheets'), 'sheet').entries()) {
    const { type, target } = linkedPart(links, entry);
    const flags = (attributeValue(entry, 'state') ?? 'visible') === 'visible' ? 0 : Flag.hidden;
    const attributes = ['number', String(index + 1), 'name', attributeValue(entry, 'name') ?? ''];
    writeBlock(writer, 'page', { flags, attributes }, () => {
      if (type !== 'worksheet') return;
      const sheet = readSheet(parts, target, workbook);
      const declarations = parts.links(target).filter((link) => link.type === 'table');
      writeSheet(
        writer,
        sheet,
        tablesOf(
          sheet,
          declarations.map((link) => parts.read(link.target)),
        ),
        flags,
      );
    });
  }
}
