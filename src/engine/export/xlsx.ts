// An XLSX file, compressed row by row as it is written. write-excel-file would hold each sheet as one string,
// and compresses in a Worker made from a blob, which an extension's content security policy forbids.
import { Zip, ZipDeflate } from 'fflate';
import { Refusal } from '../refusal.ts';
import { figure } from '../wording.ts';
import { chunksOf } from './blob.ts';
import { type Sheet, type SheetCell, textOf, typeOf, cellValue, type Workbook } from './sheet.ts';
import { CellWriter, HEADER_STYLE, MAX_CELL_LENGTH, NAMESPACE, textCell, xmlText } from './xlsx-cells.ts';

const MAX_ROWS = 1_048_576;
const MAX_COLUMNS = 16_384;
const MAX_NAME_LENGTH = 31;

/** Columns are made as wide as the first rows need, within bounds. */
const SAMPLE_ROWS = 100;
const MIN_WIDTH = 10;
const MAX_WIDTH = 60;

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONSHIPS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const SPREADSHEET = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

type Row = readonly SheetCell[];

function columnLetters(index: number): string {
  return (
    (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  );
}

/** The start of a text, never ending in half a surrogate pair. */
const cut = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '');

/** Excel's rules: 31 characters, none of `\/?*:[]`, no outer apostrophe, not History, unique in any case. */
function sheetName(wanted: string, taken: readonly string[]): string {
  const safe = wanted.replace(/[\\/?*:[\]\p{Cc}]/gu, ' ');
  const used = new Set([...taken, 'History'].map((name) => name.toLowerCase()));
  for (let number = 1; ; number++) {
    const suffix = number > 1 ? ` (${number})` : '';
    const name =
      (cut(safe, MAX_NAME_LENGTH - suffix.length).replace(/^[ ']+|[ ']+$/g, '') || 'Sheet') + suffix;
    if (!used.has(name.toLowerCase())) return name;
  }
}

function tooLarge(cause: string): Refusal {
  return new Refusal('xlsx_limit', `${cause} Export as CSV or JSON Lines instead.`);
}

/** A sheet's rows, of which each worksheet takes as many as it can hold. */
class RowQueue {
  private readonly rest: Iterator<Row>;
  /** The next rows. It is empty only at the end. */
  readonly ahead: Row[] = [];
  taken = 0;

  constructor(rows: Iterable<Row>) {
    this.rest = rows[Symbol.iterator]();
    while (this.ahead.length < SAMPLE_ROWS && this.pull());
  }

  take(): Row | undefined {
    this.pull();
    this.taken++;
    return this.ahead.shift();
  }

  private pull(): boolean {
    const next = this.rest.next();
    if (!next.done) this.ahead.push(next.value);
    return !next.done;
  }
}

function columnWidths({ columns }: Sheet, sample: Row[]): string {
  const widths = columns.map(({ name }, index) => {
    const longest = Math.max(name.length, ...sample.map((row) => textOf(cellValue(row[index])).length));
    // Room for group marks and the filter button.
    const width = Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, longest + 4));
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`;
  });
  return widths.length > 0 ? `<cols>${widths.join('')}</cols>` : '';
}

/** A value of a table must fit its cell whole. In an appendix, a long quote is cut with a note that says so. */
function fitted(text: string, isTable: boolean, place: () => string): string {
  if (text.length <= MAX_CELL_LENGTH) return text;
  const length = figure(text.length);
  if (isTable) throw tooLarge(`${place()} has ${length} characters, and an Excel cell holds 32,767.`);
  const note = `… (cut: ${length} characters in all)`;
  return cut(text, MAX_CELL_LENGTH - note.length) + note;
}

/** Adds the range of its filter to `filters`, or '' if it has none. */
function* worksheet(
  sheet: Sheet,
  isTable: boolean,
  queue: RowQueue,
  cells: CellWriter,
  filters: string[],
): Generator<string> {
  const { columns } = sheet;
  if (columns.length > MAX_COLUMNS) throw tooLarge(`"${sheet.name}" has more than Excel's 16,384 columns.`);
  const letters = columns.map((_, index) => columnLetters(index));
  const frozenHeader = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  yield `<worksheet xmlns="${NAMESPACE}"><sheetViews><sheetView workbookViewId="0">${frozenHeader}</sheetView></sheetViews>`;
  yield `${columnWidths(sheet, queue.ahead)}<sheetData><row r="1">`;
  for (const [index, { name }] of columns.entries()) {
    const text = fitted(name, isTable, () => `The name of column ${index + 1}`);
    yield textCell(`${letters[index]}1`, text, HEADER_STYLE);
  }
  yield '</row>';
  let number = 1;
  while (number < MAX_ROWS && queue.ahead.length > 0) {
    const row = queue.take()!;
    let xml = `<row r="${++number}">`;
    for (const [index, column] of columns.entries()) {
      const text = fitted(
        textOf(cellValue(row[index])),
        isTable,
        () => `"${column.name}" in row ${queue.taken}`,
      );
      xml += cells.cell(`${letters[index]}${number}`, text, typeOf(row[index], column));
    }
    yield `${xml}</row>`;
  }
  filters.push(columns.length > 0 ? `$A$1:$${letters.at(-1)}$${number}` : '');
  yield `</sheetData>${columns.length > 0 ? `<autoFilter ref="A1:${letters.at(-1)}${number}"/>` : ''}</worksheet>`;
}

function relationships(targets: [type: string, target: string][]): string {
  const links = targets.map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${PACKAGE}/relationships">${links.join('')}</Relationships>`;
}

const sheetPath = (index: number): string => `worksheets/sheet${index + 1}.xml`;

/** Excel keeps a filter's range under a hidden name too, and older versions hang on sorting without it. */
function filterNames(names: string[], filters: string[]): string {
  const defined = names.flatMap((name, index) => {
    const range = xmlText(`'${name.replaceAll("'", "''")}'!${filters[index]}`);
    return filters[index]
      ? `<definedName name="_xlnm._FilterDatabase" localSheetId="${index}" hidden="1">${range}</definedName>`
      : [];
  });
  return defined.length > 0 ? `<definedNames>${defined.join('')}</definedNames>` : '';
}

/** The parts that list the sheets, by path. */
function indexParts(names: string[], filters: string[]): Record<string, string> {
  const parts = names.map((_, index): [string, string] => ['worksheet', sheetPath(index)]);
  parts.push(['styles', 'styles.xml']);
  const overrides = [['sheet.main', 'workbook.xml'], ...parts].map(
    ([type, path]) => `<Override PartName="/xl/${path}" ContentType="${SPREADSHEET}.${type}+xml"/>`,
  );
  const defaults =
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    '<Default Extension="xml" ContentType="application/xml"/>';
  const sheets = names.map(
    (name, index) => `<sheet name="${xmlText(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return {
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types">${defaults}${overrides.join('')}</Types>`,
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': relationships(parts),
    'xl/workbook.xml':
      `<workbook xmlns="${NAMESPACE}" xmlns:r="${RELATIONSHIPS}">` +
      `<bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets>${filterNames(names, filters)}</workbook>`,
  };
}

function sheetsOf({ tables, appendices = [], verdicts = [] }: Workbook): Sheet[] {
  const columns = ['About', 'Value'].map((name) => ({ name, type: 'string' as const }));
  const sheets = [...tables, ...appendices];
  // A workbook needs a sheet.
  return verdicts.length > 0 || sheets.length === 0
    ? [...sheets, { name: 'About', columns, rows: verdicts }]
    : sheets;
}

export function xlsxBlob(workbook: Workbook, type: string): Blob {
  const output: Uint8Array<ArrayBuffer>[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    output.push(bytes as Uint8Array<ArrayBuffer>);
  });
  const encoder = new TextEncoder();
  const addPart = (path: string, pieces: Iterable<string>): void => {
    // This XML is so repetitive that the fastest level is nearly as small as the best.
    const file = new ZipDeflate(path, { level: 1 });
    zip.add(Object.assign(file, { mtime: '2000-01-01T00:00:00' }));
    file.push(encoder.encode(DECLARATION));
    for (const chunk of chunksOf(pieces)) file.push(encoder.encode(chunk));
    file.push(new Uint8Array(0), true);
  };
  const cells = new CellWriter();
  const names: string[] = [];
  const filters: string[] = [];
  for (const [position, sheet] of sheetsOf(workbook).entries()) {
    const queue = new RowQueue(sheet.rows);
    // Rows past Excel's last go on in "Name (2)".
    do {
      addPart(
        `xl/${sheetPath(names.length)}`,
        worksheet(sheet, position < workbook.tables.length, queue, cells, filters),
      );
      names.push(sheetName(sheet.name, names));
    } while (queue.ahead.length > 0);
  }
  addPart('xl/styles.xml', [cells.styleSheet()]);
  for (const [path, xml] of Object.entries(indexParts(names, filters))) addPart(path, [xml]);
  zip.end();
  return new Blob(output, { type });
}
