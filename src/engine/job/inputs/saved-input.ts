/**
 * Drives a definition over the saved views of one input of an earlier run. The views go to the
 * run builder in the order in which they were read, since a row that was seen twice stays with the first view.
 *
 * The pages of a list follow each other as they did, since the run may have clicked from one to the next. Links are
 * those that the definition finds now, and lead to whichever saved page has their address.
 */
import { numberAfter } from '../../addresses.ts';
import { groupBy } from '../../grouping.ts';
import type { RunBuilder, Added, RunOutcome } from '../../run/builder.ts';
import type { PageIssue, PageResult, RunPlan, Visit } from '../../run/crawl-plan.ts';
import type { JoinMode } from '../../run/join/join.ts';
import type { Issue, PageReport, Run, Traversal } from '../../run/run.ts';
import { visitDigest } from '../frontier.ts';
import { inPageOrder, type TraversalAccount } from '../report.ts';
import { FULL, GAP } from '../step-builder.ts';
import { NO_ROWS } from './proof.ts';

export interface SavedRun extends Pick<Run, 'definition' | 'traversal'> {
  batchCount: number;
  /** How the views of a recording were joined. */
  join?: JoinMode;
}

export interface SavedView {
  /** The position of its batch in the earlier run. */
  position: number;
  visit: Visit;
  page: PageReport;
}

type Target = Pick<Visit, 'from' | 'stage' | 'url' | 'owner' | 'number'>;

const NOT_SAVED: PageIssue = { code: 'not_saved', message: 'This linked page was not saved.' };
/** A count that agrees shows that nothing lay beyond. */
export const GOES_ON: PageIssue = {
  code: 'not_saved',
  message: 'The list goes on beyond the saved pages.',
  doubt: true,
};
/** What a definition makes of a page that was read. Another definition may make something else of it. */
const OF_READING = new Set([
  'source_error',
  'identity_conflict',
  'invalid_expected_count',
  GAP.code,
  NO_ROWS.code,
]);

const keyOf = ({ code, message, url }: Issue): string => JSON.stringify([code, message, url]);

/** A run without a report read each of its batches as an input of its own. */
export function pagesOf({ traversal, batchCount }: SavedRun): PageReport[] {
  const input = { from: null, stage: '', url: '', step: 0, rows: 0 };
  return (
    traversal.report?.pages ??
    Array.from({ length: batchCount }, (_, batch) => ({ ...input, visit: batch, batch }))
  );
}

export class SavedInput {
  readonly plan: RunPlan;
  readonly #isSameDefinition: boolean;
  /** The earlier run's reports for each of its visits: one for each click or scroll. */
  readonly #saved: Map<number, PageReport[]>;
  readonly #successors: Map<number | null, PageReport[]>;
  readonly #byAddress: Map<string, PageReport>;
  /** The saved visits that no link has been matched with yet, by where they came from, the first last. */
  readonly #unmatched: Map<string, PageReport[]>;
  /** What each saved visit is to this definition, or undefined if nothing leads to it. */
  readonly #visits = new Map<number, Visit | undefined>();
  /** Visits that the earlier run did not make, to pages that it saved for other rows. They are read last. */
  readonly #added: { visit: Visit; savedAs: number }[] = [];
  #nextId: number;
  readonly #seen = new Set<string>();
  readonly #pages: PageReport[] = [];
  readonly #faults: (Issue & PageIssue)[] = [];
  /** For each address that was read, whether it showed the definition's `ready`. */
  readonly #wasReady = new Map<string, boolean>();
  #batches = 0;
  #startUrl: string;

  constructor(
    readonly builder: RunBuilder,
    private readonly run: SavedRun,
    pages: readonly PageReport[],
  ) {
    this.plan = builder.plan;
    this.#isSameDefinition = this.plan.definition.ref.hash === run.definition.hash;
    this.#saved = groupBy(pages, ({ visit }) => visit);
    const firsts = Array.from(this.#saved.values(), ([first]) => first!);
    this.#successors = groupBy(firsts, ({ from }) => from);
    this.#byAddress = new Map(firsts.filter(({ failed }) => !failed).map((page) => [page.url, page]));
    const lastFirst = firsts.toSorted((a, b) => b.visit - a.visit);
    this.#unmatched = groupBy(lastFirst, ({ from, url }) => `${from} ${url}`);
    this.#nextId = (lastFirst[0]?.visit ?? 0) + 1;
    this.#startUrl = firsts[0]?.url ?? '';
  }

  /** The views that the definition leads to. Each must be given to `add` before the next is taken. */
  *views(): Generator<SavedView, undefined> {
    const order = this.run.traversal.report?.readingOrder;
    const turnOf = ({ batch }: PageReport): number =>
      batch === undefined ? Number.MAX_SAFE_INTEGER : (order?.[batch] ?? batch);
    for (const page of [...this.#saved.values()].flat().sort((a, b) => turnOf(a) - turnOf(b))) {
      const visit = this.#visitOf(page.visit);
      if (visit) yield* this.#viewOf(visit, page);
    }
    for (const { visit, savedAs } of this.#added) {
      for (const page of this.#saved.get(savedAs)!) yield* this.#viewOf(visit, page);
      for (const { url, visit: next } of this.#nextPages(savedAs)) {
        const target = this.#after(visit, url);
        if (this.#isNew(target)) this.#addVisit(target, next);
      }
    }
  }

  add({ visit, page }: SavedView, result: PageResult): Added {
    const added = this.builder.add(visit, result);
    const { id, from, stage, owner } = visit;
    const url = visit.url || result.batch.url;
    const batch = added.batch && this.#batches++;
    const empty = result.empty || undefined;
    this.#pages.push({ ...page, visit: id, from, stage, rows: added.rows, batch, empty });
    this.#startUrl ||= url;
    const isReady = !!this.plan.pageTypes.get(stage)!.ready && !result.missing.includes('ready');
    this.#wasReady.set(url, isReady && this.#wasReady.get(url) !== false);
    for (const fault of [...added.faults, ...(added.gap ? [GAP] : []), ...(added.full ? [FULL] : [])])
      this.#fault(fault, { stage, url, owner });
    if (this.plan.scope !== 'list') return added;
    // Whether a page without rows is at fault was judged at the time, on all of its words.
    if (
      this.builder.isEmptyInput &&
      (!page.empty || this.run.traversal.failures.some(({ code }) => code === NO_ROWS.code))
    )
      this.#fault(NO_ROWS, visit);
    for (const link of result.links) {
      const record = added.ownerOf(link.record);
      if (record === undefined) continue;
      if ('fault' in link) this.#fault({ code: 'source_error', message: link.fault }, visit);
      else this.#follow({ from: id, stage: link.stage, url: link.url, owner: record }, NOT_SAVED);
    }
    if (!added.full && page === this.#saved.get(page.visit)!.at(-1)) this.#leave(visit, page.visit, result);
    return added;
  }

  /** Once every view has been added. */
  outcome(): RunOutcome & Pick<TraversalAccount, 'batchOrder'> {
    const { stop, doubts, report } = this.run.traversal;
    const check = this.builder.checkCoverage(this.#startUrl);
    const failures = this.#failures(check.countConfirmed);
    const traversal: Traversal = {
      complete: !failures.length,
      failures,
      ...(doubts && { doubts }),
      stop,
    };
    const pages = this.#pages.toSorted((a, b) => a.step - b.step);
    // The batches of a crawl config add to one another's records, so they stay in the order in which they were merged.
    const { batchOrder, ...order } =
      this.plan.definition.ref.engine === 'crawl'
        ? { pages: this.#pages, batchOrder: [...Array(this.#batches).keys()], readingOrder: undefined }
        : inPageOrder(pages);
    if (report) {
      const warnings = this.#isSameDefinition ? report.warnings : check.warnings;
      traversal.report = { ...report, ...order, discovered: this.#seen.size, warnings };
    }
    return { ...this.builder.judge(traversal, check, this.#startUrl), batchOrder };
  }

  /** What was lost at the time stays lost. What came of reading a page is judged anew. */
  #failures(isCounted: boolean): Issue[] {
    const lost = this.run.traversal.failures;
    const found = this.#faults.filter(({ doubt }) => !doubt || !isCounted);
    const foundKeys = new Set(found.map(keyOf));
    const isMended = (failure: Issue): boolean =>
      failure.code === 'not_ready'
        ? !!this.#wasReady.get(this.plan.scope === 'page' ? this.#startUrl : failure.url)
        : OF_READING.has(failure.code) && this.#wasReady.has(failure.url) && !foundKeys.has(keyOf(failure));
    const standing = this.#isSameDefinition ? lost : lost.filter((failure) => !isMended(failure));
    const [keys, urls] = [new Set(standing.map(keyOf)), new Set(standing.map(({ url }) => url))];
    // A run that failed or was stopped has said itself why pages are missing.
    const isExplained = ({ code, url }: Issue): boolean =>
      code === NOT_SAVED.code && (urls.has(url) || (this.#isSameDefinition && lost.length > 0));
    const fresh = found.filter((fault) => !keys.has(keyOf(fault)) && !isExplained(fault));
    return standing.concat(
      fresh.map(({ code, message, url, stage, branch }) => ({ code, message, url, stage, branch })),
    );
  }

  *#viewOf(visit: Visit, page: PageReport): Generator<SavedView> {
    const { id, from, stage } = visit;
    if (page.batch === undefined) this.#pages.push({ ...page, visit: id, from, stage });
    else yield { position: page.batch, visit: { ...visit, step: page.step }, page };
  }

  /** A saved page that no link has claimed is an input, or a further page of its list. */
  #visitOf(id: number): Visit | undefined {
    if (this.#visits.has(id)) return this.#visits.get(id);
    this.#visits.set(id, undefined);
    const { from, stage, url } = this.#saved.get(id)![0]!;
    const before = from !== null && this.#saved.get(from)?.[0]!.stage === stage && this.#visitOf(from);
    const target =
      from === null ? { from, stage: this.plan.start, url, owner: null } : before && this.#after(before, url);
    if (target && (this.#isNew(target) || from === null))
      this.#visits.set(id, { ...target, id, step: 0, join: this.run.join });
    return this.#visits.get(id);
  }

  #after({ id, stage, owner, url: before, number }: Visit, url: string): Target {
    const { numbering } = this.plan.pageTypes.get(stage)!;
    return { from: id, stage, url, owner, number: numbering && numberAfter(before, numbering, number) };
  }

  #nextPages(savedAs: number): PageReport[] {
    const { stage } = this.#saved.get(savedAs)![0]!;
    return (this.#successors.get(savedAs) ?? []).filter((next) => next.stage === stage);
  }

  /** From the last saved view of a page. */
  #leave(visit: Visit, savedAs: number, { next, control }: PageResult): void {
    const wentOn = this.#nextPages(savedAs).length > 0;
    // The addresses in a redacted page may differ from those that were opened.
    if (wentOn && this.#isSameDefinition) return;
    for (const url of next) this.#follow(this.#after(visit, url), GOES_ON);
    if (control === 'usable' && !next.length && !wentOn) this.#fault(GOES_ON, visit);
  }

  #follow(target: Target, missing: PageIssue): void {
    if (!this.#isNew(target)) return;
    const own = this.#unmatched.get(`${target.from} ${target.url}`)?.pop();
    const page = own ?? (this.#isSameDefinition ? undefined : this.#byAddress.get(target.url));
    if (own) this.#visits.set(own.visit, { ...target, id: own.visit, step: 0 });
    else if (page) this.#addVisit(target, page.visit);
    if (!page || (page.batch === undefined && !page.empty && !missing.doubt)) this.#fault(missing, target);
  }

  #addVisit(target: Target, savedAs: number): void {
    this.#added.push({ visit: { ...target, id: this.#nextId++, step: 0 }, savedAs });
  }

  #isNew(target: Target): boolean {
    const { size } = this.#seen;
    return this.#seen.add(visitDigest(target)).size > size;
  }

  #fault(fault: PageIssue, { stage, url, owner }: Pick<Visit, 'stage' | 'url' | 'owner'>): void {
    const place = this.plan.scope === 'list' && { stage, branch: owner ?? url };
    this.#faults.push({ ...place, ...fault, url });
  }
}
