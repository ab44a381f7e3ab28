// The registry's records as users think of them: definitions, each with its versions.
import type { DefinitionRecord } from './registry.ts';

/** The metadata of a definition that was registered only so that an unsaved draft could run. */
export const UNSAVED = { unsaved: 'true' };

/** Ends the `parser_id` of such a draft, so that its runs are known too. */
export const UNSAVED_SUFFIX = ' (unsaved)';

export const isDraft = ({ parser_id }: { parser_id: string }): boolean => parser_id.endsWith(UNSAVED_SUFFIX);

export const isSaved = ({ metadata }: DefinitionRecord): boolean => !metadata.unsaved;

/** The versions of one definition, the latest first. */
export type Versions = [DefinitionRecord, ...DefinitionRecord[]];

/** From a list that has the latest first. */
export function groupVersions(records: DefinitionRecord[]): Versions[] {
  const lineages = new Map<string, Versions>();
  for (const record of records.filter(isSaved)) {
    const key = JSON.stringify([record.ref.engine, record.ref.parser_id]);
    if (!lineages.get(key)?.push(record)) lineages.set(key, [record]);
  }
  return [...lineages.values()];
}

/** An imported version may be any text, such as a hash. It counts as one version, but is never incremented. */
export function nextVersion(versions: DefinitionRecord[]): number {
  const numbers = versions.map(({ ref }) => (/^\d{1,9}$/.test(ref.version) ? Number(ref.version) : 0));
  return numbers.reduce((most, number) => Math.max(most, number), versions.length) + 1;
}

/** The version that is offered; of an archived definition, the one that would be. */
export function currentOf(versions: Versions): DefinitionRecord {
  return versions.find(({ status }) => status === 'active') ?? versions[0];
}

/** How many definitions the library lists as in use. */
export function countInUse(records: DefinitionRecord[]): number {
  return groupVersions(records).filter((versions) => currentOf(versions).status === 'active').length;
}
