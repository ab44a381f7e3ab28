/**
 * The tree that parse5 builds, with numbers for nodes. An element is made in the shape that a snapshot has for it,
 * and the links between nodes are kept in one typed array, so a large page leaves little behind to collect.
 */
import { html, type Token, type TreeAdapter, type TreeAdapterTypeMap } from 'parse5';
import { LIMITS, overLimit } from '../../limits.ts';
import { Flag, type SnapshotElement, type SnapshotNode } from '../../tree/snapshot.ts';

/** 0 is no node. */
export type NodeId = number;

type N = NodeId;
export type DomTypes = TreeAdapterTypeMap<N, N, N, N, N, N, N, N, N, N>;

const [PARENT, FIRST, LAST, PREVIOUS, NEXT, LINKS] = [0, 1, 2, 3, 4, 5];

export function attributeIn(element: SnapshotElement, name: string): string | undefined {
  for (let index = 3; index < element.length; index += 2)
    if (element[index] === name) return element[index + 1] as string;
  return undefined;
}

export class Dom implements TreeAdapter<DomTypes> {
  /** The names of the elements that have not ended. */
  readonly open: string[] = [];
  /** A document, a fragment and a comment have none. */
  readonly #contents: (SnapshotNode | undefined)[] = [undefined];
  readonly #templates = new Map<NodeId, NodeId>();
  /** The attribute names of `html` and `body`, to which a repeated tag adds. */
  readonly #adopted = new Map<NodeId, Set<unknown>>();
  #links: Int32Array;
  #mode = html.DOCUMENT_MODE.NO_QUIRKS;
  #counted = 0;

  /** `expected` is a guess at the number of nodes. */
  constructor(expected = 0) {
    this.#links = new Int32Array((Math.min(Math.ceil(expected), LIMITS.documentNodes) + 64) * LINKS);
  }

  get hasTemplates(): boolean {
    return this.#templates.size > 0;
  }

  contentOf(node: NodeId): SnapshotNode | undefined {
    return this.#contents[node];
  }

  element(node: NodeId): SnapshotElement {
    return this.#contents[node] as SnapshotElement;
  }

  isElementNode(node: NodeId): node is NodeId {
    return typeof this.#contents[node] === 'object';
  }

  getFirstChild(node: NodeId): NodeId {
    return this.#links[node * LINKS + FIRST]!;
  }

  nextSibling(node: NodeId): NodeId {
    return this.#links[node * LINKS + NEXT]!;
  }

  getParentNode(node: NodeId): NodeId | null {
    return this.#links[node * LINKS + PARENT] || null;
  }

  getChildNodes(node: NodeId): NodeId[] {
    const children: NodeId[] = [];
    for (let child = this.getFirstChild(node); child; child = this.nextSibling(child)) children.push(child);
    return children;
  }

  #create(content?: SnapshotNode): NodeId {
    if (this.#contents.push(content) * LINKS > this.#links.length) {
      const links = new Int32Array(this.#links.length * 2);
      links.set(this.#links);
      this.#links = links;
    }
    return this.#contents.length - 1;
  }

  createDocument = (): NodeId => this.#create();
  createDocumentFragment = (): NodeId => this.#create();

  createTextNode(text: string): NodeId {
    return this.#create(text);
  }

  // The parser's time grows with the square of the depth, and its memory with the nodes, so the limits are
  // checked while it runs.
  #count(): void {
    if (++this.#counted > LIMITS.documentNodes) throw overLimit('documentNodes');
  }

  createCommentNode(): NodeId {
    this.#count();
    return this.#create();
  }

  createElement(name: string, namespace: html.NS, attributes: Token.Attribute[]): NodeId {
    this.#count();
    const flags = namespace === html.NS.HTML ? 0 : namespace === html.NS.SVG ? Flag.svg : Flag.mathml;
    const element: SnapshotElement = [name, flags, 0];
    for (const { prefix, name, value } of attributes)
      element.push(prefix ? `${prefix}:${name}` : name, value);
    // A list that grew by `push` keeps room to spare, and its copy has none.
    return this.#create(attributes.length ? (element.slice() as SnapshotElement) : element);
  }

  onItemPush(node: NodeId): void {
    if (this.open.push(this.getTagName(node)) > LIMITS.documentLevels) throw overLimit('documentLevels');
  }

  onItemPop(node: NodeId): void {
    const name = this.getTagName(node);
    if (this.open.at(-1) === name) this.open.pop();
    else this.open.splice(this.open.lastIndexOf(name), 1);
  }

  /** The child before `next`, or with no `next` the last one. */
  #before(parent: NodeId, next: NodeId): NodeId {
    return this.#links[next ? next * LINKS + PREVIOUS : parent * LINKS + LAST]!;
  }

  #join(parent: NodeId, previous: NodeId, next: NodeId): void {
    this.#links[previous ? previous * LINKS + NEXT : parent * LINKS + FIRST] = next;
    this.#links[next ? next * LINKS + PREVIOUS : parent * LINKS + LAST] = previous;
  }

  insertBefore(parent: NodeId, node: NodeId, next: NodeId): void {
    this.#links[node * LINKS + PARENT] = parent;
    this.#join(parent, this.#before(parent, next), node);
    this.#join(parent, node, next);
  }

  appendChild(parent: NodeId, node: NodeId): void {
    this.insertBefore(parent, node, 0);
  }

  insertTextBefore(parent: NodeId, text: string, next: NodeId): void {
    const previous = this.#before(parent, next);
    const content = this.#contents[previous];
    if (typeof content === 'string') this.#contents[previous] = content + text;
    else this.insertBefore(parent, this.#create(text), next);
  }

  insertText(parent: NodeId, text: string): void {
    this.insertTextBefore(parent, text, 0);
  }

  detachNode(node: NodeId): void {
    const parent = this.getParentNode(node);
    if (parent) this.#join(parent, this.#before(parent, node), this.nextSibling(node));
    this.#links[node * LINKS + PARENT] = 0;
  }

  adoptAttributes(node: NodeId, attributes: Token.Attribute[]): void {
    const names = this.#adopted.get(node) ?? new Set(this.getAttrList(node).map(({ name }) => name));
    this.#adopted.set(node, names);
    for (const { name, value } of attributes)
      if (!names.has(name) && names.add(name)) this.element(node).push(name, value);
  }

  getAttrList(node: NodeId): Token.Attribute[] {
    const element = this.element(node);
    const attributes: Token.Attribute[] = [];
    for (let index = 3; index < element.length; index += 2)
      attributes.push({ name: element[index] as string, value: element[index + 1] as string });
    return attributes;
  }

  getTagName(node: NodeId): string {
    return this.element(node)[0];
  }

  getNamespaceURI(node: NodeId): html.NS {
    const flags = this.element(node)[1];
    return flags & Flag.svg ? html.NS.SVG : flags & Flag.mathml ? html.NS.MATHML : html.NS.HTML;
  }

  setTemplateContent = (node: NodeId, content: NodeId): void => void this.#templates.set(node, content);
  /** No node for a `template` of SVG's. */
  getTemplateContent = (node: NodeId): NodeId => this.#templates.get(node) ?? 0;
  setDocumentMode = (_: NodeId, mode: html.DOCUMENT_MODE): void => void (this.#mode = mode);
  getDocumentMode = (): html.DOCUMENT_MODE => this.#mode;
  isTextNode = (node: NodeId): node is NodeId => typeof this.#contents[node] === 'string';
  getTextNodeContent = (node: NodeId): string => this.#contents[node] as string;

  // A snapshot has no doctype, comments or source positions.
  setDocumentType(): void {}
  setNodeSourceCodeLocation(): void {}
  updateNodeSourceCodeLocation(): void {}
  getNodeSourceCodeLocation = (): undefined => undefined;
  isCommentNode = (node: NodeId): node is NodeId => node < 0;
  isDocumentTypeNode = this.isCommentNode;
  getCommentNodeContent = (): string => '';
  getDocumentTypeNodeName = (): string => '';
  getDocumentTypeNodePublicId = (): string => '';
  getDocumentTypeNodeSystemId = (): string => '';
}
