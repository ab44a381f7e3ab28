// The addresses or search terms in a pasted text or in a file. Nothing but a title or a header is passed over.
import { Refusal } from '../../refusal.ts';
import { checkAddresses } from '../../run/for-each.ts';
import { isCell, isRow } from '../../tables/grid.ts';
import { visibleText } from '../../tree/mapped-text.ts';
import { normalise } from '../../tree/spaces.ts';
import { attributeOf, closest, isElement, isHidden, type Tree } from '../../tree/tree.ts';

export interface ListKind {
  type: 'address' | 'term';
  /** The name of the input's column, which a file may have as its header. */
  column?: string;
}

interface Line {
  place: string;
  cells: string[];
}

const isAddress = (text = ''): boolean => /^https?:\/\/\S/i.test(text);
/** As one that lacks its `https://` does. */
const looksLikeAddress = (text = ''): boolean => /^\S+\.\p{L}{2,}(?:[/:]\S*)?$|^\S*\/\S*$/u.test(text);
const TERM_HEADER = /^(search|(search )?(term|word|quer(y|ie))s?|keywords?)$/i;

function addressesIn(lines: readonly Line[]): string[] {
  const columns = new Set(
    lines.flatMap(({ cells }) => cells.flatMap((cell, at) => (isAddress(cell) ? at : []))),
  );
  if (columns.size > 1)
    throw new Refusal(
      'bad_file',
      `Addresses stand in ${columns.size} columns. Keep only the one that is to be read.`,
    );
  const [column = 0] = columns;
  const start = lines.findIndex(({ cells }) => isAddress(cells[column]) || looksLikeAddress(cells[column]));
  const listed = start < 0 ? [] : lines.slice(start).filter(({ cells }) => cells[column]);
  const addresses = listed.map(({ cells }) => cells[column]!);
  checkAddresses(addresses, (index) => listed[index]!.place);
  const crowded = listed.find(({ cells }) => /[\s,;]https?:\/\//i.test(cells[column]!));
  if (crowded)
    throw new Refusal('bad_file', 'Several addresses stand together. Give one a line.', crowded.place);
  return addresses;
}

function termsIn(lines: readonly Line[], column: string | undefined, isTable: boolean): string[] {
  const isHeader = (cell: string): boolean =>
    TERM_HEADER.test(cell) || cell.toLowerCase() === column?.toLowerCase();
  const header = isTable ? lines.slice(0, 12).findIndex(({ cells }) => cells.some(isHeader)) : -1;
  const filled = new Set(lines.flatMap(({ cells }) => cells.flatMap((cell, at) => (cell ? at : []))));
  if (header < 0 && filled.size > 1)
    throw new Refusal(
      'bad_file',
      `There are ${filled.size} columns. Give the one with the terms the header "${column ?? 'Term'}".`,
    );
  const at = header < 0 ? [...filled][0]! : lines[header]!.cells.findIndex(isHeader);
  return lines.slice(header + 1).flatMap(({ cells }) => cells[at] || []);
}

function listIn(lines: readonly Line[], { type, column }: ListKind, isTable: boolean): string[] {
  const list = type === 'address' ? addressesIn(lines) : termsIn(lines, column, isTable);
  if (list.length) return [...new Set(list)];
  throw new Refusal(
    'bad_file',
    `There is no ${type === 'term' ? 'search term' : type} in it. Give one a line.`,
  );
}

/** One a line. Cells that were copied from a spreadsheet come with tabs between them. */
export function listInText(text: string, kind: ListKind): string[] {
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, at) => ({ place: `line ${at + 1}`, cells: line.split('\t').map(normalise) }));
  const isTable = lines.some(({ cells }) => cells.filter(Boolean).length > 1);
  return listIn(
    isTable ? lines : lines.map((line) => ({ ...line, cells: line.cells.filter(Boolean) })),
    kind,
    isTable,
  );
}

/** For a CSV file or a workbook. Rows that a filter hides are left out, as they are when a person copies the column. */
export function listInTable({ nodes }: Tree, kind: ListKind): string[] {
  const shown = nodes.filter(isElement).filter((element) => !isHidden(element));
  // A CSV file's reader sets a line apart as a note if it is shorter than the others.
  const isStray = (each: (typeof shown)[number]): boolean =>
    each.name === 'p' && !closest(each, isRow) && isAddress(visibleText(each));
  const lines = shown
    .filter((each) => isRow(each) || isStray(each))
    .map((row, at) => ({
      place: `row ${attributeOf(row, 'data-row') ?? at + 1}`,
      cells: (isRow(row) ? row.children.filter(isElement).filter(isCell) : [row]).map((cell) =>
        normalise(visibleText(cell)),
      ),
    }));
  return listIn(lines, kind, true);
}
