// The cells of one XLSX sheet, read as a stream.
import { checkLimit } from '../../limits.ts';
import { isBlank } from '../../tree/spaces.ts';
import { damagedArchive } from '../unpack.ts';
import type { XmlListener } from '../xml.ts';
import { countOf, isTrue, type Parts } from '../office/parts.ts';
import { isoDateContent } from './number-formats.ts';
import { truthContent, type CellContent, type Range, type Worksheet } from './sheet.ts';
import type { CellStyle } from './xlsx-styles.ts';

export interface Workbook {
  strings: string[];
  styleAt(index: number): CellStyle;
}

const columnOf = (letters: string): number =>
  Array.from(letters.toUpperCase()).reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);

export function rangeOf(reference = ''): Range | undefined {
  const match = /^\$?([a-z]{1,3})\$?(\d+)(?::\$?([a-z]{1,3})\$?(\d+))?$/i.exec(reference);
  if (!match) return undefined;
  const [top, left] = [Number(match[2]), columnOf(match[1]!)];
  return {
    top,
    left,
    bottom: Math.max(top, Number(match[4] ?? 0)),
    right: Math.max(left, columnOf(match[3] ?? '')),
  };
}

/** Excel writes a character that XML cannot hold as `_x000D_`. */
const unescape = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Gathers the text of `t`, `v` and `f` elements, without the pronunciation guides of Japanese text. */
function gathering(
  open: (name: string, attribute: (name: string) => string | undefined) => void,
  close: (name: string, gathered: { text: string; formula: string | undefined }) => void,
): XmlListener {
  let gathered = { text: '', formula: undefined as string | undefined };
  let inside = '';
  let inGuide = false;
  return {
    open({ local, attributes }) {
      if (local === 'c' || local === 'si') gathered = { text: '', formula: undefined };
      else if (local === 'rPh') inGuide = true;
      inside = local;
      open(local, (name) => attributes[name]?.value);
    },
    text(text) {
      if (inside === 'v' || (inside === 't' && !inGuide)) gathered.text += text;
      else if (inside === 'f') gathered.formula = (gathered.formula ?? '') + text;
    },
    close({ local }) {
      if (local === 'rPh') inGuide = false;
      inside = '';
      close(local, gathered);
    },
  };
}

export function readSharedStrings(parts: Parts, path: string): string[] {
  const strings: string[] = [];
  const close = (name: string, { text }: { text: string }): void => {
    if (name === 'si') checkLimit('documentNodes', strings.push(unescape(text)));
  };
  parts.scan(
    path,
    gathering(() => {}, close),
  );
  return strings;
}

function shown(workbook: Workbook, type: string, style: CellStyle, stored: string): CellContent {
  if (type === 'b') return truthContent(isTrue(stored.trim()));
  if (type === 'n' && Number.isFinite(Number(stored))) return style.show(Number(stored));
  if (type === 'd') return isoDateContent(stored);
  const text = type === 's' ? workbook.strings[Number(stored)] : unescape(stored);
  if (text === undefined) throw damagedArchive(`shared text ${stored} is missing`);
  return { text };
}

export function readCells(sheet: Worksheet, parts: Parts, path: string, workbook: Workbook): void {
  let [row, column, type, styleIndex] = [0, 0, 'n', 0];
  const open = (name: string, attribute: (name: string) => string | undefined): void => {
    if (name === 'c') {
      const place = rangeOf(attribute('r'));
      [row, column] = [place?.top ?? row, place?.left ?? column + 1];
      [type, styleIndex] = [attribute('t') ?? 'n', countOf(attribute('s'))];
    } else if (name === 'row') {
      [row, column] = [countOf(attribute('r')) || row + 1, 0];
      if (isTrue(attribute('hidden'))) sheet.hiddenRows.add(row);
    } else if (name === 'col' && isTrue(attribute('hidden'))) {
      sheet.hiddenColumns.push([countOf(attribute('min')), countOf(attribute('max'))]);
    } else if (name === 'pane' && attribute('state')?.startsWith('frozen')) {
      sheet.pinnedRows.push(countOf(attribute('ySplit')));
    } else if (name === 'autoFilter' || name === 'mergeCell') {
      const range = rangeOf(attribute('ref'));
      if (range && name === 'autoFilter') sheet.pinnedRows.push(range.top);
      else if (range) sheet.merges.push(range);
    }
  };
  const listener = gathering(open, (name, { text: stored, formula }) => {
    if (name !== 'c') return;
    const style = workbook.styleAt(styleIndex);
    // A formula that no program has calculated yet is shown as such, so that it does not pass for a blank.
    const uncalculated = formula && type === 'n' ? `=${formula}` : '';
    const content = isBlank(stored) ? { text: uncalculated } : shown(workbook, type, style, stored);
    sheet.add(row, column, content, style.bold);
  });
  parts.scan(path, listener);
}
