// As much of a DOM as the `xpath` package needs, over our tree. Everything is linked beforehand, to its advantage.
import {
  attributeLocalName,
  attributeNamespace,
  elementNamespace,
  isForeign,
  isXml,
  localName,
} from '../../src/engine/select/names.ts';
import type { Tree, TreeNode } from '../../src/engine/tree/tree.ts';

class DomNode {
  parentNode: DomNode | null = null;
  firstChild: DomNode | null = null;
  nextSibling: DomNode | null = null;
  previousSibling: DomNode | null = null;
  ownerDocument: DomNode | null = null;
  ownerElement: DomNode | null = null;
  documentElement: DomNode | null = null;
  readonly childNodes: DomNode[] = [];
  readonly attributes = Object.assign([] as DomNode[], {
    item: (at: number): DomNode | undefined => this.attributes[at],
  });

  constructor(
    readonly order: number,
    readonly nodeType: number,
    readonly nodeName: string,
    readonly nodeValue: string | null = null,
    readonly localName: string | null = null,
    readonly namespaceURI: string | null = null,
  ) {}

  get name(): string {
    return this.nodeName;
  }

  get value(): string | null {
    return this.nodeValue;
  }

  getAttribute(name: string): string | null {
    return this.attributes.find(({ nodeName }) => nodeName === name)?.nodeValue ?? null;
  }

  getAttributeNS(namespace: string, name: string): string | null {
    return (
      this.attributes.find((each) => each.namespaceURI === namespace && each.localName === name)?.nodeValue ??
      null
    );
  }

  compareDocumentPosition(other: DomNode): number {
    return other.order < this.order ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  }
}

/** Returns the root element. */
export function treeAsDom(tree: Tree): Node {
  let order = 0;
  const owner = new DomNode(order++, Node.DOCUMENT_NODE, '#document');
  function append(parent: DomNode, source: TreeNode): DomNode {
    const node =
      source.kind === 'text'
        ? new DomNode(order++, Node.TEXT_NODE, '#text', source.text)
        : new DomNode(
            order++,
            Node.ELEMENT_NODE,
            source.name,
            null,
            localName(tree, source.name),
            isXml(tree) || isForeign(source) ? elementNamespace(tree, source) || null : null,
          );
    Object.assign(node, {
      parentNode: parent,
      ownerDocument: owner,
      previousSibling: parent.childNodes.at(-1) ?? null,
    });
    if (node.previousSibling) node.previousSibling.nextSibling = node;
    parent.firstChild ??= node;
    parent.childNodes.push(node);
    if (source.kind === 'text') return node;
    for (let slot = 0; slot < source.attributes.length; slot += 2) {
      const name = source.attributes[slot]!;
      const attribute = new DomNode(
        order++,
        Node.ATTRIBUTE_NODE,
        name,
        source.attributes[slot + 1],
        attributeLocalName(tree, source, name),
        attributeNamespace(tree, source, name) || null,
      );
      node.attributes.push(Object.assign(attribute, { ownerElement: node, ownerDocument: owner }));
    }
    for (const child of source.children) append(node, child);
    return node;
  }
  owner.documentElement = append(owner, tree.root);
  return owner.documentElement as unknown as Node;
}
