/**
 * Runs the engine's `Job` for a stored run. The store says where a run stands; what is kept here is only the
 * means to halt one that is at work, and the open tab of one that is paused.
 */

import type { Tab, SavedStep, Pause } from '../../engine/job/host.ts';
import { Job, type Progress } from '../../engine/job/job.ts';
import { hostOf } from '../../engine/job/requests/host-policy.ts';
import { runPlanOf } from '../../engine/run/run-plan.ts';
import { definitionOf } from '../../model/compile-cache.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { problemOf, attempt } from '../../model/result.ts';
import type { CrawlSettings } from '../../model/run-header.ts';
import { crawlLock, type Steering } from '../../protocol/crawl.ts';
import type { JobCalls } from '../../protocol/job.ts';
import type { RequestOf } from '../../protocol/rpc.ts';
import { emit, onEvent } from '../../store/events.ts';
import { readCheckpoints, readCrawl } from '../../store/runs/crawl-state.ts';
import { saveStep, setHalted, setInterrupted, setRunning, createCrawl } from '../../store/runs/crawls.ts';
import { gzipped } from '../../store/snapshots.ts';
import { readRunHeader } from '../../store/testing.ts';
import { BrowserHost } from './browser-host.ts';
import { callBrowser } from './port.ts';
import { isSignIn, pathOf } from '../../engine/addresses.ts';

/** Every page of the extension reads the run again when it hears of a change. */
const ANNOUNCE_MS = 300;
/** For so long, a run that waits for the user goes on by itself once they have acted. */
const WATCH_MS = 3_600_000;

interface Live {
  job: Job;
  host: BrowserHost;
  /** Ends once every step that was taken is stored. */
  stored(): Promise<void>;
}

/** Aborted to halt a run, or to end the watch on a paused one. The reason is the move. */
const controllers = new Map<string, AbortController>();
/** Paused with a tab open at its place. */
const kept = new Map<string, Live>();

/** The user's tab, while that is on the run's page, or at the sign-in that the run led it to. They may have gone on to other work in it. */
async function usersTab(
  host: BrowserHost,
  { tabId, url }: CrawlSettings,
  hasBegun: boolean,
): Promise<Tab | undefined> {
  if (tabId === undefined) return undefined;
  const shown = URL.parse(await callBrowser('tabUrl', { tabId }));
  const isOurs =
    shown &&
    (pathOf(shown.href) === pathOf(url) ||
      (hasBegun && shown.origin === new URL(url).origin && isSignIn(shown)));
  return isOurs ? host.usersTab(tabId) : undefined;
}

async function revive(runId: string, summary: DefinitionSummary, settings: CrawlSettings): Promise<Live> {
  const definition = definitionOf(summary);
  const { url, tabId, allowed, delayMs, concurrency } = settings;
  // A site that was granted for another purpose is not allowed here.
  const given = (settings.inputs?.addresses ?? []).map(hostOf);
  const named = [...new Set([...runPlanOf(definition).allowedHosts, ...given])].filter(
    (name) => name !== new URL(url).hostname,
  );
  const host = new BrowserHost({ ...settings, allowed: [...named, ...allowed] }, [definition.body]);
  let progress: Progress | undefined;
  let announcing: unknown;
  const announce = (): void => {
    announcing = undefined;
    emit({ topic: 'runs', runId });
  };
  let storing = Promise.resolve();
  const store = async ({ page, ...step }: SavedStep): Promise<void> => {
    const files = page && host.files.get(page);
    await saveStep(
      runId,
      { ...step, ...(files && { ...files, snapshot: await gzipped(files.snapshot) }) },
      progress,
    );
  };
  // A step is stored while the next one is taken. If that fails, no later step is stored, and the job ends.
  const save = async (step: SavedStep): Promise<void> => {
    await storing;
    storing = store(step);
    storing.catch(() => undefined);
  };
  const checkpoints = await readCheckpoints(runId);
  const hasBegun = checkpoints.some(({ kind }) => kind === 'step');
  const job = new Job(definition, host.savingTo(save), {
    input: { url, tab: await usersTab(host, settings, hasBegun) },
    ...settings.inputs,
    fromUsersTab: tabId !== undefined,
    policy: host.policy,
    checkpoints,
    delayMs,
    concurrency,
    onProgress(now) {
      progress = now;
      announcing ??= setTimeout(announce, ANNOUNCE_MS);
    },
  });
  return { job, host, stored: () => storing };
}

async function release({ job, host }: Live): Promise<void> {
  await job.close();
  await host.tidy();
}

async function halt(runId: string, live: Live, pause: Pause | undefined, stopped: boolean): Promise<void> {
  const { job, host } = live;
  const keeps =
    !stopped && (pause?.reason === 'hidden' || pause?.reason === 'asked' || pause?.reason === 'user_acted');
  if (keeps) kept.set(runId, live);
  await (keeps ? host.tidy() : release(live));
  await live.stored();
  const { progress, canRetry } = job;
  const state = stopped && progress.waiting ? 'stopped' : pause ? 'paused' : 'ended';
  const tabId = pause?.reason === 'hidden' ? host.lastTab?.id : undefined;
  const waits = state === 'paused' ? { ...pause!, tabId } : undefined;
  await setHalted(runId, job.outcome(), { state, progress, canRetry, pause: waits });
}

async function work(runId: string, live: Live, signal: AbortSignal, skip?: string): Promise<void> {
  const { job } = live;
  let pause = await job.run(signal);
  // The page gets one more chance, which also gives a revived run its pause back.
  if (pause && pause.url === skip && !signal.aborted) {
    await job.skip();
    await job.close();
    pause = await job.run(signal);
  }
  await halt(runId, live, pause, signal.reason === 'stop');
}

/** Resumes once the hidden tab is shown, or once the page that asked to sign in loads in a tab of the user's. */
async function watchForUser(
  runId: string,
  definition: DefinitionSummary,
  signal: AbortSignal,
): Promise<void> {
  const { url, crawl } = await readCrawl(runId);
  const { pause } = crawl;
  if (!pause || !['hidden', 'login', 'challenge'].includes(pause.reason)) return;
  const request = pause.tabId === undefined ? { urls: [pause.url, url] } : { tabId: pause.tabId };
  for (const deadline = Date.now() + WATCH_MS; Date.now() < deadline && !signal.aborted;)
    if ((await callBrowser('awaitUser', request)) && !signal.aborted)
      return steer({ runId, move: 'resume' }, definition);
}

/** Answers once `begin` has, and holds the run's lock until the work that it returns has halted. */
function drive(
  runId: string,
  definition: DefinitionSummary,
  begin: () => Promise<{ live: Live; skip?: string } | undefined>,
): Promise<void> {
  let onBegun!: () => void;
  const started = new Promise<void>((resolve) => (onBegun = resolve));
  const locked = navigator.locks.request(crawlLock(runId), async () => {
    const begun = await begin();
    if (!begun) return;
    controllers.get(runId)?.abort();
    const controller = new AbortController();
    controllers.set(runId, controller);
    emit({ topic: 'runs', runId });
    onBegun();
    try {
      await work(runId, begun.live, controller.signal, begun.skip);
    } catch (error) {
      kept.delete(runId);
      await release(begun.live);
      const { message, nextStep } = problemOf(error);
      await attempt(() => setInterrupted(runId, `${message} ${nextStep}`.trim()));
    }
    void attempt(() => watchForUser(runId, definition, controller.signal)).then(
      () => controllers.get(runId) === controller && controllers.delete(runId),
    );
  });
  return Promise.race([started, locked]);
}

async function steer({ runId, move, allow }: Steering, definition: DefinitionSummary): Promise<void> {
  if (move === 'pause' || move === 'stop') controllers.get(runId)?.abort(move);
  else if ((await readCrawl(runId)).crawl.state === 'running') return;
  return drive(runId, definition, async () => {
    const { state, pause, canRetry, settings: before } = (await readCrawl(runId)).crawl;
    const applies =
      move === 'retry' ? canRetry : state === 'paused' || (state === 'stopped' && move === 'resume');
    if (move === 'pause' || !applies) return undefined;
    const settings = allow ? { ...before, allowed: [...before.allowed, new URL(allow).hostname] } : before;
    const live = kept.get(runId) ?? (await revive(runId, definition, settings));
    kept.delete(runId);
    if (move === 'stop') return halt(runId, live, undefined, true).then(() => undefined);
    await setRunning(runId, settings);
    if (move === 'retry') await live.job.retryFailures();
    return { live, skip: move === 'skip' ? pause?.url : undefined };
  });
}

/** A run that is at work finds out at its next step that it was deleted. A paused one must be told. */
async function forgetIfDeleted(runId: string): Promise<void> {
  if (!(kept.has(runId) || controllers.has(runId)) || (await readRunHeader(runId))) return;
  const live = kept.get(runId);
  kept.delete(runId);
  controllers.get(runId)?.abort('stop');
  if (live) await release(live);
}

onEvent((change) => change.topic === 'runs' && void attempt(() => forgetIfDeleted(change.runId)));

export async function startCrawl({
  runId,
  definition,
  settings,
}: RequestOf<JobCalls, 'startCrawl'>): Promise<void> {
  // The lock is taken, so this is the same request again.
  if (controllers.has(runId)) return;
  await drive(runId, definition, async () => {
    // A start that may not be opened is refused before anything is stored.
    const live = await revive(runId, definition, settings);
    const run = {
      id: runId,
      name: definition.name,
      definition: definition.ref,
      columns: live.job.plan.columns,
    };
    return (await createCrawl(run, settings)) ? { live } : undefined;
  });
}

export function steerCrawl({ definition, ...steering }: RequestOf<JobCalls, 'steerCrawl'>): Promise<void> {
  return steer(steering, definition);
}
