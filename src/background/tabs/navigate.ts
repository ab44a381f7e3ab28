// Takes a crawl's tab to an address, and tells where it landed.
import browser from 'webextension-polyfill';
import { pause } from '../../protocol/rpc.ts';
import type { InTab, NavigationResult } from '../../protocol/crawl.ts';
import { attempt, fail, ProblemError } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { getTab, isGranted } from './access.ts';
import { callPage, fromPage } from './pages.ts';
import { watchTab } from './settling.ts';

const FIRST_ANSWER_MS = 60_000;
const CHECK_MS = 20;

/** Empty on a site that is not granted. */
export const addressOf = async (tabId: number): Promise<string> => (await getTab(tabId)).url ?? '';

export async function openTab(): Promise<number> {
  const url = 'about:blank';
  // The browser may be running with no window open.
  const { id } = await browser.tabs
    .create({ url, active: false })
    .catch(async () => (await browser.windows.create({ url, focused: false })).tabs![0]!);
  await browser.tabs.update(id, { autoDiscardable: false, muted: true });
  // The blank page's arrival must not be taken for that of the first real one.
  while ((await getTab(id!)).status !== 'complete') await pause(CHECK_MS);
  return id!;
}

/** Follows the tab through the allowed hosts until it has settled. On any other it is neither touched nor read. */
export async function land({ tabId, hosts, waitMs }: InTab, from: string): Promise<NavigationResult> {
  const deadline = Date.now() + waitMs;
  const isAllowed = (url: string): boolean => hosts.includes(URL.parse(url)?.hostname ?? '');
  for (let url = from; ;) {
    const site = isAllowed(url) ? sitePatternOf(url) : '';
    const calm = await attempt(() => watchTab(tabId).settle(site, Math.max(0, deadline - Date.now())));
    if (!calm.ok && calm.problem.code !== 'left_site') throw new ProblemError(calm.problem);
    url = await addressOf(tabId);
    if (!isAllowed(url)) return { url };
    if (calm.ok)
      return { url, calm: calm.value, ...fromPage(await callPage({ tabId, frameId: 0 }, 'arrival', {})) };
  }
}

interface Heard {
  status?: number;
  retryAfter?: string;
  /** The last redirect's target, which the tab does not tell if that site is not granted. */
  location?: string;
}

/** Ends when the new page has replaced the old. `file` means that it never will, as for a download. */
async function navigate(tabId: number, url: string, heard: Heard): Promise<'page' | 'file' | undefined> {
  let end!: (outcome?: 'page' | 'file') => void;
  const ended = new Promise<'page' | 'file' | undefined>((resolve) => (end = resolve));
  const onHeaders = (answer: chrome.webRequest.OnHeadersReceivedDetails): undefined => {
    const header = (wanted: string): string | undefined =>
      answer.responseHeaders?.find(({ name }) => name.toLowerCase() === wanted)?.value;
    const status = (heard.status = answer.statusCode);
    heard.retryAfter = header('retry-after');
    heard.location = URL.parse(header('location') ?? '', answer.url)?.href;
    const isPage =
      /html/i.test(header('content-type') ?? 'html') &&
      !/^attachment/i.test(header('content-disposition') ?? '');
    if (status === 204 || status === 205 || (status < 300 && !isPage)) end('file');
  };
  // Chrome says `loading` when the new document is there, not when it is asked for.
  const onUpdated = (id: number, { status }: { status?: string }): void => {
    if (id === tabId && status === 'loading') end('page');
  };
  const onRemoved = (id: number): void => (id === tabId ? end('page') : undefined);
  const { onHeadersReceived } = chrome.webRequest;
  onHeadersReceived.addListener(onHeaders, { tabId, urls: ['<all_urls>'], types: ['main_frame'] }, [
    'responseHeaders',
  ]);
  browser.tabs.onUpdated.addListener(onUpdated);
  browser.tabs.onRemoved.addListener(onRemoved);
  const timer = setTimeout(end, FIRST_ANSWER_MS);
  try {
    // Going to a fragment of the page that is open would not load it anew.
    const from = await addressOf(tabId);
    await browser.tabs.update(tabId, { url });
    if (url.includes('#') && from.split('#')[0] === url.split('#')[0]) await browser.tabs.reload(tabId);
    return await ended;
  } finally {
    clearTimeout(timer);
    onHeadersReceived.removeListener(onHeaders);
    browser.tabs.onUpdated.removeListener(onUpdated);
    browser.tabs.onRemoved.removeListener(onRemoved);
  }
}

export async function visit(tab: InTab, url: string): Promise<NavigationResult | null> {
  if (!(await isGranted(url))) return null;
  watchTab(tab.tabId).forgetFrames();
  const heard: Heard = {};
  const outcome = await navigate(tab.tabId, url, heard);
  const { status = 0, retryAfter, location = '' } = heard;
  if (!outcome) fail('page_unavailable', 'The page did not load.', '');
  if (outcome === 'file') return { url, isFile: true };
  const landed = await attempt(() => land(tab, url));
  if (landed.ok)
    return { ...landed.value, url: landed.value.url || (status >= 300 ? location : ''), retryAfter };
  // Chrome shows a page of its own for an error without a body.
  if (status >= 400) return { url, status, retryAfter };
  throw new ProblemError(landed.problem);
}
