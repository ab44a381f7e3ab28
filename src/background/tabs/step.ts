// One step of a job in a tab: do one thing, wait for the page, and read it.
import type { PageState } from '../../engine/job/host.ts';
import { attempt, fail, refusalOf, unwrap } from '../../model/result.ts';
import type { LiveStep, StepAnswer, StepRequest } from '../../protocol/job.ts';
import type { Reading } from '../../protocol/page.ts';
import { DISCONNECTED } from '../../protocol/rpc.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { readSession, writeSession, readRecording } from '../../store/session.ts';
import { getTab, isGranted } from './access.ts';
import { applyActions, journalKey } from './acting.ts';
import { navigate, type Heard } from './navigate.ts';
import { fromPage, readTab, sendToPage } from './pages.ts';
import { watchTab, stopWatchingTab, type Patience } from './settling.ts';
import { isOwnTab } from './open.ts';
import { registerProbe } from './early-probe.ts';
import { sweepGrid } from './sweep.ts';
import { ownRefusal } from './own-refusal.ts';

/** One thing at a time is done with a tab, in the order of asking. */
export function withLease<T>(tabId: number, work: () => Promise<T>): Promise<T> {
  return navigator.locks.request(`tab:${tabId}`, work);
}

/** Empty on a site that is not granted. */
const urlOf = async (tabId: number): Promise<string> => (await getTab(tabId)).url ?? '';
const isAllowed = ({ hosts }: StepRequest, url: string): boolean =>
  hosts.includes(URL.parse(url)?.hostname ?? '');
const clickedKey = (tabId: number): string => `clicked:${tabId}`;
const usedKey = (tabId: number): string => `used:${tabId}`;

/** The page tells of this at once, since a click that leaves it would take the news along. */
export const noteUserActed = (tabId: number): Promise<void> => writeSession(usedKey(tabId), true);

/** The page as it stands. */
export async function readView(
  tabId: number,
  state: PageState,
  hold: boolean,
  what: Reading = { isAbridged: hold },
): Promise<StepAnswer> {
  const read = await attempt(() => readTab(tabId, hold, what));
  if (!read.ok && read.problem.code === 'not_a_page') return { url: await urlOf(tabId), state, isFile: true };
  const snapshot = unwrap(read);
  const [{ url, status, refused }] = snapshot;
  return { url, status, refusedStatus: ownRefusal(url, refused), state, snapshot };
}

/** Follows the tab through the allowed hosts until it has settled, and reads it. On any other it is left alone. */
async function settleAndRead(request: StepRequest, from: string, patience?: Patience): Promise<StepAnswer> {
  const { tabId, waitMs, hold } = request;
  const deadline = Date.now() + waitMs;
  for (let url = from; ;) {
    const site = isAllowed(request, url) ? sitePatternOf(url) : '';
    const state = await attempt(() =>
      watchTab(tabId).settle(site, Math.max(0, deadline - Date.now()), patience),
    );
    if (!state.ok && state.problem.code !== 'left_site') throw refusalOf(state.problem);
    url = await urlOf(tabId);
    if (!isAllowed(request, url)) return { url, state: 'settled' };
    if (watchTab(tabId).isCutOff) fail('page_unavailable', 'The page did not arrive whole.', '');
    if (state.ok) return readView(tabId, state.value, hold);
  }
}

async function load(
  request: StepRequest,
  { url, isEarly }: Extract<LiveStep, { type: 'load' }>,
): Promise<StepAnswer | null> {
  const [mayLoad, isOwn] = await Promise.all([isGranted(url), isOwnTab(request.tabId)]);
  if (!mayLoad) return null;
  watchTab(request.tabId).isCutOff = false;
  if (isOwn) await registerProbe(sitePatternOf(url));
  watchTab(request.tabId).forgetFrames();
  const heard: Heard = {};
  const outcome = await navigate(request.tabId, url, heard);
  const { status = 0, retryAfter, location = '' } = heard;
  if (!outcome) fail('page_unavailable', 'The page did not load.', '');
  if (outcome === 'file') return { url, state: 'settled', isFile: true };
  const view = await attempt(() => settleAndRead(request, url, isEarly ? 'idle' : 'full'));
  if (view.ok) return { ...view.value, url: view.value.url || (status >= 300 ? location : ''), retryAfter };
  // Chrome shows a page of its own for an error without a body.
  if (status >= 400) return { url, state: 'settled', status, retryAfter };
  if (view.problem.code === 'page_unavailable' && url.startsWith('http:') && !heard.askedByHttp)
    fail(
      'insecure_site',
      'Chrome did not open the page. It holds back a site without HTTPS when “Always use secure connections” is on.',
      `Open ${new URL(url).origin} yourself, choose “Continue to site”, and try again.`,
    );
  throw refusalOf(view.problem);
}

async function click(
  request: StepRequest,
  { target, list, option, stored }: Extract<LiveStep, { type: 'click' }>,
  url: string,
): Promise<StepAnswer> {
  const { id, tabId, hold } = request;
  const watch = watchTab(tabId);
  // The page that a click has led to knows nothing of that click, so a step that is sent again is known by this.
  const key = clickedKey(tabId);
  if ((await readSession(key)) === id) {
    const page = await sendToPage({ tabId, frameId: target.frameId }, 'describe', {});
    if (!page.ok || page.value.documentId !== target.snapshot.documentId) return settleAndRead(request, url);
  }
  await Promise.all([writeSession(key, id), watch.arm(target.frameId, target.snapshot.documentId)]);
  const requestsBefore = watch.requestCount;
  const answer = await sendToPage({ tabId, frameId: target.frameId }, 'turnPage', {
    step: id,
    snapshot: target.snapshot,
    target: target.position,
    list: list.frameId === target.frameId ? list.position : undefined,
    option,
    stored: list.frameId === target.frameId ? stored : undefined,
  });
  // A click that leaves the page may take the answer with it.
  const turned = !answer.ok && answer.problem.code === DISCONNECTED ? 'left' : fromPage(answer);
  const isDrawn = turned === 'drawn' && !watch.hasOpenRequests;
  const view = await (isDrawn
    ? readView(tabId, 'drawn', hold)
    : settleAndRead(request, url, turned === 'left' ? 'quick' : 'full'));
  return {
    ...view,
    requested: watch.requestCount > requestsBefore,
    ...(turned === 'missed' && { outcome: turned }),
  };
}

async function scroll(
  request: StepRequest,
  { list, rewind = false, stored }: Extract<LiveStep, { type: 'scroll' }>,
  url: string,
): Promise<StepAnswer> {
  const { id, tabId, hold } = request;
  await watchTab(tabId).arm(list.frameId, list.snapshot.documentId);
  const answer = await sendToPage({ tabId, frameId: list.frameId }, 'scroll', {
    step: id,
    list,
    rewind,
    stored,
  });
  const scrolled = !answer.ok && answer.problem.code === DISCONNECTED ? 'lost' : fromPage(answer);
  if (scrolled === 'lost') fail('page_unavailable', 'The page was replaced while its list was scrolled.', '');
  // A page that draws its rows from memory has nothing to wait for.
  if (scrolled === 'drawn') return readView(tabId, 'drawn', hold);
  if (scrolled === 'hidden') return { ...(await readView(tabId, 'settled', hold)), outcome: scrolled };
  return { ...(await settleAndRead(request, url)), ...(scrolled === 'end' && { outcome: scrolled }) };
}

async function sweep(
  { id, tabId, hold, waitMs }: StepRequest,
  { grid, rows, goOn, mayGrow, from }: Extract<LiveStep, { type: 'sweep' }>,
): Promise<StepAnswer> {
  const { frameId, snapshot, position } = grid;
  await watchTab(tabId).arm(frameId, snapshot.documentId);
  const request = { step: id, position, rows, goOn, mayGrow, from, watchesUser: hold, waitMs };
  const swept = await sweepGrid({ tabId, frameId }, request);
  if (swept === 'lost') fail('page_unavailable', 'The page was replaced while its list was scrolled.', '');
  return {
    ...(await readView(tabId, 'settled', false, { swept: id })),
    ...(swept === 'hidden' && { outcome: swept }),
  };
}

async function take(request: StepRequest): Promise<StepAnswer | null> {
  const { step, tabId, hold } = request;
  if (step.type === 'load') return load(request, step);
  const { url = '', status } = await getTab(tabId);
  if (!isAllowed(request, url)) return { url, state: 'settled' };
  if (step.type === 'click') return click(request, step, url);
  if (step.type === 'sweep') return sweep(request, step);
  if (step.type === 'scroll') return scroll(request, step, url);
  if (step.type === 'read' && status !== 'loading') return readView(tabId, 'settled', hold, {});
  if (step.type === 'wait' && step.ms) await watchTab(tabId).awaitChange(step.ms);
  if (step.type !== 'act') return settleAndRead(request, url);
  const acted = await attempt(() => applyActions({ ...request, site: sitePatternOf(url) }, step));
  if (!acted.ok && acted.problem.code === 'left_site') return settleAndRead(request, await urlOf(tabId));
  const { state, noEffect } = unwrap(acted);
  return { ...(await readView(tabId, state, hold)), ...(noEffect && { outcome: 'no_effect' }) };
}

export function takeStep(request: StepRequest): Promise<StepAnswer | null> {
  const { tabId, step, hold } = request;
  return withLease(tabId, async () => {
    // These two begin anew, with the page as the user has left it.
    const beginsAnew = step.type === 'read' || step.type === 'load';
    if (beginsAnew) await writeSession(usedKey(tabId), undefined);
    const userActed = async (): Promise<boolean> => hold && !!(await readSession(usedKey(tabId)));
    // A list that the user has changed is not clicked or scrolled any further.
    const answer = await take(
      !beginsAnew && (await userActed()) ? { ...request, step: { type: 'read' } } : request,
    );
    return answer && { ...answer, userActed: await userActed() };
  });
}

/** Forgets a job's steps in a tab, and takes our watchers out of its page unless a recording needs them. */
export async function leaveTab(tabId: number): Promise<void> {
  const keys = [clickedKey(tabId), usedKey(tabId), journalKey(tabId)];
  await Promise.all(keys.map((key) => writeSession(key, undefined)));
  if ((await readRecording())?.tabId === tabId) return;
  // The watcher is recreated after a restart of the service worker, so that stopping it also removes the page's probe.
  watchTab(tabId);
  await stopWatchingTab(tabId);
}
