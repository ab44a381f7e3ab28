// The addresses that a suggested definition is for: its own kind of page, however that is paged, sorted or filtered.
import { withoutPageStep } from '../signs/pager/page-address.ts';
import { withoutTokens } from '../address-tokens.ts';

/** The parameters by which one script serves many kinds of page. Filters have too many names to be listed instead. */
const NAMES_PAGE =
  /^(_?route_?|r|p|pg|page|path|do|go|act|action|fuseaction|cmd|op|func|task|option|view|mod|module|controller|ctrl|c|m|app|screen|section|tab|report|entity|model|object|resource|db|schema|table|select|post_type|taxonomy)$/i;
/** One wiki page is not like another, but elsewhere these hold a record's number or a search. */
const NAMES_WIKI_PAGE = /^(id|title)$/;

function namingParameters({ search, pathname }: URL): string[] {
  return search
    .slice(1)
    .split('&')
    .filter((pair) => {
      const [[key, value] = ['', '']] = new URLSearchParams(pair);
      const isWikiPage =
        NAMES_WIKI_PAGE.test(key) && pathname.endsWith('.php') && /^\p{L}+:\p{L}/u.test(value);
      return (NAMES_PAGE.test(key) || isWikiPage) && /\p{L}/u.test(value) && !/\d{3}|\*/.test(value);
    });
}

/** A step with a long number is one account or year among others. */
function generalPath(path: string, withSiblings: boolean): string {
  const steps = path.split('/');
  return steps
    .map((step, at) =>
      /\d{3}/.test(step) || (withSiblings && at > 1 && at === steps.length - 1) ? '*' : step,
    )
    .join('/');
}

/** `otherPages` are addresses from the list's pager. A page about one thing is matched `withSiblings`. */
export function urlPatterns(
  url: string,
  withSiblings: boolean,
  otherPages: readonly string[] = [],
): string[] {
  const address = URL.parse(withoutTokens(url));
  if (!address || !/^https?:$/.test(address.protocol)) return [];
  const { origin, pathname, hash } = address;
  // Scripts keep their own path in the fragment.
  const route = /^#!?\/[^?]+/.exec(hash)?.[0];
  if (route)
    return [
      `${origin}${generalPath(pathname, false)}*${generalPath(route, withSiblings)}*`.replaceAll('**', '*'),
    ];
  const naming = namingParameters(address);
  const query = naming.length ? `?${naming.join('&')}&*` : '';
  const others = otherPages
    .map((each) => new URL(withoutTokens(each)))
    .filter((each) => each.origin === origin);
  const paths = [pathname, ...others.map((each) => each.pathname)].map((path) => {
    const isPaged = path !== pathname || path !== withoutPageStep(path);
    return generalPath(isPaged ? path.replace(/\d+(?=\D*$)/, '*') : path, withSiblings);
  });
  const firstPage = generalPath(withoutPageStep(pathname) || '/', withSiblings);
  return [...new Set([firstPage, ...paths])].map((path) => origin + path + query);
}
