// The tab that a list is paged in: it goes back to the first page, finds its place after a mishap, and is handed back as it was.
import type { PageResult, Visit } from '../../run/crawl-plan.ts';
import { DataShortcut } from '../data/shortcut.ts';
import type { Tab, TabView } from '../host.ts';
import { PageDriver, USER_ACTED } from './page-driver.ts';
import { needsSweep } from '../../signs/undrawn.ts';
import { hasChoices } from '../inputs/proof.ts';
import { TabChooser } from '../inputs/tab-chooser.ts';
import { PageSizer } from './page-size.ts';
import { HIDDEN, Scroller } from './scroller.ts';
import { isView, type JobContext, type Loaded, type View } from './view.ts';

/** Some pagers leave Previous enabled on their first page, so a click on it is not waited on for long. */
const REWIND_WAIT_MS = 5000;
/** The user's tab is clicked back to the page that it showed if that takes no more steps than this. */
const MAX_RESTORE_CLICKS = 5;
const NEVER = new AbortController().signal;

const backTarget = ({ signs }: PageResult): number | undefined =>
  (signs?.pager?.first ?? signs?.pager?.previous)?.position;

export class ListTab {
  readonly #driver: PageDriver;
  readonly #scroller: Scroller;
  readonly #sizer: PageSizer;
  /** Where the run's inputs are chosen on the page. */
  readonly #chooser: TabChooser | undefined;
  readonly #data: DataShortcut;
  /** Where the user left their tab: its address, and how many pages lie before it. */
  #found: { visit: Visit; url: string; digest: string; pagesBefore: number } | undefined;
  #visit: Visit | undefined;
  /** The visit and the number of its views that the tab stands at. */
  #place: { visit: number; views: number } | undefined;
  /** The tab shows the input as the user left it, and has not been read yet. */
  #isFresh: boolean;

  constructor(
    private readonly context: JobContext,
    private readonly tab: Tab,
    showsInput: boolean,
    private firstView?: TabView,
    isLinked = false,
  ) {
    this.#driver = new PageDriver(context, tab);
    this.#scroller = new Scroller(context, this.#driver);
    this.#sizer = new PageSizer(context, this.#driver);
    this.#data = new DataShortcut(context, {
      driver: this.#driver,
      complete: (view) => this.#scroller.complete(view),
      advance: () => this.#advanceDrawn(),
      rewind: async (view) => (await this.#rewind(view)).view,
      peek: (...where) => this.#scroller.peek(...where),
    });
    this.#isFresh = showsInput;
    if (!isLinked && hasChoices(context.plan.levels))
      this.#chooser = new TabChooser(context, this.#driver, showsInput);
  }

  get shown(): View | undefined {
    return this.#driver.shown;
  }

  get isUsers(): boolean {
    return this.tab.isUsers;
  }

  /** The next view of the visit. */
  async load(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const driver = this.#driver.at(visit, signal);
    this.#visit = visit;
    const place = this.#place;
    const { shown } = driver;
    const isInPlace =
      (!!shown || this.#data.isUnderWay) &&
      place?.visit === visit.id &&
      place.views === visit.step &&
      visit.step > 0;
    const leadsHere =
      !!shown && place?.visit === visit.from && !visit.step && shown.result.next[0] === visit.url;
    this.#place = undefined;
    let loaded: Loaded;
    if (isInPlace) loaded = await this.#advance();
    else if (leadsHere && shown.result.target !== undefined)
      loaded = await this.#scroller.complete(await this.#follow(visit));
    else loaded = await this.#find(visit, signal);
    if (isView(loaded)) this.#place = { visit: visit.id, views: visit.step + 1 };
    else if (isInPlace && 'pause' in loaded && loaded.pause.reason === 'hidden') this.#place = place;
    return loaded;
  }

  async close(): Promise<void> {
    // The rows are safe by now, and a tab that is gone already is as good as closed.
    await this.#restore().catch(() => undefined);
    if (!this.#found && !this.#chooser) await this.#returnToStart().catch(() => undefined);
    await this.tab.close().catch(() => undefined);
  }

  #advance(): Promise<Loaded> {
    return this.#data.isUnderWay ? this.#data.next() : this.#advanceDrawn();
  }

  /** The next part of a grid, or else what the list's control brings. */
  async #advanceDrawn(): Promise<Loaded> {
    const scroller = this.#scroller;
    if (scroller.isUnderWay) return scroller.goOn();
    const isScrolled = this.#driver.pageType.control!.type === 'scroll';
    return scroller.complete(await (isScrolled ? scroller.scroll() : this.#driver.advance()));
  }

  /** A click sends what a visit to the address would not, such as the referrer, and keeps a scripted page's state. */
  async #follow({ url }: Visit): Promise<Loaded> {
    const clicked = await this.#driver.advance();
    if ('ended' in clicked) return this.#driver.open({ type: 'load', url }, true);
    return clicked;
  }

  /** Opens the visit's page and, if views of it are saved, steps past them. */
  async #find(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const driver = this.#driver;
    const isFirst = visit.from === null;
    const isFresh = this.#isFresh;
    let view: Loaded | undefined;
    if (isFirst && this.#chooser) view = await this.#choose(this.#chooser, visit);
    else if (isFirst && this.tab.isUsers) view = await this.#inUsersTab(visit);
    if (!view) {
      if (await driver.wasTakenOver()) return USER_ACTED;
      await this.context.retrier.pace(visit.url, signal);
      view = await driver.open({ type: 'load', url: visit.url }, !isFirst || visit.step > 0);
      if (isFirst && isView(view)) view = await this.#sizer.enlarge((await this.#rewind(view)).view);
      view = await this.#data.begin(view);
      // The address may give another list than the one that the user had set up, and only the rows can tell.
      const { firstDigest } = this.context.frontier;
      const isOther = isView(view) && firstDigest !== undefined && view.result.digest !== firstDigest;
      if (isFirst && !isFresh && isOther && !this.context.frontier.isAddressProven) return { changed: true };
    }
    if (!visit.last || !isView(view)) return view;
    for (let passed = 1; passed < visit.step; passed++) {
      const next = await this.#advance();
      if ('ended' in next) return { changed: true };
      if (!isView(next)) return next;
      view = next;
    }
    return view.result.digest === visit.last.digest ? this.#advance() : { changed: true };
  }

  /** The first page of the input in hand, or the options of its next level. */
  async #choose(chooser: TabChooser, visit: Visit): Promise<Loaded> {
    const chosen = await chooser.open();
    if (this.#isFresh && chooser.found) {
      const { batch, digest, signs } = chooser.found.result;
      this.#found = { visit, url: batch.url, digest, pagesBefore: (signs?.pager?.current ?? 1) - 1 };
    }
    this.#isFresh = false;
    if (!isView(chosen)) return chosen;
    // A page may keep its place in the list when another option is chosen.
    const { view: head } = await this.#rewind(chosen);
    const proven = isView(head) ? await chooser.prove(head) : head;
    return this.#scroller.complete(await this.#sizer.enlarge(proven));
  }

  /** The list's first page, reached without loading anything anew. Nothing, if the tab no longer leads there. */
  async #inUsersTab(visit: Visit): Promise<Loaded | undefined> {
    const isFresh = this.#isFresh;
    const first = this.firstView ?? ({ type: 'read' } as const);
    [this.#isFresh, this.firstView] = [false, undefined];
    const found = await this.#driver.open(first, !isFresh);
    if (!isView(found)) return isFresh ? found : undefined;
    // A page whose request for rows was refused may never ask again.
    if (!isFresh && found.tab!.refusedStatus !== undefined) return undefined;
    const { view: head, steps } = await this.#rewind(found);
    const view = await this.#data.begin(await this.#sizer.enlarge(head));
    if (isFresh) {
      const { batch, signs } = found.result;
      const pagesBefore = steps && (signs?.pager?.current ?? steps + 1) - 1;
      if (this.context.plan.scope === 'list')
        this.#found = { visit, url: batch.url, digest: found.result.digest, pagesBefore };
      return view;
    }
    if (view === HIDDEN) return view;
    if (!isView(view) || view.result.empty) return undefined;
    // After a restart the list is known to differ, and its pager has just brought the first page anew.
    const isRestart = !visit.last && this.context.frontier.restarts > 0;
    // A run that was paused before its first view was stored has only the tab to go by.
    const { firstDigest = this.context.plan.levels.length ? undefined : view.result.digest } =
      this.context.frontier;
    return (isRestart ? steps > 0 : view.result.digest === firstDigest) ? view : undefined;
  }

  async #rewind(from: View): Promise<{ view: Loaded; steps: number }> {
    const { plan } = this.context;
    const { control, numbering } = plan.pageTypes.get(plan.start)!;
    if (plan.scope !== 'list') return { view: from, steps: 0 };
    if (control?.type === 'scroll' && (this.tab.isUsers || this.#chooser) && !needsSweep(from.result))
      return { view: await this.#scroller.toHead(), steps: 0 };
    const seen = new Set<string>();
    let view = from;
    while ((control?.type === 'next' || numbering) && backTarget(view.result) !== undefined) {
      if (seen.has(view.result.digest) || seen.size >= plan.limits.maxPages) break;
      seen.add(view.result.digest);
      const earlier = await this.#driver.click(backTarget, REWIND_WAIT_MS);
      if ('ended' in earlier) {
        // It leads nowhere, so this is the first page after all.
        view = this.#driver.shown!;
        Object.assign(view.result.signs?.pager ?? {}, { first: undefined, previous: undefined });
        return {
          view: { ...view, isFirstPage: true, ...(seen.size > 1 && { movedTo: view.result.batch.url }) },
          steps: seen.size - 1,
        };
      }
      if (!isView(earlier)) return { view: earlier, steps: seen.size };
      view = earlier;
    }
    return { view: seen.size ? { ...view, movedTo: view.result.batch.url } : view, steps: seen.size };
  }

  /** A run that was resumed no longer knows where the user stood, and leaves their tab at its first address. */
  async #returnToStart(): Promise<void> {
    const { plan, frontier } = this.context;
    const { control, numbering } = plan.pageTypes.get(plan.start)!;
    const driver = this.#driver;
    const turnsPages = plan.scope === 'list' && (control?.type === 'next' || !!numbering);
    if (!turnsPages || !this.tab.isUsers || !driver.hasMoved || !driver.shown) return;
    if (!(await driver.wasTakenOver())) await this.tab.step({ type: 'load', url: frontier.startUrl });
  }

  /** The pager is tried first, since it keeps a filter that the address lacks. */
  async #restore(): Promise<void> {
    const found = this.#found;
    const driver = this.#driver;
    if (this.#visit) driver.at(found?.visit ?? this.#visit, NEVER);
    // A site may keep the page size for the user, so it is put back in a tab of our own too.
    await this.#sizer.restore();
    await this.#chooser?.restore();
    const { shown } = driver;
    if (!found || !shown || !driver.hasMoved || shown.result.digest === found.digest) return;
    const { control } = this.context.plan.pageTypes.get(found.visit.stage)!;
    if (control && control.type !== 'next') return;
    const { first, previous, current = Infinity } = shown.result.signs?.pager ?? {};
    const clicks = (first ? 1 : previous || current === 1 ? current - 1 : Infinity) + found.pagesBefore;
    const hasAddress = shown.result.batch.url !== found.url;
    // A list that is left on its last page, with no way back, would pass for a short one at the next capture.
    if (clicks === Infinity ? hasAddress || !previous : hasAddress && clicks > MAX_RESTORE_CLICKS) {
      if (!(await driver.wasTakenOver())) await this.tab.step({ type: 'load', url: found.url });
      return;
    }
    await this.#rewind(shown);
    for (let passed = 0; passed < found.pagesBefore && driver.shown; passed++)
      await driver.click((result) => result.target ?? result.signs?.pager?.next?.position, REWIND_WAIT_MS);
  }
}
