// A grid of plain elements where nothing was measured, as in a saved page or with a single row. Its header is known
// by the names that a definition asks for, and its cells by their order.
import { visibleText } from '../tree/mapped-text.ts';
import { contains, isElement, type ElementNode, type Tree, shownChildren } from '../tree/tree.ts';
import { isRow, layOut, type Grid } from './grid.ts';
import { hasMost } from './header.ts';

const LEAST_COLUMNS = 3;
/** The header is looked for among so many of the first nodes. */
const HEADER_REACH = 2000;

/** Undefined unless each row has exactly one element for each header, since any other could be misplaced. */
export function layOutPlain(tree: Tree, root: ElementNode, headers: readonly string[]): Grid | undefined {
  const inside = tree.nodes.slice(root.index + 1, root.end).filter(isElement);
  const header = inside.slice(0, HEADER_REACH).find((each) => {
    const names = shownChildren(each);
    return names.length >= LEAST_COLUMNS && hasMost(names.map(visibleText), headers);
  });
  if (!header) return undefined;
  if (isRow(header)) return layOut(root);
  const width = shownChildren(header).length;
  const rowNodes = [header];
  const addRows = (element: ElementNode): boolean => {
    if (element === header || !visibleText(element)) return true;
    const children = shownChildren(element);
    const holdsRows = children.some(
      (child) => contains(child, header) || shownChildren(child).length === width,
    );
    if (children.length === width && !holdsRows) return rowNodes.push(element) > 0;
    return children.length > 0 && children.every(addRows);
  };
  if (!addRows(root)) return undefined;
  const slots = rowNodes.map((element, row) =>
    shownChildren(element).map((node, column) => ({ node, row, column, rowSpan: 1, columnSpan: 1 })),
  );
  return { table: root, rowNodes, slots, headerRowCount: 1 };
}
