import { URLPattern } from 'urlpattern-polyfill/urlpattern';
import { withoutTokens } from '../address-tokens.ts';

/**
 * An address pattern is an address in which `*` stands for any text. In the host it never reaches past the
 * host, and a query or fragment that the pattern leaves out may be anything. A query that ends in `&*` names
 * parameters, which may stand in any order among others.
 */
export function compileUrlPattern(pattern: string): (url: string) => boolean {
  const parts = /^([^:/]+):\/\/(\[[^\]]*\]|[^/:?#]*)(?::([\d*]+))?([/?#].*)?$/.exec(
    pattern === '*' ? '*://*:*' : pattern,
  );
  if (!parts) throw new TypeError('It must start like https://example.com/.');
  const [, protocol, hostname, port = '', rest = '/*'] = parts;
  const origin = new URLPattern({ protocol, hostname: hostname!.replace(/[[\]:]/g, '\\$&'), port });
  const wanted = new URL(`https://host${rest}`);
  const pieces = (wanted.pathname + wanted.search + wanted.hash).split('*');
  const named = wanted.search.endsWith('&*')
    ? [...new URLSearchParams(wanted.search.slice(0, -2))]
    : undefined;
  return (url) => {
    if (!origin.test(url)) return false;
    const { pathname, search, searchParams, hash } = new URL(url);
    const has = ([key, value]: [string, string]): boolean => searchParams.getAll(key).includes(value);
    if (named?.every(has) && fits(wanted.pathname.split('*'), pathname)) return true;
    return [pathname, pathname + search, pathname + search + hash].some((text) => fits(pieces, text));
  };
}

/** Whether the pieces stand in the text in order, the first at its start and the last at its end. */
function fits([first = '', ...others]: readonly string[], text: string): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  let from = text.startsWith(first) ? first.length : -1;
  for (const piece of others) {
    const found = from < 0 ? -1 : text.indexOf(piece, from);
    from = found < 0 ? -1 : found + piece.length;
  }
  return from >= 0 && from <= text.length - last.length && text.endsWith(last);
}

/** A definition without patterns fits any page. */
export function matchesUrl(patterns: readonly string[], url: string): boolean {
  // A session's id in the path does not make it another page.
  const forms = [url, withoutTokens(url)];
  return !patterns.length || patterns.some((pattern) => forms.some(compileUrlPattern(pattern)));
}
