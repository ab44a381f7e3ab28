// Found tables as rows. Each is run as a definition, so its export is like any other and has evidence.
import type { RowFormat } from '../../export/export.ts';
import { issuesBesideValues, resultLines } from '../../export/run-sheets.ts';
import { uniqueNames, type Sheet, type SheetCell, type Workbook } from '../../export/sheet.ts';
import { compileDefinition } from '../../formats/compile.ts';
import { extract, TRIAL, type Origin } from '../../plan/extract.ts';
import { runOnPage } from '../../run/run-on-page.ts';
import { runOfBatch, type Issue, type Run } from '../../run/run.ts';
import { allFindings, decideVerdict } from '../../run/verdict.ts';
import type { Tree } from '../../tree/tree.ts';
import { partsById } from '../../tables/data-tables.ts';
import { tableDefinition } from './definition.ts';
import { workbookOf } from '../../export/export.ts';

export interface TableRun {
  tableId: string;
  run: Run;
}

/** Looking for signs of more takes a pass over the page, so only this many tables get one. */
const SEARCHED_TABLES = 20;

function largestTables(tree: Tree): Set<string> {
  const sizes = Array.from(partsById(tree), ([id, parts]) => ({
    id,
    rows: parts.reduce((sum, { dataRows }) => sum + dataRows.length, 0),
  }));
  return new Set(
    sizes
      .sort((a, b) => b.rows - a.rows)
      .slice(0, SEARCHED_TABLES)
      .map(({ id }) => id),
  );
}

/** One run for each table, its record named `namePrefix` and the table's id. */
export function tableRuns(tree: Tree, origin: Origin, namePrefix = ''): TableRun[] {
  const searched = largestTables(tree);
  return Array.from(partsById(tree).keys(), (tableId) => {
    const definition = compileDefinition(tableDefinition(tree, tableId, namePrefix + tableId));
    const isSearched = searched.has(tableId) || tree.snapshot.kind !== 'html';
    return {
      tableId,
      run: isSearched ? runOnPage(definition, tree, origin) : runOfBatch(extract(definition, tree, origin)),
    };
  });
}

/** What the page shows to be missing from a table, such as its further pages. Another section is another table here. */
export function tableIssues(run: Run): Issue[] {
  return issuesBesideValues(run.verdict).filter(({ code }) => code !== 'unread_section');
}

/** The same for tables that are wanted as cells. One column is enough to find the rows, and so the signs around them. */
export function issuesOfTables(tree: Tree, tableIds: readonly string[]): (Issue & { tableId: string })[] {
  if (tree.snapshot.kind !== 'html') return [];
  const searched = tableIds.length > SEARCHED_TABLES ? largestTables(tree) : new Set(tableIds);
  return Array.from(searched).flatMap((tableId) => {
    const definition = compileDefinition(tableDefinition(tree, tableId, tableId, 1));
    return tableIssues(runOnPage(definition, tree, TRIAL)).map((issue) => ({ ...issue, tableId }));
  });
}

/** The sheets one below another. `labelOf` gives a first column that says where each row came from. */
function* rowsOfAll(
  sheets: readonly Sheet[],
  labelOf?: (index: number) => string,
): Generator<readonly SheetCell[]> {
  for (const [index, { rows }] of sheets.entries())
    for (const row of rows) yield labelOf ? [labelOf(index), ...row] : row;
}

/** A format with room for one table takes several if their columns agree, as a year's statements do. */
function stacked(sheets: Sheet[], runs: readonly TableRun[]): Sheet[] {
  const namesOf = ({ columns }: Sheet): string[] => columns.map(({ name }) => name);
  const [first] = sheets;
  const kinds = new Set(sheets.map((sheet) => JSON.stringify(namesOf(sheet))));
  if (!first || sheets.length === 1 || kinds.size > 1) return sheets;
  const source = { name: uniqueNames(namesOf(first))('source'), type: 'string' as const };
  const labelOf = (index: number): string =>
    `${runs[index]!.run.batches[0]!.sourceId}#${runs[index]!.tableId}`;
  return [{ name: 'Rows', columns: [source, ...first.columns], rows: rowsOfAll(sheets, labelOf) }];
}

/** `problems` are all that stands against the result, those of the runs too. */
export function tablesWorkbook(runs: readonly TableRun[], format: RowFormat, problems: Issue[]): Workbook {
  const books = runs.map(({ run }) => workbookOf(run));
  const tables = books.flatMap((book) => book.tables);
  const evidence = books.flatMap((book) => book.appendices ?? []);
  const { verdict } = decideVerdict({ ...allFindings(runs.map(({ run }) => run.verdict)), issues: problems });
  return {
    tables: format === 'xlsx' || format === 'md' ? tables : stacked(tables, runs),
    appendices: evidence.slice(0, 1).map((sheet) => ({ ...sheet, rows: rowsOfAll(evidence) })),
    verdicts: [
      ...resultLines(verdict),
      ...problems.map(({ url, message }): [string, string] => ['Problem', `${url}: ${message}`]),
    ],
  };
}
