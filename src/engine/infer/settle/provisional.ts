// What a definition says of the pages that it was made from, so that a later page can be held against it.
import { columnsRead } from '../../formats/factpin/places.ts';
import type { FactpinDefinition, FactpinRecord } from '../../formats/factpin/schema.ts';
import { unreadHeaders } from '../../plan/unread-columns.ts';
import type { Tree } from '../../tree/tree.ts';
import { pageIndexOf } from '../page-index/page-index.ts';
import { rowsOfRecord } from '../tables/rows.ts';

/** Adds the headers that have values here and no field. A column that is empty so far is not listed, and so is noticed once it fills. */
export function withSkippedColumns(tree: Tree, record: FactpinRecord): FactpinRecord {
  const tables = record.table && rowsOfRecord(pageIndexOf(tree), record, undefined)?.tables;
  if (!tables) return record;
  const { fields, skippedColumns = [], ...rest } = record;
  const rows = tables.flatMap(({ grid, columns, dataRows }) =>
    dataRows.map((index) => ({ grid, columns, index })),
  );
  const known = [...skippedColumns, ...fields.flatMap(columnsRead)];
  return { ...rest, skippedColumns: [...skippedColumns, ...unreadHeaders(rows, known)], fields };
}

/** A file is seen whole, so only the list of a web page is provisional. */
export function asProvisional(tree: Tree, definition: FactpinDefinition): FactpinDefinition {
  const { records } = definition;
  if (tree.snapshot.kind !== 'html' || !records) return definition;
  return {
    ...definition,
    records: records.map((record) => withSkippedColumns(tree, record)),
    provisional: true,
  };
}
