import type { ElementNode } from '../../tree/tree.ts';
import { attributeValue, childOf, childrenOf, countOf, isOn } from '../office/parts.ts';
import { builtInPattern, compileFormat, type NumberFormat } from './number-formats.ts';

export interface CellStyle {
  bold: boolean;
  show: NumberFormat;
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
      show: compileFormat(patterns.get(id) || builtInPattern(id), from1904),
    };
  };
  return (index) => styles.get(index) ?? styles.set(index, styleOf(formats[index])).get(index)!;
}
