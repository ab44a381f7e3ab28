// Whether a tab may be read. Chrome gives a tab's address only to an extension that has access to it.
import browser from 'webextension-polyfill';
import { messageOf } from '../../engine/refusal.ts';
import type { TabState } from '../../protocol/panel.ts';
import { fail, refusalOf, type Problem } from '../../model/result.ts';
import { hostOfPattern, sitePatternOf } from '../../protocol/site.ts';
import { LEFT_SITE } from '../../protocol/command.ts';

const PROTECTED: Problem = {
  code: 'protected_page',
  message:
    'Chrome does not let extensions read this page: it is one of the browser’s own, a store page or a local file.',
  nextStep: 'Open the web page that has your data, or drop its file here.',
};

const NOT_GRANTED: Problem = {
  code: 'site_not_granted',
  message: 'Factpin has no access to this tab.',
  nextStep: 'Click the Factpin button in the toolbar while the page is open.',
};

const STORES =
  /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com)\//;

export async function getTab(tabId: number): Promise<browser.Tabs.Tab> {
  return browser.tabs
    .get(tabId)
    .catch(() => fail('tab_closed', 'The tab was closed.', 'Open the page again.'));
}

/** Only the wording of Chrome's refusal tells a page that could be granted from one that never can. */
async function whyClosed(tabId: number): Promise<TabState> {
  const probe = chrome.scripting.executeScript({ target: { tabId }, func: () => 0, injectImmediately: true });
  const refusal = await probe.then(() => '', messageOf);
  return /:\/\/|about:|gallery|cannot be scripted/.test(refusal) && !/https?:\/\//.test(refusal)
    ? { access: 'protected', problem: PROTECTED }
    : { access: 'none', problem: NOT_GRANTED };
}

export const isWebPage = (url: string | undefined): url is string =>
  !!url && /^https?:/.test(url) && !STORES.test(url);

export function isGranted(url: string): Promise<boolean> {
  return browser.permissions.contains({ origins: [sitePatternOf(url)] });
}

export async function grantedHosts(): Promise<string[]> {
  const { origins = [] } = await browser.permissions.getAll();
  return origins.map(hostOfPattern);
}

export async function describeTab(tabId: number): Promise<TabState> {
  const { url, title = '' } = await getTab(tabId);
  if (!url) return whyClosed(tabId);
  if (!isWebPage(url)) return { access: 'protected', problem: PROTECTED };
  return { access: (await isGranted(url)) ? 'site' : 'tab', url, title, sitePattern: sitePatternOf(url) };
}

export interface OpenTab {
  url: string;
  /** The page, or the next one, is still on its way. */
  loading: boolean;
}

export async function requireAccess(tabId: number): Promise<OpenTab> {
  const { url, status } = await getTab(tabId);
  if (isWebPage(url)) return { url, loading: status === 'loading' };
  const state = await describeTab(tabId);
  throw refusalOf('problem' in state ? state.problem : NOT_GRANTED);
}

export function isOnSite(site: string, url: string | undefined): boolean {
  return isWebPage(url) && sitePatternOf(url) === site;
}

/** Signing in often passes through another host. What a tab shows there is not what was asked for. */
export function requireSite(site: string, url: string | undefined): void {
  if (!isOnSite(site, url)) throw refusalOf(LEFT_SITE);
}
