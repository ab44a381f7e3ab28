import { serialize, serializeOuter, type TreeAdapter, type TreeAdapterTypeMap, html } from 'parse5';
import { Flag } from './snapshot.ts';
import type { ElementNode, TextNode, TreeNode } from './tree.ts';

type Nodes = TreeAdapterTypeMap<
  TreeNode,
  ElementNode,
  TreeNode,
  never,
  ElementNode,
  ElementNode,
  never,
  TextNode,
  ElementNode,
  never
>;

// The part of parse5's adapter that its serializer calls.
const adapter: Partial<TreeAdapter<Nodes>> = {
  isElementNode: (node) => node.kind === 'element',
  isTextNode: (node) => node.kind === 'text',
  getTagName: (element) => element.name,
  getNamespaceURI: ({ flags }) => (flags & (Flag.svg | Flag.mathml) ? html.NS.SVG : html.NS.HTML),
  getAttrList: ({ attributes }) =>
    attributes.flatMap((name, index) => (index % 2 ? [] : { name, value: attributes[index + 1]! })),
  getChildNodes: (element) => element.children,
  getTemplateContent: (element) => element,
  getParentNode: (node) => node.parent,
  getTextNodeContent: (node) => node.text,
};

/** The markup inside an element. A snapshot has no comments, so neither has this. */
export function innerHtml(element: ElementNode): string {
  return serialize<Nodes>(element, { treeAdapter: adapter as TreeAdapter<Nodes> });
}

export function outerHtml(element: ElementNode): string {
  return serializeOuter<Nodes>(element, { treeAdapter: adapter as TreeAdapter<Nodes> });
}
