// The size that a grid or list declares for screen readers, which it needs when it draws only some of its rows.
import { attributeOf, closest, isElement, type ElementNode, type Tree } from '../../tree/tree.ts';
import { figure } from '../../wording.ts';
import type { StatedCount } from '../signs.ts';

const numberAt = (element: ElementNode, name: string): number => Number(attributeOf(element, name) ?? NaN);
const isRow = (element: ElementNode): boolean =>
  element.name === 'tr' || attributeOf(element, 'role') === 'row';

function isHeader(row: ElementNode): boolean {
  const isTitle = (cell: ElementNode): boolean =>
    attributeOf(cell, 'role') === 'columnheader' || cell.children.filter(isElement).some(isTitle);
  const cells = row.children.filter(isElement);
  return (
    /^t(head|foot)$/.test(row.parent!.name) || cells.every(({ name }) => name === 'th') || cells.some(isTitle)
  );
}

/** `aria-rowcount` takes in the header rows, though some grids forget that. */
function dataRowCount({ nodes }: Tree, grid: ElementNode, rows: readonly ElementNode[]): number | undefined {
  const declared = numberAt(grid, 'aria-rowcount');
  const own = new Set(rows);
  const others: ElementNode[] = [];
  for (let index = grid.index + 1; index < grid.end; index++) {
    const node = nodes[index]!;
    if (!isElement(node) || !(own.has(node) || isRow(node))) continue;
    if (!own.has(node)) others.push(node);
    index = node.end - 1;
  }
  const headers = others.filter(isHeader);
  // A row that is drawn in a pinned and a scrolling part has the same index in both.
  const indexes = (some: readonly ElementNode[]): Set<number> =>
    new Set(some.map((row) => numberAt(row, 'aria-rowindex')).filter(Boolean));
  const isIndexed = indexes(rows.slice(0, 1)).size > 0;
  const drawn = isIndexed ? indexes([...rows, ...others]).size : rows.length + others.length;
  if (declared === rows.length) return declared;
  const firstIndex = numberAt(rows[0]!, 'aria-rowindex');
  const isUnsure = isIndexed && headers.length > 0 && !indexes(headers).size;
  if (isUnsure && firstIndex > headers.length + 1) return undefined;
  const total = declared - (isUnsure ? firstIndex - 1 : indexes(headers).size || headers.length);
  // With every row drawn, those that are no records are headings of groups, or were left out on purpose.
  return drawn >= declared && total !== rows.length ? undefined : total;
}

export function findAriaCount(tree: Tree, rows: readonly ElementNode[]): StatedCount | undefined {
  const first = rows[0]!;
  const grid = closest(first, (element) => numberAt(element, 'aria-rowcount') > 0);
  const item = [first, first.parent, ...first.children.filter(isElement).slice(0, 1)].find(
    (each) => each && numberAt(each, 'aria-setsize') > 0 && !attributeOf(each, 'aria-level'),
  );
  const isOwnItem = item && (item !== first.parent || rows[1]?.parent !== item);
  const total = grid
    ? dataRowCount(tree, grid, rows)
    : isOwnItem
      ? numberAt(item, 'aria-setsize')
      : undefined;
  return total && Number.isSafeInteger(total) && total >= rows.length
    ? { total, wording: `${figure(total)} rows` }
    : undefined;
}
