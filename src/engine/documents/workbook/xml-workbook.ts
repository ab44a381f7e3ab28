// A workbook in one XML file: Excel's 2003 form, which many sites send as ".xls", or OpenDocument's flat form.
import type { Snapshot } from '../../tree/snapshot.ts';
import { isBlank } from '../../tree/spaces.ts';
import { attributeIn, countOf, isTrue, type AttributeLookup } from '../office/parts.ts';
import { snapshotOf } from '../office/write.ts';
import { scanXml, type XmlListener } from '../xml.ts';
import { compileFormat, isoDateContent, type NumberFormat } from './number-formats.ts';
import { readOds } from './ods.ts';
import { truthContent, Worksheet, type CellContent } from './sheet.ts';
import { writeSheets } from './write.ts';

const NAMED_PATTERNS = new Map([
  ['General Number', ''],
  ['General Date', 'yyyy-mm-dd hh:mm'],
  ['Long Date', 'yyyy-mm-dd'],
  ['Medium Date', 'yyyy-mm-dd'],
  ['Short Date', 'yyyy-mm-dd'],
  ['Long Time', 'hh:mm:ss'],
  ['Medium Time', 'hh:mm'],
  ['Short Time', 'hh:mm'],
  ['Currency', '#,##0.00'],
  ['Euro Currency', '"€"#,##0.00'],
  ['Fixed', '0.00'],
  ['Standard', '#,##0.00'],
  ['Percent', '0.00%'],
  ['Scientific', ''],
  ['Yes/No', ''],
  ['True/False', ''],
  ['On/Off', ''],
]);
/** The day on which a time without a date is stored. */
const NO_DAY = /^1899-12-3[01]T/;

interface Style {
  bold: boolean;
  show: NumberFormat;
}

const PLAIN: Style = { bold: false, show: compileFormat('') };

function contentOf(type: string | undefined, stored: string, { show }: Style): CellContent {
  if (isBlank(stored)) return { text: '' };
  if (type === 'Number' && Number.isFinite(Number(stored))) return show(Number(stored));
  if (type === 'Boolean') return truthContent(isTrue(stored.trim()));
  if (type !== 'DateTime') return { text: stored };
  return NO_DAY.test(stored)
    ? { text: stored.replace(NO_DAY, '').slice(0, 8) }
    : isoDateContent(stored.trim());
}

class Excel2003Reader implements XmlListener {
  readonly sheets: Worksheet[] = [];
  readonly #styles = new Map<string | undefined, Style>();
  #style = { ...PLAIN };
  #row = 0;
  #column = 0;
  #inComment = false;
  #cell: AttributeLookup | undefined;
  #type: string | undefined;
  /** The text of the `Data` or `Visible` element that is open. */
  #text: string | undefined;
  #stored: string | undefined;

  open({ local, attributes }: Parameters<XmlListener['open']>[0]): void {
    const attribute = attributeIn(attributes);
    const sheet = this.sheets.at(-1);
    const isHidden = (): boolean => isTrue(attribute('Hidden'));
    if (local === 'Cell' || local === 'Column')
      this.#column = countOf(attribute('Index')) || this.#column + 1;
    if (local === 'Cell') {
      [this.#cell, this.#stored] = [attribute, undefined];
    } else if ((local === 'Data' && !this.#inComment) || local === 'Visible') {
      [this.#type, this.#text] = [attribute('Type'), ''];
    } else if (local === 'Comment') {
      this.#inComment = true;
    } else if (local === 'Row') {
      [this.#row, this.#column] = [countOf(attribute('Index')) || this.#row + 1, 0];
      if (isHidden()) sheet?.hiddenRows.add(this.#row);
      // Only empty rows are written with a span.
      this.#row += countOf(attribute('Span'));
    } else if (local === 'Column') {
      const first = this.#column;
      this.#column += countOf(attribute('Span'));
      if (isHidden()) sheet?.hiddenColumns.push([first, this.#column]);
    } else if (local === 'Worksheet') {
      this.sheets.push(new Worksheet(attribute('Name') ?? ''));
      [this.#row, this.#column] = [0, 0];
    } else if (local === 'Style') {
      this.#style = { ...(this.#styles.get(attribute('Parent')) ?? PLAIN) };
      this.#styles.set(attribute('ID') ?? '', this.#style);
    } else if (local === 'Font' && !this.#cell) {
      this.#style.bold = isTrue(attribute('Bold'));
    } else if (local === 'NumberFormat') {
      const pattern = attribute('Format') ?? '';
      this.#style.show = compileFormat(NAMED_PATTERNS.get(pattern) ?? pattern);
    }
  }

  text(text: string): void {
    if (this.#text !== undefined) this.#text += text;
  }

  close({ local }: { local: string }): void {
    const sheet = this.sheets.at(-1);
    if (local === 'Comment') this.#inComment = false;
    if (!sheet || this.#inComment) return;
    if (local === 'Data' || local === 'Visible') [this.#stored, this.#text] = [this.#text, undefined];
    if (local === 'Visible') sheet.isHidden = /Hidden/.test(this.#stored ?? '');
    if (local !== 'Cell' || !this.#cell) return;
    const attribute = this.#cell;
    const style = this.#styles.get(attribute('StyleID')) ?? PLAIN;
    const content =
      this.#stored === undefined
        ? { text: attribute('Formula') ?? '' }
        : contentOf(this.#type, this.#stored, style);
    sheet.add(this.#row, this.#column, content, style.bold);
    const across = countOf(attribute('MergeAcross'));
    sheet.merge(this.#row, this.#column, countOf(attribute('MergeDown')) + 1, across + 1);
    this.#column += across;
    this.#cell = undefined;
  }
}

export function readXmlWorkbook(source: string, url: string): Snapshot {
  if (/<office:document\s/.test(source.slice(0, 8192)))
    return readOds((listener) => scanXml(source, listener), url);
  const reader = new Excel2003Reader();
  scanXml(source, reader);
  return snapshotOf('xls', url, (writer) => writeSheets(writer, reader.sheets));
}
