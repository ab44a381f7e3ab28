/**
 * A command in the service worker: its preflight, and then the job that a Worker makes of it.
 *
 * Its receipt, which is stored with its rows, answers a resend. A command that acts is also kept in session storage
 * until it has ended, so that a new service worker can tell it from one that a closed browser cut off.
 */

import browser from 'webextension-polyfill';
import { attempt, unwrap, refusalOf, fail, type Result } from '../../model/result.ts';
import { type Command, type CommandResult, REUSED_ID, NO_TAB, type Capture } from '../../protocol/command.ts';
import type { TabSnapshot } from '../../protocol/engine.ts';
import { type ParserJob, type CommandJob, type StepAnswer, PAGE_WAIT_MS } from '../../protocol/job.ts';
import { write } from '../../store/database.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { putReceipt, readReceipt } from '../../store/receipts.ts';
import { writeActivity, writeSession, readSession, type Activity } from '../../store/session.ts';
import { callJob, callEngine } from '../engine.ts';
import { storedReading } from '../files.ts';
import { requireAccess } from '../tabs/access.ts';
import { takeStep, leaveTab } from '../tabs/step.ts';
import { readAsItStands, withConfirmation } from './read-ahead.ts';
import { readsWholeList, captureWholeList } from './crawls.ts';
import { checkPage, actionsOf, fingerprintOf, jobsOf } from './preflight.ts';

const OPEN = 'command:';

interface Begun {
  /** An earlier service worker began the command. */
  isResumed: boolean;
  /** The snapshot that is under way already, where the page was read ahead. */
  confirming?: Promise<Result<StepAnswer>>;
}

/** Where the command's page is, and the page itself where nothing has to be done to it first. */
async function inputOf(
  command: Command,
  jobs: ParserJob[],
  { isResumed, confirming }: Begun,
): Promise<Pick<CommandJob, 'url' | 'first'> & { actions?: [] }> {
  const { tabId, snapshot, url } = command;
  if (snapshot)
    return { url: '', first: { url: '', state: 'settled', snapshot: await storedReading(snapshot) } };
  if (url) return { url };
  const tab = await requireAccess(tabId);
  if (!isResumed) checkPage(command, jobs, tab.url);
  if (command.action?.type === 'wait') {
    const step = { type: 'act' as const, actions: [command.action], doneIfShown: [] };
    const { id, limits } = command;
    const request = {
      id,
      tabId,
      hosts: [new URL(tab.url).hostname],
      waitMs: limits?.waitMs ?? PAGE_WAIT_MS,
      hold: false,
      step,
    };
    const first = await takeStep(request).finally(() => leaveTab(tabId));
    return { url: tab.url, first: first!, actions: [] };
  }
  if (tab.loading || isResumed) return { url: tab.url };
  const early = await confirming;
  const isOfThisPage = early?.ok && early.value.snapshot && early.value.url === tab.url;
  return { url: tab.url, first: isOfThisPage ? early.value : await readAsItStands(tabId) };
}

/** Pages that are added to one run go in the order in which they were read. */
function send(job: CommandJob): Promise<CommandResult> {
  const runId = job.command.parsers.find(({ append }) => append)?.append!.runId;
  const call = (): Promise<CommandResult> => callJob('runCommand', job);
  return runId ? navigator.locks.request(`appending:${runId}`, call) : call();
}

async function readPage(command: Command, jobs: ParserJob[], begun: Begun): Promise<CommandResult> {
  const { id, tabId, capture: _, ...rest } = command;
  const fingerprint = fingerprintOf(command);
  const actions = command.snapshot ? [] : actionsOf(command, jobs);
  const acts = actions.some(({ type }) => type !== 'wait');
  void writeActivity(tabId, { state: actions.length ? 'acting' : 'reading' });
  const input = await inputOf(command, jobs, begun);
  // Delivered definitions are in the cache by now.
  const plain = { id, tabId, ...rest };
  if (acts) {
    await writeSession(OPEN + id, plain);
    await write((transaction) => putReceipt(transaction, id, fingerprint));
  }
  const result = await attempt(() => send({ command: plain, fingerprint, jobs, actions, ...input }));
  return unwrap(result.ok ? result : (await write((each) => putReceipt(each, id, fingerprint, result)))!);
}

/** Adds a snapshot that a page has sent unasked to its recording. */
export async function recordSnapshot(command: Command, snapshot: TabSnapshot): Promise<CommandResult> {
  const { url } = snapshot[0];
  const job = { command, fingerprint: fingerprintOf(command), jobs: await jobsOf(command), actions: [], url };
  return send({ ...job, first: { url, state: 'drawn', snapshot } });
}

/** The other definitions read the page first, as a command of their own. */
async function readWithLists(command: Command, jobs: ParserJob[]): Promise<CommandResult> {
  const { id, tabId, limits, app } = command;
  const parsers = jobs.filter((job) => !readsWholeList(command, job)).map(({ request }) => request);
  const page = parsers.length
    ? await runCommand({ id: `${id}/page`, tabId, url: command.url, app, limits, parsers })
    : undefined;
  const captures = Object.entries(page?._capture ?? {});
  let url = page?.url;
  for (const job of jobs.filter((each) => readsWholeList(command, each))) {
    const { capture, start } = await captureWholeList(command, job);
    captures.push([job.request.output_key, capture]);
    url ??= start;
  }
  return { id, url: url!, settled: page?.settled ?? true, _capture: Object.fromEntries(captures) };
}

async function carryOut(command: Command, confirming: Begun['confirming']): Promise<CommandResult> {
  const { id, tabId } = command;
  const fingerprint = fingerprintOf(command);
  const [receipt, resumed] = await Promise.all([readReceipt(id), readSession(OPEN + id)]);
  if (receipt && receipt.fingerprint !== fingerprint) throw refusalOf(REUSED_ID);
  if (receipt?.result) return unwrap(receipt.result);
  if (receipt && !resumed)
    fail(
      'outcome_unknown',
      'The browser closed during this command, and its action may have been applied.',
      'Look at the page before you send a new one.',
    );

  const jobs = await jobsOf(command);
  if (!command.snapshot && jobs.some((job) => readsWholeList(command, job))) {
    const value = await readWithLists(command, jobs);
    return unwrap((await write((each) => putReceipt(each, id, fingerprint, { ok: true, value })))!);
  }
  // Commands on one tab take turns.
  const turn = `commands:${tabId === NO_TAB ? id : tabId}`;
  return navigator.locks.request(turn, () => readPage(command, jobs, { isResumed: !!resumed, confirming }));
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
    await withConfirmation(command, (confirming) =>
      navigator.locks.request(`command:${command.id}`, async () => {
        const ended = await attempt(() => carryOut(command, confirming));
        void writeActivity(command.tabId, activityOf(ended));
        void writeSession(OPEN + command.id, undefined);
        return ended;
      }),
    ),
  );
  if (!command.outcomes) return result;
  const captures = Object.entries(result._capture).map(
    async ([key, capture]) => [key, await withOutcome(capture)] as const,
  );
  return { ...result, _capture: Object.fromEntries(await Promise.all(captures)) };
}

/** Finishes what a killed service worker left. */
export async function resumeCommands(): Promise<void> {
  const open = Object.entries(await browser.storage.session.get(null)).filter(([key]) =>
    key.startsWith(OPEN),
  );
  await Promise.all(open.map(([, command]) => attempt(() => runCommand(command as Command))));
}
