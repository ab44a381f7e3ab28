import { compileDefinition } from '../formats/compile.ts';
import { ORIGIN } from '../formats/testing.ts';
import type { Batch } from '../plan/batch.ts';
import { readDocument, type DocumentInput } from '../documents/open.ts';
import { buildTree, type Tree } from '../tree/tree.ts';
import type { Checkpoint } from './frontier.ts';
import { runOf } from './gather.ts';
import { HostPolicy } from './requests/host-policy.ts';
import type { Answer } from './requests/redirects.ts';
import { replayOf, type SavedPages } from './replay.ts';
import { unwatched } from '../limits.ts';
import type { JobHost, Tab, SavedStep } from './host.ts';
import { type JobOptions, Job } from './job.ts';

export const SITE = 'https://shop.example';

export type TestHost = JobHost;

const openDocument = async (document: DocumentInput) => ({
  tree: buildTree(await readDocument(document)),
  hash: ORIGIN.sourceVersion,
  document,
});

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
  /** The page of each batch. */
  readonly trees = new Map<Batch, Tree>();
  readonly log: string[] = [];
  /** Answers that come before a path's saved page. */
  readonly mishaps: Record<string, Answer[]> = {};
  time = 0;
  readonly host: TestHost;

  constructor(body: unknown, pages: SavedPages, overrides: (rig: Rig) => Partial<TestHost> = () => ({})) {
    this.definition = compileDefinition(body);
    this.site = replayOf(
      Object.fromEntries(Object.entries(pages).map(([path, page]) => [new URL(path, SITE).href, page])),
      openDocument,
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
      openTab: async () => {
        const tab = await this.site.openTab({ visible: false });
        const step: Tab['step'] = (each) => {
          if (each.type === 'load') this.log.push(`open ${each.url.replace(SITE, '')}`);
          return tab.step(each);
        };
        return { ...tab, step };
      },
      openDocument,
      guard: unwatched,
      save: async (step) => this.store(step),
      ...overrides(this),
    };
  }

  store({ checkpoint, batch, page }: SavedStep) {
    if (checkpoint.kind === 'restart') this.batches.length = 0;
    this.entries.push(JSON.parse(JSON.stringify(checkpoint)));
    if (!batch) return;
    const earlier = this.batches.findLast(({ url }) => url === batch.url);
    this.trees.set(batch, page?.tree ?? this.trees.get(earlier!)!);
    this.batches.push(batch);
  }

  /** A new crawl, from whatever is stored. */
  crawl(options: Partial<JobOptions> & { url?: string } = {}) {
    const url = options.url ?? this.definition.crawlPlan?.url ?? `${SITE}/1`;
    const policy = new HostPolicy({ start: url, allowed: this.definition.crawlPlan?.allowedHosts });
    return new Job(this.definition, this.host, {
      input: { url },
      origin: ORIGIN,
      policy,
      delayMs: 0,
      checkpoints: [...this.entries],
      ...options,
    });
  }

  result(crawl: Job) {
    return runOf(crawl, this.batches);
  }

  async run(options?: Partial<JobOptions> & { url?: string }) {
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
