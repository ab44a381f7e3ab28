// Turns what a user did while recording into views: for each list that they looked at, the steps that lead to it.
import type { Level } from '../../run/for-each.ts';
import type { RecordedStep } from './recorded-step.ts';

export type View = Extract<Level, { type: 'view' }>['views'][number];

export type TrailStep = RecordedStep & {
  /** The page sent something other than a GET for it. */
  wrote?: boolean;
};

/** What the tab showed: rows that differ from the last that were read, the same ones, or none. */
export interface TrailView {
  url: string;
  rows: 'other' | 'same' | 'none';
}

/** In the order in which it happened. It begins with a view. */
export type Trail = (TrailStep | TrailView)[];

export const isStep = (entry: Trail[number]): entry is TrailStep => 'action' in entry;

/** The way to a list: an address, then legs, each of the steps between two lists. */
interface Way {
  url: string;
  legs: TrailStep[][];
}

export interface PlanOptions {
  /** Leaves out the steps that a later one seems to undo, so that the tenth year is not reached by way of nine. */
  isShort: boolean;
  /** Begins by putting the menus back as they first stood, for a site that remembers the last choice. */
  resetsMenus?: boolean;
  isLeftOut?: (step: TrailStep) => boolean;
}

const pathOf = (url: string): string => url.replace(/\?.*|#(?![/!]).*/, '');
const actionsOf = (steps: readonly TrailStep[]): string => JSON.stringify(steps.map(({ action }) => action));

/** "Previous month" twice leads further back, and two ticked boxes both count. Another year replaces the first. */
function undoes(leg: readonly TrailStep[], earlier: readonly TrailStep[]): boolean {
  const isAlike =
    leg.length === earlier.length && leg.every(({ group }, at) => group && group === earlier[at]!.group);
  return isAlike && actionsOf(leg) !== actionsOf(earlier);
}

/** What was chosen or typed, or else the last thing that was clicked. */
function wordsOf(leg: readonly TrailStep[]): string[] {
  const values = leg.flatMap(({ action }) =>
    action.type === 'select' ? action.value : action.type === 'type' ? action.text : [],
  );
  return (values.length ? values : [leg.at(-1)!.action.$comment ?? '']).filter(Boolean);
}

/** Each menu's initial option again, and the button that sent the choice. */
function menuResets(ways: readonly Way[]): TrailStep[] {
  const resets = new Map<string | undefined, TrailStep>();
  let button: TrailStep | undefined;
  for (const leg of ways.flatMap(({ legs }) => legs))
    for (const step of leg) {
      const { action, group, initial } = step;
      if (action.type !== 'select' || initial === undefined || resets.has(group)) continue;
      resets.set(group, { ...step, action: { ...action, value: initial } });
      button ??= leg.findLast((each) => each.showsList && each.action.type === 'click');
    }
  return [...resets.values(), ...(button ? [button] : [])];
}

/** Each view names its address, since Capture may be pressed on a tab that shows another filter. */
function labelled(ways: readonly Way[], start: string, resets: readonly TrailStep[]): View[] {
  const counts = new Map<string, number>();
  return ways.map(({ url, legs }) => {
    const address = url === start ? undefined : url;
    const words = [address?.replace(/^\w+:\/\/[^/]*/, '') ?? [], legs.slice(-3).flatMap(wordsOf)].flat();
    const name = words.join(', ') || (legs.length ? 'View' : 'As it opens');
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    const actions = [...(address ? [] : resets), ...legs.flat()].map(({ action }) => action);
    return { label: count > 1 ? `${name} (${count})` : name, url, actions };
  });
}

class Planner {
  readonly ways = new Map<string, Way>();
  /** The way to the last list at each address, for when the user comes back to it. */
  readonly #byAddress = new Map<string, Way>();
  #way: Way;
  #leg: TrailStep[] = [];
  #shown: TrailView;

  constructor(
    first: TrailView,
    private readonly listPages: ReadonlySet<string>,
    private readonly options: PlanOptions,
  ) {
    [this.#way, this.#shown] = [{ url: first.url, legs: [] }, first];
    if (first.rows !== 'none') this.#arrive();
  }

  /** A step, or the start, with the views that followed it. */
  take(step: TrailStep | undefined, views: readonly TrailView[]): void {
    // A step leads to one address. Any further one was the user's own doing, by Back or by the address bar.
    let [end, mayMove] = [0, !!step];
    for (let { url } = this.#shown; end < views.length; url = views[end++]!.url) {
      const hasMoved = views[end]!.url !== url;
      if (hasMoved && !mayMove) break;
      if (hasMoved || views[end]!.rows === 'other') mayMove = false;
    }
    const own = views.slice(0, end);
    if (step && !step.paging && !this.options.isLeftOut?.(step)) this.#afterStep(step, own);
    // A slow page may bring its rows after the recording has begun.
    else if (!step && own.some(({ rows }) => rows === 'other')) this.#arrive();
    this.#shown = own.at(-1) ?? this.#shown;
    if (this.#isList(this.#shown)) this.#byAddress.set(this.#shown.url, this.#way);
    if (end < views.length) this.#goTo(views.slice(end));
  }

  #afterStep(step: TrailStep, views: readonly TrailView[]): void {
    const last = this.#leg.at(-1);
    // The arrow keys pass through a menu's options, and a field may be corrected.
    if (step.action.type !== 'click' && last?.group === step.group) this.#leg.pop();
    this.#leg.push(step);
    const [before, after] = [this.#shown, views.at(-1)];
    if (!after || !this.#isList(after)) return;
    const known = !this.#isList(before) && this.#byAddress.get(after.url);
    // A look at a row's own page, and the link back from it, are no part of the way.
    if (known) [this.#way, this.#leg] = [known, []];
    else if (
      step.showsList ||
      after.url !== before.url ||
      (after.rows === 'none') !== (before.rows === 'none') ||
      views.some(({ rows }) => rows === 'other')
    )
      this.#arrive();
  }

  #goTo([view, ...later]: readonly TrailView[]): void {
    this.#way = this.#byAddress.get(view!.url) ?? { url: view!.url, legs: [] };
    [this.#leg, this.#shown] = [[], view!];
    if (this.#isList(view!)) this.#arrive();
    this.take(undefined, later);
  }

  /** A filter that finds nothing today may find something next month, so an empty list counts. */
  #isList({ url, rows }: TrailView): boolean {
    return rows !== 'none' || this.listPages.has(pathOf(url));
  }

  #arrive(): void {
    const leg = this.#leg;
    const { url, legs } = this.#way;
    if (leg.length) {
      const kept = this.options.isShort ? legs.filter((each) => !undoes(leg, each)) : legs;
      this.#way = { url, legs: [...kept, leg] };
    }
    this.#leg = [];
    this.ways.set(url + actionsOf(this.#way.legs.flat()), this.#way);
  }
}

export function viewsOf(trail: Trail, options: PlanOptions): View[] {
  const views = trail.filter((entry): entry is TrailView => !isStep(entry));
  if (!views[0]) return [];
  const listPages = new Set(views.flatMap(({ url, rows }) => (rows === 'none' ? [] : pathOf(url))));
  const planner = new Planner(views[0], listPages, options);
  const turns: [TrailStep | undefined, TrailView[]][] = [[undefined, []]];
  for (const entry of trail) {
    if (isStep(entry)) turns.push([entry, []]);
    else turns.at(-1)![1].push(entry);
  }
  for (const [step, after] of turns) planner.take(step, after);
  const [ways, start] = [[...planner.ways.values()], views[0].url];
  return labelled(
    ways,
    start,
    options.resetsMenus ? menuResets(ways.filter(({ url }) => url === start)) : [],
  );
}

/** The ways to repeat a recording, the best first. Only a replay can tell which of them gives its rows. */
export function replayPlans(trail: Trail, isLeftOut: PlanOptions['isLeftOut']): View[][] {
  const [short, reset, whole] = [
    { isShort: true },
    { isShort: true, resetsMenus: true },
    { isShort: false },
  ].map((options) => viewsOf(trail, { ...options, isLeftOut })) as [View[], View[], View[]];
  // A site that takes its filters by POST has to remember them, and may still do so next month.
  const posts = trail.some((entry) => isStep(entry) && entry.wrote);
  const plans = posts ? [reset, short, whole] : [short, reset, whole];
  return [...new Map(plans.map((plan) => [JSON.stringify(plan), plan])).values()].filter(
    ({ length }) => length,
  );
}
