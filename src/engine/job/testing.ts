import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN } from '../formats/testing.ts';
import type { Batch } from '../plan/batch.ts';
import { readDocument, type DocumentInput } from '../documents/open.ts';
import { buildTree } from '../tree/tree.ts';
import { Crawl, type CrawlOptions } from './job.ts';
import type { Checkpoint } from './frontier.ts';
import { runOf } from './gather.ts';
import type { CrawlHost } from './host.ts';
import { HostPolicy } from './host-policy.ts';
import { readPage } from '../run/read-page.ts';
import type { Answer } from './redirects.ts';
import { replayOf, type SavedPages } from './replay.ts';

export const SITE = 'https://shop.example';

export type TestHost = CrawlHost<DocumentInput>;

export const answer = (status: number, more: Partial<Answer> = {}, body = ''): Answer => ({
  status,
  bytes: new TextEncoder().encode(body),
  ...more,
});

/** A site of saved pages by path, a clock that only sleeping moves, and a store that keeps JSON. */
export class Rig {
  readonly definition;
  readonly site;
  readonly entries: Checkpoint[] = [];
  readonly batches: Batch[] = [];
  readonly log: string[] = [];
  /** Answers that come before a path's saved page. */
  readonly mishaps: Record<string, Answer[]> = {};
  time = 0;
  readonly host: TestHost;

  constructor(body: unknown, pages: SavedPages, overrides: (rig: Rig) => Partial<TestHost> = () => ({})) {
    const definition = (this.definition = compileDefinition(body));
    this.site = replayOf(
      Object.fromEntries(Object.entries(pages).map(([path, page]) => [new URL(path, SITE).href, page])),
    );
    this.host = {
      now: () => this.time,
      sleep: async (ms) => {
        this.time += ms;
      },
      fetch: async (url) => {
        const path = url.replace(SITE, '');
        this.log.push(path);
        return this.mishaps[path]?.shift() ?? this.site.fetch(url);
      },
      open: (url, signal) => {
        this.log.push(`open ${url.replace(SITE, '')}`);
        return this.site.open(url, signal);
      },
      async read(stage, source) {
        const document = 'shot' in source ? source.shot : source.document;
        const markup = 'document' in source ? document : undefined;
        return readPage(definition, stage, buildTree(await readDocument(document)), ORIGIN, markup);
      },
      save: async (step) => this.store(step),
      ...overrides(this),
    };
  }

  store({ entry, batch }: { entry: Checkpoint; batch?: Batch }) {
    this.entries.push(JSON.parse(JSON.stringify(entry)));
    if (batch) this.batches.push(batch);
  }

  /** A new crawl, from whatever is stored. */
  crawl(options: Partial<CrawlOptions> = {}) {
    const url = options.url ?? this.definition.crawlPlan?.url ?? `${SITE}/1`;
    const policy = new HostPolicy({ start: url, allowed: this.definition.crawlPlan?.allowedHosts });
    return new Crawl(this.definition, this.host, {
      url,
      policy,
      delayMs: 0,
      entries: [...this.entries],
      ...options,
    });
  }

  result(crawl: Crawl<DocumentInput>) {
    return runOf(this.definition, crawl, this.batches);
  }

  async run(options?: Partial<CrawlOptions>) {
    const crawl = this.crawl(options);
    await crawl.run();
    return this.result(crawl);
  }
}

/** Rows named by letters, each with a link to a page of its own. */
export const list = (names: string | string[], rest = '') =>
  `<ul>${Array.from(names, (name) => `<li><b>${name}</b><a href="/d/${name}">open</a></li>`).join('')}</ul>${rest}`;

export const listDefinition = (more: object = {}, record: object = {}) => ({
  factpin: 1,
  records: [{ name: 'item', selector: 'li', fields: [{ id: 'name', selector: 'b' }], ...record }],
  ...more,
});

export const FOLLOW = {
  fields: [
    { id: 'name', selector: 'b' },
    { id: 'link', selector: 'a', attribute: 'href' },
  ],
  follow: { field: 'link', fields: [{ id: 'note', selector: 'p' }] },
};

export const NEXT = { paging: { type: 'next', selector: '.next' } };
export const nextTo = (path: string) => `<a class="next" href="${path}">Next</a>`;
export const BUTTON = '<button class="next">Next</button>';
