// Has the tab draw rows of its list, to hold the page's own data against: the first, the last, and any that are asked for.
import type { PageResult } from '../../run/crawl-plan.ts';
import { findPageControl } from '../../signs/pager/page-control.ts';
import { gridAround, needsSweep } from '../../signs/undrawn.ts';
import type { PageDriver } from '../tab/page-driver.ts';
import { countOf, isView, needsTab, type Loaded, type View } from '../tab/view.ts';
import { drawnRows, type DrawnRow } from './prove.ts';

/** What the list's tab does when it reads the drawn rows. */
export interface ListSteps {
  driver: PageDriver;
  /** The view with all that its grid has not drawn. */
  complete(view: Loaded): Promise<Loaded>;
  advance(): Promise<Loaded>;
  rewind(view: View): Promise<Loaded>;
  /** So many rows of a grid, from a share of the way down. */
  peek(view: View, from: number, rows: number): Promise<Loaded>;
}

/** Rows that follow each other. With `isNear`, `start` is only about their place. */
export interface Sample {
  rows: DrawnRow[];
  start: number;
  isNear?: true;
}

export interface ViewedSample extends Sample {
  view: View;
}

/** Each method gives nothing where the rows cannot be had, and the drawn list must then be read. */
export interface Sampler {
  /** How many rows the tab says or shows that the list has. It may be known only after `tail`. */
  readonly total: number | undefined;
  /** The first rows. With `isQuiet`, only what is drawn already, since a hidden tab draws no more. */
  head(isQuiet: boolean): Promise<ViewedSample | undefined>;
  /** The rows that follow. Null unless they would be read next anyway. */
  second(): Promise<Sample | null | undefined>;
  /** Null if the tab has no short way to them. */
  tail(): Promise<Sample | null | undefined>;
  /** Whether the tab has turned to its second page and back, so that the page has asked anew for its first. */
  turnAndReturn(): Promise<boolean>;
  /** Rows at this place, or on the way to it. */
  toward(index: number): Promise<Sample | undefined>;
  /** The first views of the drawn list, where they have been read on the way. */
  readonly views: Loaded[];
}

const PEEKED_ROWS = 30;
const MAX_PEEKS = 14;
/** Pages that are turned before any row is stored. */
const MAX_TURNS = 30;
const END_WAIT_MS = 5000;

/** Whether the view shows something to be missing that its records would hide, as "Only the first 1,000 are shown" does. */
function showsLoss(result: PageResult): boolean {
  const { omissions = [], grid } = result.signs ?? {};
  const isPart = needsSweep(result) || grid?.sweep?.end === 'goes_on';
  return omissions.some(({ code }) =>
    code === 'unread_rows'
      ? !isPart && countOf(result) === undefined
      : code !== 'unread_columns' || !needsSweep(result),
  );
}

function rowsOf(loaded: Loaded, { driver }: ListSteps): DrawnRow[] | undefined {
  if (!isView(loaded) || loaded.issue || loaded.result.empty || showsLoss(loaded.result)) return undefined;
  const { page } = loaded.source!;
  const [record] = driver.pageType.plan.records;
  return record!.hasBlankColumn?.(page) ? undefined : drawnRows(loaded.result.batch);
}

/** For a grid that draws only the rows in sight, and can be scrolled to any of them. */
export class GridSampler implements Sampler {
  readonly views = [];
  readonly total: number;
  #peeks = 0;

  constructor(
    private readonly steps: ListSteps,
    private readonly view: View,
  ) {
    const { tree, rows } = view.source!.page;
    const grid = gridAround(tree, rows)!;
    this.total = countOf(view.result) ?? grid.rows.length + grid.undrawnRows!;
  }

  async head(isQuiet: boolean): Promise<ViewedSample | undefined> {
    const view = isQuiet ? this.view : await this.steps.peek(this.view, 0, PEEKED_ROWS);
    const rows = rowsOf(view, this.steps);
    return rows && { rows, start: 0, view: view as View };
  }

  async tail(): Promise<Sample | undefined> {
    const view = await this.steps.peek(this.view, 1, PEEKED_ROWS * 10);
    // A list that has grown on the way is `unproven`.
    const rows =
      isView(view) && view.result.signs?.grid?.sweep?.end === 'whole' ? rowsOf(view, this.steps) : undefined;
    return rows && { rows, start: this.total - rows.length };
  }

  async second(): Promise<null> {
    return null;
  }

  async turnAndReturn(): Promise<boolean> {
    return false;
  }

  async toward(index: number): Promise<Sample | undefined> {
    if (++this.#peeks > MAX_PEEKS) return undefined;
    const start = Math.max(0, index - 4);
    const rows = rowsOf(await this.steps.peek(this.view, start / this.total, PEEKED_ROWS), this.steps);
    return rows && { rows, start, isNear: true };
  }
}

/** For a list that is turned, or that grows: its rows come in their order, but for those of a pager's last page. */
export class PageSampler implements Sampler {
  readonly views: Loaded[] = [];
  total: number | undefined;
  #last: PageResult | undefined;
  #read = 0;

  constructor(
    private readonly steps: ListSteps,
    private readonly view: View,
    private readonly wantsAll: boolean,
  ) {
    const { result } = view;
    const isWhole = !result.signs?.pager?.next && !needsTab(steps.driver.pageType, result);
    this.total =
      countOf(result) ?? (isWhole && !result.next.length ? result.batch.records.length : undefined);
  }

  /** About how many rows the list has. */
  get estimate(): number {
    const { signs, batch } = this.view.result;
    return this.total ?? (signs?.pager?.last ?? 0) * batch.records.length;
  }

  head(): Promise<ViewedSample | undefined> {
    return this.#take(this.steps.complete(this.view));
  }

  async second(): Promise<Sample | null | undefined> {
    return this.#isStepped() ? this.#take(this.steps.advance()) : null;
  }

  async tail(): Promise<Sample | null | undefined> {
    if (this.#read === this.total) return null;
    if (this.views.length > 2 || !this.#isStepped() || this.#controlFor('last') === undefined) return null;
    const { steps } = this;
    const size = this.#read / this.views.length;
    const end = await this.#visit(async () => steps.complete(await this.#goTo('last')));
    if (!end) return undefined;
    const rows = rowsOf(end, steps);
    const { isAtEnd, current } = (isView(end) && end.result.signs?.pager) || {};
    if (!rows || !isAtEnd) return rows && null;
    this.total ??= current && (current - 1) * size + rows.length;
    return this.total ? { rows, start: this.total - rows.length } : undefined;
  }

  async toward(index: number): Promise<Sample | undefined> {
    const turns = this.views.length;
    // Past the middle, little is left to gain.
    const isWorthIt =
      index < (this.#read / turns) * MAX_TURNS && (turns < 2 || this.#read * 2 <= this.total!);
    return (isWorthIt || this.wantsAll) && this.#isStepped() ? this.#take(this.steps.advance()) : undefined;
  }

  async turnAndReturn(): Promise<boolean> {
    const { driver } = this.steps;
    const isTurned = driver.pageType.control?.type === 'next' && this.views.length === 1 && this.#isStepped();
    return isTurned && !!(await this.#visit(() => driver.advance()));
  }

  /** Goes from the first or second page to another and back. Where the way back is lost, so is the drawn list's next view. */
  async #visit(go: () => Promise<Loaded>): Promise<Loaded | undefined> {
    const { steps } = this;
    const { digest } = steps.driver.shown!.result;
    const there = await go();
    let back =
      this.#controlFor('first') === undefined ? (steps.driver.shown ?? there) : await this.#goTo('first');
    if (isView(back)) back = await steps.rewind(back);
    if (isView(back) && this.views.length > 1) back = await steps.driver.advance();
    if (isView(back) && back.result.digest === digest) return there;
    this.views.push(isView(back) || 'ended' in back ? { changed: true } : back);
    this.#last = undefined;
    return undefined;
  }

  /** Pages with addresses of their own are visits of their own, and a grid in parts must be read to its end first. */
  #isStepped(): boolean {
    const last = this.#last;
    return !!last && needsTab(this.steps.driver.pageType, last) && last.signs?.grid?.sweep?.end !== 'goes_on';
  }

  #controlFor(end: 'first' | 'last'): number | undefined {
    const { shown, pageType } = this.steps.driver;
    const pager = pageType.control?.type === 'next' ? shown?.result.signs?.pager : undefined;
    return pager && findPageControl(shown!.source!.page, pager, end);
  }

  #goTo(end: 'first' | 'last'): Promise<Loaded> {
    return this.steps.driver.click(() => this.#controlFor(end), END_WAIT_MS);
  }

  async #take(loading: Promise<Loaded>): Promise<ViewedSample | undefined> {
    const view = await loading;
    this.views.push(view);
    const rows = rowsOf(view, this.steps);
    this.#last = rows && (view as View).result;
    if (!rows) return undefined;
    const start =
      this.steps.driver.pageType.control?.type === 'next' ? this.#read : (this.#last!.omittedRows ?? 0);
    this.#read = start + rows.length;
    return { rows, start, view: view as View };
  }
}
