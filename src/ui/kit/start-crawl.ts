import browser from 'webextension-polyfill';
import { fail } from '../../model/result.ts';
import { sitePatternOf, startOf, hostOfPattern } from '../../protocol/site.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { ask } from '../extension.ts';
import { navigate } from './navigation.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';

type Tab = { id: number; url: string };

/** Asks for the sites that a list is on, which Chrome allows only straight from a click. */
export async function allowList(url: string, otherHosts: string[] = []): Promise<void> {
  const { protocol, hostname } = new URL(url);
  const sites = [hostname, ...otherHosts].map((host) =>
    host.includes('://') ? host : `${protocol}//${host}`,
  );
  const origins = [...new Set(sites.map(sitePatternOf))];
  const hosts = new Set(origins.map(hostOfPattern));
  if (!(await browser.permissions.request({ origins })))
    fail(
      'site_not_granted',
      `The other pages of the list can be read only with access to ${[...hosts].join(', ')}.`,
      'Try again, and allow it.',
    );
}

type Draft = Pick<FactpinDefinition, 'allowedHosts' | 'forEach'>;

/** The hosts that a draft opens besides that of its page. That of a listed address has its scheme. */
export function hostsOf({ allowedHosts = [], forEach = [] }: Draft): string[] {
  const addresses = forEach.flatMap((level) => (level.type === 'address' && level.values) || []);
  return [...allowedHosts, ...addresses.flatMap((address) => URL.parse(address)?.origin ?? [])];
}

export async function captureList(definition: DefinitionRecord, tab: Tab): Promise<void> {
  await allowList(startOf(definition, tab.url)!, definition.reach.hosts);
  await ask('startCrawl', { runId: crypto.randomUUID(), definition: definition.ref, tabId: tab.id });
}

/** Reads the whole list of a definition that is not saved, and opens its rows as they arrive. Returns the run's id. */
export async function captureDraftList(draft: Draft, tab: Tab): Promise<string> {
  await allowList(tab.url, hostsOf(draft));
  const runId = crypto.randomUUID();
  await ask('crawlDraft', { runId, tabId: tab.id, text: JSON.stringify(draft) });
  navigate('run', { runId });
  return runId;
}
