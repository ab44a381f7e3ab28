// CSV and its kin, as people get them: with any usual separator, a title or an account's details above, and notes below.
import Papa from 'papaparse';
import { checkLimit } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { kindOf } from '../../values/classify.ts';
import { ANY_TOTAL } from '../../tables/total-words.ts';
import type { Snapshot, SnapshotWriter } from '../../tree/snapshot.ts';
import { isBlank } from '../../tree/spaces.ts';
import { snapshotOf, writeBlock, writeTable } from '../office/write.ts';

interface Row {
  /** The line that it starts on, from 1. */
  line: number;
  fields: string[];
  /** How many of them are not blank. */
  filled: number;
  followsBlank: boolean;
}

/** Of two that split the lines equally well, the earlier is less likely to stand inside a value. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLED_ROWS = 200;
const SAMPLED_CHARACTERS = 200_000;

/** The width that most of the fields stand in, and how many rows have it. */
function usualWidth(widths: readonly number[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const width of widths) counts.set(width, (counts.get(width) ?? 0) + 1);
  let best = { width: 0, count: 0 };
  for (const [width, count] of counts)
    if (count * width ** 2 > best.count * best.width ** 2) best = { width, count };
  return best;
}

/** The library's own guess is misled by a title, and by decimal commas. */
function separatorOf(text: string): string {
  const sample = text.slice(0, SAMPLED_CHARACTERS);
  const scores = SEPARATORS.map((delimiter) => {
    const { data, errors } = Papa.parse(sample, { delimiter, newline: '\n', preview: SAMPLED_ROWS });
    const widths = data.map(({ length }) => length).filter((width) => width > 1);
    return widths.length && usualWidth(widths).count + widths.length - Math.min(errors.length, widths.length);
  });
  const best = Math.max(...scores);
  return SEPARATORS[scores.indexOf(best)]!;
}

function badCsv(reason: string, line: number): Refusal {
  return new Refusal('bad_csv', reason, `line ${line}`);
}

/** `="00417"` is how a file keeps a spreadsheet program from dropping zeros. */
const unguarded = (field: string): string => (/^="[^"]*"$/.test(field) ? field.slice(2, -1) : field);

function parseRows(source: string): Row[] {
  const text = source.replace(/\r\n?/g, '\n');
  const hint = /^"?sep=(.)"?\n/i.exec(text);
  const body = hint ? text.slice(hint[0].length - 1) : text;
  const delimiter = hint?.[1] ?? separatorOf(body);
  // Each field may become an element and its text.
  let fieldCount = 0;
  for (let at = 0; (at = body.indexOf(delimiter, at) + 1) > 0;) checkLimit('tableSlots', ++fieldCount);
  let { data, errors } = Papa.parse(body, { delimiter, newline: '\n' });
  // Tab-separated files often do not quote, so that a quotation mark is plain text.
  if (errors.length && delimiter === '\t')
    ({ data, errors } = Papa.parse(body, { delimiter, newline: '\n', fastMode: true }));
  const rows: Row[] = [];
  let [line, followsBlank] = [1, false];
  for (const [index, fields] of data.entries()) {
    if (index === errors[0]?.row)
      throw badCsv(
        'A quoted value does not end. Write each quotation mark in it twice, or download the file again.',
        line,
      );
    const filled = fields.filter((field) => !isBlank(field)).length;
    if (filled)
      checkLimit('documentNodes', rows.push({ line, fields: fields.map(unguarded), filled, followsBlank }));
    followsBlank = !filled;
    line += fields.reduce(
      (count, field) => count + (field.includes('\n') ? field.split('\n').length - 1 : 0),
      1,
    );
  }
  return rows;
}

const isValue = (field = ''): boolean => !/^(words|none|year)$/.test(kindOf(field.trim()));
const isNames = ({ fields }: Row): boolean => !fields.some(isValue);
/** A lone word or value may be the start of a record that was cut off. */
const isRemark = (fields: readonly string[]): boolean =>
  fields.length === 1 && !isValue(fields[0]) && !/^[\p{L}\d]\S*$/u.test(fields[0]!);
const reachOf = ({ fields }: Row): number => fields.findLastIndex((field) => !isBlank(field)) + 1;

/** After a blank line, names that stand over values start another table, unless they repeat the header. */
function sectionsOf(rows: readonly Row[]): Row[][] {
  const sections: Row[][] = [[]];
  let header: Row | undefined;
  for (const [index, row] of rows.entries()) {
    const at = row.filled > 1 ? index : index + 1;
    const [names, below] = [rows[at], rows[at + 1]];
    const mayStart = row.followsBlank || !header;
    if (mayStart && names && names.filled > 1 && below && isNames(names) && !isNames(below)) {
      const isNew = header && header.fields.join() !== names.fields.join();
      const isOverValues = names.fields.some(
        (name, column) => kindOf(name) === 'words' && isValue(below.fields[column]),
      );
      if (isNew && isOverValues && names !== header) sections.push([]);
      if (isOverValues) header = names;
    }
    sections.at(-1)!.push(row);
  }
  return sections;
}

/** Where the table starts: at the first row that is about as wide as its records. */
function startOf(rows: readonly Row[]): number {
  const sample = rows.slice(0, SAMPLED_ROWS);
  const { width } = usualWidth(sample.map(reachOf));
  const { width: fields } = usualWidth(sample.map((row) => row.fields.length));
  const isWide = (row: Row): boolean => reachOf(row) >= width && row.filled * 2 >= width;
  const first = Math.max(rows.findIndex(isWide), 0);
  if (isNames(rows[first]!)) return first;
  // That is a record, so narrower rows right above it are records too, or a header that lacks a name.
  let start = first;
  for (let above; (above = rows[start - 1]) && above.filled > 1; start--) {
    if (isNames(above)) return start - 1;
    if (rows[start]!.followsBlank && above.fields.length < fields) break;
  }
  return start;
}

function writeNote(writer: SnapshotWriter, { line, fields }: Row): void {
  writeBlock(writer, 'p', { attributes: ['data-row', String(line)] }, () =>
    writer.text(fields.filter((field) => !isBlank(field)).join(' ')),
  );
}

function writeSection(writer: SnapshotWriter, section: readonly Row[]): void {
  const start = startOf(section);
  const first = section[start]!;
  const hasHeader = isNames(first);
  // Below the table, a line with a single field is a note. So is one that a blank line sets apart and that is mostly empty.
  let end = section.length;
  for (let index = end - 1; index > start && first.filled > 2 - Number(hasHeader); index--) {
    const { fields, filled, followsBlank } = section[index]!;
    if (filled > 1 && fields.length * 2 > first.fields.length) break;
    if (followsBlank || (end === index + 1 && isRemark(fields))) end = index;
  }
  const rows = section.slice(start, end);
  const overlong = hasHeader && rows.find((row) => reachOf(row) > first.fields.length);
  if (overlong)
    throw badCsv(
      `The row has ${reachOf(overlong)} values, but the header has ${first.fields.length}. Put quotation marks around a value that holds the separator.`,
      overlong.line,
    );
  const width = rows.reduce((most, row) => Math.max(most, reachOf(row)), 0);
  checkLimit('tableSlots', width * rows.length);
  for (const row of section.slice(0, start)) writeNote(writer, row);
  writeTable(writer, {
    headerRows: Number(hasHeader && rows.length > 1),
    rows: rows.map(({ line, fields }) => ({
      attributes: ['data-row', String(line)],
      cells: fields.slice(0, width).map((field) => ({
        rowSpan: 1,
        columnSpan: 1,
        text: field,
      })),
    })),
  });
  for (const row of section.slice(end)) writeNote(writer, row);
}

export function readCsv(source: string, url: string): Snapshot {
  const rows = parseRows(source);
  if (!rows.length) throw new Refusal('empty_document', 'The file has no values. Save or download it again.');
  const snapshot = snapshotOf('csv', url, (writer) =>
    writeBlock(writer, 'page', { attributes: ['number', '1'] }, () => {
      for (const section of sectionsOf(rows)) writeSection(writer, section);
    }),
  );
  // A file that breaks off has no line end, and its last row is shorter than the ones before.
  const [before, previous, last] = rows.slice(-3).map(({ fields }) => fields.length);
  const isShort = last !== undefined && last < previous! && previous === before && !rows.at(-1)!.followsBlank;
  const { fields } = rows.at(-1)!;
  if (isShort && !isRemark(fields) && !ANY_TOTAL.test(fields[0]!) && !/[\r\n]\s*$/.test(source.slice(-100)))
    snapshot.isCutOff = true;
  return snapshot;
}
