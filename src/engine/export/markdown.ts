import { isNumeric } from '../values/value.ts';
import { textOf, cellValue, type Workbook } from './sheet.ts';

/** An underscore inside a word and an ampersand that starts no entity mean nothing, and stay readable. */
const MARKUP = /[\\|*`[\]~>]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)/gu;

/** Text that renders as itself, on one line. */
function escaped(text: string): string {
  const plain = text
    .replace(MARKUP, '\\$&')
    .replaceAll('<', '&lt;')
    .replace(/\r\n?|\n/g, '<br>');
  // Some renderers take what stands between two dollar signs for mathematics.
  return plain.indexOf('$') === plain.lastIndexOf('$') ? plain : plain.replaceAll('$', '\\$');
}

const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

/** A pipe table of plain text, without a final line break. One that has no header takes empty names. */
export function pipeTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const body = rows.map((row) => line(row.map(escaped)));
  return [line(header.map(escaped)), line(header.map(() => '---')), ...body].join('\n');
}

export function* markdownPieces({ tables, verdicts = [] }: Workbook): Generator<string> {
  for (const [position, { name, columns, rows }] of tables.entries()) {
    if (tables.length > 1) yield `${position > 0 ? '\n' : ''}## ${escaped(name).replaceAll('#', '\\#')}\n\n`;
    yield `${line(columns.map((column) => escaped(column.name)))}\n`;
    yield `${line(columns.map((column) => (isNumeric(column.type) ? '---:' : '---')))}\n`;
    for (const row of rows)
      yield `${line(columns.map((_, index) => escaped(textOf(cellValue(row[index])))))}\n`;
  }
  if (verdicts.length > 0) yield '\n';
  for (const [label, text] of verdicts) yield `- **${escaped(label)}:** ${escaped(text)}\n`;
}
