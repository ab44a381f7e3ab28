// What an address says about itself. Hosts are as `URL` spells them, so 0x7f.1 has become 127.0.0.1.

import type { Numbering } from './run/crawl-plan.ts';

const RESERVED_V4: [first: string, bits: number][] = [
  ['0.0.0.0', 8],
  ['10.0.0.0', 8],
  ['100.64.0.0', 10],
  ['127.0.0.0', 8],
  ['169.254.0.0', 16],
  ['172.16.0.0', 12],
  ['192.0.0.0', 24],
  ['192.0.2.0', 24],
  ['192.88.99.0', 24],
  ['192.168.0.0', 16],
  ['198.18.0.0', 15],
  ['198.51.100.0', 24],
  ['203.0.113.0', 24],
  ['224.0.0.0', 3],
];

const numberOf = (address: string): number =>
  address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

const isReservedV4 = (address: number): boolean =>
  RESERVED_V4.some(([first, bits]) => address >>> (32 - bits) === numberOf(first) >>> (32 - bits));

function isReservedV6(address: string): boolean {
  // A network without IPv4 reaches IPv4 hosts through this prefix.
  const translated = /^64:ff9b::(\w+):(\w+)$/.exec(address);
  if (translated) return isReservedV4(parseInt(translated[1]!, 16) * 65_536 + parseInt(translated[2]!, 16));
  // Only 2000::/3 is public, less its tunnels and examples.
  return !/^[23]\w{3}:/.test(address) || /^(2002|3fff|2001:(db8|1?\w{0,2})):/.test(address);
}

/** Whether the host is on this machine or a private network, as far as its spelling shows. */
export function isPrivateHost(host: string): boolean {
  if (host.startsWith('[')) return isReservedV6(host.slice(1, -1));
  if (/^\d+(\.\d+){3}$/.test(host)) return isReservedV4(numberOf(host));
  return /^[^.]+\.?$|\.(localhost|local|internal|home\.arpa)\.?$/.test(host);
}

/** Matches a whole step of a path, with or without an ending such as `.php`. */
const step = (words: string): RegExp =>
  new RegExp(`/(?:(?:user|account|customer|wp|do)[-_]?)?(?:${words})(?:\\.\\w+)?(?:[/;]|$)`, 'i');

const SIGN_OUT =
  '(?:log|sign)[-_]?(?:out|off)|abmelden|ausloggen|deconnexion|uitloggen|cerrar[-_]?sesion|end[-_]?session';
const SIGN_OUT_PATH = step(SIGN_OUT);
const SIGN_OUT_QUERY = new RegExp(
  `[?&](?:(?:action|act|do|cmd|op|mode|page|route|task)=(?:\\w+(?:[./]|%2F))?)?(?:${SIGN_OUT})(?:[=&]|$)`,
  'i',
);
const SIGN_IN_PATH = step(
  '(?:log|sign)[-_]?(?:in|on)|anmelden|connexion|sso|saml2?|oauth2?|authorize|sessions?/new',
);

export const isSignOut = ({ pathname, search }: URL): boolean =>
  SIGN_OUT_PATH.test(pathname) || SIGN_OUT_QUERY.test(search);

export const isSignIn = ({ pathname }: URL): boolean => SIGN_IN_PATH.test(pathname);

/** The page that an address shows, whatever its query. */
export const pathOf = (url: string | undefined): string | undefined => url?.replace(/[?#].*/, '');

/** Where a link leads, without its fragment. Undefined for an empty link and one that is no web page. */
export function linkTarget(href: string, base?: string): string | undefined {
  const url = href.trim() ? (URL.parse(href, base) ?? URL.parse(href)) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  url.hash = '';
  return url.href;
}

/** Sets one query parameter and leaves the spelling of the others alone. */
export function withParameter(address: string, name: string, value: number): string {
  const url = new URL(address);
  const pairs = url.search ? url.search.slice(1).split('&') : [];
  const index = pairs.findIndex((pair) => new URLSearchParams(pair).has(name));
  if (index < 0) pairs.push(`${encodeURIComponent(name)}=${value}`);
  else pairs[index] = `${pairs[index]!.split('=')[0]}=${value}`;
  url.search = pairs.join('&');
  return url.href;
}

/** The number of the page after this one, unless this is the last. `number` is this page's, where it is known. */
export function numberAfter(
  address: string,
  { name = '', first, step, last = Infinity }: Numbering,
  number?: number,
): number | undefined {
  const written = URL.parse(address)?.searchParams.get(name) ?? '';
  const next = (number ?? (/^\d{1,15}$/.test(written) ? Number(written) : first)) + step;
  return next > last ? undefined : next;
}
