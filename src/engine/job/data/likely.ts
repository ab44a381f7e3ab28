// Which of the requests that a page has made may be the one for its list.
import { isSignOut } from '../../addresses.ts';
import { groupBy } from '../../grouping.ts';
import type { PageRequest } from '../host.ts';

/** An answer to an action, such as signing in, is nearly always shorter than any list. */
const LEAST_BYTES = 300;
const MAX_ENDPOINTS = 5;
/** Resource timing does not say whether a request was a GET, so one whose address names an action is left alone. */
const ACTION =
  /(^|[^a-z])(add|approve|cancel|checkout|confirm|create|delete|destroy|mark|pay|purchase|refresh|remove|reset|save|send|submit|token|update|upload)([^a-z]|$)/;

function namesAction(address: string): boolean {
  const url = new URL(address);
  const named = ['action', 'cmd', 'do', 'method', 'op'].map((name) => url.searchParams.get(name) ?? '');
  const words = [url.pathname, ...named].join('/').replace(/\B[A-Z]/g, '-$&');
  return isSignOut(url) || ACTION.test(words.toLowerCase());
}

export const isWorthReading = ({ url, size = Infinity, id }: PageRequest): boolean =>
  size >= LEAST_BYTES && (id !== undefined || !namesAction(url));

/** How far into a list an address seems to reach. A first request has fewer parameters, or smaller numbers. */
const depthOf = ({ url }: PageRequest): number =>
  [...new URL(url).searchParams.values()].reduce(
    (sum, value) => sum + 1 + Number(/^\d{1,7}$/.test(value) && value),
    0,
  );

/** Equal for the addresses of one endpoint. */
export const endpointOf = (address: string): string =>
  address.replace(/[?#].*/, '').replace(/(?<!\/)\/\d+(?=\/|$)/g, '/0');

/** Those that may have brought the first records of a list: a few for each endpoint, the largest answers first. */
export function likelyFirsts(requests: readonly PageRequest[]): PageRequest[] {
  const sizeOf = (group: PageRequest[]): number => Math.max(...group.map(({ size = 0 }) => size));
  return [...groupBy(requests.filter(isWorthReading), ({ url }) => endpointOf(url)).values()]
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, MAX_ENDPOINTS)
    .flatMap((group) => {
      const shallow = group.toReversed().sort((a, b) => depthOf(a) - depthOf(b));
      return [...new Set([shallow[0]!, group.at(-1)!, shallow[1] ?? group[0]!, group[0]!])];
    });
}
