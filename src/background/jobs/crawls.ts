// Starts and steers crawls, which run in a Worker; see protocol/job.ts.
import { matchesUrl } from '../../engine/formats/match.ts';
import { sha256 } from '../../engine/hash.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import {
  missingDefinition,
  NO_TAB,
  otherPage,
  type Capture,
  type Command,
  type ParserRequest,
} from '../../protocol/command.ts';
import type { CrawlCalls } from '../../protocol/calls/panel.ts';
import { crawlLock, type CrawlRequest, type Steering } from '../../protocol/crawl.ts';
import type { CrawlSettings, RunHeader } from '../../model/run-header.ts';
import { fail, refusalOf } from '../../model/result.ts';
import { startOf } from '../../protocol/site.ts';
import { readCrawl } from '../../store/runs/crawl-state.ts';
import { type CrawlHeader } from '../../model/run-header.ts';
import { findInterrupted } from '../../store/runs/crawls.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { listRuns, readRunHeader } from '../../store/runs/runs.ts';
import { driftOf, runsOf } from '../../model/run-history.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { isSaved } from '../../model/versions.ts';
import { writeActivity } from '../../store/session.ts';
import { isGranted, requireAccess } from '../tabs/access.ts';
import { callJob } from '../engine.ts';
import type { ParserJob } from '../../protocol/job.ts';

const LONGEST_WAIT_MS = 240_000;

/** A guess that has held in a whole run keeps its text, so it is that run which shows it to be settled. */
async function isToBeSettled(definition: DefinitionRecord, isForProgram: boolean): Promise<boolean> {
  if (definition.ref.engine !== 'factpin' || !(JSON.parse(definition.text) as FactpinDefinition).provisional)
    return false;
  const hasSettled = ({ crawl, complete }: RunHeader): boolean =>
    crawl?.settings.settling === 'done' && complete;
  // A program's definition is its own to change, so it is settled at every run.
  return isForProgram || !isSaved(definition) || !runsOf(await listRuns(), definition.ref).some(hasSettled);
}

/** If this fails, nothing was requested and no run was made.  */
export async function startCrawl(
  { runId, definition: identity, ...request }: CrawlRequest,

  bounds: Pick<CrawlSettings, 'allowed' | 'sites'> = { allowed: [] },
): Promise<void> {
  if (await readRunHeader(runId)) return;
  const definition = await definitions.get(identity);
  if (definition?.status !== 'active') throw refusalOf(missingDefinition(identity));
  const { tabId } = request;
  const open = tabId === undefined || request.url ? undefined : (await requireAccess(tabId)).url;
  const url = request.url ?? startOf(definition, open);
  if (!url) fail('no_start', `"${definition.name}" has no "url".`, 'Say which page to start on.');
  if (url !== definition.reach.url && !matchesUrl(definition.match.urls, url))
    throw refusalOf(otherPage(definition.name, url));
  if (!(await isGranted(url)))
    fail(
      'site_not_granted',
      `Reading a whole list needs access to ${new URL(url).hostname} beyond one tab.`,
      'Press Capture in the panel, and allow the site.',
    );
  // The list is read in the user's tab if that is where it starts.
  const settings: CrawlSettings = { ...request, url, tabId: url === open ? tabId : undefined, ...bounds };
  if (await isToBeSettled(definition, !!bounds.sites)) settings.settling = 'due';
  await callJob('startCrawl', { runId, definition, settings });
  if (tabId !== undefined) await writeActivity(tabId, { state: 'done', runId });
}

/** The run once it has ended or paused. */
async function awaitCrawl(runId: string, signal?: AbortSignal): Promise<CrawlHeader> {
  await navigator.locks.request(crawlLock(runId), { signal }, () => undefined).catch(() => undefined);
  await findInterrupted();
  return readCrawl(runId);
}

/** A command that has an action of its own, or adds to a run, is about the one page. */
export const readsWholeList = ({ action, app }: Command, { request, definition }: ParserJob): boolean =>
  !!definition && (definition.crawls || !!app?.inputs) && !action && !request.append;

/** The run's id comes from the command's, so a command that is sent again waits for the same run. */
export function listRunId(
  commandId: string,
  { engine, parser_id, version, output_key }: ParserRequest,
): string {
  return sha256(JSON.stringify([commandId, output_key, { engine, parser_id, version }])).slice(0, 32);
}

export async function captureWholeList(
  { id, tabId, url, limits, app }: Command,
  { request }: ParserJob,
): Promise<{ capture: Capture; start: string }> {
  const { engine, parser_id, version } = request;
  const definition = { engine, parser_id, version };
  const runId = listRunId(id, request);
  const start = { runId, definition, tabId: tabId === NO_TAB ? undefined : tabId, waitMs: limits?.waitMs };
  await startCrawl(
    { ...start, ...app?.pace, inputs: app?.inputs, url },
    app && { allowed: app.allowHosts, sites: app.sites },
  );
  const run = await awaitCrawl(runId);
  const drift = driftOf(run);
  const capture = { ...definition, ok: true as const, runId, complete: run.complete };
  return { capture: { ...capture, ...(drift.length > 0 && { drift }) }, start: run.url };
}

export async function steerCrawl(steering: Steering): Promise<void> {
  await findInterrupted();
  const { definition: identity } = await readCrawl(steering.runId);
  const definition = await definitions.get(identity);
  if (!definition) throw refusalOf(missingDefinition(identity));
  await callJob('steerCrawl', { ...steering, definition });
}

export const crawlHandlers: Handlers<CrawlCalls> = {
  startCrawl: (request) => startCrawl(request),
  steerCrawl,
  awaitCrawl: ({ runId }) => awaitCrawl(runId, AbortSignal.timeout(LONGEST_WAIT_MS)),
};
