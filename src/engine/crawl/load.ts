// Gets the next view of a visit: by a fetch where that gives the content, else from a browser.
import { Attempts, judgeArrival, pauseFor, WALLS, type Setback } from './attempts.ts';
import type { Course, Fault, PageReading, Stage, Visit } from './course.ts';
import type { CrawlHost, Session, Source } from './host.ts';
import type { HostPolicy } from './policy.ts';
import { documentOf, followRedirects, isRedirect } from './redirects.ts';
import { needsSession, type Seen } from './step.ts';

export interface View<Shot> extends Seen {
  source?: Source<Shot>;
}

export type Loaded<Shot> = View<Shot> | Setback | { ended: 'end' | 'gone' | 'stuck' };

const needsBrowser = (what: string): Fault => ({
  code: 'needs_browser',
  message: `${what} a browser. Run this in the extension.`,
});

const BLANK_PAGE = { bytes: new TextEncoder().encode('<html></html>'), contentType: 'text/html' };

const HIDDEN = pauseFor(
  'hidden',
  'The tab is hidden, so the list cannot load more. Show the tab, then resume.',
);

const CHANGED: Fault = {
  code: 'list_changed',
  message: 'The list changed while the run was interrupted, so rows may be missing or repeated.',
  doubt: true,
};

const wallOf = ({ gate, bare }: PageReading, { usualGate }: Visit): Setback | undefined =>
  gate && bare && gate !== usualGate ? WALLS[gate] : undefined;

export class Loader<Shot> {
  readonly #attempts: Attempts;
  /** The page of the first waiting visit, and how many of its views have been taken. */
  #open: { session: Session<Shot>; visit: number; views: number } | undefined;
  /** Stages whose pages have shown more in a browser. */
  readonly #scripted = new Set<string>();
  /** What was missing from a page in a browser too, so that its absence is no sign of scripts. */
  readonly #optional = new Set<string>();

  constructor(
    private readonly course: Course,
    private readonly host: CrawlHost<Shot>,
    private readonly policy: HostPolicy,
    delayMs: number,
  ) {
    this.#attempts = new Attempts(host, delayMs, course.limits.maxRetries);
  }

  /** Only one visit at a time may be of a stage with a control. */
  load(visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    const stage = this.course.stages.get(visit.stage)!;
    return this.#attempts.run(visit.url, signal, () => this.#load(stage, visit, signal));
  }

  async close(): Promise<void> {
    const session = this.#open?.session;
    this.#open = undefined;
    await closeQuietly(session);
  }

  async #load(stage: Stage, visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    const canRender = !!this.host.open && stage.render !== 'http';
    const acts = !!stage.actions?.length && visit.from === null;
    const scrolls = stage.control?.type === 'scroll';
    if (stage.render === 'browser' || visit.step > 0)
      return canRender ? this.#render(stage, visit, signal) : { fault: needsBrowser('This page needs') };
    if (canRender && (acts || scrolls || this.#scripted.has(stage.id))) {
      const rendered = await this.#render(stage, visit, signal);
      // Among pages that need scripts there may be a PDF, of which a tab shows nothing.
      if (!stage.aboutOwner || !('reading' in rendered) || !rendered.reading.empty) return rendered;
      const fetched = await this.#fetch(stage, visit, signal);
      return fetched && 'reading' in fetched && !fetched.reading.empty ? fetched : rendered;
    }
    const fetched = await this.#fetch(stage, visit, signal);
    if (!fetched)
      return canRender ? this.#render(stage, visit, signal) : { fault: needsBrowser('This redirect needs') };
    if (!('reading' in fetched)) return fetched;
    const { reading } = fetched;
    if (canRender && this.#mayNeedScripts(stage, visit, reading))
      return this.#compare(stage, visit, fetched, signal);
    return (
      wallOf(reading, visit) ??
      (acts ? { ...fetched, fault: needsBrowser("The definition's actions need") } : fetched)
    );
  }

  #mayNeedScripts(stage: Stage, visit: Visit, reading: PageReading): boolean {
    // Until one Next has been seen in fetched HTML, its absence proves nothing.
    if (
      needsSession(stage, reading) ||
      (stage.control && visit.from === null && reading.control !== 'usable')
    )
      return true;
    return reading.missing.some((part) => reading.empty || !this.#optional.has(`${stage.id} ${part}`));
  }

  async #compare(
    stage: Stage,
    visit: Visit,
    fetched: View<Shot>,
    signal: AbortSignal,
  ): Promise<Loaded<Shot>> {
    const rendered = await this.#render(stage, visit, signal);
    if (!('reading' in rendered)) return rendered;
    const { missing, empty } = rendered.reading;
    if (missing.length < fetched.reading.missing.length) this.#scripted.add(stage.id);
    else if (!empty) for (const part of missing) this.#optional.add(`${stage.id} ${part}`);
    return rendered;
  }

  /** Undefined for a redirect that only a tab can follow. */
  async #fetch(stage: Stage, { url }: Visit, signal: AbortSignal): Promise<View<Shot> | Setback | undefined> {
    await this.#attempts.pace(url, signal);
    const arrival = await followRedirects(url, this.policy, this.host.fetch, signal);
    if ('barred' in arrival)
      return (
        judgeArrival(url, arrival, this.policy) ?? {
          fault: { code: 'source_error', message: arrival.barred.reason },
        }
      );
    if (isRedirect(arrival.status)) return undefined;
    // A file with nothing in it is refused, but a site may well answer so for a page without rows.
    const isBlank = arrival.bytes.every((byte) => byte <= 0x20);
    const source = { document: documentOf(isBlank ? { ...arrival, ...BLANK_PAGE } : arrival) };
    return (
      judgeArrival(url, arrival, this.policy) ?? { reading: await this.host.read(stage.id, source), source }
    );
  }

  async #render(stage: Stage, visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    if (stage.control && (this.#open?.visit !== visit.id || this.#open.views !== visit.step))
      await this.close();
    const open = stage.control && this.#open;
    if (!open) await this.#attempts.pace(visit.url, signal);
    const session = open?.session ?? (await this.host.open!(visit.url, signal));
    if (stage.control) this.#open = undefined;
    let views: number | undefined;
    try {
      const loaded = open
        ? await this.#advance(stage, visit, session, signal)
        : await this.#begin(stage, visit, session, signal);
      if ('reading' in loaded && needsSession(stage, loaded.reading))
        views = visit.step + (loaded.again ? 0 : 1);
      if (open && loaded === HIDDEN) views = visit.step;
      return loaded;
    } finally {
      if (views === undefined) await closeQuietly(session);
      else this.#open = { session, visit: visit.id, views };
    }
  }

  /** Prepares a page that was just opened, and if views of it are saved, clicks or scrolls past them. */
  async #begin(
    stage: Stage,
    visit: Visit,
    session: Session<Shot>,
    signal: AbortSignal,
  ): Promise<Loaded<Shot>> {
    const setback = judgeArrival(visit.url, await session.where(), this.policy);
    if (setback) return setback;
    const again = visit.from !== null || visit.step > 0;
    const problem = await session.prepare({ actions: stage.actions ?? [], ready: stage.ready, again });
    for (let view = 1; view < visit.step && !problem; view++) {
      const moved = await this.#move(stage, visit, session, signal);
      if (!moved) continue;
      if (!('ended' in moved)) return moved;
      break;
    }
    const view = await this.#look(stage, visit, session);
    if (!('reading' in view)) return view;
    if (problem) return { fault: { code: 'action_failed', message: problem } };
    if (!visit.last) return view;
    if (view.reading.digest === visit.last.digest) return this.#advance(stage, visit, session, signal);
    // Without keys there is no telling which of these rows are stored. With them, a list that grows shows a gap itself.
    if (view.reading.batch.records.some(({ key, parent }) => key === null && parent === null))
      return { fault: CHANGED };
    return { ...view, again: true, fault: stage.control!.type === 'next' ? CHANGED : undefined };
  }

  async #advance(
    stage: Stage,
    visit: Visit,
    session: Session<Shot>,
    signal: AbortSignal,
  ): Promise<Loaded<Shot>> {
    const moved = await this.#move(stage, visit, session, signal);
    if (moved && !('ended' in moved)) return moved;
    const view = await this.#look(stage, visit, session);
    // Whatever the browser made of the step, a wall is no end, and rows that came late are not dropped.
    return moved && 'reading' in view && view.reading.digest === visit.last!.digest ? moved : view;
  }

  /** Undefined if the page has moved on. */
  async #move(
    stage: Stage,
    { url }: Visit,
    session: Session<Shot>,
    signal: AbortSignal,
  ): Promise<Exclude<Loaded<Shot>, View<Shot>> | undefined> {
    signal.throwIfAborted();
    if (stage.control!.type !== 'scroll') await this.#attempts.pace(url, signal);
    const advance = await session.advance(stage.control!);
    if (advance === 'hidden') return HIDDEN;
    return (
      judgeArrival(url, await session.where(), this.policy) ??
      (advance === 'moved' ? undefined : { ended: advance })
    );
  }

  async #look(stage: Stage, visit: Visit, session: Session<Shot>): Promise<View<Shot> | Setback> {
    const { url } = visit;
    const setback = judgeArrival(url, await session.where(), this.policy);
    if (setback) return setback;
    const source = { shot: await session.snapshot() };
    const reading = await this.host.read(stage.id, source);
    // The tab may have left between the two questions.
    const left = judgeArrival(url, { url: reading.batch.url }, this.policy);
    return left ?? wallOf(reading, visit) ?? { reading, source, live: true };
  }
}

/** A tab that is gone already is as good as closed. */
async function closeQuietly(session: Session<unknown> | undefined): Promise<void> {
  await session?.close().catch(() => {});
}
