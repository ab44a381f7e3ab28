// Calls to content scripts, and the reading of a tab with its frames.
import browser from 'webextension-polyfill';
// oxlint-disable-next-line import/default -- only the name of the built file
import contentScript from '../../content/content-script.ts?script&iife';
import {
  answerWithin,
  DISCONNECTED,
  type AnswerOf,
  type Envelope,
  type RequestOf,
} from '../../protocol/rpc.ts';
import type { CapturedFrame, TabSnapshot } from '../../protocol/engine.ts';
import type { PageCalls, Reading, RemoteFrame } from '../../protocol/page.ts';
import { fail, refusalOf, unwrap, type Result } from '../../model/result.ts';
import { isWithin } from '../../protocol/site.ts';
import { requireAccess } from './access.ts';
import { sitesOf } from './site-restrictions.ts';
import { openFileAt, storedReading } from '../files.ts';
import { LEFT_SITE } from '../../protocol/command.ts';

export interface Frame {
  tabId: number;
  frameId: number;
}

const TOP_DEADLINE_MS = 30_000;
/** A frame that does not answer is named as unread, and does not hold up the page. */
const FRAME_DEADLINE_MS = 5000;

type Answer<Name extends keyof PageCalls> = Promise<Result<AnswerOf<PageCalls, Name>>>;

/** To a content script that is already there. */
export function sendToPage<Name extends keyof PageCalls>(
  { tabId, frameId }: Frame,
  name: Name,
  request: RequestOf<PageCalls, Name>,
): Answer<Name> {
  const envelope: Envelope = { channel: 'page', name, request };
  const waitMs = 'timeoutMs' in request ? (request.timeoutMs as number) : 0;
  const sent = browser.tabs.sendMessage(tabId, envelope, { frameId });
  return answerWithin(waitMs + (frameId ? FRAME_DEADLINE_MS : TOP_DEADLINE_MS), sent);
}

/** Returns the frames that the script ran in. Chrome leaves out those that we have no access to. */
export async function runInFrames(
  injection: chrome.scripting.ScriptInjection<unknown[], unknown>,
): Promise<Frame[]> {
  const { tabId, allFrames } = injection.target;
  const running = chrome.scripting.executeScript({ ...injection, injectImmediately: true });
  const result = await answerWithin<chrome.scripting.InjectionResult[]>(
    allFrames ? FRAME_DEADLINE_MS : TOP_DEADLINE_MS,
    running.then((value) => ({ ok: true, value })),
  );
  return result.ok ? result.value.map(({ frameId }) => ({ tabId, frameId })) : [];
}

export function injectEverywhere(tabId: number): Promise<Frame[]> {
  return runInFrames({ target: { tabId, allFrames: true }, files: [contentScript] });
}

/** Injects the content script if the frame has none. Only for calls that are safe to repeat. */
export async function callPage<Name extends Exclude<keyof PageCalls, 'act'>>(
  frame: Frame,
  name: Name,
  request: RequestOf<PageCalls, Name>,
): Answer<Name> {
  const result = await sendToPage(frame, name, request);
  if (result.ok || result.problem.code !== DISCONNECTED) return result;
  await runInFrames({ target: { tabId: frame.tabId, frameIds: [frame.frameId] }, files: [contentScript] });
  return sendToPage(frame, name, request);
}

/** The answer, or the problem in words about the page. */
export function fromPage<T>(result: Result<T>): T {
  if (!result.ok && result.problem.code === 'timeout')
    fail('page_busy', 'The page does not answer.', 'Close any dialog that it shows, or reload it.');
  if (!result.ok && result.problem.code === DISCONNECTED)
    fail('page_unavailable', 'The page went away or did not load.', 'Reload it, and try again.');
  return unwrap(result);
}

type Described = Frame & Pick<RemoteFrame, 'address' | 'url'>;

async function describeFrames(tabId: number): Promise<Described[]> {
  const frames = (await injectEverywhere(tabId)).filter(({ frameId }) => frameId !== 0);
  const answers = await Promise.all(frames.map((frame) => sendToPage(frame, 'describe', {})));
  return answers.flatMap((answer, index) => (answer.ok ? { ...frames[index]!, ...answer.value } : []));
}

/** Frames in shadow roots can share an address. Their URL must then tell them apart, or they stay unread. */
function frameShownBy(remote: RemoteFrame, siblings: RemoteFrame[], frames: Described[]): Frame | undefined {
  const atAddress = ({ address }: Described | RemoteFrame): boolean => address === remote.address;
  const isSame = (each: Described | RemoteFrame): boolean => atAddress(each) && each.url === remote.url;
  const test = remote.address.includes('?') ? isSame : atAddress;
  const candidates = frames.filter(test);
  return candidates.length === 1 && siblings.filter(test).length === 1 ? candidates[0] : undefined;
}

export async function readTab(tabId: number, hold = false, what: Reading = {}): Promise<TabSnapshot> {
  const [page, sites] = await Promise.all([
    callPage({ tabId, frameId: 0 }, 'read', { hold, ...what }),
    sitesOf(tabId),
  ]);
  if (!page.ok && page.problem.code === 'not_a_page' && !hold && !what.isPageOnly) {
    const { url } = await requireAccess(tabId);
    if (!isWithin(sites, url)) throw refusalOf(LEFT_SITE);
    return storedReading((await openFileAt(url, {}, sites)).snapshot, url);
  }
  const top = fromPage(page);
  if (!isWithin(sites, top.url)) throw refusalOf(LEFT_SITE);
  const reading: TabSnapshot = [{ ...top, frameId: 0 }];
  if (!top.remoteFrames.length) return reading;
  const frames = await describeFrames(tabId);
  // The list grows while it is walked, by the frames of frames.
  for (const [index, { remoteFrames }] of reading.entries()) {
    const read = async (remote: RemoteFrame): Promise<CapturedFrame[]> => {
      const frame = frameShownBy(remote, remoteFrames, frames);
      if (!frame || reading.some(({ frameId }) => frameId === frame.frameId)) return [];
      const answer = await sendToPage(frame, 'read', { hold, ...what });
      const owner = { frame: index, position: remote.position };
      // The markup of a `srcdoc` frame is its parent's.
      const isAllowed =
        answer.ok && (answer.value.url === 'about:srcdoc' || isWithin(sites, answer.value.url));
      return isAllowed ? [{ ...answer.value, frameId: frame.frameId, owner }] : [];
    };
    for (const child of (await Promise.all(remoteFrames.map(read))).flat()) reading.push(child);
  }
  return reading;
}
