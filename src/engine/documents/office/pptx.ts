// A PowerPoint file's slides, in the order in which they are shown.
import type { SnapshotWriter } from '../../tree/snapshot.ts';
import { textContent, type ElementNode } from '../../tree/tree.ts';
import {
  childOf,
  childrenOf,
  countOf,
  isTrue,
  linkedPart,
  localName,
  attributeValue,
  type Relationship,
  type Parts,
} from './parts.ts';
import { BOLD, writeBlock, writeLineBreak, writeTable } from './write.ts';

function writeChildren(writer: SnapshotWriter, parent: ElementNode): void {
  for (const child of childrenOf(parent)) write(writer, child);
}

function writeSlideTable(writer: SnapshotWriter, table: ElementNode): void {
  // "Header row" is on for every new table, so it counts as emphasis and not as a header's declaration.
  const marksFirstRow = isTrue(attributeValue(childOf(table, 'tblPr'), 'firstRow'));
  const rows = childrenOf(table, 'tr').map((row, index) => ({
    attributes: index === 0 && marksFirstRow ? BOLD : [],
    cells: childrenOf(row, 'tc')
      .filter((cell) => !isTrue(attributeValue(cell, 'hMerge')) && !isTrue(attributeValue(cell, 'vMerge')))
      .map((cell) => ({
        rowSpan: countOf(attributeValue(cell, 'rowSpan')) || 1,
        columnSpan: countOf(attributeValue(cell, 'gridSpan')) || 1,
        writeContent: () => writeChildren(writer, cell),
      })),
  }));
  writeTable(writer, { rows });
}

function write(writer: SnapshotWriter, element: ElementNode): void {
  const name = localName(element);
  if (name === 't') writer.text(textContent(element));
  else if (name === 'br') writeLineBreak(writer);
  else if (name === 'tbl') writeSlideTable(writer, element);
  else if (name === 'p') writeBlock(writer, 'p', {}, () => writeChildren(writer, element));
  else if (name === 'r' && isTrue(attributeValue(childOf(element, 'rPr'), 'b'))) {
    writer.open('b');
    writeChildren(writer, element);
    writer.close();
  } else if (name !== 'Fallback') writeChildren(writer, element);
}

export function writePptx(
  writer: SnapshotWriter,
  parts: Parts,
  presentation: ElementNode,
  links: Relationship[],
): void {
  for (const [index, entry] of childrenOf(childOf(presentation, 'sldIdLst'), 'sldId').entries()) {
    const slide = parts.read(linkedPart(links, entry).target);
    writeBlock(writer, 'page', { attributes: ['number', String(index + 1)] }, () =>
      writeChildren(writer, slide),
    );
  }
}
