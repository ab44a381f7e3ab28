import type { ElementNode } from '../../tree/tree.ts';
import { childOf, childrenOf, isOn, attributeValue } from './parts.ts';

export interface WordStyle {
  name: string;
  headingLevel: number | undefined;
  bold: boolean;
  raised: boolean;
  /** For a table style: whether it sets the first row apart. */
  marksFirstRow: boolean;
}

const MAX_ANCESTORS = 20;

/** Outline levels count from 0, and 9 is body text. */
export function headingLevelOf(outline: ElementNode | undefined): number | undefined {
  const level = Number.parseInt(attributeValue(outline) ?? '', 10);
  return level >= 0 && level < 9 ? level + 1 : undefined;
}

/** Each style by its id, with what it takes from the styles that it is based on. */
export function readWordStyles(root: ElementNode | undefined): Map<string | undefined, WordStyle> {
  const elements = new Map(
    childrenOf(root, 'style').map((style) => [attributeValue(style, 'styleId') ?? '', style]),
  );
  const styles = new Map<string | undefined, WordStyle>();
  for (const [id, element] of elements) {
    const lineage = [element];
    for (let base; lineage.length < MAX_ANCESTORS; lineage.push(base)) {
      base = elements.get(attributeValue(childOf(lineage.at(-1), 'basedOn')) ?? '');
      if (!base) break;
    }
    const inherited = (...path: string[]): ElementNode | undefined =>
      lineage.map((style) => childOf(style, ...path)).find(Boolean);
    const name = attributeValue(childOf(element, 'name')) ?? id;
    const namedLevel = /^heading ([1-9])$/i.exec(name)?.[1];
    styles.set(id, {
      name,
      headingLevel: namedLevel ? Number(namedLevel) : headingLevelOf(inherited('pPr', 'outlineLvl')),
      bold: isOn(inherited('rPr', 'b')),
      raised: attributeValue(inherited('rPr', 'vertAlign')) === 'superscript',
      marksFirstRow: lineage.some((style) =>
        childrenOf(style, 'tblStylePr').some((part) => attributeValue(part, 'type') === 'firstRow'),
      ),
    });
  }
  return styles;
}
