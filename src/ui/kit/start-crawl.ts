import browser from 'webextension-polyfill';
import { fail } from '../../model/result.ts';
import { sitePatternOf, startOf } from '../../protocol/site.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { ask } from '../extension.ts';
import { navigate } from './navigation.ts';

type Tab = { id: number; url: string };

/** Asks for the sites that a list is on, which Chrome allows only straight from a click. */
export async function allowList(url: string, otherHosts: string[] = []): Promise<void> {
  const { protocol, hostname } = new URL(url);
  const hosts = new Set([hostname, ...otherHosts]);
  const origins = [...hosts].map((host) => sitePatternOf(`${protocol}//${host}`));
  if (!(await browser.permissions.request({ origins })))
    fail(
      'site_not_granted',
      `The other pages of the list can be read only with access to ${[...hosts].join(', ')}.`,
      'Try again, and allow it.',
    );
}

export async function captureList(definition: DefinitionRecord, tab: Tab): Promise<void> {
  await allowList(startOf(definition, tab.url)!, definition.reach.hosts);
  await ask('startCrawl', { runId: crypto.randomUUID(), definition: definition.ref, tabId: tab.id });
}

/** Reads the whole list of a definition that is not saved, and opens its rows as they arrive. Returns the run's id. */
export async function captureDraftList(draft: { allowedHosts?: string[] }, tab: Tab): Promise<string> {
  await allowList(tab.url, draft.allowedHosts);
  const runId = crypto.randomUUID();
  await ask('crawlDraft', { runId, tabId: tab.id, text: JSON.stringify(draft) });
  navigate('run', { runId });
  return runId;
}
