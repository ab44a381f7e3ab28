import { Unresolved } from '../refusal.ts';
import { isBlank } from '../tree/spaces.ts';
import { quoted } from '../wording.ts';
import type { Typed } from './reading.ts';

const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:']);

/** As a browser resolves a link. An absolute address does not need a usable base. */
export function resolveUrl(text: string, baseUrl: string): URL | null {
  return isBlank(text) ? null : (URL.parse(text, baseUrl) ?? URL.parse(text));
}

export function readUrl(text: string, baseUrl: string): Typed | Unresolved {
  const url = resolveUrl(text, baseUrl);
  if (url && SCHEMES.has(url.protocol)) return { value: url.href };
  const needsBase = !URL.canParse(text) && !/^https?:/.test(baseUrl);
  const cause = needsBase
    ? "is relative, and the page's own web address is not known. Give the address that the file came from"
    : 'is not an http, https, mailto or tel address';
  return new Unresolved('not_a_url', `${quoted(text)} ${cause}.`);
}
