import { matchesUrl } from '../engine/formats/match.ts';
import type { DefinitionSummary } from '../model/registry.ts';

/** The host permission that covers an address: its scheme and host, on any port. */
export function sitePatternOf(url: string): string {
  const { protocol, hostname } = new URL(url);
  return `${protocol}//${hostname}/*`;
}

/** Where a crawl starts: on the open page if the definition is made for it, else at its own address if it has one. */
export function startOf({ match, reach }: DefinitionSummary, open?: string): string | undefined {
  return open && match.urls.length && matchesUrl(match.urls, open) ? open : (reach.url ?? open);
}

export const hostOfPattern = (pattern: string): string => pattern.split('/')[2]!;

/** For a site as it was typed: an address, or a bare host, which stands for both schemes. Empty if it is neither. */
export function sitePatternsOf(typed: string): string[] {
  const site = typed.trim();
  const addresses = site.includes('://') ? [site] : [`https://${site}`, `http://${site}`];
  const isSite = (url: URL | null): boolean =>
    !!url && /^https?:$/.test(url.protocol) && !/[*%]/.test(url.hostname);
  return addresses.filter((address) => isSite(URL.parse(address))).map(sitePatternOf);
}

/** Whether an address is on one of a program's sites. Without `sites` there is no program, and no such bound. */
export function isWithin(sites: string[] | undefined, url: string): boolean {
  // A `blob:` address has its maker's origin, and `about:blank` has none that could be checked.
  const origin = URL.parse(url)?.origin ?? 'null';
  return !sites || (origin !== 'null' && sites.includes(sitePatternOf(origin)));
}
