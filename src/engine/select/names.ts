// A snapshot keeps names as they were written. Their namespaces are worked out here, when a query asks.
import { Flag } from '../tree/snapshot.ts';
import { attributeOf, closest, type ElementNode, type Tree } from '../tree/tree.ts';

export const XHTML_NAMESPACE = 'http://www.w3.org/1999/xhtml';
export const XML_NAMESPACE = 'http://www.w3.org/XML/1998/namespace';

/** The only prefixes that the HTML parser knows, and only on the attributes of SVG and MathML elements. */
const FOREIGN_PREFIXES = new Map([
  ['xml', XML_NAMESPACE],
  ['xlink', 'http://www.w3.org/1999/xlink'],
]);

export const isXml = (tree: Tree): boolean => tree.snapshot.kind === 'xml';

export const isForeign = ({ flags }: ElementNode): boolean => (flags & (Flag.svg | Flag.mathml)) !== 0;

/** In HTML a colon is an ordinary letter of a name, as in `<o:p>`. */
export function localName(tree: Tree, name: string): string {
  return isXml(tree) ? withoutPrefix(name) : name;
}

export const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1);

const prefixOf = (name: string): string => name.slice(0, Math.max(name.indexOf(':'), 0));

function inheritedAttribute(element: ElementNode, name: string): string | undefined {
  const owner = closest(element, (each) => attributeOf(each, name) !== undefined);
  return owner && attributeOf(owner, name);
}

function declaredNamespace(element: ElementNode, prefix: string): string {
  if (prefix === 'xml') return XML_NAMESPACE;
  return inheritedAttribute(element, prefix ? `xmlns:${prefix}` : 'xmlns') ?? '';
}

/** The empty string is no namespace. */
export function elementNamespace(tree: Tree, element: ElementNode): string {
  if (isXml(tree)) return declaredNamespace(element, prefixOf(element.name));
  if (element.flags & Flag.svg) return 'http://www.w3.org/2000/svg';
  return element.flags & Flag.mathml ? 'http://www.w3.org/1998/Math/MathML' : XHTML_NAMESPACE;
}

export function attributeNamespace(tree: Tree, element: ElementNode, name: string): string {
  const prefix = prefixOf(name);
  if (!prefix) return '';
  if (isXml(tree)) return declaredNamespace(element, prefix);
  return (isForeign(element) && FOREIGN_PREFIXES.get(prefix)) || '';
}

export function attributeLocalName(tree: Tree, element: ElementNode, name: string): string {
  return attributeNamespace(tree, element, name) ? withoutPrefix(name) : name;
}

/** Whether the nearest of the attributes named, at or above an element, gives this language or a kind of it. */
export function isInLanguage(element: ElementNode, language: string, attributes: readonly string[]): boolean {
  for (let each: ElementNode | null = element; each; each = each.parent) {
    for (const name of attributes) {
      const tag = attributeOf(each, name);
      if (tag !== undefined) return `${tag}-`.toLowerCase().startsWith(`${language}-`.toLowerCase());
    }
  }
  return false;
}
