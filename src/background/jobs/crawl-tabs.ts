// What a crawl has the browser do. The steps are those of a command: lease the tab, act once, settle, read.
import browser from 'webextension-polyfill';
import { Refusal } from '../../engine/refusal.ts';
import { DISCONNECTED, pause, type AnswerOf, type Handlers } from '../../protocol/rpc.ts';
import type { BrowserCalls } from '../../protocol/crawl.ts';
import { fail } from '../../model/result.ts';
import { readActivity, writeActivity } from '../../store/session.ts';
import { isGranted } from '../tabs/access.ts';
import { runCommand, withLease } from './commands.ts';
import { restrictSites } from '../tabs/site-restrictions.ts';
import { fetchOnce } from '../tabs/fetch-once.ts';
import { callPage, fromPage, readTab, sendToPage } from '../tabs/pages.ts';
import { stopWatchingTab, watchTab } from '../tabs/settling.ts';
import { addressOf, land, openTab, visit } from '../tabs/navigate.ts';

const FETCHING_MS = 120_000;
const USER_WAIT_MS = 20_000;

async function fetchPage(url: string): Promise<AnswerOf<BrowserCalls, 'fetch'>> {
  // Chrome would send a request to any host, and only withhold the answer.
  if (!(await isGranted(url))) return null;
  const { bytes, ...answer } = await fetchOnce(
    url.replace(/#.*/, ''),
    AbortSignal.timeout(FETCHING_MS),
  ).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    return fail('unreachable', 'The site could not be reached.', 'Check the connection.');
  });
  return { ...answer, body: new Blob([bytes as BufferSource]) };
}

async function awaitLoad(urls: string[]): Promise<boolean> {
  let onLoad!: (came: true) => void;
  const loaded = new Promise<true>((resolve) => (onLoad = resolve));
  const listener = (_: number, { status }: { status?: string }, { url = '' }: browser.Tabs.Tab): void => {
    if (status === 'complete' && urls.includes(url)) onLoad(true);
  };
  browser.tabs.onUpdated.addListener(listener);
  const came = await Promise.race([loaded, pause(USER_WAIT_MS)]);
  browser.tabs.onUpdated.removeListener(listener);
  return !!came;
}

export const browserHandlers: Handlers<BrowserCalls> = {
  fetch: ({ url }) => fetchPage(url),
  async openTab({ sites }) {
    const tabId = await openTab();
    if (sites) await restrictSites(tabId, sites);
    return tabId;
  },
  async leaveTab({ tabId, close }) {
    if (close)
      await Promise.allSettled([
        browser.tabs.remove(tabId),
        writeActivity(tabId, undefined),
        restrictSites(tabId, undefined),
      ]);
    // Made anew if the service worker was, so that the page's side is taken out too.
    else watchTab(tabId);
    await stopWatchingTab(tabId);
  },
  addressOf: ({ tabId }) => addressOf(tabId),
  visit: ({ url, ...tab }) => withLease(tab.tabId, () => visit(tab, url)),
  settle: ({ changeMs, ...tab }) =>
    withLease(tab.tabId, async () => {
      const { tabId } = tab;
      if (changeMs) await sendToPage({ tabId, frameId: 0 }, 'awaitChange', { timeoutMs: changeMs });
      return land(tab, await addressOf(tabId));
    }),
  read: ({ tabId, hold }) => withLease(tabId, () => readTab(tabId, hold)),
  async act({ waitMs, ...command }) {
    // The panel goes on showing the run beside the user's tab.
    const shown = await readActivity(command.tabId);
    await runCommand({ ...command, parsers: [], limits: { waitMs } }).finally(() =>
      writeActivity(command.tabId, shown),
    );
  },
  click: ({ tabId, step, target: { frameId, ...target } }) =>
    withLease(tabId, async () => {
      await watchTab(tabId).arm(frameId);
      const action = { type: 'click', selector: '' } as const;
      const answer = await sendToPage({ tabId, frameId }, 'act', { step, ...target, action });
      // A click that leaves the page may take the answer with it.
      return (!answer.ok && answer.problem.code === DISCONNECTED) || fromPage(answer);
    }),
  scroll: ({ tabId, frameId, ...request }) =>
    withLease(tabId, async () => {
      if (request.list) await watchTab(tabId).arm(frameId);
      const answer = await sendToPage({ tabId, frameId }, 'scroll', request);
      return !answer.ok && answer.problem.code === DISCONNECTED ? 'lost' : fromPage(answer);
    }),
  refusedStatus: async ({ tabId }) => fromPage(await callPage({ tabId, frameId: 0 }, 'refusedStatus', {})),
  async awaitUser(request) {
    if ('urls' in request) return awaitLoad(request.urls);
    const frame = { tabId: request.tabId, frameId: 0 };
    const answer = await callPage(frame, 'awaitVisible', { timeoutMs: USER_WAIT_MS });
    // The timers of a tab that has long been hidden fire once a minute.
    return (answer.ok || answer.problem.code !== 'timeout') && fromPage(answer);
  },
};
