/**
 * Makes a run's batches again from its pages. A batch leaves out the records that were seen before it, so the pages
 * go through the same joiner or ledger as they did, in the same order.
 */
import type { RecordMerger, PageResult, Visit } from '../run/crawl-plan.ts';
import { visitDigest } from '../job/frontier.ts';
import { readPage } from '../run/read-page.ts';
import type { Definition } from '../run/definition.ts';
import { groupBy } from '../grouping.ts';
import type { Batch, BatchRecord } from '../plan/batch.ts';
import { extract, type Origin } from '../plan/extract.ts';
import { Joiner, renameRecords, type JoinMode } from '../run/join.ts';
import { countRecords, type Coverage, type PageReport } from '../run/run.ts';
import type { Tree } from '../tree/tree.ts';
import type { BundleHeader } from './format.ts';
import { runPlanOf } from '../run/run-plan.ts';

/** All that one page gives. Only a crawl's has more than a batch. */
export type Reading = Pick<PageResult, 'batch'> & Partial<PageResult>;

export interface Replay {
  /** Changes nothing, so a page can be tried in several forms. `stored` is the batch at this position. */
  read(position: number, stored: Batch, tree: Tree): Reading;
  /** The batch that the run should hold here. Called once for each position, in order. */
  join(position: number, stored: Batch, reading: Reading): Batch;
  /** Once every page has been joined. `unread` are linked pages that the run has no batch for. */
  end(): { coverage: Coverage; unread: string[] };
}

const originOf = ({ sourceId, sourceVersion, observedAt }: Batch): Origin => ({
  sourceId,
  sourceVersion,
  observedAt: new Date(observedAt),
});

const PLACE = /^\d+\//;
const placeOf = ({ records }: Batch): string | undefined => records[0]?.id.match(PLACE)?.[0];

/** Ids begin with the number of the view, and views that added nothing were counted but not stored. */
function renumbering(made: Batch, stored: Batch): ((id: string) => string) | undefined {
  const [from, to] = [placeOf(made), placeOf(stored)];
  if (from === undefined || to === undefined || from === to) return undefined;
  return (id) => (id.startsWith(from) ? to + id.slice(from.length) : id);
}

const isKeyless = ({ key, parent }: BatchRecord): boolean => key === null && parent === null;

class Captures implements Replay {
  readonly #joiner = new Joiner();
  #place = 0;
  #observed = 0;

  constructor(
    private readonly definition: Definition,
    private readonly mode: JoinMode | undefined,
  ) {}

  read(_position: number, stored: Batch, tree: Tree): Reading {
    return { batch: extract(this.definition, tree, { ...originOf(stored) }) };
  }

  join(_position: number, stored: Batch, { batch: page }: Reading): Batch {
    const place = Number.parseInt(placeOf(stored) ?? '0');
    if (this.mode === 'visit' && place > this.#place + 1) this.#revisit(stored, page);
    this.#place = place;
    const made = this.mode ? this.#joiner.add(page, this.mode) : page;
    this.#observed += countRecords(made);
    const idOf = this.mode && renumbering(made, stored);
    return idOf ? renameRecords(made, idOf) : made;
  }

  end(): ReturnType<Replay['end']> {
    return { coverage: { verdict: 'unconfirmed', expected: null, observed: this.#observed }, unread: [] };
  }

  /** The user went back to a list seen before, which was not stored again. This page may have grown from that one. */
  #revisit(stored: Batch, page: Batch): void {
    const { batches, windows } = this.#joiner.state;
    this.#joiner.apply({
      joinVersion: 1,
      batches,
      known: [],
      windows: windows.map(([name]) => [name, 0, []]),
    });
    const kept = groupBy(stored.records.filter(isKeyless), ({ name }) => name);
    const omitted = new Set<string | null>();
    for (const [name, records] of groupBy(page.records.filter(isKeyless), (record) => record.name))
      for (const { id } of records.slice(0, records.length - (kept.get(name)?.length ?? 0))) omitted.add(id);
    for (const { id, parent } of page.records) if (omitted.has(parent)) omitted.add(id);
    const earlier = renameRecords(page, (id) => (omitted.has(id) ? id : undefined));
    // Rows that prove to be new count against the run's own count.
    this.#observed += countRecords(this.#joiner.add(earlier, 'visit'));
  }
}

const linkKey = (from: number | null, stage: string, url: string): string => `${from} ${stage} ${url}`;

class Crawled implements Replay {
  readonly #ledger: RecordMerger;
  readonly #ofBatch: Map<number | undefined, PageReport>;
  readonly #visits: Map<number, PageReport>;
  /** The visits that no link has been matched with yet, the first last. */
  readonly #unclaimed: Map<string, PageReport[]>;
  readonly #owners = new Map<number, string | null>();
  readonly #followed = new Set<string>();
  readonly #unread = new Map<number | string, string>();

  constructor(
    private readonly definition: Definition,
    private readonly pages: PageReport[],
  ) {
    this.#ledger = runPlanOf(definition).newMerger('list');
    this.#ofBatch = new Map(pages.map((page) => [page.batch, page]));
    this.#visits = new Map(pages.map((page) => [page.visit, page]));
    const visits = [...this.#visits.values()].sort((a, b) => b.visit - a.visit);
    this.#unclaimed = groupBy(visits, ({ from, stage, url }) => linkKey(from, stage, url));
  }

  read(position: number, stored: Batch, tree: Tree): Reading {
    return readPage(runPlanOf(this.definition), this.#pageAt(position).stage, tree, originOf(stored)).result;
  }

  join(position: number, stored: Batch, reading: PageResult): Batch {
    const { visit: id, from, stage, url, step } = this.#pageAt(position);
    const visit: Visit = { id, from, stage, url, step, owner: this.#ownerOf(id) };
    const { control } = runPlanOf(this.definition).pageTypes.get(stage)!;
    const grows = control ? control.type !== 'next' : step > 0;
    const entered = this.#ledger.add(visit, reading, grows ? 'overlap' : 'page');
    const made = entered.batch ?? renameRecords(reading.batch, () => undefined, false);
    const idOf = renumbering(made, stored);
    this.#unread.delete(id);
    for (const link of reading.links) {
      const owner = entered.ownerOf(link.record);
      if (owner !== undefined && 'url' in link) this.#follow(id, { ...link, owner: idOf?.(owner) ?? owner });
    }
    return idOf ? renameRecords(made, idOf) : made;
  }

  end(): ReturnType<Replay['end']> {
    const { coverage } = this.#ledger.checkCoverage(this.pages[0]?.url ?? '');
    return { coverage, unread: [...this.#unread.values()] };
  }

  /** A batch that the report does not account for is read as the first page was. */
  #pageAt(position: number): PageReport {
    const { pageTypes: stages, start } = runPlanOf(this.definition);
    const page = this.#ofBatch.get(position);
    return page && stages.has(page.stage)
      ? page
      : { visit: -1, from: null, stage: start, url: '', step: 0, rows: 0 };
  }

  #follow(from: number, target: Pick<Visit, 'stage' | 'url' | 'owner'>): void {
    const digest = visitDigest(target);
    if (this.#followed.has(digest)) return;
    this.#followed.add(digest);
    const page = this.#unclaimed.get(linkKey(from, target.stage, target.url))?.pop();
    if (page) this.#owners.set(page.visit, target.owner);
    if (!page?.empty) this.#unread.set(page?.visit ?? digest, target.url);
  }

  /** A page that no link led to is a further page of its list, and is about the same record. */
  #ownerOf(visit: number): string | null {
    let at = visit;
    for (let from; !this.#owners.has(at) && (from = this.#visits.get(at)?.from ?? at) < at;) at = from;
    return this.#owners.set(visit, this.#owners.get(at) ?? null).get(visit)!;
  }
}

export function replayOf(definition: Definition, { run, join }: BundleHeader): Replay {
  const { report } = run.traversal;
  return report ? new Crawled(definition, report.pages) : new Captures(definition, join);
}
