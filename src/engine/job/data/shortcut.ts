/**
 * The page's own data as a shortcut. Most grids draw from JSON that the page has fetched, and reading that is far
 * faster than scrolling or turning through it. Before the first view of a list is stored, the tab is asked for some
 * rows, and the records are proved on them. The run is then made of data views alone. If anything disagrees, it is made
 * of drawn views alone, and begins with those that were read on the way.
 */
import { Refusal } from '../../refusal.ts';
import { DEFAULT_LIMITS } from '../../run/crawl-plan.ts';
import { findShortfall } from '../../signs/omissions.ts';
import { Surroundings } from '../../signs/surroundings.ts';
import { needsSweep } from '../../signs/undrawn.ts';
import type { DataSource } from '../../tree/data-view.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { countOf, evaluateView, isView, type JobContext, type Loaded, type View } from '../tab/view.ts';
import { Proof } from './prove.ts';
import type { RecordList } from './records.ts';
import { Requests } from './requests.ts';
import { GridSampler, PageSampler, type ListSteps } from './sampler.ts';
import { Search } from './search.ts';
import { findNamed } from './undrawn.ts';
import { dataViews, type Standing } from './views.ts';

/** A shorter list is drawn about as fast as it is proved, and every row of it is then seen. */
const LEAST_ROWS = 200;
const LEAST_VIEWS = 4;
/** As for the parts of a grid. */
const VALUES_A_VIEW = 20_000;

const FELL_BACK =
  'The page’s own data no longer agrees with what the definition knows of it, so the rows were read as the page draws them.';

export class DataShortcut {
  /** Drawn views that were read ahead. */
  #drawn: Loaded[] = [];
  #views: Iterator<Snapshot, undefined> | undefined;
  #head: View | undefined;
  /** It is stored with the first data view. */
  #drawnPage: Snapshot | undefined;

  constructor(
    private readonly context: JobContext,
    private readonly steps: ListSteps,
  ) {}

  /** Whether the next view comes from here. */
  get isUnderWay(): boolean {
    return !!this.#views || this.#drawn.length > 0;
  }

  /** The first view of a visit, given the page as it is drawn. */
  async begin(head: Loaded): Promise<Loaded> {
    [this.#drawn, this.#views] = [[], undefined];
    const { steps, context } = this;
    if (!isView(head) || !this.#applies(head)) return steps.complete(head);
    this.#head = head;
    const sampler = this.#samplerFor(head);
    try {
      this.#views = await (sampler ? this.#prove(head, sampler) : this.#findNamed(head));
    } catch (error) {
      // What is wrong with the tab shows again when the drawn rows are read. Views that were read must not be lost.
      if (!sampler?.views.length && (steps.driver.signal.aborted || !(error instanceof Refusal))) throw error;
      // The tab may be on any page by now, and must find its place anew.
      if (sampler?.views.length) steps.driver.shown = undefined;
    }
    if (this.#views) return { ...(await this.next()), movedTo: head.movedTo };
    this.#drawn = [...(sampler?.views ?? [])];
    const first = this.#drawn.shift() ?? (await steps.complete(head));
    const wasKnown = !!sampler && !!context.plan.data && this.#isLong(head, sampler);
    return isView(first) && wasKnown ? { ...first, warning: FELL_BACK } : first;
  }

  async next(): Promise<Loaded> {
    if (!this.#views) return this.#drawn.shift()!;
    const { driver } = this.steps;
    const snapshot = { ...this.#views.next().value!, drawn: this.#drawnPage };
    this.#drawnPage = undefined;
    if (!snapshot.data!.goesOn) this.#views = undefined;
    const view = evaluateView(this.context, driver.visit, await driver.tab.data!.open(snapshot));
    return { ...view, tab: this.#head!.tab };
  }

  get #isUndrawn(): boolean {
    return this.steps.driver.pageType.plan.fields.every(({ member }) => member !== undefined);
  }

  #applies({ result, issue, source }: View): boolean {
    const { plan } = this.context;
    const { visit, tab, pageType } = this.steps.driver;
    const { fields, records } = pageType.plan;
    const isPlain = fields.every(
      ({ record, dataKeys, member, cardinality, when, required }) =>
        record &&
        (dataKeys ?? member !== undefined) &&
        cardinality !== 'list' &&
        !when &&
        typeof required === 'boolean',
    );
    if (!tab.data || plan.data === false || records.length !== 1 || !isPlain || visit.from !== null)
      return false;
    if (this.#isUndrawn) return !!plan.data && !plan.data.columns && plan.scope !== 'recording';
    // An input is proved by what its drawn page says of it.
    if (plan.levels.length) return false;
    // A run that is resumed goes on as it began.
    if (visit.last && !visit.last.isData) return false;
    const isCutDown =
      plan.limits.maxPages < DEFAULT_LIMITS.maxPages || plan.limits.maxClicks < DEFAULT_LIMITS.maxClicks;
    const isWanted =
      plan.scope === 'list'
        ? this.#hasMembers || (!!pageType.control && !isCutDown)
        : this.#hasMembers && !pageType.control;
    const isAtHead = !result.signs?.pager?.previous && source!.page.tree.snapshot.kind === 'html';
    return (
      isWanted && plan.scope !== 'recording' && !plan.isOnePageWanted && isAtHead && !issue && !result.empty
    );
  }

  get #hasMembers(): boolean {
    return this.steps.driver.pageType.plan.fields.some(({ member }) => member !== undefined);
  }

  #samplerFor(head: View): GridSampler | PageSampler | undefined {
    if (this.#isUndrawn) return undefined;
    const { signs } = head.result;
    const isGrid =
      needsSweep(head.result) && !!signs!.grid!.undrawnRows && !signs!.pager?.next && !signs!.pager?.more;
    return isGrid ? new GridSampler(this.steps, head) : new PageSampler(this.steps, head, this.#hasMembers);
  }

  #isLong({ result }: View, sampler: GridSampler | PageSampler): boolean {
    const rows = sampler instanceof GridSampler ? sampler.total : sampler.estimate;
    const least = Math.max(LEAST_ROWS, result.batch.records.length * LEAST_VIEWS);
    return (rows >= least || this.#hasMembers) && rows <= this.context.plan.limits.maxItems;
  }

  #requests(): Promise<Requests> {
    const { tab, signal } = this.steps.driver;
    return new Requests(tab.data!, async (url) => {
      await this.context.retrier.pace(url, signal);
      signal.throwIfAborted();
    }).refresh();
  }

  #viewsOf(
    list: RecordList,
    standing: Standing,
    { source }: View,
  ): Iterator<Snapshot, undefined> | undefined {
    const isInParts = this.context.plan.scope === 'list';
    // A capture has only one view, and a view only one response.
    if (!isInParts && list.portions.length > 1) return undefined;
    const most = Math.ceil(VALUES_A_VIEW / Math.max(this.steps.driver.pageType.plan.fields.length, 10));
    return dataViews(list, standing, source!.page, isInParts ? most : Infinity);
  }

  async #findNamed(head: View): Promise<Iterator<Snapshot, undefined> | undefined> {
    const found = await findNamed(await this.#requests(), this.context.plan.data as DataSource);
    return (
      found && this.#viewsOf(found.list, { checkedRows: 0, isCutShort: found.isCutShort || undefined }, head)
    );
  }

  async #prove(
    head: View,
    sampler: GridSampler | PageSampler,
  ): Promise<Iterator<Snapshot, undefined> | undefined> {
    if (!this.#isLong(head, sampler)) return undefined;
    const requests = await this.#requests();
    if (!requests.all.length) return undefined;
    const { tab, pageType } = this.steps.driver;
    const { columns: known, seen } = this.context.plan.data || {};
    const earlier = known && { columns: known, seen };
    const setting = { page: head.source!.page, timeZone: requests.timeZone };
    // A tab of our own is hidden, and is left so if what an earlier run learned still holds.
    const ways = earlier && !tab.isUsers && sampler instanceof GridSampler ? [true, false] : [false];
    for (const isQuiet of ways) {
      const first = await sampler.head(isQuiet);
      if (!first) continue;
      const proof = new Proof(pageType.plan.fields, setting, isQuiet ? earlier : undefined);
      proof.add(first.rows, 0);
      const proven = await new Search(requests, sampler, proof, this.#hasMembers).run(isQuiet);
      if (!proven) continue;
      const { list, columns, isEndShown, isAsEarlier } = proven;
      const total = countOf(head.result);
      const { tree, rows } = head.source!.page;
      // "Only the first 1,000 are shown" is known for what it is only once there are so many.
      const [shortfall] = findShortfall(new Surroundings(tree, rows), undefined, undefined, list.length);
      if (shortfall && (total === undefined || shortfall.code === 'capped_list')) return undefined;
      const standing: Standing = {
        columns,
        ...(sampler instanceof GridSampler && { isGrid: true }),
        seen: proven.seen,
        checkedRows: proof.drawn.size,
        filters: head.result.filters,
        ...(isAsEarlier && { isAsEarlier }),
        ...(isEndShown && { isEndShown }),
        ...(total !== undefined && {
          count: { total, wording: head.result.signs?.count?.wording ?? String(total) },
        }),
      };
      this.#drawnPage = first.view.source!.page.tree.snapshot;
      return this.#viewsOf(list, standing, head);
    }
    return undefined;
  }
}
