import { checkLimit, LIMITS, overLimit } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import { Flag, type DrawnGrid, type Snapshot } from './snapshot.ts';

interface Positioned {
  /** The position in document order. Descendants are `tree.nodes[index + 1 … end - 1]`. */
  readonly index: number;
  readonly end: number;
  readonly parent: ElementNode | null;
}

export interface ElementNode extends Positioned {
  readonly kind: 'element';
  /** As the document has it: lower case for HTML elements, with its prefix for XML. */
  readonly name: string;
  readonly flags: number;
  /** Names and values in turn. */
  readonly attributes: readonly string[];
  readonly children: TreeNode[];
}

export interface TextNode extends Positioned {
  readonly kind: 'text';
  readonly parent: ElementNode;
  readonly text: string;
}

export type TreeNode = ElementNode | TextNode;

/** A snapshot, linked up for selecting and reading. */
export interface Tree {
  readonly snapshot: Snapshot;
  readonly root: ElementNode;
  readonly nodes: readonly TreeNode[];
  /** The present value of form controls, by position. */
  readonly values: ReadonlyMap<number, string>;
}

function damaged(position: number): Refusal {
  return new Refusal(
    'bad_snapshot',
    'The snapshot is damaged. Capture the page again.',
    `nodes[${position}]`,
  );
}

const drawnGrids = new WeakMap<TreeNode, { grid: DrawnGrid; nodes: readonly TreeNode[] }>();

/** The measured list that the element stands for, with the nodes that its positions name. */
export const drawnGridOf = (element: ElementNode): ReturnType<typeof drawnGrids.get> =>
  drawnGrids.get(element);

const NO_ATTRIBUTES: readonly string[] = [];
const NO_CHILDREN: TreeNode[] = [];

export function buildTree(snapshot: Snapshot): Tree {
  const entries = snapshot.nodes;
  checkLimit('documentNodes', entries.length);
  const nodes: TreeNode[] = [];
  // Children gather here and are copied out, since a list that grows by `push` keeps room for 17.
  const gathered: TreeNode[] = [];
  let count = 0;
  const link = (parent: ElementNode | null, level: number): TreeNode => {
    const index = nodes.length;
    const entry = entries[index];
    if (typeof entry === 'string' && parent) {
      return (nodes[index] = { kind: 'text', index, end: index + 1, parent, text: entry });
    }
    if (typeof entry !== 'object') throw damaged(index);
    const end = entry[2];
    if (!(end > index && end <= (parent?.end ?? entries.length))) throw damaged(index);
    if (level > LIMITS.documentLevels) throw overLimit('documentLevels');
    const attributes = entry.length > 3 ? (entry.slice(3) as string[]) : NO_ATTRIBUTES;
    const element = {
      kind: 'element' as const,
      index,
      end,
      parent,
      name: entry[0],
      flags: entry[1],
      attributes,
      children: NO_CHILDREN,
    };
    nodes.push(element);
    const first = count;
    while (nodes.length < end) {
      const child = link(element, level + 1);
      gathered[count++] = child;
    }
    if (count > first) element.children = gathered.slice(first, count);
    count = first;
    return element;
  };
  const root = link(null, 1) as ElementNode;
  if (root.end < entries.length) throw damaged(root.end);
  for (const grid of snapshot.grids ?? []) {
    if (!nodes[grid.position]) throw damaged(grid.position);
    drawnGrids.set(nodes[grid.position]!, { grid, nodes });
  }
  return { snapshot, root, nodes, values: new Map(snapshot.values) };
}

export function isElement(node: TreeNode): node is ElementNode {
  return node.kind === 'element';
}

export function attributeOf(element: ElementNode, name: string): string | undefined {
  const { attributes } = element;
  for (let index = 0; index < attributes.length; index += 2) {
    if (attributes[index] === name) return attributes[index + 1];
  }
  return undefined;
}

export function isHidden(node: TreeNode): boolean {
  if (node.kind === 'element') return (node.flags & Flag.hidden) !== 0;
  const { parent } = node;
  // A closed <details> is shown itself, but its loose text is not.
  return isHidden(parent) || (parent.name === 'details' && attributeOf(parent, 'open') === undefined);
}

/** True also for the node itself. */
export function contains(ancestor: TreeNode, node: TreeNode): boolean {
  return node.index >= ancestor.index && node.index < ancestor.end;
}

/** The nearest element at or above `node` that passes the test. */
export function closest(node: TreeNode, test: (element: ElementNode) => boolean): ElementNode | undefined {
  let element = node.kind === 'text' ? node.parent : (node as ElementNode | null);
  while (element && !test(element)) element = element.parent;
  return element ?? undefined;
}

/** As the DOM's `textContent`: every descendant text, hidden or not, with nothing between. */
export function textContent(node: TreeNode): string {
  if (node.kind === 'text') return node.text;
  let text = '';
  for (const child of node.children) text += textContent(child);
  return text;
}

/** The page's title, or an option of a shown list. The browser shows these words, but not in the page's text. */
export function isLabel(node: TreeNode): boolean {
  if (node.kind !== 'element') return false;
  if (node.name === 'title') return node.parent?.name === 'head';
  const list = node.name === 'option' && closest(node, ({ name }) => name === 'select');
  return !!list && !isHidden(list) && attributeOf(node, 'hidden') === undefined;
}

export const shownChildren = ({ children }: ElementNode): ElementNode[] =>
  children.filter((child): child is ElementNode => isElement(child) && !isHidden(child));
