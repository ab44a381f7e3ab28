import { contains, isElement, type ElementNode } from '../../tree/tree.ts';
import { writtenText } from './candidates.ts';
import type { Scope } from './field-selector.ts';
import { xpathString } from '../page-index/anchors.ts';
import { siblingElement } from '../page-index/relations.ts';
import type { Member } from '../page-index/slots.ts';

/** The cell above a column in a list that is laid out as a table without being marked as one. */
export function headerCellOf({ pageIndex, items }: Scope, { row, element }: Member): ElementNode | undefined {
  const item = items[row]![0]!;
  const [first] = items[0]!;
  const cells = item.children.filter(isElement);
  let header = siblingElement(first!, -1) ?? (first!.parent && siblingElement(first!.parent, -1));
  while (header && header.children.filter(isElement).length === 1) header = header.children.find(isElement);
  const names = header?.children.filter(isElement) ?? [];
  if (
    cells.length < 3 ||
    names.length !== cells.length ||
    names.some(
      (name, at) =>
        pageIndex.textNodeCount(name) > 1 ||
        name.name.replace('th', 'td') !== cells[at]!.name.replace('th', 'td') ||
        pageIndex.textLength(name) > 30 ||
        /\d\d/.test(pageIndex.text(name)),
    )
  )
    return undefined;
  const cell = names[cells.findIndex((each) => contains(each, element))];
  return cell && /\p{L}/u.test(pageIndex.text(cell)) ? cell : undefined;
}

/** An XPath test that the page still has this header in this place. */
export function headerTest(cell: ElementNode): string {
  const { name, children } = cell.parent!;
  const place = children.filter(isElement).indexOf(cell) + 1;
  return `//${/^[a-z\d-]+$/.test(name) ? name : '*'}/*[${place}][normalize-space()=${xpathString(writtenText(cell))}]`;
}
