import { matchesUrl } from '../../engine/formats/match.ts';
import { isSaved } from '../../store/lineages.ts';
import type { DefinitionRecord } from '../../store/registry.ts';

/**
 * The definitions for a web page, from a list that has the latest first: the latest active version of each,
 * with those made for the address ahead of those that fit any page.
 */
export function offeredFor(records: DefinitionRecord[], url: string): DefinitionRecord[] {
  const latest = new Map<string, DefinitionRecord>();
  for (const record of records) {
    const key = JSON.stringify([record.ref.engine, record.ref.parser_id]);
    if (record.status === 'active' && isSaved(record) && !latest.has(key)) latest.set(key, record);
  }
  return [...latest.values()]
    .filter(({ match, documentKind = 'html' }) => documentKind === 'html' && matchesUrl(match.urls, url))
    .sort((a, b) => Number(!a.match.urls.length) - Number(!b.match.urls.length));
}
