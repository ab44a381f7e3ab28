// The one page driver: it takes a tab through steps, and decides when a view is the page that was meant.
import { isSignIn } from '../../addresses.ts';
import { matchesUrl } from '../../formats/match.ts';
import { isFinal } from '../../refusal.ts';
import type { PageIssue, PageResult, PageType, Visit } from '../../run/crawl-plan.ts';
import { localDate, resolveDate } from '../../run/relative-date.ts';
import { firstShown } from '../../select/css.ts';
import { closest, contains } from '../../tree/tree.ts';
import { needsSweep } from '../../signs/undrawn.ts';
import { endsAlike, storedRows } from '../growth.ts';
import { REDIRECTED, type Tab, type TabLocation, type TabStep, type TabView } from '../host.ts';
import { saysEmpty } from '../inputs/proof.ts';
import { followRedirects } from '../requests/redirects.ts';
import { blockedBy, judgeArrival, pauseFor, type Setback } from '../requests/retry.ts';
import { evaluateView, isView, type JobContext, type Loaded, type View } from './view.ts';

/** How long a settled page is given to change. No sign says that all rows have come, so the wait is longer when more are expected. */
export const WAIT_MS = {
  /** After a click, or while the site's count says that there is more. */
  promisedRows: 15_000,
  /** At the end of a list that may or may not go on, and on a page without rows. */
  possibleRows: 5000,
  /** A control is often disabled until a moment after its rows have come. */
  control: 1500,
};
/** How often an element may be replaced between finding and using it. */
const MAX_MISSES = 5;

export const USER_ACTED = pauseFor(
  'user_acted',
  'The page was used while its list was being read.',
  'Put the list back as it was, then resume.',
);

export const showsSame = (a: PageResult, b: PageResult): boolean =>
  a.omittedRows ? endsAlike(a, b) : a.digest === b.digest && a.size === b.size;

export class PageDriver {
  /** The last view of the tab. */
  shown: View | undefined;
  /** Something has been clicked, scrolled or loaded in the tab. */
  hasMoved = false;
  /** Set for each call from the job. */
  #visit!: Visit;
  #signal!: AbortSignal;

  constructor(
    private readonly context: JobContext,
    readonly tab: Tab,
  ) {}

  /** Says which visit the next steps are for. */
  at(visit: Visit, signal: AbortSignal): this {
    [this.#visit, this.#signal] = [visit, signal];
    return this;
  }

  get visit(): Visit {
    return this.#visit;
  }

  get signal(): AbortSignal {
    return this.#signal;
  }

  get pageType(): PageType {
    return this.context.plan.pageTypes.get(this.#visit.stage)!;
  }

  /**
   * Reads the page that `first` brings up, after its actions. With `again`, they were done once in this run, and
   * are repeated only if `ready` does not show without them. With `isOnTheWay`, choices are still to be made, so its
   * rows are not waited for.
   */
  async open(first: TabStep | TabView, again: boolean, isOnTheWay = false): Promise<View | Setback> {
    const { options } = this.context;
    const { ready, isDetailPage } = this.pageType;
    const actions = options.actions ?? this.pageType.actions ?? [];
    const arrived = 'type' in first ? await this.step(first) : first;
    // A caller's own action may be the very thing that signs in, and so may one whose element is on the page.
    const target = actions[0]?.selector;
    const mayBeSignIn =
      actions.length > 0 &&
      (!!options.actions || !target || (!!arrived.page && !!firstShown(arrived.page.tree, target)));
    let view = await this.judge(arrived, !mayBeSignIn);
    if (isView(view) && actions.length && again && ready)
      view = await this.waitWhile(view, ({ result }) => (result.missing.includes('ready') ? 1000 : 0));
    if (!isView(view)) return view;
    const before = view;
    const acts = actions.length > 0 && (!again || view.result.missing.includes('ready'));
    if (acts) {
      // A tab without a user is fresh, so its actions always run.
      const hasUser = options.attended ?? this.tab.isUsers;
      const doneIfShown = hasUser && ready && !options.actions ? [ready] : [];
      try {
        view = await this.judge(await this.step({ type: 'act', actions, doneIfShown }));
      } catch (error) {
        if (!isFinal(error)) throw error;
        // A lapsed session may show only when a step asks the site for something.
        const now =
          options.attended || options.actions ? before : await this.judge(await this.step({ type: 'read' }));
        if (!isView(now)) return now;
        throw error;
      }
    }
    if (!isView(view) || isOnTheWay) return view;
    const noEffect = view.tab!.outcome === 'no_effect';
    const isGlance = !!options.attended && !actions.some(({ type }) => type !== 'wait');
    view = await this.waitWhile(view, (each) =>
      acts && each.tab!.state === 'polling' && showsSame(each.result, before.result)
        ? Infinity
        : this.waitForRows(each, isGlance),
    );
    if (!isView(view)) return view;
    const refused = view.result.empty && !options.attended && (await this.refusal(view));
    if (refused) return refused;
    view.issue = this.flawOf(view, acts ? before : undefined, noEffect);
    return isDetailPage && view.issue?.code === 'not_ready' ? { fault: view.issue } : view;
  }

  /** Clicks the list's control once. */
  async advance(): Promise<Loaded> {
    const { type } = this.pageType.control!;
    const from = this.shown!.result.signs?.pager?.current;
    const view = await this.click(({ target }) => target, this.waitForMore(true));
    const to = isView(view) ? view.result.signs?.pager?.current : undefined;
    // The pager says that a page was passed over, as when the user turned one at the same moment.
    return type === 'next' && from !== undefined && to !== undefined && to > from + 1
      ? { changed: true }
      : view;
  }

  /** Clicks what `targetOf` finds in the view, or chooses an `option` in it, and waits at most `waitMs` for other rows. */
  async click(
    targetOf: (result: PageResult) => number | undefined,
    waitMs: number,
    option?: string,
  ): Promise<Loaded> {
    const before = this.shown!;
    const grows = this.pageType.control?.type === 'more';
    let view: View | Setback = before;
    for (let misses = 0; view === before || (isView(view) && view.tab!.outcome === 'missed'); misses++) {
      if (misses === MAX_MISSES) throw new Error('The page keeps replacing its pager.');
      // Other rows have come although nothing was clicked, as when the user goes to another address.
      if (!this.#showsSameRows(view, before)) return this.tab.isUsers ? USER_ACTED : { changed: true };
      const target = targetOf(view.result);
      if (target === undefined) return { ended: 'gone' };
      // Politeness is for requests. A pager that draws from memory sends none.
      if (before.tab!.requested !== false) await this.context.retrier.pace(this.#visit.url, this.#signal);
      const stored = grows ? storedRows(view) : undefined;
      view = await this.judge(
        await this.step({ type: 'click', target, list: listPosition(view), option, stored }),
      );
    }
    if (!isView(view)) return view;
    const { requested } = view.tab!;
    if (view.tab!.state === 'drawn' && !isFullPage(view.result, before.result))
      view = await this.judge(await this.step({ type: 'wait', ms: 0 }));
    view = await this.waitWhile(view, ({ result }) =>
      showsSame(result, before.result) ? waitMs : this.waitFor(result),
    );
    if (!isView(view)) return view;
    view.tab!.requested = requested;
    const isSame = showsSame(view.result, before.result);
    const refused = (isSame || view.result.empty) && (await this.refusal(view));
    if (refused) return refused;
    if (isSame && !grows && targetOf(view.result) !== undefined) return { ended: 'stuck' };
    view.issue = this.flawOf(view, before);
    return view;
  }

  /** Whether the user has gone to another page in their tab, or used this one, since its last view. */
  async wasTakenOver(): Promise<boolean> {
    const { shown } = this;
    if (!this.tab.isUsers || !shown) return false;
    const { url, userActed } = await this.tab.step({ type: 'wait', ms: 0 });
    // The nodes of the last view are no longer held, so nothing may be clicked by it.
    this.shown = undefined;
    return !!userActed || url !== shown.tab!.url;
  }

  /** Live prices and "a minute ago" change by themselves, so rows are told by their number and their first values. */
  #showsSameRows({ result: now }: View, { result: then }: View): boolean {
    const leading = ({ batch }: PageResult): string => `${batch.records.length} ${batch.facts[0]?.value}`;
    return showsSame(now, then) || leading(now) === leading(then);
  }

  pace(url: string): Promise<void> {
    return this.context.retrier.pace(url, this.#signal);
  }

  step(step: TabStep): Promise<TabView> {
    this.#signal.throwIfAborted();
    this.hasMoved ||= step.type !== 'read' && step.type !== 'wait';
    this.shown = undefined;
    if (step.type !== 'act') return this.tab.step(step);
    const today = this.context.inputs.today ?? localDate(this.context.host.now());
    const actions = step.actions.map((action) =>
      action.type === 'date' ? { ...action, date: resolveDate(action.date, today) } : action,
    );
    return this.tab.step({ ...step, actions });
  }

  /** Evaluates what the tab shows, unless that is another site, an error or a sign-in page. */
  async judge({ page, ...tab }: TabView, judgesPrompt = true): Promise<View | Setback> {
    const { attended } = this.context.options;
    const setback = this.#judgeLocation(attended && page ? { url: this.#visit.url } : tab);
    if (setback) return setback;
    if (!page) throw new Error('The page did not load.');
    if (tab.userActed && this.context.plan.scope === 'list') return USER_ACTED;
    const view = { ...evaluateView(this.context, this.#visit, page), tab };
    this.shown = view;
    return (judgesPrompt && !attended && blockedBy(view.result, this.#visit)) || view;
  }

  #judgeLocation(location: TabLocation): Setback | undefined {
    return judgeArrival(this.#visit.url, location, this.context.policy);
  }

  /** Reads again at each change, for as long as `waitMsOf` gives the view more time. */
  async waitWhile(first: View | Setback, waitMsOf: (view: View) => number): Promise<View | Setback> {
    const { host } = this.context;
    const start = host.now();
    for (let view = first; ;) {
      const ms = isView(view) ? start + Math.min(waitMsOf(view), this.tab.waitMs) - host.now() : 0;
      if (ms <= 0)
        return isView(view) && view.tab!.state === 'changing' ? this.#checkRowsKeepStill(view) : view;
      view = await this.judge(await this.step({ type: 'wait', ms }));
    }
  }

  /** A ticker or an advertisement may never rest. It is the rows that must. */
  async #checkRowsKeepStill(first: View): Promise<View | Setback> {
    if (this.pageType.ready !== undefined || first.result.empty || !this.tab.waitMs) return first;
    const second = await this.judge(await this.step({ type: 'wait', ms: 0 }));
    if (isView(second) && second.tab!.state === 'changing' && this.#showsSameRows(second, first))
      second.tab!.state = 'settled';
    return second;
  }

  #lacksReady({ result, source }: View): boolean {
    const { plan, options } = this.context;
    // Someone who is browsing may well be on a page without the list, and another page will never get it.
    if (plan.scope === 'recording') return false;
    if (plan.scope === 'page' && !matchesUrl(plan.definition.match.urls, result.batch.url)) return false;
    const isShown = (selector: string): boolean => !!firstShown(source!.page.tree, selector);
    return result.missing.includes('ready') || !(options.ready ?? []).every(isShown);
  }

  /** Whether the site's own count is reached, if it gives one. `coming` rows are not in the run yet. */
  #isCounted(coming = 0): boolean | undefined {
    if (this.pageType.isDetailPage) return undefined;
    const { expected, observed } = this.context.builder.checkCoverage(this.#visit.url).coverage;
    return expected === null || expected < observed + coming ? undefined : expected === observed + coming;
  }

  waitForMore(clicked: boolean): number {
    const isCounted = this.#isCounted();
    if (isCounted && !clicked) return 0;
    return isCounted === false || (clicked && !isCounted) ? WAIT_MS.promisedRows : WAIT_MS.possibleRows;
  }

  /** How long a page that has just come up is given to show its rows. */
  waitForRows(view: View, isGlance = false): number {
    // One input of several may well have none, and then never shows `ready`. But a grid may say so until its rows come.
    if (this.context.plan.levels.length && saysEmpty(this.context, view)) return WAIT_MS.possibleRows;
    return this.#lacksReady(view) ? Infinity : isGlance ? 0 : this.waitFor(view.result);
  }

  waitFor({ empty, control, signs, batch }: PageResult): number {
    if (empty) return WAIT_MS.possibleRows;
    if (!control || control === 'usable' || this.context.plan.scope !== 'list') return 0;
    if (this.pageType.isDetailPage)
      return control === 'disabled' && !signs?.pager?.last ? WAIT_MS.control : 0;
    // Inputs are given paging in case one of them has a pager. Waiting for one on each would double the time of the run.
    if (this.context.plan.levels.length && !this.pageType.control?.selector && signs && !signs.pager)
      return 0;
    const { current, last } = signs?.pager ?? {};
    const isLast = (current !== undefined && current === last) || this.#isCounted(batch.records.length);
    return isLast ? 0 : WAIT_MS.control;
  }

  /** The page's own request for rows was refused, of which many pages show nothing. */
  async refusal({ tab }: View): Promise<Setback | undefined> {
    const { url, refusedStatus: status } = tab!;
    if (status === undefined || this.#isCounted()) return undefined;
    if (status > REDIRECTED) return this.#judgeLocation({ url, status });
    // A script's request hides where it was sent on to. A fetch of the page shows whether the session has lapsed.
    const { host, policy } = this.context;
    const arrival = host.fetch && (await followRedirects(this.#visit.url, policy, host.fetch, this.#signal));
    if (arrival && ('barred' in arrival || arrival.status === 401 || isSignIn(new URL(arrival.url))))
      return this.#judgeLocation(arrival);
    if (status === REDIRECTED) return undefined;
    throw new Error('The page could not load more rows.');
  }

  /** What may be missing because the page was read too early. `before` is the view ahead of the last step. */
  flawOf({ result, tab }: View, before?: View, noEffect = false): PageIssue | undefined {
    const { ready, isDetailPage } = this.pageType;
    const { state } = tab!;
    const isOld = !!before && showsSame(result, before.result);
    if (
      result.missing.includes('ready') &&
      (isDetailPage || !result.empty || this.context.plan.scope !== 'list')
    ) {
      const message = `The page never showed "${ready}". Check that you are signed in.`;
      return { code: 'not_ready', message, ...(!isDetailPage && { doubt: true }) };
    }
    if (noEffect && isOld) {
      const message =
        'The last step changed nothing, so these may be the rows from before it. Reload the page, and capture it again.';
      return { code: 'no_effect', message };
    }
    // While the rows are those from before the step, an open request may be the one that brings the new.
    if (state === 'loading' || (state === 'polling' && (isOld || result.empty)))
      return {
        code: 'unsettled',
        message: 'The page was still loading. Capture it again when it is done.',
        doubt: true,
      };
    // A `ready` element vouches for a restless page.
    if (ready || state === 'settled' || state === 'drawn') return undefined;
    if (state === 'polling')
      return {
        code: 'unsettled',
        message: 'The page was still waiting for its site when it was read.',
        doubt: true,
        isMild: true,
      };
    const message = 'The page kept changing. If it always does, give the definition a "ready" selector.';
    return { code: 'unsettled', message, doubt: true };
  }
}

/** Whether a view that was not given time to settle can be trusted: it is as full as the one before, and the list goes on. */
function isFullPage(result: PageResult, { batch: before, size }: PageResult): boolean {
  const { batch, control } = result;
  // A sweep waits for each row by itself.
  if (needsSweep(result)) return control === 'usable';
  if (result.omittedRows) return batch.complete && control === 'usable' && result.size! > size!;
  const isFilled = batch.complete && batch.facts.length * 2 > before.facts.length;
  return isFilled && control === 'usable' && batch.records.length >= before.records.length;
}

/** The innermost element around all the rows. With no row to go by, it is the page. */
export function listPosition({ source }: View): number {
  const { rows, tree } = source!.page;
  const around = rows[0]?.parent && closest(rows[0].parent, (element) => contains(element, rows.at(-1)!));
  return (around ?? firstShown(tree, 'body') ?? tree.root).index;
}
