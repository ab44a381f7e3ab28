// The tokens that a page declares as such. Blanking does not depend on them: they only find copies in what is kept.
import { attributeOf, isHidden, type ElementNode, type Tree } from '../../tree/tree.ts';
import { filled } from './masks.ts';

const TOKEN_NAME =
  /[cx]srf|token|nonce|secret|session|auth(?!or)|authori[sz]|api.?key|viewstate|signature|sectok|sesskey/i;
/** A shorter value may stand elsewhere by chance. */
const SHORTEST = 8;
const LONG_WORDS = new RegExp(`\\S{${SHORTEST},}`, 'g');

/** A meta tag or a hidden field whose name says that it holds a token. */
export function isTokenHolder(element: ElementNode): boolean {
  if (element.name !== 'meta' && !(element.name === 'input' && isHidden(element))) return false;
  const label = ['name', 'id', 'property', 'http-equiv'].map((each) => attributeOf(element, each)).join();
  return TOKEN_NAME.test(label) && !/param|header/i.test(label);
}

export const mayBeToken = (value: string | undefined): value is string =>
  !!value && value.length >= SHORTEST && !/\s|^[a-z]+$/.test(value);

function declaredBy(tree: Tree, element: ElementNode): (string | undefined)[] {
  const { attributes, index } = element;
  const own = attributes.filter((_, at) => at % 2 === 1 && TOKEN_NAME.test(attributes[at - 1]!));
  if (!isTokenHolder(element)) return own;
  return [...own, attributeOf(element, 'content'), attributeOf(element, 'value'), tree.values.get(index)];
}

export class Tokens {
  /** By their first characters, since a page may have one for each row. */
  readonly #byStart = new Map<string, Set<string>>();

  constructor(tree: Tree) {
    for (const node of tree.nodes) {
      for (const token of node.kind === 'element' ? declaredBy(tree, node) : []) {
        if (!mayBeToken(token)) continue;
        const start = token.slice(0, SHORTEST);
        this.#byStart.set(start, (this.#byStart.get(start) ?? new Set()).add(token));
      }
    }
  }

  scrub(text: string): string {
    if (!this.#byStart.size || text.length < SHORTEST) return text;
    return text.replace(LONG_WORDS, (word) => {
      for (let at = 0; at + SHORTEST <= word.length; at++) {
        for (const token of this.#byStart.get(word.slice(at, at + SHORTEST)) ?? [])
          if (word.startsWith(token, at))
            word = word.slice(0, at) + filled(token, '*') + word.slice(at + token.length);
      }
      return word;
    });
  }

  areIn(text: string): boolean {
    return this.scrub(text) !== text;
  }
}
