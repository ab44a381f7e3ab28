// Takes a tab to an address, and hears how the site answered.
import browser from 'webextension-polyfill';
import { getTab } from './access.ts';

const FIRST_ANSWER_MS = 60_000;

export interface Heard {
  /** A request went out without encryption. None does while Chrome warns of that. */
  askedByHttp?: boolean;
  status?: number;
  retryAfter?: string;
  /** The last redirect's target, which the tab does not tell if that site is not granted. */
  location?: string;
}

/** Ends when the new page has replaced the old. `file` means that it never will, as for a download. */
export async function navigate(
  tabId: number,
  url: string,
  heard: Heard,
): Promise<'page' | 'file' | undefined> {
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
  const onRequest = (): undefined => void (heard.askedByHttp = true);
  const { onBeforeRequest, onHeadersReceived } = chrome.webRequest;
  onBeforeRequest.addListener(onRequest, { tabId, urls: ['http://*/*'], types: ['main_frame'] });
  onHeadersReceived.addListener(onHeaders, { tabId, urls: ['<all_urls>'], types: ['main_frame'] }, [
    'responseHeaders',
  ]);
  browser.tabs.onUpdated.addListener(onUpdated);
  browser.tabs.onRemoved.addListener(onRemoved);
  const timer = setTimeout(end, FIRST_ANSWER_MS);
  try {
    // Going to a fragment of the page that is open would not load it anew.
    const from = url.includes('#') ? (await getTab(tabId)).url : undefined;
    await browser.tabs.update(tabId, { url }).catch(async (error: unknown) => {
      // A tab that is gone has a refusal of its own.
      await getTab(tabId);
      throw error;
    });
    if (from?.split('#')[0] === url.split('#')[0]) await browser.tabs.reload(tabId);
    return await ended;
  } finally {
    clearTimeout(timer);
    onBeforeRequest.removeListener(onRequest);
    onHeadersReceived.removeListener(onHeaders);
    browser.tabs.onUpdated.removeListener(onUpdated);
    browser.tabs.onRemoved.removeListener(onRemoved);
  }
}
