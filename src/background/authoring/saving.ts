// Registers the definitions that are made in the panel: as versions in the library, or only so that a draft can run.
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import { isSameDefinition, type DefinitionRecord, type DefinitionSummary } from '../../model/registry.ts';
import { fail } from '../../model/result.ts';
import { currentOf, groupVersions, nextVersion, UNSAVED, UNSAVED_SUFFIX } from '../../model/versions.ts';
import type { SaveRequest } from '../../protocol/authoring.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { callEngine } from '../engine.ts';

/** The body of a definition in our own format, without the keys that saving fills in. */
function contentOf({ text }: DefinitionSummary): object {
  const { id: _id, version: _version, ...content } = JSON.parse(text) as Record<string, unknown>;
  return content;
}

async function save({ text, name, successorOf }: SaveRequest): Promise<DefinitionRecord> {
  const summary = await callEngine('compile', { text, name });
  const lineages = groupVersions(await definitions.list());
  const versionsOf = (id: string): DefinitionRecord[] | undefined =>
    lineages.find(([{ ref }]) => ref.engine === summary.ref.engine && ref.parser_id === id);
  if (summary.ref.engine !== 'factpin') {
    // The other formats state their identity in their own ways, which are left to their author.
    if (!successorOf && versionsOf(summary.ref.parser_id))
      fail(
        'name_taken',
        `The library has "${summary.ref.parser_id}" already.`,
        'Give this one another id or name.',
      );
    return definitions.register(summary);
  }
  let id = successorOf ?? summary.name;
  for (let copy = 2; !successorOf && versionsOf(id); copy++) id = `${summary.name} ${copy}`;
  const versions = versionsOf(id) ?? [];
  const content = contentOf(summary);
  const [latest] = versions;
  if (latest && canonicalJson(contentOf(latest)) === canonicalJson(content))
    return definitions.register(latest);
  const named = { ...content, name: successorOf ? summary.name : id };
  const body = { factpin: 1, id, version: nextVersion(versions), ...named };
  return definitions.register(await callEngine('compile', { text: JSON.stringify(body) }));
}

export const saveInTurn = (request: SaveRequest): Promise<DefinitionRecord> =>
  navigator.locks.request('saving', () => save(request));

/** A run needs a registered definition. The draft is archived afterwards, which hides it but lets the run export and resume. */
export async function withDraft<T>(
  written: string,
  work: (identity: Identity) => Promise<T>,
  id?: string,
): Promise<T> {
  const draft = await callEngine('compile', { text: written });
  const text = JSON.stringify(contentOf(draft));
  const version = sha256(text).slice(0, 12);
  const identity = { engine: 'factpin', parser_id: id ?? draft.name + UNSAVED_SUFFIX, version } as const;
  await definitions.register(await callEngine('compile', { text, identity }), UNSAVED);
  try {
    return await work(identity);
  } finally {
    await definitions.archive(identity);
  }
}

const hostsOf = ({ match, reach }: DefinitionSummary): string =>
  [...new Set([...match.urls, reach.url ?? []].flat().map((url) => url.split('/')[2] ?? ''))].sort().join();

/**
 * A file is a new version of a definition in the library only if it has that one's id, which is not just its name,
 * and is for the same hosts. Any other stands beside it, since two people readily call theirs "Orders".
 */
async function add(request: { text: string; name?: string }): Promise<DefinitionRecord> {
  const summary = await callEngine('compile', request);
  const { engine, parser_id } = summary.ref;
  const lineages = groupVersions(await definitions.list()).filter(([{ ref }]) => ref.engine === engine);
  const versions = lineages.find(([{ ref }]) => ref.parser_id === parser_id);
  if (
    !versions ||
    versions.some((each) => each.ref.version === summary.ref.version && isSameDefinition(each, summary))
  )
    return definitions.register(summary);
  const statesId =
    (await callEngine('compile', { ...request, name: `${parser_id} 2` })).ref.parser_id === parser_id;
  const isOwnId = statesId && (engine !== 'factpin' || parser_id !== summary.name);
  if (isOwnId && hostsOf(summary) === hostsOf(currentOf(versions))) return definitions.register(summary);
  const essenceOf = (each: DefinitionSummary): string => canonicalJson({ ...contentOf(each), name: '' });
  const earlier = lineages
    .flat()
    .find((each) => each.name.startsWith(summary.name) && essenceOf(each) === essenceOf(summary));
  if (earlier) return definitions.register(earlier);
  let name = summary.name;
  for (let copy = 2; !statesId && lineages.some(([{ ref }]) => ref.parser_id === name); copy++)
    name = `${summary.name} ${copy}`;
  return save({ text: request.text, name });
}

export const addInTurn = (request: { text: string; name?: string }): Promise<DefinitionRecord> =>
  navigator.locks.request('saving', () => add(request));
