// A table that scrolls often keeps its header in another table, which stands still above it.
import { visibleText } from '../tree/mapped-text.ts';
import { isElement, isHidden, type ElementNode, type TreeNode } from '../tree/tree.ts';

/** How many wrappers may stand around the table of rows, and around that of the header. */
const MAX_WRAPPERS = 5;
/** A header is small, and whatever is larger need not be looked into. */
const MAX_HEADER_NODES = 5000;

const showsWords = (node: TreeNode): boolean =>
  node.end - node.index > MAX_HEADER_NODES ? !isHidden(node) : visibleText(node) !== '';

/** The table that holds all the words which stand right before `table`. */
export function tableAbove(
  table: ElementNode,
  isTable: (element: ElementNode) => boolean,
): ElementNode | undefined {
  let before: TreeNode | undefined;
  for (let inner = table, level = 0; !before && inner.parent && level < MAX_WRAPPERS; level++) {
    const { index } = inner;
    before = inner.parent.children.findLast((each) => each.index < index && showsWords(each));
    inner = inner.parent;
  }
  for (let level = 0; before && isElement(before) && level < MAX_WRAPPERS; level++) {
    if (before.end - before.index > MAX_HEADER_NODES) return undefined;
    if (isTable(before)) return before;
    const worded: TreeNode[] = before.children.filter(showsWords);
    before = worded.length === 1 ? worded[0] : undefined;
  }
  return undefined;
}
