// The lists of a page, where a grid that was measured stands in for whatever repeats inside it.
import { isDrawnTable } from '../../tables/drawn.ts';
import { contains, isElement } from '../../tree/tree.ts';
import type { List } from '../lists/list-score.ts';
import type { PageIndex } from '../page-index/page-index.ts';
import { rowsOfTables, type Rows } from './rows.ts';
import { dataTableOf } from './table-records.ts';

export interface ListGuess {
  score: number;
  rows: () => Rows;
}

export function listGuesses(
  pageIndex: PageIndex,
  lists: readonly List[],
  rowsOfList: (list: List) => Rows,
): ListGuess[] {
  const { snapshot, nodes } = pageIndex.tree;
  const tables = (snapshot.grids ?? [])
    .map(({ position }) => nodes[position]!)
    .filter(isElement)
    .filter(isDrawnTable)
    .map((root) => dataTableOf(pageIndex, root))
    .filter(({ dataRows }) => dataRows.length);
  const tableOf = ({ items }: List): unknown =>
    tables.find(({ grid }) => items.every(([first]) => contains(grid.table, first!)));
  return [
    ...tables.map((table) => ({
      score: Math.max(
        table.dataRows.length * table.grid.slots[0]!.length,
        ...lists.filter((list) => tableOf(list) === table).map(({ score }) => score),
      ),
      rows: () => rowsOfTables(pageIndex, [table]),
    })),
    ...lists
      .filter((list) => !tableOf(list))
      .map((list) => ({ score: list.score, rows: () => rowsOfList(list) })),
  ];
}
