import type { Reply, Route, Visit } from '../fixtures/site/route.ts';
import { startSite, type Site } from '../fixtures/site/server.ts';
import { halted, startCrawl } from '../e2e/crawling.ts';
import { launch } from '../e2e/harness.ts';
import type { ExtensionBrowser } from '../src/node/browser/launch.ts';

export interface CrawlRig {
  site: Site;
  extension: ExtensionBrowser;
  /** With pacing off. A run that is not complete, or has another number of rows, is never taken for a result. */
  crawl(definition: object, path: string, rows: number, concurrency?: number): Promise<string>;
  close(): Promise<void>;
}

/** A loopback site of the given pages, and the built extension with access to it. */
export async function startRig(
  pages: Record<string, (visit: Visit) => Reply | Promise<Reply>>,
): Promise<CrawlRig> {
  const site = await startSite(
    Object.entries(pages).map(([path, reply]): Route => ({ path, open: true, reply })),
  );
  const extension = await launch();
  await extension.grantSite(site.url);
  return {
    site,
    extension,
    async crawl(definition, path, rows, concurrency) {
      const runId = await startCrawl(extension, definition, { url: site.url + path, concurrency });
      let run = await halted(extension, runId);
      while (run.crawl!.state === 'running') run = await halted(extension, runId);
      if (!run.complete || run.tables[0]!.rowCount !== rows)
        throw new Error(`The crawl gave: ${run.traversal.stop}`);
      return runId;
    },
    async close() {
      await extension.close();
      await site.close();
    },
  };
}
