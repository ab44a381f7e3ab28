/**
 * The one path of a command: preflight, lease the tab, act, settle, read, evaluate and store.
 *
 * Its receipt, which is stored with its rows, answers a resend. Until then its journal says how far it came, and
 * the offscreen document wakes a new service worker to finish it if this one is killed.
 */
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import { REUSED_ID, type Capture, type Command, type CommandResult } from '../../protocol/command.ts';
import type { ParserJob, TabSnapshot } from '../../protocol/engine.ts';
import type { PageState } from '../../protocol/page.ts';
import { attempt, fail, ProblemError, unwrap, type Result } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { write } from '../../store/database.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { putReceipt, readReceipt } from '../../store/receipts.ts';
import { readRecording, writeActivity, type Activity } from '../../store/session.ts';
import { requireAccess } from '../tabs/access.ts';
import { applyActions, awaitNextState, readSite, waitMsOf } from '../tabs/acting.ts';
import { captureWholeList, readsWholeList } from './crawls.ts';
import { callEngine, callOffscreen } from '../engine.ts';
import { storedReading } from '../files.ts';
import { closeJournal, openJournals, readJournal, writeJournal, type Journal } from '../tabs/journal.ts';
import { actionsOf, checkPage, jobsOf, readyAfter } from './preflight.ts';
import { stopWatchingTab } from '../tabs/settling.ts';

/** One thing at a time is done with a tab, in the order of asking. */
export function withLease<T>(tabId: number, work: () => Promise<T>): Promise<T> {
  return navigator.locks.request(`tab:${tabId}`, work);
}

// Text to be typed is left out: it may be a password, and receipts reach the disk.
const fingerprintOf = ({ action, parsers, snapshot = '', app }: Command): string =>
  sha256(canonicalJson([action?.type, action?.selector, parsers, snapshot, app?.url]));

export function evaluate(
  command: Command,
  jobs: ParserJob[],
  reading: TabSnapshot,
  standing: PageState,
  canWait = false,
  before?: TabSnapshot,
): Promise<CommandResult | 'not_ready'> {
  const evaluation = {
    commandId: command.id,
    fingerprint: fingerprintOf(command),
    reading,
    jobs,
    standing,
    canWait,
    before,
  };
  return callEngine('evaluate', evaluation, command.limits?.evaluationMs);
}

async function actAndRead(journal: Journal, jobs: ParserJob[]): Promise<CommandResult> {
  const { command } = journal;
  const actions = actionsOf(command, jobs);
  // The wait for the lease may have been long.
  const tab = journal.sent ? undefined : await requireAccess(command.tabId);
  if (tab) checkPage(command, jobs, tab.url);
  void writeActivity(command.tabId, { state: actions.length ? 'acting' : 'reading' });
  if (actions.length)
    await write((transaction) => putReceipt(transaction, command.id, fingerprintOf(command)));
  const acted = await applyActions(journal, actions, readyAfter(command, jobs), tab?.loading ?? true);
  if (actions.length) void writeActivity(command.tabId, { state: 'reading' });
  // A user who is browsing may well be on a page without the list.
  const browsing = jobs.every(({ request }) => request.append?.join === 'visit');
  const deadline = Date.now() + (browsing ? 0 : waitMsOf(journal));
  // After a restart in mid-action, new rows can no longer be told from old ones.
  const knowsBefore = !!acted.before || !journal.sent;
  for (let { standing } = acted; ; standing = await awaitNextState(journal, deadline)) {
    if (standing === 'loading' && knowsBefore && !(await requireAccess(command.tabId)).loading)
      standing = 'polling';
    const before = standing === 'polling' ? acted.before : undefined;
    const result = await evaluate(
      command,
      jobs,
      await readSite(journal),
      standing,
      Date.now() < deadline,
      before,
    );
    if (result !== 'not_ready') return result;
  }
}

/** The sender has named the document, so the addresses that the definitions are made for do not count. */
async function readStored(command: Command, snapshot: string, jobs: ParserJob[]): Promise<CommandResult> {
  const anywhere = jobs.map(({ request, definition }) => ({
    request,
    definition: definition && { ...definition, match: { ...definition.match, urls: [] } },
  }));
  return (await evaluate(command, anywhere, await storedReading(snapshot), 'settled')) as CommandResult;
}

/** The other definitions read the page first, as a command of their own. */
async function readWithLists(command: Command, jobs: ParserJob[]): Promise<CommandResult> {
  const { id, tabId, limits } = command;
  const parsers = jobs.filter((job) => !readsWholeList(command, job)).map(({ request }) => request);
  const page = parsers.length ? await runCommand({ id: `${id}/page`, tabId, limits, parsers }) : undefined;
  const captures = Object.entries(page?._capture ?? {});
  let url = page?.url;
  for (const job of jobs.filter((each) => readsWholeList(command, each))) {
    const { capture, start } = await captureWholeList(command, job);
    captures.push([job.request.output_key, capture]);
    url ??= start;
  }
  return { id, url: url!, settled: page?.settled ?? true, _capture: Object.fromEntries(captures) };
}

async function carryOut(command: Command): Promise<CommandResult> {
  const { id, tabId } = command;
  const fingerprint = fingerprintOf(command);
  const [receipt, resumed] = await Promise.all([readReceipt(id), readJournal(id)]);
  if (receipt && receipt.fingerprint !== fingerprint) throw new ProblemError(REUSED_ID);
  if (receipt?.result) return unwrap(receipt.result);
  if (receipt && !resumed)
    fail(
      'outcome_unknown',
      'The browser closed during this command, and its action may have been applied.',
      'Look at the page before you send a new one.',
    );

  const jobs = await jobsOf(command);
  if (command.snapshot) return readStored(command, command.snapshot, jobs);
  if (jobs.some((job) => readsWholeList(command, job))) {
    const value = await readWithLists(command, jobs);
    return unwrap((await write((each) => putReceipt(each, id, fingerprint, { ok: true, value })))!);
  }
  const journal = resumed ?? { command, site: sitePatternOf((await requireAccess(tabId)).url) };
  void writeJournal(journal);
  void attempt(() => callOffscreen('wakeAfter', { lock: `command:${id}` }));
  let finish!: (result: Result<CommandResult>) => void;
  // The lease lasts until the page is tidied, but the answer does not wait for that.
  const finished = new Promise<Result<CommandResult>>((resolve) => (finish = resolve));
  void withLease(tabId, async () => {
    finish(await attempt(() => actAndRead(journal, jobs)));
    if ((await readRecording())?.tabId !== tabId) await stopWatchingTab(tabId);
  });
  const result = await finished;
  return unwrap(result.ok ? result : (await write((each) => putReceipt(each, id, fingerprint, result)))!);
}

function activityOf(result: Result<CommandResult>): Activity | undefined {
  const [first] = result.ok ? Object.values(result.value._capture) : [result];
  return (
    first && (first.ok ? { state: 'done', runId: first.runId } : { state: 'failed', problem: first.problem })
  );
}

async function withOutcome(capture: Capture): Promise<Capture> {
  if (!capture.ok) return capture;
  const definition = (await definitions.get(capture))!;
  return { ...capture, outcome: await callEngine('outcome', { runId: capture.runId, definition }) };
}

export async function runCommand(command: Command): Promise<CommandResult> {
  const result = unwrap(
    await navigator.locks.request(`command:${command.id}`, async () => {
      const ended = await attempt(() => carryOut(command));
      void closeJournal(command.id);
      void writeActivity(command.tabId, activityOf(ended));
      return ended;
    }),
  );
  if (!command.outcomes) return result;
  const captures = Object.entries(result._capture).map(
    async ([key, capture]) => [key, await withOutcome(capture)] as const,
  );
  return { ...result, _capture: Object.fromEntries(await Promise.all(captures)) };
}

/** Finishes what a killed service worker left. */
export async function resumeCommands(): Promise<void> {
  await Promise.all((await openJournals()).map(({ command }) => attempt(() => runCommand(command))));
}
