// A workbook of Excel 5 to 2003. The one library that reads these is no longer kept up on npm.
import { labelToName } from '@exodus/bytes/encoding.js';
import { checkLimit } from '../../limits.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { snapshotOf } from '../office/write.ts';
import { unsupported } from '../sniff.ts';
import { damagedArchive } from '../unpack.ts';
import { openCompoundFile } from './compound-file.ts';
import { builtInPattern, compileFormat, type NumberFormat } from './number-formats.ts';
import { truthContent, Worksheet, type CellContent } from './sheet.ts';
import { writeSheets } from './write.ts';
import { recordsFrom, type BiffRecord } from './xls-records.ts';

const RECORD = {
  formula: 0x06,
  date1904: 0x22,
  password: 0x2f,
  font: 0x31,
  pane: 0x41,
  codePage: 0x42,
  columns: 0x7d,
  sheet: 0x85,
  shortNumbers: 0xbd,
  richText: 0xd6,
  cellStyle: 0xe0,
  merges: 0xe5,
  sharedTexts: 0xfc,
  sharedText: 0xfd,
  number: 0x203,
  text: 0x204,
  truthOrError: 0x205,
  formulaText: 0x207,
  row: 0x208,
  shortNumber: 0x27e,
  format: 0x41e,
  start: 0x809,
};
const BIFF8 = 0x600;
const ERRORS: Record<number, string> = {
  0: '#NULL!',
  7: '#DIV/0!',
  15: '#VALUE!',
  23: '#REF!',
  29: '#NAME?',
  36: '#NUM!',
};
const ENCODINGS: Record<number, string> = {
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  10000: 'macintosh',
  32768: 'macintosh',
};

const errorContent = (code: number): CellContent => ({ text: ERRORS[code] ?? '#N/A' });
const hasPassword = (): Error => unsupported('This Office file has a password. Save it without one.');

/** What the file says ahead of its sheets. */
class Workbook {
  readonly sheets: { sheet: Worksheet; start: number; hasCells: boolean }[] = [];
  readonly texts: string[] = [];
  readonly #boldFonts: boolean[] = [];
  readonly #patterns = new Map<number, string>();
  readonly #styles: { font: number; format: number; show?: NumberFormat }[] = [];
  #isUnicode = true;
  #encoding = 'windows-1252';
  #from1904 = false;

  constructor(view: DataView) {
    for (const record of recordsFrom(view, 0)) this.#read(record);
  }

  #read(record: BiffRecord): void {
    switch (record.type) {
      case RECORD.password:
        throw hasPassword();
      case RECORD.start:
        this.#isUnicode = record.u16() === BIFF8;
        break;
      case RECORD.codePage: {
        const page = record.u16();
        this.#encoding = ENCODINGS[page] ?? labelToName(`windows-${page}`) ?? this.#encoding;
        break;
      }
      case RECORD.date1904:
        this.#from1904 = record.u16() === 1;
        break;
      case RECORD.font:
        // No font has the number 4.
        if (this.#boldFonts.push(record.skip(6).u16() >= 600) === 4) this.#boldFonts.push(false);
        break;
      case RECORD.format:
        this.#patterns.set(record.u16(), this.textIn(record, this.#isUnicode ? record.u16() : record.u8()));
        break;
      case RECORD.cellStyle:
        this.#styles.push({ font: record.u16(), format: record.u16() });
        break;
      case RECORD.sheet: {
        const [start, isHidden, hasCells] = [record.u32(), (record.u8() & 3) > 0, record.u8() === 0];
        this.sheets.push({
          sheet: new Worksheet(this.textIn(record, record.u8()), isHidden),
          start,
          hasCells,
        });
        break;
      }
      case RECORD.sharedTexts:
        for (let count = record.skip(4).u32(); count > 0; count--)
          checkLimit('documentNodes', this.texts.push(record.unicodeText(record.u16())));
    }
  }

  textIn(record: BiffRecord, length: number): string {
    return this.#isUnicode ? record.unicodeText(length) : record.byteText(length, this.#encoding);
  }

  isBold(style: number): boolean {
    return this.#boldFonts[this.#styles[style]?.font ?? 0] ?? false;
  }

  show(index: number, stored: number): CellContent {
    if (!Number.isFinite(stored)) return { text: '#NUM!' };
    const style = (this.#styles[index] ??= { font: 0, format: 0 });
    style.show ??= compileFormat(
      this.#patterns.get(style.format) ?? builtInPattern(style.format),
      this.#from1904,
    );
    return style.show(stored);
  }
}

/** Undefined for a formula whose text follows in a record of its own. */
function contentOf(record: BiffRecord, style: number, workbook: Workbook): CellContent | undefined {
  const { type } = record;
  if (type === RECORD.shortNumber || type === RECORD.shortNumbers)
    return workbook.show(style, record.shortNumber());
  if (type === RECORD.text || type === RECORD.richText)
    return { text: workbook.textIn(record, record.u16()) };
  if (type === RECORD.sharedText) {
    const text = workbook.texts[record.u32()];
    if (text === undefined) throw damagedArchive('a shared text is missing');
    return { text };
  }
  if (type === RECORD.truthOrError) {
    const code = record.u8();
    return record.u8() ? errorContent(code) : truthContent(code > 0);
  }
  const result = record.eightBytes();
  if (type === RECORD.number || result.getUint16(6) !== 0xffff)
    return workbook.show(style, result.getFloat64(0, true));
  const code = result.getUint8(2);
  return [undefined, truthContent(code > 0), errorContent(code), { text: '' }][result.getUint8(0)];
}

function readCells(sheet: Worksheet, records: Iterable<BiffRecord>, workbook: Workbook): void {
  let [row, column, style] = [0, 0, 0];
  const add = (content: CellContent | undefined): void =>
    content && sheet.add(row, column, content, workbook.isBold(style));
  for (const record of records) {
    const place = (): number => record.u16() + 1;
    switch (record.type) {
      case RECORD.formula:
      case RECORD.number:
      case RECORD.richText:
      case RECORD.sharedText:
      case RECORD.shortNumber:
      case RECORD.text:
      case RECORD.truthOrError:
        [row, column, style] = [place(), place(), record.u16()];
        add(contentOf(record, style, workbook));
        break;
      case RECORD.shortNumbers:
        for ([row, column] = [place(), place()]; record.left > 2; column++)
          add(contentOf(record, (style = record.u16()), workbook));
        break;
      case RECORD.formulaText:
        add({ text: workbook.textIn(record, record.u16()) });
        break;
      case RECORD.row: {
        const number = place();
        if (record.skip(10).u16() & 0x20) sheet.hiddenRows.add(number);
        break;
      }
      case RECORD.columns: {
        const range: [number, number] = [place(), place()];
        if (record.skip(4).u16() & 1) sheet.hiddenColumns.push(range);
        break;
      }
      case RECORD.pane:
        sheet.pinnedRows.push(record.skip(2).u16());
        break;
      case RECORD.merges:
        for (let count = record.u16(); count > 0; count--) {
          const [top, bottom, left, right] = [place(), place(), place(), place()];
          sheet.merge(top, left, Math.max(bottom - top + 1, 1), Math.max(right - left + 1, 1));
        }
    }
  }
}

function workbookStream(bytes: Uint8Array): DataView {
  const streamOf = openCompoundFile(bytes);
  if (streamOf('encryptedpackage')) throw hasPassword();
  const stream = streamOf('workbook') ?? streamOf('book');
  if (!stream)
    throw unsupported(
      'This is an old Office file (.doc or .ppt), or a damaged one. Save it as .docx, .pptx or .xlsx.',
    );
  return new DataView(stream.buffer, 0, stream.length);
}

function* sheetsOf(view: DataView): Generator<Worksheet> {
  const workbook = new Workbook(view);
  if (new Set(workbook.sheets.map(({ start }) => start)).size < workbook.sheets.length)
    throw new RangeError();
  for (const { sheet, start, hasCells } of workbook.sheets) {
    if (hasCells) readCells(sheet, recordsFrom(view, start), workbook);
    yield sheet;
  }
}

export function readXls(bytes: Uint8Array, url: string): Snapshot {
  try {
    return snapshotOf('xls', url, (writer) => writeSheets(writer, sheetsOf(workbookStream(bytes))));
  } catch (error) {
    throw error instanceof RangeError ? damagedArchive('a part of it is missing') : error;
  }
}
