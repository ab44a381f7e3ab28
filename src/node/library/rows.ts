import { onlyTable, workbookOf } from '../../engine/export/export.ts';
import { uniqueNames, cellValue, type Value } from '../../engine/export/sheet.ts';
import type { Run } from '../../engine/run/run.ts';

/**
 * The rows as plain objects, with the columns of an export. Values stay text, so that no decimal is rounded.
 * `records` names the top-level record, where the definition has several.
 */
export function rows(run: Run, options: { records?: string } = {}): Record<string, Value>[] {
  const sheet = onlyTable(workbookOf(run, options.records).tables, 'A list of rows');
  const unique = uniqueNames();
  const names = sheet.columns.map(({ name }) => unique(name));
  return Array.from(sheet.rows, (row) =>
    Object.fromEntries(names.map((name, at) => [name, cellValue(row[at])])),
  );
}
