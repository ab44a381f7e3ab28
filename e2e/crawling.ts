// Starting, steering and reading crawls of the demo site through the built extension.
import { readFileSync } from 'node:fs';
import type { SiteData } from '../fixtures/site/data.ts';
import type { Run } from '../src/engine/run/run.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';
import type { CrawlRequest, Steering } from '../src/protocol/crawl.ts';
import { unwrap } from '../src/model/result.ts';

export const demoDefinition = (name: string) =>
  JSON.parse(readFileSync(`fixtures/definitions/${name}.json`, 'utf8'));

/** As the definitions of the order history read them. */
export const orderRows = ({ orders }: SiteData) =>
  orders.map(({ number, placed, total }) => [number, placed, total]);

export async function startCrawl(
  extension: ExtensionBrowser,
  body: object,
  request: Omit<CrawlRequest, 'runId' | 'definition'>,
) {
  const definition = unwrap(await extension.call('importDefinition', { text: JSON.stringify(body) })).ref;
  const runId = crypto.randomUUID();
  unwrap(await extension.call('startCrawl', { runId, definition, delayMs: 0, ...request }));
  return runId;
}

/** The header of the run, once it has ended or paused. */
export async function halted(extension: ExtensionBrowser, runId: string) {
  return unwrap(await extension.call('awaitCrawl', { runId }));
}

export async function steer(
  extension: ExtensionBrowser,
  runId: string,
  move: Steering['move'],
  allow?: string,
) {
  unwrap(await extension.call('steerCrawl', { runId, move, allow }));
  return halted(extension, runId);
}

export async function exported(extension: ExtensionBrowser, runId: string, format: string) {
  return (await extension.controlPage()).evaluate(
    async (request) => {
      const { value } = await chrome.runtime.sendMessage({ channel: 'panel', name: 'buildExport', request });
      return { text: (await value.blob.text()) as string, fileName: value.fileName as string };
    },
    { runId, format },
  );
}

export async function storedRun(extension: ExtensionBrowser, runId: string): Promise<Run> {
  return JSON.parse((await exported(extension, runId, 'run')).text);
}

export async function tabsOf(extension: ExtensionBrowser) {
  return (await extension.controlPage()).evaluate(() => chrome.tabs.query({}));
}
