// An OpenDocument spreadsheet, read as a stream. Each cell has its stored value beside the text that it shows.
import { checkLimit } from '../../limits.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { isBlank } from '../../tree/spaces.ts';
import { attributeIn, countOf, type AttributeLookup } from '../office/parts.ts';
import { snapshotOf } from '../office/write.ts';
import type { XmlListener } from '../xml.ts';
import { inFull, isoDateContent } from './number-formats.ts';
import { truthContent, Worksheet, type CellContent } from './sheet.ts';
import { writeSheets } from './write.ts';

/** Comments and drawings have paragraphs too, and a drawing may have a table. */
const NOT_CELL_TEXT =
  /^(annotation|frame|shapes|custom-shape|tracked-changes|dde-links|content-validations)$/;

function numberContent(attribute: AttributeLookup, shown: string): CellContent {
  const stored = Number(attribute('value'));
  if (!Number.isFinite(stored)) return { text: shown };
  // A truth value is often stored as a number, and shown as a word in its author's language.
  if ((stored === 0 || stored === 1) && /^\p{Lu}{4,}$/u.test(shown)) return truthContent(stored === 1);
  const value = inFull(stored);
  if (attribute('value-type') === 'percentage') return { text: `${inFull(stored * 100)}%`, value };
  // The shown text is in its author's language, so it serves only where it adds zeros, as in 00417 or 45.10.
  const isPadded = /^-?\d+(\.\d+)?$/.test(shown) && Number(shown) === Number(value);
  const currency = attribute('value-type') === 'currency' ? attribute('currency') : undefined;
  return { text: (isPadded ? shown : value) + (currency ? ` ${currency}` : ''), value };
}

function contentOf(attribute: AttributeLookup, shown: string): CellContent {
  const [type, date, formula] = ['value-type', 'date-value', 'formula'].map(attribute);
  // A failed formula is stored as the number 0.
  if (formula && /^(#|Err:)/.test(shown)) return { text: shown };
  if (type === 'float' || type === 'percentage' || type === 'currency')
    return numberContent(attribute, shown);
  if (type === 'date' && date) return isoDateContent(date, shown);
  if (type === 'boolean') return truthContent(attribute('boolean-value') === 'true');
  const uncalculated = formula && !type ? formula.replace(/^\w+:/, '') : '';
  return { text: shown || (attribute('string-value') ?? uncalculated) };
}

class OdsReader implements XmlListener {
  readonly sheets: Worksheet[] = [];
  readonly #boldStyles = new Set<string | undefined>();
  readonly #hiddenStyles = new Set<string | undefined>();
  #style = '';
  #skippedLevels = 0;
  #cells = 0;
  #row = { top: 1, repeats: 0, isHidden: false };
  #column = 1;
  #cell: { attribute: AttributeLookup; text: string | undefined; inParagraph: boolean } | undefined;

  open({ local, attributes }: Parameters<XmlListener['open']>[0]): void {
    if (this.#skippedLevels || NOT_CELL_TEXT.test(local)) {
      this.#skippedLevels++;
      return;
    }
    const attribute = attributeIn(attributes);
    const isHidden = (): boolean => (attribute('visibility') ?? 'visible') !== 'visible';
    const cell = this.#cell;
    if (cell) {
      if (local === 'p')
        [cell.text, cell.inParagraph] = [cell.text === undefined ? '' : `${cell.text}\n`, true];
      else if (local === 's' || local === 'tab' || local === 'line-break') this.text(' ');
    } else if (local === 'table-cell' || local === 'covered-table-cell') {
      this.#cell = { attribute, text: undefined, inParagraph: false };
    } else if (local === 'table-row') {
      const repeats = countOf(attribute('number-rows-repeated')) || 1;
      this.#row = { top: this.#row.top + this.#row.repeats, repeats, isHidden: isHidden() };
      this.#column = 1;
    } else if (local === 'table-column') {
      const first = this.#column;
      this.#column += countOf(attribute('number-columns-repeated')) || 1;
      if (isHidden()) this.sheets.at(-1)?.hiddenColumns.push([first, this.#column - 1]);
    } else if (local === 'table') {
      this.sheets.push(
        new Worksheet(attribute('name') ?? '', this.#hiddenStyles.has(attribute('style-name'))),
      );
      [this.#row, this.#column] = [{ top: 1, repeats: 0, isHidden: false }, 1];
    } else if (local === 'style') {
      this.#style = attribute('name') ?? '';
    } else if (local === 'text-properties' && attribute('font-weight') === 'bold') {
      this.#boldStyles.add(this.#style);
    } else if (local === 'table-properties' && attribute('display') === 'false') {
      this.#hiddenStyles.add(this.#style);
    }
  }

  text(text: string): void {
    if (this.#cell?.inParagraph && !this.#skippedLevels) this.#cell.text += text;
  }

  close({ local }: { local: string }): void {
    if (this.#skippedLevels) {
      this.#skippedLevels--;
      return;
    }
    if (!this.#cell) return;
    if (local === 'p') this.#cell.inParagraph = false;
    if (!local.endsWith('table-cell')) return;
    const { attribute, text = '' } = this.#cell;
    const repeats = countOf(attribute('number-columns-repeated')) || 1;
    const content = contentOf(attribute, text);
    if (local === 'table-cell' && !isBlank(content.text)) this.#add(content, attribute, repeats);
    this.#column += repeats;
    this.#cell = undefined;
  }

  /** Equal cells and equal rows are written once, with a count. */
  #add(content: CellContent, attribute: AttributeLookup, columns: number): void {
    const sheet = this.sheets.at(-1);
    const { top, repeats, isHidden } = this.#row;
    if (!sheet) return;
    checkLimit('documentNodes', (this.#cells += repeats * columns) * 2);
    const bold = this.#boldStyles.has(attribute('style-name'));
    for (let row = top; row < top + repeats; row++) {
      if (isHidden) sheet.hiddenRows.add(row);
      for (let offset = 0; offset < columns; offset++) sheet.add(row, this.#column + offset, content, bold);
    }
    const [rows, width] = ['number-rows-spanned', 'number-columns-spanned'].map(
      (name) => countOf(attribute(name)) || 1,
    );
    sheet.merge(top, this.#column, rows!, width!);
  }
}

/** `scan` reports the file's content, which is a part of a ZIP file or, in the flat form, the whole file. */
export function readOds(scan: (listener: XmlListener) => void, url: string): Snapshot {
  const reader = new OdsReader();
  scan(reader);
  return snapshotOf('ods', url, (writer) => writeSheets(writer, reader.sheets));
}
