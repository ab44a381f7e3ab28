import browser from 'webextension-polyfill';
import type { TabState } from '../../protocol/panel.ts';
import { onEvent } from '../../store/events.ts';
import { ask } from '../extension.ts';
import { useLoaded, type Loaded } from './hooks.ts';
import { pageOf } from '../../model/run-history.ts';

export type ActiveTab = TabState & { id: number };
export type ReadableTab = Extract<ActiveTab, { url: string }>;

async function describe(): Promise<ActiveTab> {
  const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
  const id = tab!.id!;
  return { id, ...(await ask('describeTab', { tabId: id })) };
}

function watch(reload: () => void): () => void {
  const { tabs, permissions } = browser;
  const events = [tabs.onActivated, permissions.onAdded, permissions.onRemoved];
  const onUpdated = (_id: number, _change: object, tab: browser.Tabs.Tab): void => {
    if (tab.active) reload();
  };
  for (const event of events) event.addListener(reload);
  tabs.onUpdated.addListener(onUpdated);
  const stop = onEvent(({ topic }) => topic === 'access' && reload());
  return () => {
    for (const event of events) event.removeListener(reload);
    tabs.onUpdated.removeListener(onUpdated);
    stop();
  };
}

/** The tab beside the panel, followed as the user switches, navigates and grants access. */
export function useActiveTab(): Loaded<ActiveTab> {
  return useLoaded(describe, [], watch);
}

/** The active tab, if it shows this page and may be read. */
export function useTabAt(url: string): ReadableTab | undefined {
  const active = useActiveTab().value;
  return active && 'url' in active && pageOf(active.url) === pageOf(url) ? active : undefined;
}
