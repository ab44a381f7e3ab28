// Results as files. Everything here runs in Node and in a Worker.
import { emptyTables, type RowTable } from '../run/rows.ts';
import type { LongRun, Run } from '../run/run.ts';
import type { Verdict } from '../run/verdict.ts';
import { Refusal } from '../refusal.ts';
import { blobOf } from './blob.ts';
import { delimitedLines } from './delimited.ts';
import { jsonLines, jsonPieces } from './json.ts';
import { markdownPieces } from './markdown.ts';
import { regionOf } from './region.ts';
import { runWorkbook } from './run-sheets.ts';
import type { Sheet, Workbook } from './sheet.ts';
import { runWithoutTokens } from '../run/tokens.ts';

export const EXPORT_FORMATS = ['json', 'jsonl', 'csv', 'xlsx', 'md', 'tsv', 'html'] as const;

export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** The formats that hold rows. `json` is a result as it stands: see `jsonBlob`. */
export type RowFormat = Exclude<ExportFormat, 'json'>;

/** Chrome changes a download's extension to suit its type, so each must be the format's own. */
const MEDIA_TYPES: Record<ExportFormat, string> = {
  json: 'application/json',
  jsonl: 'application/jsonl',
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  md: 'text/markdown',
  tsv: 'text/tab-separated-values',
  html: 'text/html',
};

/** Indented JSON of plain data, of any length. */
export function* jsonContent(value: unknown): Generator<string> {
  yield* jsonPieces(value);
  yield '\n';
}

export const jsonBlob = (value: unknown): Blob => blobOf(jsonContent(value), MEDIA_TYPES.json);

const namesOf = (tables: { name: string | null }[]): string =>
  tables.map(({ name }) => JSON.stringify(name)).join(', ');

export function onlyTable(tables: Sheet[], holder: string): Sheet {
  if (tables.length <= 1) return tables[0] ?? { name: '', columns: [], rows: [] };
  const reason = `${holder} holds one table, and there are ${tables.length}: ${namesOf(tables)}.`;
  throw new Refusal('several_tables', `${reason} Choose one with --records, or export as XLSX.`);
}

export interface ExportOptions {
  /** A language tag such as `de-DE`: CSV, TSV and HTML are then written for the spreadsheet programs there. */
  region?: string;
}

/** A file as text in pieces, each made when it is asked for. A workbook is packed, and comes whole. */
export type Content = Iterable<string> | Blob;

/** Writes any typed grids. XLSX and Markdown take several tables; the others refuse more than one. */
export async function contentOf(
  workbook: Workbook,
  format: RowFormat,
  options: ExportOptions = {},
): Promise<Content> {
  if (format === 'xlsx') return (await import('./xlsx.ts')).xlsxBlob(workbook, MEDIA_TYPES.xlsx);
  if (format === 'md') return markdownPieces(workbook);
  const sheet = onlyTable(workbook.tables, format.toUpperCase());
  if (format === 'jsonl') return jsonLines(sheet);
  const region = options.region === undefined ? undefined : regionOf(options.region);
  if (format === 'html')
    return (await import('./clipboard.ts')).clipboardPieces(sheet, region ?? regionOf('en'));
  return delimitedLines(sheet, format, region);
}

export async function exportWorkbook(
  workbook: Workbook,
  format: RowFormat,
  options: ExportOptions = {},
): Promise<Blob> {
  const content = await contentOf(workbook, format, options);
  return content instanceof Blob ? content : blobOf(content, MEDIA_TYPES[format]);
}

/** `records` names the one top-level record whose table is wanted. */
export async function exportRows(
  run: Run,
  format: RowFormat,
  options: ExportOptions & { records?: string } = {},
): Promise<Blob> {
  return exportWorkbook(workbookOf(run, options.records), format, options);
}

/** Without the tokens in its addresses. */
export function workbookOf(whole: LongRun, records?: string): Workbook {
  const run = runWithoutTokens(whole);
  return runWorkbook(run, chosenTables(run, records));
}

function chosenTables(run: LongRun, records: string | undefined): RowTable[] {
  const tables = emptyTables(run.columns);
  const chosen = records === undefined ? tables : tables.filter(({ name }) => name === records);
  if (chosen.length > 0) return chosen;
  const known =
    tables[0]?.name === null ? 'The definition has no records.' : `Choose from ${namesOf(tables)}.`;
  throw new Refusal(
    'unknown_records',
    `There is no top-level record named ${JSON.stringify(records)}. ${known}`,
  );
}

/** In code points, so that a name in any script stays under the 255 bytes that file systems allow. */
const MAX_NAME_LENGTH = 50;

/** Such as `Orders-2027-03-02-incomplete.csv`: only letters, digits and hyphens, whatever the name holds. */
export function exportFileName(
  name: string,
  run: { verdict: Pick<Verdict, 'result'>; batches: readonly { observedAt: string }[] },
  format: ExportFormat,
): string {
  const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const start = Array.from(name.normalize()).slice(0, MAX_NAME_LENGTH).join('');
  const day = run.batches[0]?.observedAt.slice(0, 10) ?? '';
  const { result } = run.verdict;
  const words = wordsOf(
    `${wordsOf(start).length > 0 ? start : 'factpin'} ${day} ${result === 'complete' ? '' : result}`,
  );
  // Windows reserves CON.csv and the like for devices.
  return `${words.join('-').replace(/^(?:con|prn|aux|nul|com\d|lpt\d)$/i, '$&-rows')}.${format}`;
}
