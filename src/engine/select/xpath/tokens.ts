import { XPathFault } from './syntax.ts';

const NAME = String.raw`[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}_.·-]*`;
const TOKEN = new RegExp(
  String.raw`"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|${NAME}(?::(?:${NAME}|\*))?|::|//|\.\.|[!<>]=|[^ \t\r\n]`,
  'gu',
);

/** Parsing and evaluating both recurse, and this keeps them well within the stack. */
const MAX_TOKENS = 2000;

export const isName = (token: string): boolean => /^[\p{L}\p{Nl}_]/u.test(token);
export const isString = (token: string): boolean => /^["']./s.test(token);
export const isNumber = (token: string): boolean => /^\.?\d/.test(token);

/** Past the end, every token is the empty string. */
export class Tokens {
  readonly #matches: RegExpExecArray[];
  #at = 0;

  constructor(expression: string) {
    this.#matches = [...expression.matchAll(TOKEN)];
    if (this.#matches.length > MAX_TOKENS)
      throw new XPathFault(`It is over the limit of ${MAX_TOKENS} names, values and signs. Split it`);
  }

  peek(ahead = 0): string {
    return this.#matches[this.#at + ahead]?.[0] ?? '';
  }

  next(): string {
    return this.#matches[this.#at++]![0];
  }

  take(token: string): boolean {
    const found = this.peek() === token;
    if (found) this.#at++;
    return found;
  }

  expect(token: string): void {
    if (!this.take(token)) throw this.unexpected(token ? `"${token}"` : 'an operator or the end');
  }

  unexpected(wanted: string): XPathFault {
    const match = this.#matches[this.#at];
    if (!match) return new XPathFault(`It ends where ${wanted} should follow`);
    const place = `at character ${match.index + 1}`;
    if (/^["']$/.test(match[0])) return new XPathFault(`The quote ${place} is never closed`);
    return new XPathFault(`It has "${match[0]}" ${place}, where ${wanted} should be`);
  }
}
