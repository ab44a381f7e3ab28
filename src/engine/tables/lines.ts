// A grid's rows as a reader sees them: what is shown, what is emphasised, and what kind of value a cell holds.
import { visibleText } from '../tree/mapped-text.ts';
import { isBlank } from '../tree/spaces.ts';
import { attributeOf, isHidden, type ElementNode, type Tree, type TreeNode } from '../tree/tree.ts';
import { roleOf, type Grid, type GridCell } from './grid.ts';

/** A row that shows something of its own. */
export interface Line {
  row: number;
  node: ElementNode;
  /** The cells that start in this row and are not blank. */
  cells: GridCell[];
}

/** A picture, a link or a filled control is content too: a field can read its attribute or value. */
function showsSomething(tree: Tree, cell: ElementNode): boolean {
  for (let index = cell.index + 1; index < cell.end; index++) {
    const node = tree.nodes[index]!;
    if (isHidden(node)) continue;
    if (node.kind === 'text') {
      if (!isBlank(node.text)) return true;
    } else if (node.name === 'img' ? !isSpacer(node) : attributeOf(node, 'href') || isFilled(tree, node)) {
      return true;
    }
  }
  return false;
}

const isSpacer = (image: ElementNode): boolean =>
  ['width', 'height'].some((side) => Number.parseInt(attributeOf(image, side) ?? '', 10) <= 1);

const isFilled = (tree: Tree, control: ElementNode): boolean =>
  !['', 'false'].includes(tree.values.get(control.index) ?? '');

export function linesOf(tree: Tree, { slots, rowNodes }: Grid): Line[] {
  const lines: Line[] = [];
  for (const [row, node] of rowNodes.entries()) {
    const cells = slots[row]!.filter(
      (cell, column): cell is GridCell =>
        cell?.row === row && cell.column === column && showsSomething(tree, cell.node),
    );
    if (cells.length) lines.push({ row, node, cells });
  }
  return lines;
}

// A cell is asked for its text several times, and once for each slot. Only the costly ones are remembered.
const knownTexts = new WeakMap<ElementNode, string>();
const FEW_NODES = 8;

export function textOf(cell: GridCell | undefined): string {
  if (!cell) return '';
  const { node, rowSpan, columnSpan } = cell;
  if (rowSpan * columnSpan === 1 && node.end - node.index <= FEW_NODES) return visibleText(node);
  return knownTexts.get(node) ?? knownTexts.set(node, visibleText(node)).get(node)!;
}

export function isColumnHeader({ node }: GridCell): boolean {
  const role = roleOf(node);
  const scope = attributeOf(node, 'scope')?.toLowerCase();
  if (role === 'columnheader' || scope === 'col') return true;
  return node.name === 'th' && role !== 'rowheader' && scope !== 'row';
}

const BOLD_NAMES = /^(b|strong|th|h[1-6])$/;
const BOLD_STYLE = /font-weight\s*:\s*(bold|[6-9]00)/i;
const HEADING_CLASS = /head|bold/i;

function isBold(element: ElementNode): boolean {
  return (
    BOLD_NAMES.test(element.name) ||
    BOLD_STYLE.test(attributeOf(element, 'style') ?? '') ||
    HEADING_CLASS.test(attributeOf(element, 'class') ?? '')
  );
}

function isAllBold(node: TreeNode): boolean {
  if (node.kind === 'text') return isHidden(node) || isBlank(node.text);
  return isBold(node) || node.children.every(isAllBold);
}

export function isEmphasised({ node, cells }: Line): boolean {
  return isBold(node) || cells.every((cell) => isAllBold(cell.node));
}

/** Header text without what varies from one visit to the next: letter case, spacing and sort arrows. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}\p{Co}\ufe0e↑↓↕⇅⇵⇧⇩▲△▴▵▼▽▾▿⬆⬇⬍🔼🔽]|\ufe0f/gu, '');
}
