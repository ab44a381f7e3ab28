// A definition applied to the saved pages of an earlier run. Nothing is fetched, and the dates stay.
import type { RunPlan, Visit } from '../run/crawl-plan.ts';
import { visitDigest } from '../job/frontier.ts';
import { readPage } from '../run/read-page.ts';
import type { Definition } from '../run/definition.ts';
import { groupBy } from '../grouping.ts';
import type { Batch } from '../plan/batch.ts';
import { extract, type Origin } from '../plan/extract.ts';
import { Joiner, type JoinMode } from '../run/join.ts';
import {
  countRecords,
  type CrawlReport,
  type PageReport,
  type Run,
  type Issue,
  countProblems,
} from '../run/run.ts';
import { Refusal } from '../refusal.ts';
import { compileCss } from '../select/css.ts';
import { isHidden, type Tree } from '../tree/tree.ts';
import { runPlanOf } from '../run/run-plan.ts';
import { impliedVerdict } from '../run/verdict.ts';

export interface SavedRun extends Pick<Run, 'traversal'> {
  batches: Pick<Batch, 'sourceVersion' | 'observedAt'>[];
  /** How the batches were joined, if that was not the work of a crawl. */
  join?: JoinMode;
  treeOf(sourceVersion: string): Promise<Tree>;
}

type Reread = Pick<Run, 'columns' | 'batches' | 'traversal' | 'coverage'>;

const originOf = (
  { ref }: Definition,
  { sourceVersion, observedAt }: SavedRun['batches'][number],
): Origin => ({
  sourceId: ref.parser_id,
  sourceVersion,
  observedAt: new Date(observedAt),
});

async function readInOrder(definition: Definition, saved: SavedRun): Promise<Reread> {
  const joiner = new Joiner();
  const batches: Batch[] = [];
  const ready = definition.ready === undefined ? undefined : compileCss(definition.ready);
  let wasReady = !!ready;
  for (const old of saved.batches) {
    const tree = await saved.treeOf(old.sourceVersion);
    wasReady &&= !!ready?.all(tree).some((element) => !isHidden(element));
    const batch = extract(definition, tree, {
      ...originOf(definition, old),
    });
    batches.push(saved.join ? joiner.add(batch, saved.join) : batch);
  }
  const observed = batches.reduce((sum, batch) => sum + countRecords(batch), 0);
  const coverage = { verdict: 'unconfirmed', expected: null, observed } as const;
  // After a redesign, it was the old definition that waited for the wrong thing.
  const failures = saved.traversal.failures.filter(({ code }) => code !== 'not_ready' || !wasReady);
  const traversal = { stop: saved.traversal.stop, failures, complete: !failures.length };
  return { columns: definition.plan.columns, batches, traversal, coverage };
}

/** A page as the earlier crawl met it: one report for each click or scroll. */
type Views = PageReport[];

/**
 * The pages of a list follow each other as they did, since the run may have clicked from one to the next. Links
 * are those that the definition finds now, and lead to whichever saved page has their address.
 */
class Recrawl {
  readonly #course: RunPlan;
  readonly #ledger;
  readonly #byAddress = new Map<string, Views>();
  readonly #successors: Map<number | null, Views[]>;
  readonly #queue: { visit: Visit; views: Views }[] = [];
  readonly #seen = new Set<string>();
  readonly #batches: Batch[] = [];
  readonly #pages: PageReport[] = [];
  readonly #failures: Issue[] = [];

  constructor(
    private readonly definition: Definition,
    private readonly saved: SavedRun,
    private readonly report: CrawlReport,
  ) {
    this.#course = runPlanOf(definition);
    this.#ledger = this.#course.newMerger('list');
    const visits = [...groupBy(report.pages, ({ visit }) => visit).values()];
    this.#successors = groupBy(visits, ([first]) => first!.from);
    for (const views of visits) if (!views[0]!.failed) this.#byAddress.set(views[0]!.url, views);
  }

  async read(): Promise<Reread> {
    const [start] = this.#successors.get(null)!;
    const { url } = start![0]!;
    this.#add({ from: null, stage: this.#course.start, url, owner: null }, start!);
    for (const { visit, views } of this.#queue) await this.#visit(visit, views);
    const { coverage, warnings } = this.#ledger.checkCoverage(url);
    const { stop, failures: lost } = this.saved.traversal;
    // What the definition could not make of a page that it did read has just been judged anew.
    const stillLost = lost.filter(
      (failure) => failure.code !== 'source_error' || !this.#byAddress.has(failure.url),
    );
    const named = new Set(stillLost.map((failure) => failure.url));
    const failures = stillLost.concat(this.#failures.filter((failure) => !named.has(failure.url)));
    const report = { ...this.report, pages: this.#pages, discovered: this.#queue.length, warnings };
    const traversal = {
      complete: !failures.length,
      stop: `The saved pages were read again. At the time: ${stop}`,
      failures,
      report,
    };
    return { columns: this.#course.columns, batches: this.#batches, traversal, coverage };
  }

  #add(target: Pick<Visit, 'from' | 'stage' | 'url' | 'owner'>, views: Views | undefined): void {
    const { stage, url, owner } = target;
    const digest = visitDigest(target);
    if (this.#seen.has(digest)) return;
    this.#seen.add(digest);
    if (views) this.#queue.push({ visit: { ...target, id: this.#queue.length, step: 0 }, views });
    else
      this.#failures.push({
        code: 'not_saved',
        message: 'The earlier run has no copy of this page.',
        url,
        stage,
        branch: owner ?? url,
      });
  }

  async #visit(visit: Visit, views: Views): Promise<void> {
    const { id, from, stage, url, owner } = visit;
    const { control } = this.#course.pageTypes.get(stage)!;
    const grows = control ? control.type !== 'next' : views.length > 1;
    const linked = new Set<string>();
    for (const view of views) {
      const page = { ...view, visit: id, from, stage, rows: 0, batch: undefined };
      const old = this.saved.batches[view.batch ?? -1];
      if (!old) {
        this.#pages.push(page);
        continue;
      }
      const tree = await this.saved.treeOf(old.sourceVersion);
      const reading = readPage(this.#course, stage, tree, originOf(this.definition, old)).result;
      const entered = this.#ledger.add({ ...visit, step: view.step }, reading, grows ? 'overlap' : 'page');
      const batch = entered.batch && this.#batches.push(entered.batch) - 1;
      this.#pages.push({ ...page, rows: entered.rows, batch, empty: reading.empty || undefined });
      for (const { code, message } of entered.faults) this.#failures.push({ code, message, url, stage });
      if (entered.full)
        this.#failures.push({
          code: 'item_limit_exhausted',
          message: 'The limit of records was reached.',
          url,
          stage,
        });
      for (const link of reading.links) {
        const record = entered.ownerOf(link.record);
        if (record === undefined) continue;
        if ('fault' in link) this.#failures.push({ code: 'source_error', message: link.fault, url, stage });
        else {
          linked.add(link.url);
          this.#add(
            { from: id, stage: link.stage, url: link.url, owner: record },
            this.#byAddress.get(link.url),
          );
        }
      }
      // A corrected Next may lead to a page that the earlier run never opened.
      for (const next of reading.next)
        this.#add({ from: id, stage, url: next, owner }, this.#byAddress.get(next));
      if (
        view === views.at(-1) &&
        reading.control === 'usable' &&
        !reading.next.length &&
        !this.#wentOn(views)
      )
        this.#failures.push({
          code: 'not_saved',
          message: 'The list goes on beyond the saved pages.',
          url,
          stage,
        });
    }
    for (const next of this.#nextPages(views))
      if (!linked.has(next[0]!.url)) this.#add({ from: id, stage, url: next[0]!.url, owner }, next);
  }

  #nextPages([first]: Views): Views[] {
    return (this.#successors.get(first!.visit) ?? []).filter(([next]) => next!.stage === first!.stage);
  }

  /** Whether the earlier run stepped through this page or past it. Then it has judged the list's end itself. */
  #wentOn(views: Views): boolean {
    return views.length > 1 || this.#nextPages(views).length > 0;
  }
}

export async function reextract(definition: Definition, saved: SavedRun): Promise<Run> {
  const { report } = saved.traversal;
  if (!saved.batches.length || report?.pages.length === 0)
    throw new Refusal(
      'nothing_saved',
      'This run has not finished a page, so there is nothing to read again.',
    );
  const reread = await (report
    ? new Recrawl(definition, saved, report).read()
    : readInOrder(definition, saved));
  const problems = reread.batches.reduce((sum, batch) => sum + countProblems(batch), 0);
  return {
    runVersion: 2,
    definition: definition.ref,
    ...reread,
    ...impliedVerdict(reread, problems, reread.batches[0]?.url ?? ''),
  };
}
