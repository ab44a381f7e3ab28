// A program's command gets a tab at its address, and from there takes the one path of commands.
import browser from 'webextension-polyfill';
import type { Progress } from '../../engine/job/job.ts';
import { hostOf } from '../../engine/job/host-policy.ts';
import type { AppCommand } from '../../protocol/app.ts';
import { NO_TAB, SIGN_IN_NEEDED, type Command, type CommandResult } from '../../protocol/command.ts';
import type { ParserJob } from '../../protocol/engine.ts';
import { attempt, fail, unwrap } from '../../model/result.ts';
import { isWithin } from '../../protocol/site.ts';
import type { PairedApp } from '../../model/paired-app.ts';
import { onEvent } from '../../store/events.ts';
import { readCrawl } from '../../store/runs/crawl-state.ts';
import { readReceipt } from '../../store/receipts.ts';
import { isGranted, isWebPage } from '../tabs/access.ts';
import { awaitLoad, inOwnTab, openBehind, requireSuccess, wallIn } from '../jobs/capture-at.ts';
import { runCommand } from '../jobs/commands.ts';
import { restrictSites } from '../tabs/site-restrictions.ts';
import { crawlHandlers, listRunId, readsWholeList } from '../jobs/crawls.ts';
import { jobsOf } from '../jobs/preflight.ts';

export interface Watcher {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

/** A program can reach neither the panel's results nor another program's by guessing an id. */
export const ownId = (app: PairedApp, id: string): string => `app:${app.id}:${id}`;

async function requireAllowed({ sites }: PairedApp, url: string): Promise<void> {
  if (!isWebPage(url))
    fail('protected_page', 'Only web pages can be opened.', 'Give an http or https address.');
  if (!isWithin(sites, url) || !(await isGranted(url)))
    fail(
      'site_not_granted',
      `This program may not read ${new URL(url).hostname}.`,
      'Allow the site in Factpin\'s Settings or, for a headless browser, with "factpin login".',
    );
}

/** A command's own action may be the very thing that signs in, so only a move to another site stops that. */
async function requireNoWall({ tabId, action }: Command, jobs: ParserJob[], url: string, acted: boolean) {
  const definition = action ? undefined : jobs.find(({ request }) => request.required)?.definition;
  if (await wallIn(tabId, definition, url, acted))
    fail(SIGN_IN_NEEDED, 'The site asks you to sign in, or sent the tab to another site.', '');
}

async function runInTab(command: Command, jobs: ParserJob[], url: string): Promise<CommandResult> {
  if (command.tabId === NO_TAB) return runCommand(command);
  await awaitLoad(command.tabId, url);
  await requireNoWall(command, jobs, url, false);
  await requireSuccess(command.tabId);
  const result = await attempt(() => runCommand(command));
  // A lapsed session may show only when the definition's steps ask the site for something.
  if (!result.ok && !command.action) {
    const late = await attempt(() => requireNoWall(command, jobs, url, true));
    if (!late.ok && late.problem.code === SIGN_IN_NEEDED) unwrap(late);
  }
  return unwrap(result);
}

/** Only a visible tab loads rows as it is scrolled. A window of its own leaves the user's tab where it is. */
async function openInFront(url: string): Promise<number> {
  return (await browser.windows.create({ url, focused: true })).tabs![0]!.id!;
}

/** Passes on the progress of whole lists, and stops them when asked. Returns the function that ends this. */
function followLists(runIds: string[], { signal, onProgress }: Watcher): () => void {
  const look = (runId: string): void =>
    void attempt(async () => {
      const { state, progress } = (await readCrawl(runId)).crawl;
      onProgress(progress);
      if (signal.aborted && state === 'running')
        await crawlHandlers.steerCrawl({ runId, move: 'stop' }, null);
    });
  const lookAtAll = (): void => runIds.forEach(look);
  signal.addEventListener('abort', lookAtAll);
  const unlisten = onEvent(
    (change) => change.topic === 'runs' && runIds.includes(change.runId) && look(change.runId),
  );
  return () => {
    signal.removeEventListener('abort', lookAtAll);
    unlisten();
  };
}

function stopped(): never {
  fail(
    'stopped',
    'The command was stopped before its page was read.',
    'Any action of it may have been applied.',
  );
}

export async function runAtAddress(
  app: PairedApp,
  sent: AppCommand,
  watcher: Watcher,
): Promise<CommandResult> {
  const { url, pace, allowHosts = [], snapshots: _, capture, ...rest } = sent;
  const { signal } = watcher;
  await requireAllowed(app, url);
  const id = ownId(app, sent.id);
  const command: Command = {
    ...rest,
    id,
    tabId: NO_TAB,
    parsers: sent.parsers.map((request) => ({ ...request, unattended: true })),
    app: { url, sites: app.sites, allowHosts: allowHosts.map(hostOf), pace },
  };
  // A command that has acted or ended opens no tab again.
  if (await readReceipt(id))
    return inOwnTab(
      id,
      async () => NO_TAB,
      ({ tabId }) => runCommand({ ...command, tabId }),
    );

  const jobs = await jobsOf({ ...command, capture });
  if (signal.aborted) stopped();
  const lists = jobs.filter((job) => readsWholeList(command, job));
  const open = async (): Promise<number> => {
    if (lists.some(({ definition }) => definition?.scrolls)) return openInFront(url);
    // A whole list opens the tabs that it needs.
    return lists.length && lists.length === jobs.length ? NO_TAB : openBehind(url);
  };
  return inOwnTab(id, open, async ({ tabId }) => {
    await restrictSites(tabId, app.sites);
    const close = (): void => void browser.tabs.remove(tabId).catch(() => undefined);
    if (!lists.length) signal.addEventListener('abort', close);
    const unfollow = followLists(
      lists.map(({ request }) => listRunId(id, request)),
      watcher,
    );
    const result = await attempt(() =>
      signal.aborted ? stopped() : runInTab({ ...command, tabId }, jobs, url),
    );
    signal.removeEventListener('abort', close);
    unfollow();
    return !result.ok && signal.aborted ? stopped() : unwrap(result);
  });
}
