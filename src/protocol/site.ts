import { matchesUrl } from '../engine/formats/match.ts';
import type { DefinitionSummary } from '../store/registry.ts';

/** The host permission that covers an address: its scheme and host, on any port. */
export function sitePatternOf(url: string): string {
  const { protocol, hostname } = new URL(url);
  return `${protocol}//${hostname}/*`;
}

/** Where a crawl starts: on the open page if the definition is made for it, else at its own address if it has one. */
export function startOf({ match, reach }: DefinitionSummary, open?: string): string | undefined {
  return open && match.urls.length && matchesUrl(match.urls, open) ? open : (reach.url ?? open);
}
