// Which definitions a web page gets. The panel and the shortcut both go by this.
import { matchesUrl } from '../../engine/formats/match.ts';
import { read } from '../database.ts';
import { hasRunOn, lastRunAt } from '../runs/baseline.ts';
import { currentOf, groupVersions } from '../../model/versions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { definitionKey } from '../../model/run-history.ts';

/** By `definitionKey`, the definitions that have run on a site, each with when it last read the page, or ''. */
export type Uses = ReadonlyMap<string, string>;

export interface Offered {
  /** Made for the address, or run on its site before. The best first. */
  meant: DefinitionRecord[];
  /** These name no address and have never run on the site, so they run only if the user chooses them. */
  others: DefinitionRecord[];
}

function fitting(records: DefinitionRecord[], url: string): DefinitionRecord[] {
  return groupVersions(records)
    .map(currentOf)
    .filter(({ status, match }) => status === 'active' && matchesUrl(match.urls, url));
}

export function readUses(records: DefinitionRecord[], url: string): Promise<Uses> {
  const { origin } = new URL(url);
  return read(async (transaction) => {
    const uses = new Map<string, string>();
    for (const { ref } of fitting(records, url))
      if (await hasRunOn(transaction, ref, origin))
        uses.set(definitionKey(ref), (await lastRunAt(transaction, ref, url))?.startedAt ?? '');
    return uses;
  });
}

/** The current version of each definition, from a list that has the latest first. A tab may also show a file. */
export function offeredFor(records: DefinitionRecord[], url: string, uses: Uses, isFile = false): Offered {
  const lastUse = ({ ref, match, registeredAt }: DefinitionRecord): string => {
    const ran = uses.get(definitionKey(ref)) ?? '';
    return match.urls.length && registeredAt > ran ? registeredAt : ran;
  };
  const isMeant = ({ ref, match }: DefinitionRecord): boolean =>
    match.urls.length > 0 || uses.has(definitionKey(ref));
  const all = fitting(records, url).filter(
    ({ documentKind }) => !documentKind || (documentKind !== 'html') === isFile,
  );
  return {
    meant: all.filter(isMeant).sort((a, b) => lastUse(b).localeCompare(lastUse(a))),
    others: all.filter((record) => !isMeant(record)),
  };
}
