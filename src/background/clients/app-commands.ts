// What a program asks of the browser: each command is logged for the user, and goes back with its rows.
import { handedOut } from '../../engine/run/tokens.ts';
import type { AppCapture, AppCommand, AppResult } from '../../protocol/app.ts';
import type { Capture, CommandResult } from '../../protocol/command.ts';
import { attempt, fail, unwrap, type Result } from '../../model/result.ts';
import { writeAuditEntry, type AuditEntry } from '../../store/apps.ts';
import { type PairedApp } from '../../model/paired-app.ts';
import { deleteReceipt, readReceipt } from '../../store/receipts.ts';
import { deleteRun, readRun, readRunHeader } from '../../store/runs/runs.ts';
import { readSnapshotJson } from '../../store/snapshots.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { isSaved } from '../../model/versions.ts';
import type { Run } from '../../engine/run/run.ts';
import { settleRun } from '../authoring/settling.ts';
import { callEngine } from '../engine.ts';
import { runSuggested } from './app-suggestion.ts';
import { ownId, runAtAddress, type Watcher } from './app-tab.ts';

/** A provisional definition is settled over its pages before its rows go out, as in the panel. */
async function settleAll(result: CommandResult): Promise<CommandResult> {
  const captures = { ...result._capture };
  for (const [key, capture] of Object.entries(captures)) {
    if (!capture.ok) continue;
    // If that fails, the run stays as it was read, with the verdict that says what did not fit.
    await attempt(() => settleRun(capture.runId));
    captures[key] = {
      ...capture,
      complete: (await readRunHeader(capture.runId))?.complete ?? capture.complete,
    };
  }
  return { ...result, _capture: captures };
}

/** What the program needs to know where the run's definition is not one that it sent. */
async function usedDefinition(runId: string, run: Run, { outcomes }: AppCommand): Promise<object> {
  const record = await definitions.get(run.definition);
  if (!record || isSaved(record)) return {};
  const outcome = outcomes ? await callEngine('outcome', { runId, definition: record }) : undefined;
  return { definition: JSON.parse(record.text) as unknown, drift: run.drift, outcome };
}

async function withRun(capture: Capture, command: AppCommand): Promise<AppCapture> {
  if (!capture.ok) return capture;
  const { runId, ...rest } = capture;
  const run = (await readRun(runId)) ?? fail('run_missing', 'The run was deleted.', 'Send a new command.');
  // A list that had paused may have gone on since.
  const filled = { ...rest, complete: run.complete, run, ...(await usedDefinition(runId, run, command)) };
  if (!command.snapshots) return { ...filled, run: handedOut(run, command) };
  const snapshots: Record<string, string> = {};
  for (const { sourceVersion: hash } of run.batches) {
    const json = await readSnapshotJson(hash);
    if (!json) fail('snapshot_missing', 'A saved page is no longer stored.', 'Send a new command.');
    snapshots[hash] = await json.text();
  }
  return { ...filled, snapshots };
}

async function endOf(result: Result<CommandResult>): Promise<AuditEntry['end']> {
  if (!result.ok) return { complete: false, problem: result.problem };
  const captures = Object.values(result.value._capture);
  const runId = captures.find((capture) => capture.ok)?.runId;
  const problem = runId ? undefined : captures.find((capture) => !capture.ok)?.problem;
  const runs = await Promise.all(
    captures.flatMap((capture) => (capture.ok ? readRunHeader(capture.runId) : [])),
  );
  const unverified = runs.some((run) => run?.verdict.result === 'unverified');
  return {
    runId,
    problem,
    unverified,
    complete: captures.every((capture) => capture.ok && capture.complete),
  };
}

export async function runForApp(app: PairedApp, command: AppCommand, watcher: Watcher): Promise<AppResult> {
  const { id, url, action, parsers } = command;
  if (command.suggest && (parsers.length || action))
    fail('bad_request', 'With "suggest", a command has no parsers and no action.', 'Leave out one of them.');
  const deed: AuditEntry = {
    commandId: id,
    at: new Date().toISOString(),
    url,
    definitions: command.suggest ? ['The main list'] : parsers.map(({ parser_id }) => parser_id),
    action: action && `${action.type} ${action.selector ?? ''}`.trim(),
  };
  const result = await navigator.locks.request(`errand:${ownId(app, id)}`, async () => {
    await writeAuditEntry(app, deed);
    const ended = await attempt(async () =>
      settleAll(await (command.suggest ? runSuggested : runAtAddress)(app, command, watcher)),
    );
    await writeAuditEntry(app, { ...deed, end: await endOf(ended) });
    return unwrap(ended);
  });
  const captures = Object.entries(result._capture).map(
    async ([key, capture]) => [key, await withRun(capture, command)] as const,
  );
  return { ...result, id, _capture: Object.fromEntries(await Promise.all(captures)) };
}

/** What a program ran in the user's own browser is for the user to delete. */
export async function forgetForApp(app: PairedApp, id: string): Promise<void> {
  if (!app.temporary) return;
  const result = (await readReceipt(ownId(app, id)))?.result;
  for (const capture of result?.ok ? Object.values(result.value._capture) : [])
    if (capture.ok) await deleteRun(capture.runId);
  await deleteReceipt(ownId(app, id));
}
