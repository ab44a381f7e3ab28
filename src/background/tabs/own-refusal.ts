import { getDomain } from 'tldts';
import type { FrameSnapshot } from '../../protocol/page.ts';

/** The registrable domain by the Public Suffix List, such as `shop.co.uk`. An IP address is its own site. */
export function siteOf(address: string): string | undefined {
  const host = URL.parse(address)?.hostname;
  return host && (getDomain(host, { allowPrivateDomains: true }) ?? host);
}

/** The status with which the page's own site last turned a script down. What an advertiser refuses does not count. */
export function ownRefusal(url: string, refused: FrameSnapshot['refused'] = []): number | undefined {
  const site = siteOf(url);
  return refused.findLast(([path]) => siteOf(`http://${path}`) === site)?.[1];
}
