// A program's command: what it may open, its progress, and stopping it.
import type { Progress } from '../../engine/job/job.ts';
import { hostOf } from '../../engine/job/requests/host-policy.ts';
import type { AppCommand } from '../../protocol/app.ts';
import { NO_TAB, type Command, type CommandResult } from '../../protocol/command.ts';
import { attempt, fail, unwrap } from '../../model/result.ts';
import { isWithin } from '../../protocol/site.ts';
import type { PairedApp } from '../../model/paired-app.ts';
import { onEvent } from '../../store/events.ts';
import { readCrawl } from '../../store/runs/crawl-state.ts';
import { readReceipt } from '../../store/receipts.ts';
import { isGranted, isWebPage } from '../tabs/access.ts';
import { runCommand } from '../jobs/commands.ts';
import { listRunId, readsWholeList, steerCrawl } from '../jobs/crawls.ts';
import { jobsOf } from '../jobs/preflight.ts';
import { callJob } from '../engine.ts';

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

/** Passes on the progress of whole lists, and stops them when asked. Returns the function that ends this. */
function followLists(runIds: string[], { signal, onProgress }: Watcher): () => void {
  const look = (runId: string): void =>
    void attempt(async () => {
      const { state, progress } = (await readCrawl(runId)).crawl;
      onProgress(progress);
      if (signal.aborted && state === 'running') await steerCrawl({ runId, move: 'stop' });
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
  const {
    url,
    pace,
    inputs,
    allowHosts = [],
    snapshots: _,
    keepTokens: __,
    suggest: ___,
    capture,
    ...rest
  } = sent;
  const { signal } = watcher;
  await requireAllowed(app, url);
  const id = ownId(app, sent.id);
  const command: Command = {
    ...rest,
    id,
    tabId: NO_TAB,
    parsers: sent.parsers.map((request) => ({ ...request, unattended: true })),
    url,
    app: { sites: app.sites, allowHosts: allowHosts.map(hostOf), pace, inputs },
  };
  // A command that has acted or ended is answered by its receipt.
  if (await readReceipt(id)) return runCommand(command);
  const jobs = await jobsOf({ ...command, capture });
  if (signal.aborted) stopped();
  const lists = jobs.filter((job) => readsWholeList(command, job));
  const stop = (): void =>
    void attempt(() => callJob('stopCommand', { id: lists.length ? `${id}/page` : id }));
  signal.addEventListener('abort', stop);
  const unfollow = followLists(
    lists.map(({ request }) => listRunId(id, request)),
    watcher,
  );
  const result = await attempt(() => runCommand(command));
  signal.removeEventListener('abort', stop);
  unfollow();
  return !result.ok && signal.aborted ? stopped() : unwrap(result);
}
