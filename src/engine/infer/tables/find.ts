// Every table of a document as plain text, in one shape for all sources. See docs/reference/pages.md.
import { pdfPlace } from '../../documents/pdf/place.ts';
import { pipeTable } from '../../export/markdown.ts';
import { checkLimit } from '../../limits.ts';
import { Page } from '../../plan/page.ts';
import type { TextMatch } from '../../plan/plan.ts';
import { readVisible } from '../../plan/sources/sources.ts';
import type { Box, Recognition } from '../../tree/snapshot.ts';
import { attributeOf, closest, isElement, isHidden, type ElementNode, type Tree } from '../../tree/tree.ts';
import { dataTables, type DataTable } from '../../tables/data-tables.ts';
import { roleOf, type GridCell } from '../../tables/grid.ts';
import { shownColumns } from '../../tables/header.ts';

interface MergedCell {
  row: number;
  col: number;
  rowSpan: number;
  colSpan: number;
}

interface CellStyle {
  headingLevel?: number;
  styleName?: string;
}

export interface FoundTable {
  tableId: string;
  /** The page, slide or sheet, from 1. */
  pageNumber: number;
  boundingBox?: Box;
  columns?: string[];
  /** A rectangle, header rows included. A spanning cell's text is in every slot that it covers. */
  cells: string[][];
  spans: MergedCell[];
  /** Only for recognised text: the cells that may be misread. */
  unsure?: { row: number; col: number }[];
  cellStyles?: (CellStyle & { row: number; col: number })[];
  markdown: string;
}

/** The style of the first heading or styled paragraph in the cell, not counting those of a table inside it. */
function styleOf(tree: Tree, cell: ElementNode): CellStyle | undefined {
  for (let index = cell.index + 1; index < cell.end; index++) {
    const node = tree.nodes[index]!;
    if (!isElement(node) || isHidden(node)) continue;
    if (node.name === 'table') index = node.end - 1;
    const level =
      /^h([1-6])$/.exec(node.name)?.[1] ??
      (roleOf(node) === 'heading' && (attributeOf(node, 'aria-level') ?? 2));
    const styleName = tree.snapshot.kind === 'docx' ? attributeOf(node, 'data-style') : undefined;
    if (Number(level) || styleName)
      return { ...(Number(level) > 0 && { headingLevel: Number(level) }), ...(styleName && { styleName }) };
  }
  return undefined;
}

function pagePosition(
  { snapshot }: Tree,
  table: ElementNode,
): Pick<FoundTable, 'pageNumber' | 'boundingBox'> {
  if (snapshot.kind === 'html' || snapshot.kind === 'xml') return { pageNumber: 1 };
  const page = closest(table, ({ name }) => name === 'page');
  const pageNumber = Number((page && attributeOf(page, 'number')) ?? 1);
  const [x0, y0, x1, y1] = attributeOf(table, 'data-box')?.split(' ').map(Number) ?? [];
  return y1 === undefined ? { pageNumber } : { pageNumber, boundingBox: { x0: x0!, y0: y0!, x1: x1!, y1 } };
}

function describe(page: Page, { tableId, grid, columns, headerRows, dataRows }: DataTable): FoundTable {
  const { tree } = page;
  const keptColumns = shownColumns(grid);
  const records = new Set(dataRows);
  const keptRows = grid.rowNodes.flatMap((node, row) => (isHidden(node) && !records.has(row) ? [] : row));
  const spanning = new Map<GridCell, { span: MergedCell; text: string }>();
  const cellStyles: FoundTable['cellStyles'] = [];
  const unsure: FoundTable['unsure'] = [];
  const recognitionOf = (node: ElementNode): Recognition | undefined =>
    pdfPlace(tree, node, 0, Infinity)?.recognition;
  let characters = 0;

  const textAt = (cell: GridCell, row: number, col: number): string => {
    const known = spanning.get(cell);
    if (known) {
      known.span.rowSpan = row - known.span.row + 1;
      known.span.colSpan = Math.max(known.span.colSpan, col - known.span.col + 1);
      return known.text;
    }
    const { text } = (readVisible(page, { node: cell.node }) as TextMatch).words;
    if (cell.rowSpan * cell.columnSpan > 1)
      spanning.set(cell, { span: { row, col, rowSpan: 1, colSpan: 1 }, text });
    const style = styleOf(tree, cell.node);
    if (style) cellStyles.push({ row, col, ...style });
    return text;
  };
  const cells = keptRows.map((gridRow, row) =>
    keptColumns.map((gridColumn, col) => {
      const cell = grid.slots[gridRow]![gridColumn];
      const text = cell ? textAt(cell, row, col) : '';
      if (cell && recognitionOf(cell.node) === 'unsure') unsure.push({ row, col });
      // A long text in a wide span is a small file and an enormous result.
      checkLimit('documentBytes', (characters += text.length));
      return text;
    }),
  );

  const names = columns && keptColumns.map((column) => columns[column]!);
  const bodyStart = (headerRows.at(-1) ?? -1) + 1;
  const body = cells.filter(
    (texts, row) => (keptRows[row]! >= bodyStart || records.has(keptRows[row]!)) && texts.some(Boolean),
  );
  return {
    tableId,
    ...pagePosition(tree, grid.table),
    ...(names && { columns: names }),
    cells,
    spans: Array.from(spanning.values(), ({ span }) => span).filter(
      (span) => span.rowSpan * span.colSpan > 1,
    ),
    ...(recognitionOf(grid.table) && { unsure }),
    ...(cellStyles.length > 0 && { cellStyles }),
    markdown: pipeTable(names ?? keptColumns.map(() => ''), body),
  };
}

export function findTables(tree: Tree): FoundTable[] {
  // Cells are read as a field reads them, so that they agree with the rows that are exported.
  const page = new Page(tree, '', '');
  return dataTables(tree).map((table) => describe(page, table));
}
