/**
 * To XPath a node is a number, so that document order is the order of numbers: an element or a text is its
 * position in the tree, the document is -1, and an attribute is its element's position plus a fraction.
 */
import type { Target } from '../../tree/path.ts';
import type { ElementNode, Tree } from '../../tree/tree.ts';
import { wholeText } from '../whole-text.ts';

export const DOCUMENT = -1;

/** A power of two, so that the fractions are exact. */
const SLOTS = 2 ** 28;

export const isAttribute = (node: number): boolean => !Number.isInteger(node);

/** `slot` is where the attribute's name stands in `element.attributes`. */
export const attributeNode = (element: ElementNode, slot: number): number =>
  element.index + (slot + 1) / SLOTS;

const slotOf = (attribute: number): number => (attribute - Math.floor(attribute)) * SLOTS - 1;

export const ownerOf = (tree: Tree, attribute: number): ElementNode =>
  tree.nodes[Math.floor(attribute)] as ElementNode;

export const attributeName = (tree: Tree, attribute: number): string =>
  ownerOf(tree, attribute).attributes[slotOf(attribute)]!;

export function elementAt(tree: Tree, node: number): ElementNode | undefined {
  const found = node === DOCUMENT || isAttribute(node) ? undefined : tree.nodes[node]!;
  return found?.kind === 'element' ? found : undefined;
}

export function parentOf(tree: Tree, node: number): number | undefined {
  if (node === DOCUMENT) return undefined;
  return isAttribute(node) ? Math.floor(node) : (tree.nodes[node]!.parent?.index ?? DOCUMENT);
}

/** The first position that is neither before the node nor inside it. */
export function endOf(tree: Tree, node: number): number {
  if (node === DOCUMENT) return tree.nodes.length;
  return isAttribute(node) ? Math.ceil(node) : tree.nodes[node]!.end;
}

export function stringValue(tree: Tree, node: number): string {
  if (isAttribute(node)) return ownerOf(tree, node).attributes[slotOf(node) + 1]!;
  const found = tree.nodes[Math.max(node, 0)]!;
  if (found.kind === 'text') return found.text;
  const only = found.children.length === 1 ? found.children[0]! : undefined;
  if (only?.kind === 'text') return only.text;
  const { text, starts } = wholeText(tree);
  return text.slice(starts[found.index], starts[found.end]);
}

/** The document has no place of its own in the tree: the root element, which has the same text, stands in. */
export function targetOf(tree: Tree, node: number): Target {
  if (isAttribute(node)) return { node: ownerOf(tree, node), attribute: attributeName(tree, node) };
  return { node: tree.nodes[Math.max(node, 0)]! };
}
