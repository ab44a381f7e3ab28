import { basename } from 'node:path';
import { Command } from 'commander';
import { exportWorkbook, jsonBlob } from '../../../engine/export/export.ts';
import { unreadPages } from '../../../engine/documents/pdf/unread.ts';
import { Refusal } from '../../../engine/refusal.ts';
import { findTables, type FoundTable } from '../../../engine/infer/tables/find.ts';
import {
  issuesOfTables,
  tableIssues,
  tableRuns,
  tablesWorkbook,
  type TableRun,
} from '../../../engine/infer/tables/runs.ts';
import { MIME_TYPES } from '../../../engine/documents/open.ts';
import { buildTree, type Tree } from '../../../engine/tree/tree.ts';
import { withinDeadline } from '../../io/deadline.ts';
import { readDocumentBytes, readDocumentFile, type DocumentFile } from '../../io/files.ts';
import { download } from '../../io/http.ts';
import {
  allowHostOption,
  encodingOption,
  formatOption,
  regionOption,
  outOption,
  passwordOption,
  type OutputOptions,
} from '../options.ts';
import { EXIT, formatOf, say, writeOutput } from '../output.ts';
import { withPassword } from '../secrets.ts';
import type { IssueCode } from '../../../engine/codes.ts';
import { dataWithoutTokens, withoutTokens } from '../../../engine/address-tokens.ts';

interface TablesOptions extends OutputOptions {
  encoding?: string;
  password?: string;
  allowHost?: string[];
}

interface Result {
  source: string;
  mimeType: string;
  tables: FoundTable[];
}

interface TableProblem {
  source: string;
  code: IssueCode;
  message: string;
}

async function readSource(source: string, options: TablesOptions): Promise<DocumentFile> {
  const { encoding, password, allowHost } = options;
  if (!/^https?:\/\//i.test(source)) return readDocumentFile(source, { encoding, password });
  return readDocumentBytes({ ...(await download(source, { allowHost, typed: true })), encoding, password });
}

/** A table on a scanned page would otherwise be missing without a word. */
function scannedPages(tree: Tree): Omit<TableProblem, 'source'>[] {
  const message = unreadPages(tree);
  return message ? [{ code: 'no_text', message }] : [];
}

function rowFaults(runs: readonly TableRun[]): Omit<TableProblem, 'source'>[] {
  return runs.flatMap(({ tableId, run }) => {
    const problem = run.batches[0]!.resolutions.find(({ code }) => code !== 'no_text');
    const ofValue = problem
      ? [{ code: (problem.code ?? problem.state) as IssueCode, message: problem.reason }]
      : [];
    return [...tableIssues(run), ...ofValue].map(({ code, message }) => ({
      code,
      message: `${tableId}: ${message}`,
    }));
  });
}

function chosen<Table extends { tableId: string }>(tables: Table[], id: string | undefined): Table[] {
  return tables.filter(({ tableId }) => id === undefined || tableId === id);
}

async function printTables(sources: string[], options: TablesOptions): Promise<void> {
  const format = formatOf(options);
  const results: Result[] = [];
  const runs: TableRun[] = [];
  const errors: TableProblem[] = [];
  let [read, count] = [0, 0];
  for (const source of sources) {
    try {
      const { snapshot, hash } = await withPassword(options.password, (password) =>
        readSource(source, { ...options, password }),
      );
      const tree = buildTree(snapshot);
      const faults = scannedPages(tree);
      let ids: string[];
      if (format === 'json') {
        const tables = chosen(
          withinDeadline(() => findTables(tree)),
          options.records,
        );
        results.push({ source, mimeType: snapshot.imageType ?? MIME_TYPES[snapshot.kind], tables });
        ids = tables.map(({ tableId }) => tableId);
        for (const { tableId, code, message } of withinDeadline(() => issuesOfTables(tree, ids)))
          faults.push({ code, message: `${tableId}: ${message}` });
      } else {
        const origin = { sourceId: source, sourceVersion: hash, observedAt: new Date() };
        const prefix = sources.length > 1 ? `${basename(withoutTokens(source))} ` : '';
        const found = chosen(
          withinDeadline(() => tableRuns(tree, origin, prefix)),
          options.records,
        );
        for (const run of found) runs.push(run);
        for (const fault of rowFaults(found)) faults.push(fault);
        ids = found.map(({ tableId }) => tableId);
      }
      if (snapshot.boxes?.some((box) => box[6]))
        say(
          `${source}: Unverified: the text was recognised in a picture. Check the cells that "unsure" names.`,
        );
      if (!ids.length && options.records !== undefined)
        faults.push({
          code: 'unknown_records',
          message: `There is no ${options.records}. Leave out --records to list the tables.`,
        });
      else if (!ids.length) say(`${source}: No tables were found.`);
      for (const fault of faults) errors.push({ source, ...fault });
      read++;
      count += ids.length;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      errors.push({
        source,
        code: error.code,
        message: error.place === source ? error.reason : error.message,
      });
    }
  }
  for (const { source, message } of errors) say(`${source}: ${message}`);
  if (format === 'json') {
    const summary = { inputs: sources.length, tables: count, errors: errors.length };
    await writeOutput(jsonBlob(dataWithoutTokens({ results, errors, summary })), options.out);
  } else if (read) {
    const problems = errors.map(({ source, ...problem }) => ({ ...problem, url: source }));
    await writeOutput(
      await exportWorkbook(tablesWorkbook(runs, format, dataWithoutTokens(problems)), format, options),
      options.out,
    );
  }
  if (errors.length) process.exitCode = read ? EXIT.incomplete : EXIT.refused;
}

export const tablesCommand = new Command('tables')
  .description('list the tables of files or pages, with no definition')
  .argument(
    '<documents...>',
    'web pages, PDFs, scans, workbooks, CSV, JSON, DOCX or PPTX files, or addresses',
  )
  .addOption(formatOption())
  .addOption(regionOption())
  .option('--records <id>', 'only this table of each document, such as table-2')
  .addOption(outOption())
  .addOption(passwordOption())
  .addOption(encodingOption())
  .addOption(allowHostOption())
  .action(printTables);
