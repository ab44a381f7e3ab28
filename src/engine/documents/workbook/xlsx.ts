// The sheets of an XLSX workbook.
import type { SnapshotWriter } from '../../tree/snapshot.ts';
import type { ElementNode } from '../../tree/tree.ts';
import {
  attributeValue,
  childOf,
  childrenOf,
  countOf,
  isTrue,
  linkedPart,
  type Parts,
  type Relationship,
} from '../office/parts.ts';
import { Worksheet } from './sheet.ts';
import { writeSheets } from './write.ts';
import { rangeOf, readCells, readSharedStrings, type Workbook } from './xlsx-sheet.ts';
import { readCellStyles } from './xlsx-styles.ts';

function readDeclaredTables(sheet: Worksheet, parts: Parts, path: string): void {
  for (const { type, target } of parts.links(path)) {
    const table = type === 'table' ? parts.read(target) : undefined;
    const range = rangeOf(attributeValue(table, 'ref'));
    const headerRows = countOf(attributeValue(table, 'headerRowCount') ?? '1');
    const footerRows = countOf(attributeValue(table, 'totalsRowCount'));
    if (range) sheet.tables.push({ ...range, headerRows, footerRows });
  }
}

function* sheetsOf(parts: Parts, root: ElementNode, links: Relationship[]): Generator<Worksheet> {
  const [stringsPath, stylesPath] = ['sharedStrings', 'styles'].map(
    (type) => links.find((link) => link.type === type)?.target,
  );
  const from1904 = isTrue(attributeValue(childOf(root, 'workbookPr'), 'date1904'));
  const workbook: Workbook = {
    strings: stringsPath ? readSharedStrings(parts, stringsPath) : [],
    styleAt: readCellStyles(stylesPath ? parts.read(stylesPath) : undefined, from1904),
  };
  for (const entry of childrenOf(childOf(root, 'sheets'), 'sheet')) {
    const isHidden = (attributeValue(entry, 'state') ?? 'visible') !== 'visible';
    const sheet = new Worksheet(attributeValue(entry, 'name') ?? '', isHidden);
    // Workbooks that once had macros list each module as a hidden sheet that links to nothing.
    const link = isHidden && !attributeValue(entry, 'id') ? undefined : linkedPart(links, entry);
    if (link?.type === 'worksheet') {
      readCells(sheet, parts, link.target, workbook);
      readDeclaredTables(sheet, parts, link.target);
    }
    yield sheet;
  }
}

export function writeXlsx(
  writer: SnapshotWriter,
  parts: Parts,
  root: ElementNode,
  links: Relationship[],
): void {
  writeSheets(writer, sheetsOf(parts, root, links));
}
