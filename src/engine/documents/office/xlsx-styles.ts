// How a workbook's cell formats show a number.
import { format, getFormatDateInfo, getFormatFromId, isDateFormat, isValidFormat } from 'numfmt';
import type { ElementNode } from '../../tree/tree.ts';
import { childOf, childrenOf, countOf, isOn, attributeValue } from './parts.ts';

export interface ShownNumber {
  text: string;
  /** What is stored: the number with all its digits, or the date in ISO 8601. */
  value: string;
}

export interface CellStyle {
  bold: boolean;
  show(stored: number): ShownNumber;
}

const DAYS_FROM_1900_TO_1904 = 1462;
const ISO_DATE = 'yyyy-mm-dd';

/** The built-in short date has no one spelling: Excel takes it from each reader's computer. */
function builtInPattern(id: number): string {
  return (id < 60 ? getFormatFromId(id) : 'General')
    .replace('m/d/yyyy h:mm', `${ISO_DATE} hh:mm`)
    .replace('m/d/yyyy', ISO_DATE);
}

/** The 15 digits that Excel keeps. A narrow column would show 4.00638E+12 for an article number. */
const inFull = (stored: number): string => String(Number(stored.toPrecision(15)));

function showAs(pattern: string, from1904: boolean): CellStyle['show'] {
  if (/^(general|@)$/i.test(pattern) || !isValidFormat(pattern))
    return (stored) => ({ text: inFull(stored), value: inFull(stored) });
  if (!isDateFormat(pattern)) {
    // A currency's language tag picks its symbol. It does not change the separators, which stay alike in a sheet.
    const plain = pattern.replace(/\[\$([^\]-]*)-[^\]]*\]/g, (_, symbol: string) =>
      symbol ? `[$${symbol}]` : '',
    );
    return (stored) => ({ text: format(plain, stored).trim(), value: inFull(stored) });
  }
  const { year, month, day, hours } = getFormatDateInfo(pattern);
  const hasDay = year || month || day;
  return (stored) => {
    const serial = stored + (from1904 && hasDay ? DAYS_FROM_1900_TO_1904 : 0);
    const iso = hours ? `${ISO_DATE}"T"hh:mm:ss` : ISO_DATE;
    return { text: format(pattern, serial).trim(), value: format(hasDay ? iso : '[hh]:mm:ss', serial) };
  };
}

/** Returns the style for a cell's `s` attribute. */
export function readCellStyles(
  root: ElementNode | undefined,
  from1904: boolean,
): (index: number) => CellStyle {
  const patterns = new Map(
    childrenOf(childOf(root, 'numFmts'), 'numFmt').map((each) => [
      countOf(attributeValue(each, 'numFmtId')),
      attributeValue(each, 'formatCode'),
    ]),
  );
  const fonts = childrenOf(childOf(root, 'fonts'));
  const formats = childrenOf(childOf(root, 'cellXfs'), 'xf');
  const styles = new Map<number, CellStyle>();
  const styleOf = (element: ElementNode | undefined): CellStyle => {
    const id = countOf(attributeValue(element, 'numFmtId'));
    return {
      bold: isOn(childOf(fonts[countOf(attributeValue(element, 'fontId'))], 'b')),
      show: showAs(patterns.get(id) || builtInPattern(id), from1904),
    };
  };
  return (index) => styles.get(index) ?? styles.set(index, styleOf(formats[index])).get(index)!;
}
