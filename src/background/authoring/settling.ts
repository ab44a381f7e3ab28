// Fits a definition to the saved pages of a run: by itself after the first whole run, and later at the user's click.
import type { FactpinDefinition, FactpinField } from '../../engine/formats/factpin/schema.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { fail, attempt } from '../../model/result.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { awaitsSettling, latestOf } from '../../model/run-history.ts';
import { isSaved } from '../../model/versions.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { setSettled } from '../../store/runs/crawls.ts';
import { withDataSource } from '../../store/runs/data-source.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import { callEngine } from '../engine.ts';
import { saveInTurn, withDraft } from './saving.ts';

/** The run's definition, unless it was edited or archived since: a successor of it would undo that. */
async function presentDefinition({ definition, crawl }: RunHeader): Promise<DefinitionRecord | undefined> {
  const record = await definitions.get(definition);
  if (record?.ref.hash !== definition.hash) return undefined;
  const isLatest = latestOf(await definitions.list(), definition)?.ref.hash === definition.hash;
  return isLatest || !isSaved(record) || crawl?.settings.sites ? record : undefined;
}

/** A saved definition gets a new version, and a draft stays a draft. A program's gets a copy that only its run uses. */
async function successorOf(
  record: DefinitionRecord,
  text: string,
  isForProgram = false,
): Promise<DefinitionRecord> {
  if (isSaved(record) && !isForProgram)
    return saveInTurn({ text, name: record.name, successorOf: record.ref.parser_id });
  return withDraft(
    text,
    async (identity: Identity) => (await definitions.get(identity))!,
    isForProgram ? record.ref.parser_id : undefined,
  );
}

export function settleRun(runId: string): Promise<void> {
  return navigator.locks.request(`settling:${runId}`, async () => {
    const run = await readRunHeader(runId);
    if (!run || !awaitsSettling(run)) return;
    try {
      const record = run.batchCount ? await presentDefinition(run) : undefined;
      if (!record) return;
      const fitted = await callEngine('fitDefinition', { runId, text: record.text, isFirstRun: true });
      // A draft gets what was learned when it is saved, which spares its run a second reading.
      const text = isSaved(record) ? await withDataSource(fitted ?? record.text, runId) : fitted;
      if (text && text !== record.text)
        await callEngine('replaceRows', {
          runId,
          definition: await successorOf(record, text, !!run.crawl!.settings.sites),
        });
    } finally {
      // After a failure the run stays as it was read, with the verdict that says what did not fit.
      await setSettled(runId);
    }
  });
}

async function definitionOfRun(runId: string): Promise<DefinitionRecord> {
  const run = (await readRunHeader(runId)) ?? fail('run_missing', 'This run was deleted.', '');
  return (
    (await presentDefinition(run)) ??
    fail(
      'definition_changed',
      'The definition has changed since this run.',
      'Choose “Read saved pages again” in the run’s menu.',
    )
  );
}

/** For a member of the page's own data, which the run's saved records hold. */
export async function addColumn(runId: string, field: FactpinField): Promise<{ runId: string }> {
  const record = await definitionOfRun(runId);
  const definition = JSON.parse(record.text) as FactpinDefinition;
  definition.records![0]!.fields.push(field);
  return callEngine('runAgain', { runId, definition: await successorOf(record, JSON.stringify(definition)) });
}

export async function fitToRun(runId: string): Promise<{ runId: string }> {
  const record = await definitionOfRun(runId);
  const text =
    (await callEngine('fitDefinition', { runId, text: record.text, isFirstRun: false })) ??
    fail('nothing_to_suggest', 'No type or column fits these values better.', 'Edit the definition instead.');
  return callEngine('runAgain', { runId, definition: await successorOf(record, text) });
}

/** Reads a draft's run again as one of the definition that was saved from it. One with pages to retry stays the draft's. */
export async function adoptRun(runId: string, definition: DefinitionRecord): Promise<void> {
  const { crawl } = (await readRunHeader(runId)) ?? {};
  // The definition is saved by now. If the saved pages are gone, its first run is yet to come.
  if (crawl?.state === 'ended' && !crawl.canRetry)
    await attempt(() => callEngine('replaceRows', { runId, definition }));
}
