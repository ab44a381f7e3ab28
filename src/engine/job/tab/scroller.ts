// The page driver's steps for lists that are scrolled: those that grow, and grids that draw only what is in sight.
import { Refusal } from '../../refusal.ts';
import { firstShown } from '../../select/css.ts';
import { needsSweep } from '../../signs/undrawn.ts';
import { storedRows } from '../growth.ts';
import type { TabStep } from '../host.ts';
import { listPosition, showsSame, type PageDriver } from './page-driver.ts';
import { pauseFor, type Setback } from '../requests/retry.ts';
import { isView, type JobContext, type Loaded, type View } from './view.ts';

/** Scrolls in a row that may bring no other rows before one of them counts against the limit of clicks. */
const MAX_IDLE_SCROLLS = 100;
/** A grid is read and saved in parts of about this many values, so that a run can be stopped and resumed in it. */
const VALUES_A_PART = 20_000;
const MAX_ROWS_A_PART = 1000;
/** Where all the rows must be in one view, as in a capture. */
const VALUES_AT_ONCE = 300_000;

export const HIDDEN = pauseFor(
  'hidden',
  'The tab is hidden, so the list cannot load more.',
  'Show the tab, then resume.',
);

export class Scroller {
  /** The last part of a grid that was read, while more of it is to come. */
  #part: View | undefined;
  /** A view whose grid could not be swept while the tab was hidden. */
  #waiting: View | undefined;

  constructor(
    private readonly context: JobContext,
    private readonly driver: PageDriver,
  ) {}

  get isUnderWay(): boolean {
    return !!(this.#part ?? this.#waiting);
  }

  /** The view with the rows and columns that its grid has not drawn. The tab is left as that view showed it. */
  async complete(loaded: Loaded): Promise<Loaded> {
    this.#part = this.#waiting = undefined;
    if (!isView(loaded) || !needsSweep(loaded.result) || this.context.plan.scope === 'recording')
      return loaded;
    const swept = await this.#sweep(loaded, false);
    if (swept === HIDDEN) this.#waiting = loaded;
    if (!isView(swept)) return swept === HIDDEN && this.context.plan.scope === 'page' ? loaded : swept;
    if (loaded.isFirstPage)
      Object.assign(swept.result.signs?.pager ?? {}, { first: undefined, previous: undefined });
    return { ...loaded, result: swept.result, source: swept.source };
  }

  goOn(): Promise<Loaded> {
    return this.#waiting ? this.complete(this.#waiting) : this.#sweep(this.#part!, true);
  }

  /** Some rows of the view's grid with all their columns, from a share of the way down. */
  peek(view: View, from: number, rows: number): Promise<Loaded> {
    return this.#sweep(view, false, { from, rows }).finally(() => (this.#part = undefined));
  }

  /** Goes back to the head of a list that is scrolled. */
  async toHead(): Promise<View | Setback> {
    const { driver } = this;
    const view = await driver.judge(
      await driver.step({ type: 'scroll', list: this.#scrolled(), rewind: true }),
    );
    if (isView(view)) view.issue = driver.flawOf(view);
    return view;
  }

  /** Scrolls until other rows show. */
  async scroll(): Promise<Loaded> {
    const { driver } = this;
    const before = driver.shown!;
    for (let idle = 0, waited = false; ; idle++) {
      const stored = idle ? undefined : storedRows(before);
      const moved = await driver.step({ type: 'scroll', list: this.#scrolled(), stored });
      if (moved.outcome === 'hidden') return (await driver.judge(moved), HIDDEN);
      const isPassing = moved.outcome !== 'end';
      const waitMs = isPassing || waited ? 0 : driver.waitForMore(false);
      const view = await driver.waitWhile(await driver.judge(moved), ({ result }) =>
        showsSame(result, before.result) ? waitMs : driver.waitFor(result),
      );
      if (!isView(view)) return view;
      const isSame = showsSame(view.result, before.result);
      view.issue = driver.flawOf(view, before);
      if (!isSame && !view.result.empty) return view;
      // The end is asked for again after the wait, in which the tab may have been hidden or the list grown taller.
      waited = !isPassing;
      if (isSame && (isPassing || waitMs > 0) && idle < MAX_IDLE_SCROLLS) continue;
      const refused = await driver.refusal(view);
      if (refused) return refused;
      if (!isSame) throw new Error('The list went away while it was scrolled.');
      return isPassing ? view : { ended: 'end' };
    }
  }

  async #sweep(
    { result }: View,
    goOn: boolean,
    peek?: { from: number; rows: number },
  ): Promise<View | Setback> {
    const { driver } = this;
    const { control, plan } = driver.pageType;
    // After a click on More the grid is read from its head again, and joined to what it had before.
    const isInParts = this.context.plan.scope === 'list' && control?.type !== 'more';
    const rows = Math.ceil((isInParts ? VALUES_A_PART : VALUES_AT_ONCE) / Math.max(plan.fields.length, 10));
    const step: TabStep = {
      type: 'sweep',
      grid: result.signs!.grid!.position,
      rows: isInParts ? Math.min(rows, MAX_ROWS_A_PART) : rows,
      goOn,
      mayGrow: !result.signs!.pager,
      ...peek,
    };
    const { shown, hasMoved } = driver;
    const answer = await driver.step(step);
    const view = answer.outcome === 'hidden' ? HIDDEN : await driver.judge(answer);
    // The next click is judged against the page as it is drawn, not against all that was gathered from it.
    [driver.shown, driver.hasMoved] = [shown, hasMoved];
    if (!isView(view)) return view;
    const end = view.result.signs?.grid?.sweep?.end;
    if (!end) throw new Error('The list went away while it was scrolled.');
    this.#part = end === 'goes_on' ? view : undefined;
    return (end !== 'whole' && end !== 'goes_on' && (await driver.refusal(view))) || view;
  }

  #scrolled(): number {
    const { shown, pageType } = this.driver;
    const { selector } = pageType.control!;
    if (selector === undefined) return listPosition(shown!);
    const box = firstShown(shown!.source!.page.tree, selector);
    if (!box) throw new Refusal('target_missing', `The page shows nothing that matches "${selector}".`);
    return box.index;
  }
}
