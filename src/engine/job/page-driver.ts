// Gets the views of one page in a browser. No sign says that all rows have come, so it waits by what is at stake.
import { judgeArrival, pauseFor, wallOf, type Setback } from './retry.ts';
import type { PageIssue, PageResult, PageType, Visit } from '../run/crawl-plan.ts';
import type { CrawlHost, Session, Source } from './host.ts';
import type { HostPolicy } from './host-policy.ts';
import type { Seen } from './step-builder.ts';

export interface View<Shot> extends Seen {
  source?: Source<Shot>;
}

export type Loaded<Shot> = View<Shot> | Setback | { ended: 'end' | 'gone' | 'stuck' };

export interface DriverDeps<Shot> {
  host: Pick<CrawlHost<Shot>, 'read'>;
  policy: HostPolicy;
  signal: AbortSignal;
  /** Waits for the host's turn. */
  pace(): Promise<void>;
  /** Whether the site's own count is reached, if it gives one. */
  isCounted(): boolean | undefined;
  /** Pages of this stage have come with their rows in the HTML, so an empty one is not waited on. */
  isServed: boolean;
}

/** How long a settled page is given to change, in milliseconds. */
const WAIT_MS = {
  /** After a click, or while the site's count says that there is more. */
  promisedRows: 15_000,
  /** At the end of a list that may or may not go on, and on a page without rows. */
  possibleRows: 5000,
  /** A control is often disabled until a moment after its rows have come. */
  control: 1500,
};

/** Scrolls in a row that may bring no other rows before one of them counts against the limit of clicks. */
const MAX_IDLE_SCROLLS = 100;

export const HIDDEN = pauseFor(
  'hidden',
  'The tab is hidden, so the list cannot load more. Show the tab, then resume.',
);

const CHANGED: PageIssue = {
  code: 'list_changed',
  message: 'The list changed while the run was interrupted, so rows may be missing or repeated.',
  doubt: true,
};

const UNSETTLED: PageIssue = {
  code: 'unsettled',
  message: 'The page was still loading or changing when it was read.',
  doubt: true,
};

type Shown = Pick<PageResult, 'digest' | 'size'>;

export class PageDriver<Shot> {
  constructor(
    private readonly stage: PageType,
    private readonly visit: Visit,
    private readonly session: Session<Shot>,
    private readonly around: DriverDeps<Shot>,
  ) {}

  /** Prepares a page that was just opened, and if views of it are saved, clicks or scrolls past them. */
  async begin(): Promise<Loaded<Shot>> {
    const { stage, visit, session } = this;
    const setback = this.#judge(await session.where());
    if (setback) return setback;
    const again = visit.from !== null || visit.step > 0;
    const problem = await session.prepare({ actions: stage.actions ?? [], ready: stage.ready, again });
    let view = await this.#look((reading) => (problem ? 0 : this.#patienceWith(reading)));
    if (!('reading' in view)) return view;
    if (problem) return { fault: { code: 'action_failed', message: problem } };
    const refused = view.reading.empty && (await this.#refusal());
    if (refused) return refused;
    if (stage.isDetailPage && view.fault?.code === 'not_ready') return { fault: view.fault };
    if (!visit.last) return view;
    for (let passed = 1; passed < visit.step; passed++) {
      const next = await this.advance(view.reading);
      if ('ended' in next) break;
      if (!('reading' in next)) return next;
      view = next;
    }
    if (view.reading.digest === visit.last.digest) return this.advance(visit.last);
    // Without keys there is no telling which of these rows are stored. With them, a list that grows shows a gap itself.
    if (view.reading.batch.records.some(({ key, parent }) => key === null && parent === null))
      return { fault: CHANGED };
    return { ...view, again: true, fault: stage.control!.type === 'next' ? CHANGED : undefined };
  }

  /** Clicks once, or scrolls until other rows show. */
  async advance(before: Shown): Promise<Loaded<Shot>> {
    const { session, around } = this;
    const control = this.stage.control!;
    const scrolls = control.type === 'scroll';
    const isSame = ({ digest, size }: Shown): boolean => digest === before.digest && size === before.size;
    for (let idle = 0, waited = false; ; idle++) {
      around.signal.throwIfAborted();
      if (!scrolls) await around.pace();
      const outcome = await session.advance(control);
      if (outcome === 'hidden') return HIDDEN;
      const passing = scrolls && outcome === 'moved';
      const patienceMs = passing || waited ? 0 : this.#patienceForMore(outcome === 'moved');
      const view = await this.#look((reading) =>
        isSame(reading) ? patienceMs : this.#patienceWith(reading),
      );
      // Whatever the browser made of the step, a wall is no end, and rows that came late are not dropped.
      if (!('reading' in view)) return view;
      const { reading } = view;
      if (!isSame(reading) && !reading.empty) return view;
      // The end is asked for again after the wait, in which the tab may have been hidden or the list grown taller.
      waited = !passing;
      const mayGoOn = scrolls
        ? passing || patienceMs > 0
        : outcome === 'gone' && reading.control === 'usable';
      if (isSame(reading) && mayGoOn && idle < (scrolls ? MAX_IDLE_SCROLLS : 1)) continue;
      const refused = await this.#refusal();
      if (refused) return refused;
      if (!isSame(reading) && scrolls) throw new Error('The list went away while it was scrolled.');
      if (!isSame(reading)) return view;
      if (outcome !== 'moved') return { ended: outcome };
      return control.type === 'next' && reading.control === 'usable' ? { ended: 'stuck' } : view;
    }
  }

  #patienceForMore(clicked: boolean): number {
    const isCounted = this.around.isCounted();
    if (isCounted && !clicked) return 0;
    return isCounted === false || (clicked && !isCounted) ? WAIT_MS.promisedRows : WAIT_MS.possibleRows;
  }

  #patienceWith({ empty, control }: PageResult): number {
    if (empty) return this.around.isServed && !this.visit.step ? 0 : WAIT_MS.possibleRows;
    return control && control !== 'usable' ? WAIT_MS.control : 0;
  }

  /** The page's own request for rows was refused, of which many pages show nothing. */
  async #refusal(): Promise<Setback | undefined> {
    const refusal = this.around.isCounted() ? undefined : await this.session.refusal?.();
    return refusal && this.#judge(refusal);
  }

  #judge(place: Parameters<typeof judgeArrival>[1]): Setback | undefined {
    return judgeArrival(this.visit.url, place, this.around.policy);
  }

  /** Looks again at each change, for as long as what it sees calls for patience. */
  async #look(patienceOf: (reading: PageResult) => number): Promise<View<Shot> | Setback> {
    for (;;) {
      const view = await this.#glance();
      const patienceMs = 'reading' in view && patienceOf(view.reading);
      if (!patienceMs || !(await this.session.awaitChange?.(patienceMs))) return view;
      this.around.signal.throwIfAborted();
    }
  }

  async #glance(): Promise<View<Shot> | Setback> {
    const { stage, session } = this;
    const place = await session.where();
    const setback = this.#judge(place);
    if (setback) return setback;
    const source = { shot: await session.snapshot() };
    const reading = await this.around.host.read(stage.id, source);
    // The tab may have left between the two questions.
    const left = this.#judge({ url: reading.batch.url });
    return (
      left ??
      wallOf(reading, this.visit) ?? { reading, source, live: true, fault: this.#flawOf(reading, place.calm) }
    );
  }

  /** A `ready` element vouches for a restless page. */
  #flawOf({ missing, empty }: PageResult, calm = 'settled'): PageIssue | undefined {
    const { ready, isDetailPage: aboutOwner } = this.stage;
    if (missing.includes('ready') && (aboutOwner || !empty))
      return {
        code: 'not_ready',
        message: `The page never showed "${ready}".`,
        ...(!aboutOwner && { doubt: true }),
      };
    return calm === 'loading' || (calm === 'changing' && !ready) ? UNSETTLED : undefined;
  }
}
