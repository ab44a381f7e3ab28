import { isWorkbook } from './kind.ts';
import { attributeOf, type ElementNode, type Tree } from './tree.ts';

/** What people call a `page` element of a PDF or an Office file. Other elements have no such name. */
export function pageLabel({ snapshot: { kind } }: Tree, element: ElementNode): string | undefined {
  if (element.name !== 'page' || ['html', 'xml', 'csv', 'json'].includes(kind)) return undefined;
  if (isWorkbook(kind)) return `Sheet “${attributeOf(element, 'name')}”`;
  return `${kind === 'pptx' ? 'Slide' : 'Page'} ${attributeOf(element, 'number')}`;
}
