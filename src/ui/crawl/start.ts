import browser from 'webextension-polyfill';
import { fail } from '../../protocol/result.ts';
import { sitePatternOf, startOf } from '../../protocol/site.ts';
import type { DefinitionRecord } from '../../store/registry.ts';
import { ask } from '../extension.ts';

/** Asks for the sites that the list is on, which Chrome allows only straight from a click, and starts the run. */
export async function captureList(
  definition: DefinitionRecord,
  tab: { id: number; url: string },
): Promise<void> {
  const { protocol, hostname } = new URL(startOf(definition, tab.url)!);
  const hosts = new Set([hostname, ...definition.reach.hosts]);
  const origins = [...hosts].map((host) => sitePatternOf(`${protocol}//${host}`));
  if (!(await browser.permissions.request({ origins })))
    fail(
      'site_not_granted',
      `The other pages of the list can be read only with access to ${[...hosts].join(', ')}.`,
      'Press Capture again, and allow it.',
    );
  await ask('startCrawl', { runId: crypto.randomUUID(), definition: definition.ref, tabId: tab.id });
}
