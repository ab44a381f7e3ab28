// Record mode: each action of the user's sends a command that waits, reads, and adds to one run.
import browser from 'webextension-polyfill';
import type { Identity } from '../../engine/plan/batch.ts';
import { OUTPUT_KEY, type Command } from '../../protocol/command.ts';
import type { FrameSnapshot, UserStep } from '../../protocol/page.ts';
import { attempt } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { readRecording, writeRecording, type Recording } from '../../store/session.ts';
import { getTab, isOnSite, requireAccess, requireSite } from '../tabs/access.ts';
import { recordSnapshot, runCommand } from './commands.ts';
import { injectEverywhere, sendToPage } from '../tabs/pages.ts';
import { jobsOf } from './preflight.ts';
import { stopWatchingTab, watchTab } from '../tabs/settling.ts';
import { withLease } from '../tabs/step.ts';
import { trailTime, noteView, noteStep, noteWrite, trailWritten } from './trail.ts';

/** Captures, starts and stops take turns. */
const inTurn = <T>(work: () => Promise<T>): Promise<T> => navigator.locks.request('recording', work);

/** A capture is waiting for its turn. It will see whatever the user does until then. */
let captureWaits = false;

/** When each tab's page was last read by a capture. */
const readAt = new Map<number | undefined, number>();
export const noteRead = (tabId: number | undefined): void => void readAt.set(tabId, trailTime());

function commandOf({ tabId, runId, definition }: Recording): Command {
  const request = {
    ...definition,
    output_key: OUTPUT_KEY,
    required: true,
    append: { runId, join: 'union' as const },
  };
  return { id: crypto.randomUUID(), tabId, action: { type: 'wait' }, parsers: [request] };
}

/** Chrome clears a tab's badge when it navigates. Null shows that of the schedules again, which '' would cover. */
async function showBadge(
  tabId: number,
  text: string | null,
  color: string | browser.Action.ColorArray = '#c62828',
): Promise<void> {
  const { action } = browser;
  const title = text ? 'Factpin is recording this tab' : await action.getTitle({});
  await Promise.allSettled([
    action.setBadgeText({ tabId, text }),
    action.setBadgeBackgroundColor({ tabId, color }),
    action.setTitle({ tabId, title }),
  ]);
}

async function listen(tabId: number, on: boolean): Promise<void> {
  await Promise.all((await injectEverywhere(tabId)).map((frame) => sendToPage(frame, 'record', { on })));
}

/** Each new document and frame needs the listeners again. */
async function arm({ tabId, site }: Recording): Promise<void> {
  const { url } = await getTab(tabId);
  await (isOnSite(site, url) ? showBadge(tabId, 'REC') : showBadge(tabId, 'II', '#5f6368'));
  requireSite(site, url);
  await listen(tabId, true);
  await watchTab(tabId).arm();
}

async function capture(recording: Recording): Promise<void> {
  const result = await attempt(async () => {
    await arm(recording);
    const answer = await runCommand(commandOf(recording));
    await noteView(recording, readAt.get(recording.tabId) ?? trailTime(), answer);
    await arm(recording);
    return answer._capture[OUTPUT_KEY]!;
  });
  const ended = result.ok ? result.value : result;
  await writeRecording({ ...recording, problem: ended.ok ? undefined : ended.problem });
}

async function recordingOf(tabId: number | undefined): Promise<Recording | undefined> {
  const recording = await readRecording();
  return recording?.tabId === tabId ? recording : undefined;
}

export async function captureIfRecording(tabId: number | undefined): Promise<void> {
  if (!(await recordingOf(tabId)) || captureWaits) return;
  captureWaits = true;
  await inTurn(async () => {
    captureWaits = false;
    const recording = await recordingOf(tabId);
    if (recording) await capture(recording);
  });
}

/** Stored at once: the capture that is under way waits for a later state of the page. */
export async function keepReading(
  tabId: number | undefined,
  senderUrl: string | undefined,
  reading: FrameSnapshot,
): Promise<void> {
  const at = trailTime();
  const recording = await recordingOf(tabId);
  if (!recording) return;
  // Chrome vouches for the sender's address, and nobody for the reading's.
  for (const url of [senderUrl, reading.url]) requireSite(recording.site, url);
  await noteView(recording, at, await recordSnapshot(commandOf(recording), [{ ...reading, frameId: 0 }]));
}

export async function keepStep(
  tabId: number | undefined,
  senderUrl: string | undefined,
  step: UserStep,
): Promise<void> {
  const at = trailTime();
  const recording = await recordingOf(tabId);
  // A step on another site, such as that of a sign-in, is no part of the recording.
  if (recording && isOnSite(recording.site, senderUrl)) await noteStep(recording, at, step);
}

export async function keepWrite(tabId: number | undefined): Promise<void> {
  const at = trailTime();
  const recording = await recordingOf(tabId);
  if (recording) await noteWrite(recording, at);
}

async function onTabUpdated(
  tabId: number,
  { status, url }: browser.Tabs.OnUpdatedChangeInfoType,
): Promise<void> {
  const recording = status || url ? await recordingOf(tabId) : undefined;
  if (!recording) return;
  // Not in turn: the user can click in the new page while an earlier capture still waits for it to settle.
  void attempt(() => arm(recording));
  await captureIfRecording(tabId);
}

async function onTabRemoved(tabId: number): Promise<void> {
  if (await recordingOf(tabId)) await stopRecording();
}

/** Chrome gives a tab another id when it discards it to save memory. The page loads again when the user returns. */
function onTabReplaced(tabId: number, oldTabId: number): void {
  void inTurn(async () => {
    const recording = await recordingOf(oldTabId);
    if (!recording) return;
    await writeRecording({ ...recording, tabId });
    await showBadge(tabId, 'REC');
    // A page that Chrome had loaded in advance is there already, and no update will follow.
    if (!(await getTab(tabId)).discarded) void captureIfRecording(tabId);
  }).catch(() => stopRecording());
}

/** These would wake the service worker for every tab, so they are on only while there is a recording. */
export function followTabs(on: boolean): void {
  const change = on ? 'addListener' : 'removeListener';
  browser.tabs.onUpdated[change](onTabUpdated);
  browser.tabs.onRemoved[change](onTabRemoved);
  browser.tabs.onReplaced[change](onTabReplaced);
}

async function end(): Promise<void> {
  const recording = await readRecording();
  if (!recording) return;
  const { tabId } = recording;
  await trailWritten();
  await writeRecording(undefined);
  followTabs(false);
  // The watcher is recreated after a restart of the service worker, so that stopping it also removes the page's probe.
  watchTab(tabId);
  const usualColor = await browser.action.getBadgeBackgroundColor({});
  await Promise.all([
    showBadge(tabId, null, usualColor),
    listen(tabId, false),
    withLease(tabId, () => stopWatchingTab(tabId)),
  ]);
}

/** Waits for the capture of the last click. */
export function stopRecording(): Promise<void> {
  return inTurn(end);
}

export function startRecording(tabId: number, definition: Identity): Promise<{ runId: string }> {
  return inTurn(async () => {
    const { url } = await requireAccess(tabId);
    const recording = { tabId, runId: crypto.randomUUID(), definition, site: sitePatternOf(url) };
    await jobsOf(commandOf(recording));
    await end();
    await writeRecording(recording);
    followTabs(true);
    await capture(recording);
    return { runId: recording.runId };
  });
}
