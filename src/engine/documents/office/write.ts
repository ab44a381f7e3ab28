// The elements that all Office readers write, so that their tables are read as an HTML table is.
import { Flag, SnapshotWriter, type DocumentKind, type Snapshot } from '../../tree/snapshot.ts';

export const BOLD = ['style', 'font-weight:bold'];

export interface OfficeCell {
  rowSpan: number;
  columnSpan: number;
  flags?: number;
  attributes?: string[];
  /** A cell has plain text, or writes its content itself. */
  text?: string;
  writeContent?(): void;
}

export interface OfficeRow {
  /** The cells that start in this row. */
  cells: OfficeCell[];
  flags?: number;
  attributes?: string[];
}

export interface OfficeTable {
  rows: OfficeRow[];
  headerRows?: number;
  footerRows?: number;
  flags?: number;
  attributes?: string[];
}

export function writeBlock(
  writer: SnapshotWriter,
  name: string,
  { flags = 0, attributes }: { flags?: number; attributes?: string[] },
  writeContent: () => void,
): void {
  writer.open(name, flags | Flag.block, attributes);
  writeContent();
  writer.close();
}

export function snapshotOf(
  kind: DocumentKind,
  url: string,
  writePages: (writer: SnapshotWriter) => void,
): Snapshot {
  const writer = new SnapshotWriter(kind, url);
  writeBlock(writer, 'document', {}, () => writePages(writer));
  return writer.snapshot;
}

function writeCell(writer: SnapshotWriter, name: string, cell: OfficeCell): void {
  const attributes = [...(cell.attributes ?? [])];
  if (cell.rowSpan > 1) attributes.push('rowspan', String(cell.rowSpan));
  if (cell.columnSpan > 1) attributes.push('colspan', String(cell.columnSpan));
  writeBlock(writer, name, { flags: cell.flags, attributes }, () =>
    cell.text ? writer.text(cell.text) : cell.writeContent?.(),
  );
}

export function writeTable(writer: SnapshotWriter, table: OfficeTable): void {
  const { rows, footerRows = 0 } = table;
  // A span ends with its row group, so the header takes in every row that its cells reach.
  let bodyStart = Math.min(table.headerRows ?? 0, rows.length);
  for (let row = 0; row < bodyStart; row++)
    for (const { rowSpan } of rows[row]!.cells)
      bodyStart = Math.min(Math.max(bodyStart, row + rowSpan), rows.length);
  const bodyEnd = Math.max(bodyStart, rows.length - footerRows);
  const groups = {
    thead: rows.slice(0, bodyStart),
    tbody: rows.slice(bodyStart, bodyEnd),
    tfoot: rows.slice(bodyEnd),
  };
  writeBlock(writer, 'table', table, () => {
    for (const [name, group] of Object.entries(groups)) {
      if (!group.length) continue;
      writeBlock(writer, name, { flags: table.flags }, () => {
        for (const row of group)
          writeBlock(writer, 'tr', row, () =>
            row.cells.forEach((cell) => writeCell(writer, name === 'thead' ? 'th' : 'td', cell)),
          );
      });
    }
  });
}

export function writeLineBreak(writer: SnapshotWriter, flags = 0): void {
  writeBlock(writer, 'br', { flags }, () => {});
}
