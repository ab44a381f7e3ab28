// Suggesting, running and saving definitions that are being made.
import type { AuthoringCalls } from '../../protocol/calls/panel.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import { captureCommand, onlyCapture } from '../../protocol/command.ts';
import { attempt } from '../../model/result.ts';
import { readSession, writeSession } from '../../store/session.ts';
import { forgetUnsaved } from '../../store/unsaved.ts';
import { requireAccess } from '../tabs/access.ts';
import { runCommand } from '../jobs/commands.ts';
import { startCrawl } from '../jobs/crawls.ts';
import { callEngine } from '../engine.ts';
import { readWithAllColumns } from '../tabs/sweep.ts';
import { pickingHandlers } from './picking.ts';
import { addInTurn, saveInTurn, withDraft } from './saving.ts';
import { addColumn, adoptRun, fitToRun, settleRun } from './settling.ts';
import { withUndrawn } from './undrawn.ts';
import { withLease } from '../tabs/step.ts';
import { repairFor } from './repairing.ts';

/** Enough for the panels of a few windows. */
const KEPT_GUESSES = 4;

/** An open panel takes a snapshot of every page that it may read. Only the latest few stay in memory. */
function forgetEarlierGuesses(snapshot: string): Promise<void> {
  return navigator.locks.request('guessed', async () => {
    const hashes = [...new Set([snapshot, ...((await readSession<string[]>('guessed')) ?? [])])];
    await forgetUnsaved(hashes.splice(KEPT_GUESSES));
    await writeSession('guessed', hashes);
  });
}

export const authoringHandlers: Handlers<AuthoringCalls> = {
  ...pickingHandlers,
  async suggest({ tabId, before }) {
    void attempt(() => callEngine('loadAuthoring', {}));
    const { url } = await requireAccess(tabId);
    const { snapshot } = await callEngine('keepSnapshot', {
      reading: await withLease(tabId, () => readWithAllColumns(tabId)),
    });
    await forgetEarlierGuesses(snapshot);
    return withUndrawn(await callEngine('suggestFor', { snapshot, before }), tabId, url);
  },
  async checkDefinition({ text }) {
    await callEngine('compile', { text });
  },
  captureDraft: ({ id, tabId, snapshot, text }) =>
    withDraft(text, async (identity) => {
      // The author has taken the steps already, and a second click might undo them.
      const command = { ...captureCommand(tabId, identity), id, snapshot, action: { type: 'wait' } as const };
      const capture = onlyCapture(await runCommand(command));
      return { runId: capture.runId, complete: capture.complete };
    }),
  crawlDraft: ({ runId, tabId, text }) =>
    withDraft(text, (definition) => startCrawl({ runId, tabId, definition })),
  settleRun: ({ runId }) => settleRun(runId),
  fitToRun: ({ runId }) => fitToRun(runId),
  repair: repairFor,
  addColumn: ({ runId, field }) => addColumn(runId, field),
  async saveDefinition({ firstRun, ...request }) {
    const definition = await saveInTurn(request);
    if (firstRun) await adoptRun(firstRun, definition);
    return definition;
  },
  addDefinition: addInTurn,
  async importSitemap(request) {
    const { definition, notes } = await callEngine('convertSitemap', request);
    return { record: await saveInTurn({ text: JSON.stringify(definition), name: 'Sitemap' }), notes };
  },
};
