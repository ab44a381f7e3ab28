/**
 * Brings a tab to the input in hand, proves that it shows it, and afterwards puts the choices back.
 *
 * It goes from one input to the next on the page as it stands, which saves a load and keeps the other filters that
 * the user has set. The start page is loaded only where the control is not there.
 */
import { isFinal } from '../../refusal.ts';
import type { PageResult } from '../../run/crawl-plan.ts';
import { isByAddress, givesAddresses, type Level } from '../../run/for-each.ts';
import { firstShown } from '../../select/css.ts';
import type { Filters } from '../../signs/filters.ts';
import type { ChoicesEvent } from '../frontier.ts';
import type { Setback } from '../requests/retry.ts';
import { USER_ACTED, WAIT_MS, type PageDriver } from '../tab/page-driver.ts';
import { countOf, isView, type JobContext, type Loaded, type View } from '../tab/view.ts';
import { isOnPage, labelIn, labelsOf, menuOf, shownLabel } from './choices.ts';
import { Hands, treeOf } from './hands.ts';
import {
  contradiction,
  listingOf,
  noteLayout,
  notShown,
  otherFilters,
  otherShown,
  sameRowsDoubt,
  showsSameList,
  unchanged,
} from './proof.ts';
import type { InputPath } from './queue.ts';

/** How many other options are tried to see whether a control changes the rows at all. */
const MAX_DETOURS = 2;

/** The last choice that changed a control, and the view ahead of it. */
interface Change {
  depth: number;
  before: View;
}

const hasLoaded = (now: View, before: View): boolean => now.tab!.documentId !== before.tab!.documentId;

export class TabChooser {
  /** The page as it was before the first choice. */
  found: View | undefined;
  readonly #hands: Hands;
  /** The choices that the tab is known to show. */
  #at: InputPath | undefined;
  /** The page's other settings, where the inputs are read in the user's tab as it stands. */
  #usersFilters: Filters | undefined;
  #change: Change | undefined;
  /** After that change, the page still had the rows from before it. */
  #isOld = false;

  constructor(
    private readonly context: JobContext,
    private readonly driver: PageDriver,
    /** The tab shows the start page as the user left it. */
    private isFresh: boolean,
  ) {
    this.#hands = new Hands(driver);
  }

  get #levels(): readonly Level[] {
    return this.context.plan.levels;
  }

  /** A page of the input in hand, still to be proved, or else the options of its next level. */
  async open(): Promise<Loaded> {
    const input = this.context.inputs.current;
    const begun = await this.#begin(input);
    if (!('from' in begun)) return begun;
    const next = this.#levels[input.labels.length];
    let view = await this.#follow(begun.view, input.labels, begun.from);
    if (isView(view))
      view = next && isOnPage(next) ? await this.#hands.reveal(view, next) : await this.#awaitRows(view);
    if (!isView(view)) return view;
    this.#at = input;
    if (!next || !isOnPage(next)) return view;
    const wrong = contradiction(this.context, view);
    const listing = wrong ? { fault: wrong } : listingOf(this.context, next, this.#hands.menuIn(view, next));
    return 'choices' in listing ? { ...listing, found: this.#foundState } : listing;
  }

  /** `view` is the first page of what `open` gave. */
  async prove(view: View): Promise<View | Setback> {
    const { labels } = this.context.inputs.current;
    const [change, { result }] = [this.#change, view];
    this.#change = undefined;
    const twin = result.empty ? undefined : this.context.inputs.twinOf(result.digest, countOf(result));
    const isOld = !!change && this.#isOld;
    const wrong = contradiction(this.context, view, !result.empty && (isOld || !!twin));
    if (wrong) return { fault: wrong };
    const proven = { ...view, movedTo: result.batch.url };
    const depth = twin ? labels.findIndex((label, at) => label !== twin.labels[at]) : change?.depth;
    const level = this.#levels[depth ?? -1];
    if (!change || !level || !(isOld || twin) || level.type === 'view' || isByAddress(level)) return proven;
    const was = this.#shown(change.before, depth!);
    const doubted = {
      ...proven,
      issue: view.issue ?? (twin ? undefined : sameRowsDoubt(`"${was ?? 'the page before'}"`)),
    };
    const wasAnother = this.context.inputs.current.offered[depth!]!.includes(was!);
    if (hasLoaded(view, change.before))
      return level.type === 'option' && wasAnother && !result.empty ? doubted : proven;
    // A control that has brought other rows works, and one empty year may well follow another.
    if (result.empty && this.context.inputs.hasRows) return proven;
    const back = await this.#detour(view, depth!, twin?.labels[depth!] ?? was);
    if (back) return isView(back) ? { ...proven, ...back } : back;
    // The page itself has moved its mark to the tab, so it has at least heard the click.
    const now = this.driver.shown;
    const isMarked = level.type === 'link' && !!now && this.#shown(now, depth!) === labels[depth!];
    return now && (isMarked || result.empty) && showsSameList(now.result, result)
      ? { ...doubted, ...now, issue: doubted.issue }
      : unchanged(level);
  }

  /** A site may remember a choice for the user, so it is put back in a tab of our own too. */
  async restore(): Promise<void> {
    const { driver } = this;
    const labels = this.#foundState?.labels ?? [];
    const url = this.found?.tab!.url ?? this.context.inputs.current.url;
    const { isUsers } = driver.tab;
    const isRemembered = this.#levels.some(isOnPage) && !this.#levels.some(givesAddresses);
    if (!driver.hasMoved || !(isUsers || isRemembered)) return;
    let view = await this.#look();
    if (view && !isView(view) && 'pause' in view) return;
    if (!view || !isView(view) || !this.#hasControl(view, 0)) view = await this.#load(url);
    let isRestored = true;
    for (const [depth, level] of this.#levels.entries()) {
      if (!isView(view)) return;
      const [words, offered] = [labels[depth] ?? undefined, this.#offeredAt(depth)];
      const label = level.type === 'option' && words ? (labelIn(words, offered) ?? words) : words;
      const isListed =
        isOnPage(level) && menuOf(treeOf(view), level)?.choices.some((each) => each.label === label);
      const canChoose =
        this.#hasControl(view, depth) && (isListed || level.type === 'term' || offered.includes(label!));
      if (label === undefined || !canChoose) isRestored = false;
      else if (this.#shown(view, depth) !== label) view = await this.#hands.choose(view, level, label);
    }
    if (isUsers && isView(view) && (view.tab!.url !== url || !isRestored)) await this.#load(url);
  }

  #offeredAt(depth: number): string[] {
    return [...new Set(this.context.inputs.all.map(({ offered }) => offered[depth]))].flatMap(
      (labels) => labels ?? [],
    );
  }

  #shown(view: View, depth: number): string | undefined {
    return shownLabel(treeOf(view), this.#levels[depth]!, this.context.inputs.current.offered[depth]);
  }

  get #foundState(): ChoicesEvent['found'] {
    const { found } = this;
    const labels = found && this.#levels.map((level) => shownLabel(treeOf(found), level) ?? null);
    return this.context.inputs.found ?? (labels && { labels, filters: this.#usersFilters });
  }

  /** A filter that the user had set in their tab is lost when the page is loaded anew, and with it the same list. */
  #lostFilter(view: View): Setback | undefined {
    const now = otherFilters(view, this.#levels);
    const set = Object.entries(this.#usersFilters ?? this.#foundState?.filters ?? {});
    const [name] = set.find(([each, value]) => (now[each] ?? value) !== value) ?? [];
    if (name === undefined) return undefined;
    return notShown(
      `The page had to be loaded anew, and lost the setting of "${name}" that the other inputs were read with. Run it again.`,
    );
  }

  #hasControl(view: View, depth: number): boolean {
    const level = this.#levels[depth];
    if (level?.type === 'term' && level.selector) return !!firstShown(treeOf(view), level.selector);
    return !!level && isOnPage(level) && !!menuOf(treeOf(view), level);
  }

  /** The page as it stands. Nothing, if it is an error page. */
  async #look(): Promise<View | Setback | undefined> {
    const { driver } = this;
    if (await driver.wasTakenOver()) return USER_ACTED;
    const seen = await driver.step({ type: 'read' });
    return driver.judge(seen).catch((error: unknown) => (isFinal(error) ? Promise.reject(error) : undefined));
  }

  async #load(url: string): Promise<View | Setback> {
    await this.driver.pace(url);
    return this.driver.open({ type: 'load', url }, false, true);
  }

  /** The page to choose on, and the first level that has yet to be chosen there. */
  async #begin(input: InputPath): Promise<{ view: View; from: number } | Setback> {
    const { driver, isFresh } = this;
    const at = this.#at;
    const first = this.#levels.findIndex((level) => !isByAddress(level));
    [this.#at, this.isFresh] = [undefined, false];
    let view = isFresh ? await driver.open({ type: 'read' }, false, true) : undefined;
    if (view && isView(view)) noteLayout(this.context, (this.found = view));
    // The steps of a view begin on a fresh page, and a form may pass on the number of the page that it stands on.
    const mayStay = !this.#levels.some(({ type }) => type === 'view') && !driver.pageType.numbering;
    if (view && !isView(view)) return view;
    if (view && mayStay) {
      this.#usersFilters = otherFilters(view, this.#levels);
      return { view, from: first };
    }
    if (mayStay && (at ? at.url === input.url : driver.tab.isUsers)) {
      view = await this.#look();
      if (view === USER_ACTED) return view;
      const differs = input.labels.findIndex((label, depth) => label !== at?.labels[depth]);
      const from =
        differs < 0
          ? this.#levels[input.labels.length]
            ? input.labels.length
            : first
          : Math.max(differs, first);
      if (view && isView(view) && this.#canChooseIn(view, input, from)) return { view, from };
    } else if (await driver.wasTakenOver()) return USER_ACTED;
    // Where a choice leads to a page without the control, no input has been read with the start page's filters.
    if (at && view && isView(view)) this.#usersFilters = {};
    view = await this.#load(input.url);
    this.#change = undefined;
    if (!isView(view)) return view;
    this.found ??= view;
    noteLayout(this.context, view);
    return this.#lostFilter(view) ?? { view, from: first };
  }

  /** A link may have led to a page on which the same selector finds other links, such as those of its subgroups. */
  #canChooseIn(view: View, { labels, offered }: InputPath, from: number): boolean {
    const level = this.#levels[from]!;
    const stillShows = labels
      .slice(0, from)
      .every((label, depth) => !otherShown(view, this.#levels[depth]!, label, offered[depth]!));
    if (!stillShows || !this.#hasControl(view, from)) return false;
    if (level.type !== 'link' || !offered[from]) return true;
    return (
      labelsOf(menuOf(treeOf(view), level)!)
        .toSorted()
        .join('\n') === offered[from].toSorted().join('\n')
    );
  }

  async #follow(start: View, labels: readonly string[], from: number): Promise<View | Setback> {
    let view: View | Setback = start;
    for (let depth = from; depth < labels.length && isView(view); depth++) {
      const [level, label] = [this.#levels[depth]!, labels[depth]!];
      if (this.#shown(view, depth) !== label) this.#change = { depth, before: view };
      await this.driver.pace(view.tab!.url);
      view = await this.#hands.choose(view, level, label);
    }
    return view;
  }

  /** Gives the rows of the last choice time to come. */
  async #awaitRows(first: View, isDetour = false): Promise<View | Setback> {
    const { driver } = this;
    const before = this.#change?.before;
    // A page may first go back to the start of the rows that it had.
    const isTwin = (result: PageResult): boolean =>
      !!this.context.inputs.twinOf(result.digest, countOf(result));
    const isOld = (view: View): boolean =>
      !!before && (showsSameList(view.result, before.result) || (!isDetour && isTwin(view.result)));

    const isSteps = this.#levels[this.#change?.depth ?? -1]?.type === 'view';
    const view = await driver.waitWhile(first, (each) => {
      if (!isOld(each) || hasLoaded(each, before!) || isSteps) return driver.waitForRows(each);
      return each.tab!.state === 'polling' ? Infinity : WAIT_MS.possibleRows;
    });
    if (!isView(view)) return view;
    this.#isOld = isOld(view);
    const refused = (this.#isOld || view.result.empty) && (await driver.refusal(view));
    if (refused) return refused;
    view.issue = driver.flawOf(view, before, isSteps && first.tab!.outcome === 'no_effect');
    return view;
  }

  /**
   * The same rows may be right, as where the page opens on this very option. They are proved by choosing another
   * option and this one again: the rows must go, and come back. Nothing, if they never go.
   */
  async #detour(view: View, depth: number, twin: string | undefined): Promise<View | Setback | undefined> {
    const { labels, offered } = this.context.inputs.current;
    const others = offered[depth]!.filter((label) => label !== labels[depth] && label !== twin);
    const choose = async (from: View, path: readonly string[]): Promise<View | Setback> => {
      const chosen = await this.#follow(from, path, depth);
      const shown = isView(chosen) ? await this.#awaitRows(chosen, true) : chosen;
      this.#change = undefined;
      return shown;
    };
    const start = this.driver.shown ?? view;
    let away: View | Setback = start;
    for (const other of others.slice(0, MAX_DETOURS)) {
      away = await choose(away, labels.with(depth, other));
      if (!isView(away)) return 'pause' in away ? away : unchanged(this.#levels[depth]!);
      if (!showsSameList(away.result, view.result)) break;
    }
    if (away === start) return undefined;
    const back = await choose(away, labels);
    if (!isView(back)) return back;
    if (showsSameList(away.result, view.result)) return undefined;
    return showsSameList(back.result, view.result) ? back : unchanged(this.#levels[depth]!);
  }
}
