// Name tests as Chrome has them. In HTML a plain name finds HTML elements in any letter case, and no SVG.
import type { ElementNode, Tree } from '../../tree/tree.ts';
import {
  attributeLocalName,
  attributeNamespace,
  elementNamespace,
  isForeign,
  isXml,
  localName,
  XHTML_NAMESPACE,
} from '../names.ts';
import { DOCUMENT, elementAt, isAttribute } from './nodes.ts';
import type { NameTest, NodeTest } from './syntax.ts';

export type Accept = (node: number) => boolean;

function elementTest({ local, namespace }: NameTest, tree: Tree): (element: ElementNode) => boolean {
  if (local === '*') return (element) => !namespace || elementNamespace(tree, element) === namespace;
  if (!isXml(tree) && (!namespace || namespace === XHTML_NAMESPACE)) {
    const lower = local.toLowerCase();
    return (element) => element.name === lower && !isForeign(element);
  }
  return (element) =>
    element.name.endsWith(local) &&
    localName(tree, element.name) === local &&
    elementNamespace(tree, element) === (namespace ?? '');
}

/** For every axis but `attribute`. */
export function nodeTest(test: NodeTest, tree: Tree): Accept {
  if (test === 'node' || test === 'nothing') return () => test === 'node';
  if (test === 'text')
    return (node) => node !== DOCUMENT && !isAttribute(node) && tree.nodes[node]!.kind === 'text';
  const named = elementTest(test, tree);
  return (node) => {
    const element = elementAt(tree, node);
    return element !== undefined && named(element);
  };
}

export function attributeTest(test: NodeTest, tree: Tree): (element: ElementNode, name: string) => boolean {
  if (test === 'text' || test === 'nothing') return () => false;
  const xml = isXml(tree);
  const isDeclaration = (element: ElementNode, name: string): boolean =>
    (xml || isForeign(element)) && /^xmlns(:|$)/.test(name);
  const { local, namespace } = test === 'node' ? { local: '*' } : test;
  if (namespace) {
    return (element, name) =>
      attributeNamespace(tree, element, name) === namespace &&
      (local === '*' || attributeLocalName(tree, element, name) === local);
  }
  if (local === '*') return (element, name) => !isDeclaration(element, name);
  if (local === 'xmlns') return (element, name) => name === local && !isDeclaration(element, name);
  const lower = xml ? local : local.toLowerCase();
  return (element, name) => name === (isForeign(element) ? local : lower);
}
