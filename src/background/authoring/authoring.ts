// Suggesting, running and saving definitions that are being made.
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { AuthoringCalls } from '../../protocol/calls/panel.ts';
import type { SaveRequest } from '../../protocol/authoring.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import { captureCommand, OUTPUT_KEY } from '../../protocol/command.ts';
import { fail, refusalOf } from '../../model/result.ts';
import { write } from '../../store/database.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { groupVersions, nextVersion, UNSAVED } from '../../model/versions.ts';
import type { DefinitionRecord, DefinitionSummary } from '../../model/registry.ts';
import { readSession, writeSession } from '../../store/session.ts';
import { releaseSnapshots } from '../../store/snapshots.ts';
import { requireAccess } from '../tabs/access.ts';
import { runCommand } from '../jobs/commands.ts';
import { startCrawl } from '../jobs/crawls.ts';
import { callEngine } from '../engine.ts';
import { readTab } from '../tabs/pages.ts';
import { pickingHandlers } from './picking.ts';
import { withLease } from '../tabs/step.ts';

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

const saveInTurn = (request: SaveRequest): Promise<DefinitionRecord> =>
  navigator.locks.request('saving', () => save(request));

/** A run needs a registered definition. The draft is archived afterwards, which hides it but lets the run export and resume. */
async function withDraft<T>(written: string, work: (identity: Identity) => Promise<T>): Promise<T> {
  const draft = await callEngine('compile', { text: written });
  const text = JSON.stringify(contentOf(draft));
  const version = sha256(text).slice(0, 12);
  const identity = { engine: 'factpin', parser_id: `${draft.name} (unsaved)`, version } as const;
  await definitions.register(await callEngine('compile', { text, identity }), UNSAVED);
  try {
    return await work(identity);
  } finally {
    await definitions.archive(identity);
  }
}

/** Enough for the panels of a few windows. */
const KEPT_GUESSES = 4;

/** An open panel stores a snapshot of every page that it may read. Only the latest few are kept. */
function forgetEarlierGuesses(snapshot: string): Promise<void> {
  return navigator.locks.request('guessed', async () => {
    const hashes = [...new Set([snapshot, ...((await readSession<string[]>('guessed')) ?? [])])];
    await write((transaction) => releaseSnapshots(transaction, '', hashes.splice(KEPT_GUESSES)));
    await writeSession('guessed', hashes);
  });
}

export const authoringHandlers: Handlers<AuthoringCalls> = {
  ...pickingHandlers,
  async suggest({ tabId, before }) {
    await requireAccess(tabId);
    const { snapshot } = await callEngine('keepSnapshot', {
      reading: await withLease(tabId, () => readTab(tabId)),
    });
    await forgetEarlierGuesses(snapshot);
    return callEngine('suggestFor', { snapshot, before });
  },
  async checkDefinition({ text }) {
    await callEngine('compile', { text });
  },
  captureDraft: ({ id, tabId, snapshot, text }) =>
    withDraft(text, async (identity) => {
      // The author has taken the steps already, and a second click might undo them.
      const command = { ...captureCommand(tabId, identity), id, snapshot, action: { type: 'wait' } as const };
      const capture = (await runCommand(command))._capture[OUTPUT_KEY]!;
      if (!capture.ok) throw refusalOf(capture.problem);
      return { runId: capture.runId, complete: capture.complete };
    }),
  crawlDraft: ({ runId, tabId, text }) =>
    withDraft(text, (definition) => startCrawl({ runId, tabId, definition })),
  saveDefinition: saveInTurn,
  async importSitemap(request) {
    const { definition, notes } = await callEngine('convertSitemap', request);
    return { record: await saveInTurn({ text: JSON.stringify(definition), name: 'Sitemap' }), notes };
  },
};
