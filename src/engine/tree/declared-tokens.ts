// The tokens that a page declares as such, in a meta tag, a hidden field or an attribute's name.
import { mayBeToken } from '../token-values.ts';
import { attributeOf, isHidden, type ElementNode, type Tree } from './tree.ts';

const TOKEN_NAME =
  /[cx]srf|token|nonce|secret|session|auth(?!or)|authori[sz]|api.?key|viewstate|signature|sectok|sesskey/i;

export const isHiddenHolder = (element: ElementNode): boolean =>
  element.name === 'meta' || (element.name === 'input' && isHidden(element));

/** A meta tag or a hidden field whose name says that it holds a token. */
export function isTokenHolder(element: ElementNode): boolean {
  if (!isHiddenHolder(element)) return false;
  const label = ['name', 'id', 'property', 'http-equiv'].map((each) => attributeOf(element, each)).join();
  return TOKEN_NAME.test(label) && !/param|header/i.test(label);
}

export const heldBy = (tree: Tree, element: ElementNode): string[] =>
  [attributeOf(element, 'content'), attributeOf(element, 'value'), tree.values.get(element.index)].filter(
    mayBeToken,
  );

export function declaredBy(tree: Tree, element: ElementNode): string[] {
  const { attributes } = element;
  const own = attributes.filter(
    (text, at) => at % 2 === 1 && TOKEN_NAME.test(attributes[at - 1]!) && mayBeToken(text),
  );
  return isTokenHolder(element) ? [...own, ...heldBy(tree, element)] : own;
}

export const declaredTokens = (tree: Tree): string[] =>
  tree.nodes.flatMap((node) => (node.kind === 'element' ? declaredBy(tree, node) : []));
