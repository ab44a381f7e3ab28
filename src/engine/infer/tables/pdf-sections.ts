import { countBelow } from '../../sorted.ts';
import { attributeOf, textContent } from '../../tree/tree.ts';
import { columnCandidateOf } from '../columns/column-candidates.ts';
import { columnOf, type Column } from '../columns/columns.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import type { LaidTable } from './table-records.ts';

/** A column for the section of each row, where a PDF has several. Only it may tell a deposit from a withdrawal. */
export function sectionColumn(pageIndex: PageIndex, tables: readonly LaidTable[]): Column[] {
  if (pageIndex.tree.snapshot.kind !== 'pdf' || tables.length < 2) return [];
  const lines = pageIndex.tagged('line').filter((line) => attributeOf(line, 'data-section') !== undefined);
  const positions = lines.map(({ index }) => index);
  const names = tables.map(({ grid }) => lines[countBelow(positions, grid.table.index) - 1]);
  if (names.includes(undefined) || new Set(names.map((line) => textContent(line!))).size < 2) return [];
  const members = tables
    .flatMap(({ dataRows }, at) => dataRows.map(() => names[at]!))
    .map((element, row) => ({ row, element }));
  const field = { id: 'Section', within: 'table', selector: { xpath: 'preceding::line[@data-section][1]' } };
  return [columnOf(pageIndex, columnCandidateOf(pageIndex, 'text', { members }), field)];
}
