// Runs a definition at an address with nobody watching: in a tab of its own, behind the others, that is closed after.
import browser from 'webextension-polyfill';
import { matchesUrl } from '../../engine/formats/match.ts';
import { pause } from '../../protocol/rpc.ts';
import { captureCommand, NO_TAB, OUTPUT_KEY, SIGN_IN_NEEDED } from '../../protocol/command.ts';
import { attempt, fail, ProblemError, unwrap } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import type { DefinitionRecord, DefinitionSummary } from '../../model/registry.ts';
import { deleteRun, readRunHeader } from '../../store/runs/runs.ts';
import { readSession, writeActivity, writeSession } from '../../store/session.ts';
import { getTab, isGranted } from '../tabs/access.ts';
import { runCommand, withLease } from './commands.ts';
import { restrictSites } from '../tabs/site-restrictions.ts';
import { crawlHandlers } from './crawls.ts';
import { callEngine } from '../engine.ts';
import { callPage, fromPage, readTab } from '../tabs/pages.ts';
import { stopWatchingTab, watchTab } from '../tabs/settling.ts';

const LOAD_MS = 45_000;
const SETTLE_MS = 10_000;
const LOOK_AGAIN_MS = 100;

/** The site asked to sign in. `url` is where, unless that was on another site. */
export interface Blocked {
  url?: string;
}

/** What the next service worker needs to finish a capture, or to clear up after it. */
interface TabJob {
  tabId: number;
  commandId: string;
}

/** The tabs that this service worker has opened. What happens in them is not the user signing in. */
export const ownTabs = new Set<number>();

export async function openBehind(url: string): Promise<number> {
  const [window] = await browser.windows.getAll({ windowTypes: ['normal'] });
  // On macOS the browser runs on without a window.
  const { id } = window
    ? await browser.tabs.create({ url, active: false })
    : (await browser.windows.create({ url, focused: false, state: 'minimized' })).tabs![0]!;
  // A tab that nobody has looked at is the first that Chrome unloads when memory is short.
  await browser.tabs.update(id, { autoDiscardable: false, muted: true });
  return id!;
}

export async function awaitLoad(tabId: number, url: string): Promise<void> {
  const deadline = Date.now() + LOAD_MS;
  // A page whose pictures never arrive is read all the same, and its run says if it was still loading.
  while ((await getTab(tabId)).status !== 'complete' && Date.now() < deadline) await pause(LOOK_AGAIN_MS);
  // A page that has loaded may yet fetch its rows, or go on to the sign-in form.
  await withLease(tabId, async () => {
    await attempt(() => watchTab(tabId).settle(sitePatternOf(url), SETTLE_MS));
    await stopWatchingTab(tabId);
  });
}

export async function wallIn(
  tabId: number,
  definition: DefinitionSummary | undefined,
  url: string,
  acted: boolean,
): Promise<Blocked | undefined> {
  const tab = await getTab(tabId);
  if (!tab.url || sitePatternOf(tab.url) !== sitePatternOf(url)) return {};
  if (!definition) return undefined;
  const reading = await withLease(tabId, () => readTab(tabId));
  return (await callEngine('isWall', { reading, definition, acted })) ? { url: tab.url } : undefined;
}

/** An error page would pass for one on which every optional value is absent. */
export async function requireSuccess(tabId: number): Promise<void> {
  const { status = 200 } = fromPage(await callPage({ tabId, frameId: 0 }, 'arrival', {}));
  if (status >= 400)
    fail('page_unavailable', `The site answered with status ${status}.`, 'Check the address, or try later.');
}

/** Nobody is there to resume a paused crawl, so it ends with what it has. Says if the session has lapsed. */
async function endPaused(
  runId: string,
  tabId: number,
  definition: DefinitionRecord,
  url: string,
): Promise<Blocked | undefined> {
  const { crawl, batchCount } = (await readRunHeader(runId)) ?? {};
  if (crawl?.state !== 'paused' || crawl.pause?.reason === 'asked') return undefined;
  await crawlHandlers.steerCrawl({ runId, move: 'stop' }, undefined);
  if (!['login', 'challenge', 'elsewhere'].includes(crawl.pause!.reason)) return undefined;
  if (!batchCount) {
    await deleteRun(runId);
    return {};
  }
  // One forbidden page among the others is no reason to wait.
  await browser.tabs.reload(tabId);
  await awaitLoad(tabId, url);
  return wallIn(tabId, definition, url, false);
}

async function captureIn({ tabId, commandId }: TabJob, definition: DefinitionRecord, url: string) {
  await awaitLoad(tabId, url);
  const wall = await wallIn(tabId, definition, url, false);
  if (wall) return { wall };
  await requireSuccess(tabId);
  const command = captureCommand(tabId, definition.ref);
  const parsers = command.parsers.map((request) => ({ ...request, unattended: true }));
  const result = await attempt(async () => {
    const capture = (await runCommand({ ...command, id: commandId, parsers }))._capture[OUTPUT_KEY]!;
    if (!capture.ok) throw new ProblemError(capture.problem);
    return { runId: capture.runId };
  });
  if (result.ok) {
    const lapsed = await endPaused(result.value.runId, tabId, definition, url);
    return lapsed ? { wall: lapsed } : result.value;
  }
  // A lapsed session may show only when the definition's steps ask the site for something.
  const late = await attempt(() => wallIn(tabId, definition, url, true));
  if (late.ok && late.value) return { wall: late.value };
  // A page that leads elsewhere on the site may be a sign-in that asks for the name first.
  const { code } = result.problem;
  if (code === SIGN_IN_NEEDED || (code === 'page_mismatch' && matchesUrl(definition.match.urls, url)))
    return { wall: { url: (await getTab(tabId)).url } };
  return unwrap<never>(result);
}

/** `errandId` names the job, so that it goes on in the same tab if the service worker is stopped. */
export async function inOwnTab<T>(
  errandId: string,
  open: () => Promise<number>,
  work: (errand: TabJob) => Promise<T>,
): Promise<T> {
  const key = `errand:${errandId}`;
  const errand = (await readSession<TabJob>(key)) ?? { tabId: await open(), commandId: crypto.randomUUID() };
  ownTabs.add(errand.tabId);
  try {
    await writeSession(key, errand);
    return await work(errand);
  } finally {
    await Promise.allSettled([
      errand.tabId !== NO_TAB && browser.tabs.remove(errand.tabId),
      writeSession(key, undefined),
      writeActivity(errand.tabId, undefined),
      restrictSites(errand.tabId, undefined),
    ]);
  }
}

export async function captureAt(
  errandId: string,
  definition: DefinitionRecord,
  url: string,
): Promise<{ runId: string } | { wall: Blocked }> {
  if (!(await isGranted(url)))
    fail(
      'site_not_granted',
      `Factpin is no longer allowed to open ${new URL(url).hostname}.`,
      'Open the schedule and save it to allow that again.',
    );
  return inOwnTab(
    errandId,
    () => openBehind(url),
    (errand) => captureIn(errand, definition, url),
  );
}
