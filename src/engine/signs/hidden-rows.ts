import type { Page } from '../plan/page.ts';
import { isWorkbook } from '../tree/kind.ts';
import { attributeOf, closest, isElement, isHidden } from '../tree/tree.ts';
import { figure } from '../wording.ts';
import type { Omission } from './signs.ts';

/** The rows that are hidden or filtered out in the tables of a workbook that were read. */
export function findHiddenRows({ tree, rows }: Page): Omission[] {
  if (!isWorkbook(tree.snapshot.kind)) return [];
  const tables = new Set(rows.flatMap((row) => closest(row, ({ name }) => name === 'table') ?? []));
  const hidden = [...tables]
    .flatMap(({ index, end }) => tree.nodes.slice(index, end))
    .filter(isElement)
    .filter((node) => node.name === 'tr' && isHidden(node));
  if (!hidden.length) return [];
  const first = attributeOf(hidden[0]!, 'data-row');
  const message =
    hidden.length === 1
      ? `1 hidden or filtered row was left out (row ${first}). Show it and save the workbook to get it.`
      : `${figure(hidden.length)} hidden or filtered rows were left out, from row ${first} on. Show them and save the workbook to get them.`;
  return [{ code: 'hidden_rows', message }];
}
