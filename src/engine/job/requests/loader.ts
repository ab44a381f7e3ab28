// Gets the next view of a visit: from a tab, or by a fetch where there is no browser or that has proved as good.
import { Refusal, isFinal } from '../../refusal.ts';
import type { PageResult, PageType, Visit } from '../../run/crawl-plan.ts';
import type { Input } from '../host.ts';
import { FetchChooser } from '../inputs/fetch-chooser.ts';
import { contradiction, hasChoices } from '../inputs/proof.ts';
import { givesAddresses } from '../../run/for-each.ts';
import { EarlyReads } from '../tab/early-reads.ts';
import { ListTab } from '../tab/list-tab.ts';
import { PageDriver } from '../tab/page-driver.ts';
import { documentOf, followRedirects } from './redirects.ts';
import { blockedBy, judgeArrival, needsBrowser, type Setback } from './retry.ts';
import { FetchShortcut } from './shortcut.ts';
import { evaluateView, isView, needsTab, type JobContext, type Loaded, type View } from '../tab/view.ts';

const BLANK_PAGE = { bytes: new TextEncoder().encode('<html></html>'), contentType: 'text/html' };
/** A tab would show nothing of such a file, or save it among the user's downloads. */
const FILE_ADDRESS = /^[^?#]*\.(pdf|docx|xlsx?|ods|[ct]sv|pptx)([?#]|$)/i;
/** How long a site is left alone before a page that seems to end the list is asked for again. */
const CONFIRM_END_MS = 1000;

export class Loader {
  /** The tab that the list is paged in. */
  #list: ListTab | undefined;
  /** The tab of a linked page that has a control of its own. */
  #linked: ListTab | undefined;
  readonly #early = new EarlyReads();
  readonly #shortcuts = new Map<string, FetchShortcut>();
  /** For each type of detail page, the first load, which decides whether the others are fetched. */
  readonly #firstLoads = new Map<string, Promise<unknown>>();
  readonly #fetchChooser: FetchChooser;
  /** The choices of the input in hand have been made since the job last began to run. */
  #isChosen = false;

  constructor(
    private readonly context: JobContext,
    private readonly input: Input,
  ) {
    this.#fetchChooser = new FetchChooser(context);
    // The user's tab is not sent through a list of addresses.
    if (input.tab && !(context.plan.levels.some(givesAddresses) && context.host.openTab))
      this.#list = new ListTab(
        context,
        input.tab,
        (!context.frontier.begun && !context.inputs.found && context.inputs.place.number === 1) ||
          context.plan.scope !== 'list',
        input.view,
      );
  }

  /** Such a visit needs a tab that stays open between steps, so it cannot be loaded ahead of its turn. */
  isSequential(visit: Visit): boolean {
    return this.#isOfList(visit) || !!this.#pageType(visit).control;
  }

  async load(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const { host, plan, policy, retrier } = this.context;
    const barred = plan.levels.length && visit.from === null ? policy.check(visit.url) : undefined;
    if (barred) return { fault: { code: 'source_error', message: barred.reason } };
    const loaded = await retrier.run(visit.url, signal, async () => {
      const loaded = await this.#load(visit, signal);
      if (!isView(loaded) || !this.#isDoubtfulEnd(visit, loaded.result)) return loaded;
      await host.sleep(CONFIRM_END_MS, signal);
      return this.#load(visit, signal);
    });
    if (!hasChoices(plan.levels) || !isView(loaded) || !this.#isOfList(visit)) return loaded;
    this.#isChosen = true;
    // A site that remembers the choice may forget it, or be given another in the user's own tab.
    const issue = contradiction(this.context, loaded);
    return issue ? { changed: true, issue } : loaded;
  }

  /**
   * The address of a later page may not hold the input's choices, so they are made again before such a page is
   * resumed or retried. It gives what kept them from being made.
   */
  async chooseAgain({ from }: Visit, signal: AbortSignal): Promise<Loaded | undefined> {
    const { plan, inputs } = this.context;
    if (this.#isChosen || from === null || !hasChoices(plan.levels)) return undefined;
    const first = { id: 0, from: null, stage: plan.start, url: inputs.current.url, owner: null, step: 0 };
    const loaded = await this.load(first, signal);
    return isView(loaded) ? undefined : loaded;
  }

  /** For the next input, or the same one after a pause. What a fetch gave for one choice proves nothing for another. */
  forgetChoices(): void {
    if (!hasChoices(this.context.plan.levels)) return;
    this.#isChosen = false;
    this.#shortcuts.delete(this.context.plan.start);
  }

  /** For a run that starts again. The tab is moved once more, so that it can go back to a first page that is up to date. */
  forgetShortcuts(): void {
    this.#shortcuts.clear();
    this.#firstLoads.clear();
  }

  /** Closes the tab of a linked page whose visit is over. */
  async leave(): Promise<void> {
    const linked = this.#linked;
    this.#linked = undefined;
    await linked?.close();
  }

  async close(): Promise<void> {
    const list = this.#list;
    this.#list = undefined;
    await Promise.all([list?.close(), this.leave()]);
  }

  #pageType({ stage }: Visit): PageType {
    return this.context.plan.pageTypes.get(stage)!;
  }

  #isOfList(visit: Visit): boolean {
    return visit.from === null || (visit.owner === null && !!this.#pageType(visit).detectsRepeats);
  }

  /** Of a list of addresses, the first is shown in a tab, and the others may be fetched if that gives the same rows. */
  #isLaterAddress(visit: Visit): boolean {
    const { plan, inputs } = this.context;
    const isPlain = !this.#pageType(visit).actions?.length && !visit.url.includes('#');
    return isPlain && inputs.place.number > 1 && !hasChoices(plan.levels);
  }

  /** An error page, or a page that was cut short, has no rows or no pager. So has many a last page. */
  #isDoubtfulEnd(visit: Visit, { empty, control, signs, batch }: PageResult): boolean {
    if (!this.input.view && signs?.omissions.some(({ code }) => code === 'cut_off')) return true;
    if (!this.#isOfList(visit) || (visit.from === null && !visit.step)) return false;
    // A page that was clicked to has been waited for, and can be had again only by clicking through the list.
    if (visit.step > 0) return empty && this.#pageType(visit).control?.type === 'next';
    const { expected, observed } = this.context.builder.checkCoverage(visit.url).coverage;
    if (expected === observed + batch.records.length) return false;
    return empty || (control === 'gone' && !signs?.pager);
  }

  async #load(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const { host, plan } = this.context;
    const { tab, view } = this.input;
    const pageType = this.#pageType(visit);
    const { render, actions, isDetailPage } = pageType;
    const isInput = visit.from === null;
    if (isInput && view?.page && !tab) return evaluateView(this.context, visit, view.page);
    const mayRender =
      plan.scope !== 'list' || (render !== 'http' && !(isDetailPage && FILE_ADDRESS.test(visit.url)));
    if (!mayRender || !(host.openTab ?? tab)) {
      if (render === 'browser' || visit.step > 0) return { fault: needsBrowser('This page needs') };
      const fetch = async (url: string): Promise<View | Setback> => {
        const fetched = await this.#fetch({ ...visit, url }, signal);
        return (isView(fetched) && blockedBy(fetched.result, visit)) || fetched;
      };
      const fetched = await (isInput && hasChoices(plan.levels)
        ? this.#fetchChooser.open(fetch)
        : fetch(visit.url));
      return isView(fetched) && isInput && actions?.length
        ? { ...fetched, issue: needsBrowser("The definition's actions need") }
        : fetched;
    }
    if ((isInput && !this.#isLaterAddress(visit)) || visit.step > 0 || render === 'browser' || !host.fetch)
      return this.#render(visit, signal);
    const shortcut = this.#shortcuts.get(visit.stage) ?? new FetchShortcut();
    this.#shortcuts.set(visit.stage, shortcut);
    if (this.#isOfList(visit)) await this.#proveOnShownPage(shortcut, visit, signal);
    else if (this.#firstLoads.has(visit.stage)) await this.#firstLoads.get(visit.stage);
    const loading = this.#fetchOrRender(shortcut, visit, signal);
    if (!this.#firstLoads.has(visit.stage))
      this.#firstLoads.set(
        visit.stage,
        loading.catch(() => undefined),
      );
    return loading;
  }

  /**
   * The page that the tab shows anyway is the proof, where the list is known by its address. The user's tab may show
   * the answer to a form, as may one in which a choice was made, and asking for that address again could reset a
   * filter that the site keeps for the session. There the next page is both clicked and fetched.
   */
  async #proveOnShownPage(shortcut: FetchShortcut, visit: Visit, signal: AbortSignal): Promise<void> {
    const shown = this.#list?.shown;
    if (
      shortcut.isProven !== undefined ||
      !shown ||
      hasChoices(this.context.plan.levels) ||
      (this.#list!.isUsers && !this.#pageType(visit).numbering)
    )
      return;
    const fetched = await this.#fetch({ ...visit, url: shown.result.batch.url }, signal).catch(
      () => undefined,
    );
    signal.throwIfAborted();
    shortcut.compare(shown, fetched && isView(fetched) ? fetched : undefined);
    this.context.frontier.isAddressProven ||= !!shortcut.isProven;
  }

  async #fetchOrRender(shortcut: FetchShortcut, visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const pageType = this.#pageType(visit);
    if (shortcut.isProven === false) return this.#render(visit, signal);
    // A body that cannot be decoded may be one that the browser shows without complaint.
    const fetched = await this.#fetch(visit, signal).catch((error: unknown) => {
      if (isFinal(error)) return undefined;
      throw error;
    });
    const view = fetched && isView(fetched) ? fetched : undefined;
    // Only a tab goes back to the first page of a list.
    const startsLate =
      visit.from === null && !!pageType.detectsRepeats && !!view?.result.signs?.pager?.previous;
    if (view && shortcut.accepts(view) && !needsTab(pageType, view.result) && !startsLate) return view;
    // A tab cannot be held back from a host that is not allowed, and has nothing to add about a page that does not exist.
    const isSettled =
      fetched &&
      !isView(fetched) &&
      ('pause' in fetched
        ? fetched.pause.reason === 'elsewhere'
        : fetched.status === undefined || shortcut.isProven);
    if (isSettled) return fetched;
    if (view?.result.empty && shortcut.isProven && pageType.numbering && !view.result.authPrompt) return view;
    const rendered = await this.#render(visit, signal);
    if (!isView(rendered) || rendered.result.empty) return rendered;
    shortcut.compare(rendered, view);
    // A browser closes the tags of a document that is cut off, so only its source shows that.
    const cuts =
      (shortcut.isProven && view?.result.signs?.omissions.filter(({ code }) => code === 'cut_off')) || [];
    rendered.result.signs?.omissions.push(...cuts);
    return rendered;
  }

  async #fetch(visit: Visit, signal: AbortSignal): Promise<View | Setback> {
    const { host, policy, retrier } = this.context;
    const { url } = visit;
    await retrier.pace(url, signal);
    const arrival = await followRedirects(url, policy, host.fetch!, signal);
    const setback = judgeArrival(url, arrival, policy);
    if ('barred' in arrival)
      return setback ?? { fault: { code: 'source_error', message: arrival.barred.reason } };
    if (setback) return setback;
    // A file with nothing in it is refused, but a site may well answer so for a page without rows.
    const isBlank = arrival.bytes.every((byte) => byte <= 0x20);
    const page = await host.openDocument(documentOf(isBlank ? { ...arrival, ...BLANK_PAGE } : arrival));
    return evaluateView(this.context, visit, page);
  }

  async #render(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const { context } = this;
    // A grid whose data is known is not scrolled. If it must be after all, the tab is shown then.
    const visible =
      context.plan.scope === 'list' &&
      this.#pageType(visit).control?.type === 'scroll' &&
      !(context.plan.data || undefined)?.isGrid;
    if (!this.isSequential(visit)) {
      await context.retrier.pace(visit.url, signal);
      const driver = new PageDriver(context, await context.host.openTab!({ visible })).at(visit, signal);
      return this.#early.open(driver, visit).finally(() => driver.tab.close().catch(() => undefined));
    }
    const isOfList = this.#isOfList(visit);
    const open = async (): Promise<ListTab> =>
      new ListTab(context, await context.host.openTab!({ visible }), false, undefined, !isOfList);
    const tab = isOfList ? (this.#list ??= await open()) : (this.#linked ??= await open());
    try {
      return await tab.load(visit, signal);
    } catch (error) {
      // Another attempt gets another tab.
      if (error instanceof Refusal && error.code === 'tab_closed')
        await (isOfList ? this.close() : this.leave());
      throw error;
    }
  }
}
