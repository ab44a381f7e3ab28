// What a job has the browser do; see protocol/job.ts.
import browser from 'webextension-polyfill';
import { Refusal } from '../../engine/refusal.ts';
import { pause, type AnswerOf, type Handlers } from '../../protocol/rpc.ts';
import { fail } from '../../model/result.ts';
import { getTab, isGranted } from '../tabs/access.ts';
import { fetchOnce } from '../tabs/fetch-once.ts';
import { pageAnswer, pageRequests } from '../tabs/page-data.ts';
import { callPage, fromPage } from '../tabs/pages.ts';
import type { BrowserCalls } from '../../protocol/job.ts';
import { openTab, closeTab } from '../tabs/open.ts';
import { takeStep, leaveTab } from '../tabs/step.ts';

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

async function urlAmong(tabId: number, hosts: string[]): Promise<string | undefined> {
  const { url = '' } = await getTab(tabId);
  return hosts.includes(URL.parse(url)?.hostname ?? '') ? url : undefined;
}

export const browserHandlers: Handlers<BrowserCalls> = {
  fetch: ({ url }) => fetchPage(url),
  async pageRequests({ tabId, hosts }) {
    const url = await urlAmong(tabId, hosts);
    return url ? pageRequests(tabId, url) : { requests: [] };
  },
  pageAnswer: async ({ tabId, hosts, request }) =>
    (await urlAmong(tabId, hosts)) ? pageAnswer(tabId, request) : null,
  openTab: ({ id, visible, sites }) => openTab(id, visible, sites),

  async leaveTab({ tabId, close }) {
    if (close) await closeTab(tabId);
    await leaveTab(tabId);
  },

  tabUrl: ({ tabId }) =>
    getTab(tabId).then(
      ({ url = '' }) => url,
      () => '',
    ),
  step: takeStep,

  async awaitUser(request) {
    if ('urls' in request) return awaitLoad(request.urls);
    const frame = { tabId: request.tabId, frameId: 0 };
    const answer = await callPage(frame, 'awaitVisible', { timeoutMs: USER_WAIT_MS });
    // The timers of a tab that has long been hidden fire once a minute.
    return (answer.ok || answer.problem.code !== 'timeout') && fromPage(answer);
  },
};
