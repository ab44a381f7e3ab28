/**
 * Runs the engine's `Crawl` for a stored run. The store says where a run stands; what is kept here is only the
 * means to halt one that is at work, and the open tab of one that is paused.
 */
import '../../protocol/zod-setup.ts';
import { Crawl } from '../../engine/job/job.ts';
import type { Pause } from '../../engine/job/host.ts';
import { crawlPlanOf } from '../../engine/run/read-page.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import { crawlLock, type CrawlHostCalls, type Steering } from '../../protocol/crawl.ts';
import { type CrawlSettings } from '../../model/run-header.ts';
import type { TabSnapshot } from '../../protocol/engine.ts';
import { attempt, problemOf } from '../../model/result.ts';
import { emit, onEvent } from '../../store/events.ts';
import { readCrawl, readEntries } from '../../store/runs/crawl-state.ts';
import { createCrawl, setHalted, setInterrupted, setRunning } from '../../store/runs/crawls.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import { definitionOf } from '../../model/compile-cache.ts';
import { callBrowser } from './calls.ts';
import { BrowserHost } from './host.ts';

/** Every page of the extension reads the run again when it hears of a change. */
const ANNOUNCE_MS = 300;
/** For so long, a run that waits for the user goes on by itself once they have acted. */
const WATCH_MS = 3_600_000;

interface Live {
  crawl: Crawl<TabSnapshot>;
  host: BrowserHost;
}

/** Aborted to halt a run, or to end the watch on a paused one. The reason is the move. */
const controllers = new Map<string, AbortController>();
/** Paused with a tab open at its place. */
const kept = new Map<string, Live>();

async function revive(runId: string, summary: DefinitionSummary, settings: CrawlSettings): Promise<Live> {
  const definition = definitionOf(summary);
  const entries = await readEntries(runId);
  const host = new BrowserHost(runId, summary, crawlPlanOf(definition), settings, !entries.length);
  let announcing: unknown;
  const tell = (): void => {
    announcing = undefined;
    emit({ topic: 'runs', runId });
  };
  const onProgress = (progress: BrowserHost['progress']): void => {
    host.progress = progress;
    announcing ??= setTimeout(tell, ANNOUNCE_MS);
  };
  return {
    crawl: new Crawl(definition, host, { ...settings, policy: host.policy, entries, onProgress }),
    host,
  };
}

async function release({ crawl, host }: Live): Promise<void> {
  await crawl.close();
  await host.tidy();
}

async function halt(runId: string, live: Live, pause: Pause | undefined, stopped: boolean): Promise<void> {
  const { crawl, host } = live;
  const keeps = !stopped && (pause?.reason === 'hidden' || pause?.reason === 'asked');
  if (keeps) kept.set(runId, live);
  await (keeps ? host.tidy() : release(live));
  const { progress, canRetry } = crawl;
  const state = stopped && progress.waiting ? 'stopped' : pause ? 'paused' : 'ended';
  const tabId = pause?.reason === 'hidden' ? host.lastTab : undefined;
  const waits = state === 'paused' ? { ...pause!, tabId } : undefined;
  await setHalted(runId, crawl.account(), { state, progress, canRetry, pause: waits });
}

async function work(runId: string, live: Live, signal: AbortSignal, skip?: string): Promise<void> {
  const { crawl, host } = live;
  host.isCalledOff = () => signal.aborted;
  let pause = await crawl.run(signal);
  // The page gets one more chance, which also gives a revived run its pause back.
  if (pause && pause.url === skip && !signal.aborted) {
    await crawl.skip();
    await crawl.close();
    pause = await crawl.run(signal);
  }
  await halt(runId, live, pause, signal.reason === 'stop');
}

/** Resumes once the hidden tab is shown, or once the page that was walled loads in a tab of the user's. */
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
  const begun = new Promise<void>((resolve) => (onBegun = resolve));
  const locked = navigator.locks.request(crawlLock(runId), async () => {
    const job = await begin();
    if (!job) return;
    controllers.get(runId)?.abort();
    const controller = new AbortController();
    controllers.set(runId, controller);
    emit({ topic: 'runs', runId });
    onBegun();
    try {
      await work(runId, job.live, controller.signal, job.skip);
    } catch (error) {
      kept.delete(runId);
      await release(job.live);
      const { message, nextStep } = problemOf(error);
      await attempt(() => setInterrupted(runId, `${message} ${nextStep}`.trim()));
    }
    void attempt(() => watchForUser(runId, definition, controller.signal)).then(
      () => controllers.get(runId) === controller && controllers.delete(runId),
    );
  });
  return Promise.race([begun, locked]);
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
    if (move === 'retry') await live.crawl.retryFailures();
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

export const crawlHandlers: Handlers<CrawlHostCalls> = {
  async startCrawl({ runId, definition, settings }) {
    // The lock is taken, so this is the same request again.
    if (controllers.has(runId)) return;
    await drive(runId, definition, async () => {
      // A start that may not be opened is refused before anything is stored.
      const live = await revive(runId, definition, settings);
      const { columns } = crawlPlanOf(definitionOf(definition));
      return (await createCrawl(runId, { ...definition, columns }, settings)) ? { live } : undefined;
    });
  },
  steerCrawl: ({ definition, ...steering }) => steer(steering, definition),
};
