// What the panel would offer for a page, for a program that names no definition.
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { PairedApp } from '../../model/paired-app.ts';
import { pagedDefinition } from '../../model/paged-definition.ts';
import { attempt, fail } from '../../model/result.ts';
import type { AppCommand } from '../../protocol/app.ts';
import { captureCommand, NO_TAB, type CommandResult, onlyCapture } from '../../protocol/command.ts';
import { deleteReceipt, readReceipt } from '../../store/receipts.ts';
import { deleteRun, readBatchInfo } from '../../store/runs/runs.ts';
import { withDraft } from '../authoring/saving.ts';
import { callEngine } from '../engine.ts';
import { ownId, runAtAddress, type Watcher } from './app-tab.ts';

/** Any page has what this reads, so it is done as soon as the page is at rest. */
const ANY_PAGE: FactpinDefinition = {
  factpin: 1,
  name: 'Page',
  fields: [{ id: 'page', selector: 'html', attribute: 'lang' }],
};
/** No page has these rows. The driver then waits as it does for late ones, and tells a sign-in or an error page. */
const NO_ROWS: FactpinDefinition = {
  factpin: 1,
  name: 'Page',
  records: [{ name: 'row', selector: ':not(*)', fields: [{ id: 'text' }] }],
};
/** A sign-in form beside this many rows is a part of the site's layout. */
const ROWS_BESIDE_PROMPT = 10;

interface Suggested {
  definition?: FactpinDefinition;
  /** Where the address led. */
  url: string;
  /** The page may not show its list yet, or may want a sign-in first. */
  isDoubtful: boolean;
  hasUndrawnColumns: boolean;
}

async function suggestOn(snapshot: string, url: string): Promise<Suggested> {
  const { guesses, hasAuthPrompt } = await callEngine('suggestFor', { snapshot });
  const guess = guesses[0]?.definition;
  if (!guess) return { url, isDoubtful: true, hasUndrawnColumns: false };
  const { verdict, coverage } = await callEngine('preview', { text: JSON.stringify(guess), snapshot });
  return {
    definition: await pagedDefinition(guess, verdict, (text) =>
      attempt(() => callEngine('findOffers', { text, snapshot })),
    ),
    url,
    isDoubtful: !guess.records || (!!hasAuthPrompt && coverage.observed < ROWS_BESIDE_PROMPT),
    hasUndrawnColumns: verdict.issues.some(({ code }) => code === 'unread_columns'),
  };
}

export async function runSuggested(
  app: PairedApp,
  command: AppCommand,
  watcher: Watcher,
): Promise<CommandResult> {
  const runWith = (definition: FactpinDefinition, more: Partial<AppCommand>): Promise<CommandResult> =>
    withDraft(JSON.stringify(definition), (identity: Identity) =>
      runAtAddress(app, { ...command, ...more, parsers: captureCommand(NO_TAB, identity).parsers }, watcher),
    );

  /** Reads the one page, and keeps nothing of it. */
  async function look(definition: FactpinDefinition): Promise<Suggested> {
    const id = crypto.randomUUID();
    try {
      const result = await runWith({ ...definition, paging: { type: 'none' } }, { id, outcomes: false });
      const capture = onlyCapture(result);
      const { sourceVersion } = (await readBatchInfo(capture.runId, 0))!;
      return await suggestOn(sourceVersion, result.url).finally(() => deleteRun(capture.runId));
    } finally {
      await deleteReceipt(ownId(app, id));
    }
  }

  const answered = (await readReceipt(ownId(app, command.id)))?.result;
  if (answered?.ok) return answered.value;
  let found = await look(ANY_PAGE);
  if (found.isDoubtful) found = await look(NO_ROWS);
  const { definition: first, url } = found;
  if (!first)
    fail(
      'nothing_to_suggest',
      'No list, table or labelled value was found.',
      'Open the page in the panel, and pick the values.',
    );
  // A run scrolls through a grid, and so shows the columns that are drawn only then.
  const wide = found.hasUndrawnColumns ? (await look(first)).definition : undefined;
  return runWith(wide ? { ...wide, paging: first.paging } : first, { url });
}
