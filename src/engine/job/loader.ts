// Gets the next view of a visit: by a fetch where that gives the content, else from a browser.
import { Retrier, judgeArrival, wallOf, type Setback } from './retry.ts';
import type { PageIssue, PageResult, PageType, Visit } from '../run/crawl-plan.ts';
import type { CrawlHost, Session } from './host.ts';
import { documentOf, followRedirects } from './redirects.ts';
import { needsSession, type CrawlContext } from './step-builder.ts';
import { HIDDEN, PageDriver, type Loaded, type View } from './page-driver.ts';

const needsBrowser = (what: string): PageIssue => ({
  code: 'needs_browser',
  message: `${what} a browser. Run this in the extension, or with --headless.`,
});

const BLANK_PAGE = { bytes: new TextEncoder().encode('<html></html>'), contentType: 'text/html' };

/** A tab would show nothing of such a file, or save it among the user's downloads. */
const FILE_ADDRESS = /^[^?#]*\.(pdf|docx|xlsx|pptx)([?#]|$)/i;

export class Loader<Shot> {
  readonly #attempts: Retrier;
  /** The page of the first waiting visit, and how many of its views have been taken. */
  #open: { session: Session<Shot>; visit: number; views: number } | undefined;
  /** Stages whose pages have shown more in a browser. */
  readonly #scripted = new Set<string>();
  /** What was missing from a page in a browser too, so that its absence is no sign of scripts. */
  readonly #optional = new Set<string>();
  /** Stages of which a page has had its content in the HTML. */
  readonly #served = new Set<string>();

  constructor(
    private readonly setting: CrawlContext,
    private readonly host: CrawlHost<Shot>,
    delayMs: number,
  ) {
    this.#attempts = new Retrier(host, delayMs, setting.course.limits.maxRetries);
  }

  /** Only one visit at a time may be of a stage with a control. */
  load(visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    const stage = this.setting.course.pageTypes.get(visit.stage)!;
    return this.#attempts.run(visit.url, signal, () => this.#load(stage, visit, signal));
  }

  async close(): Promise<void> {
    const session = this.#open?.session;
    this.#open = undefined;
    await closeQuietly(session);
  }

  async #load(stage: PageType, visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    const canRender =
      !!this.host.open && stage.render !== 'http' && !(stage.isDetailPage && FILE_ADDRESS.test(visit.url));
    const acts = !!stage.actions?.length && visit.from === null;
    const scrolls = stage.control?.type === 'scroll';
    if (stage.render === 'browser' || visit.step > 0)
      return canRender ? this.#render(stage, visit, signal) : { fault: needsBrowser('This page needs') };
    if (canRender && (acts || scrolls || this.#scripted.has(stage.id))) {
      const rendered = await this.#render(stage, visit, signal);
      // Among pages that need scripts there may be a PDF, of which a tab shows nothing.
      if (!stage.isDetailPage || !('reading' in rendered) || !rendered.reading.empty) return rendered;
      const fetched = await this.#fetch(stage, visit, signal);
      return 'reading' in fetched && !fetched.reading.empty ? fetched : rendered;
    }
    const fetched = await this.#fetch(stage, visit, signal);
    if (!('reading' in fetched)) return fetched;
    const { reading } = fetched;
    if (!reading.empty) this.#served.add(stage.id);
    if (canRender && this.#mayNeedScripts(stage, visit, reading))
      return this.#compare(stage, visit, fetched, signal);
    return (
      wallOf(reading, visit) ??
      (acts ? { ...fetched, fault: needsBrowser("The definition's actions need") } : fetched)
    );
  }

  #mayNeedScripts(stage: PageType, visit: Visit, reading: PageResult): boolean {
    // Until one Next has been seen in fetched HTML, its absence proves nothing.
    if (
      needsSession(stage, reading) ||
      (stage.control && visit.from === null && reading.control !== 'usable')
    )
      return true;
    return reading.missing.some((part) => reading.empty || !this.#optional.has(`${stage.id} ${part}`));
  }

  async #compare(
    stage: PageType,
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

  async #fetch(stage: PageType, { url }: Visit, signal: AbortSignal): Promise<View<Shot> | Setback> {
    await this.#attempts.pace(url, signal);
    const arrival = await followRedirects(url, this.setting.policy, this.host.fetch, signal);
    if ('barred' in arrival)
      return (
        judgeArrival(url, arrival, this.setting.policy) ?? {
          fault: { code: 'source_error', message: arrival.barred.reason },
        }
      );
    // A file with nothing in it is refused, but a site may well answer so for a page without rows.
    const isBlank = arrival.bytes.every((byte) => byte <= 0x20);
    const source = { document: documentOf(isBlank ? { ...arrival, ...BLANK_PAGE } : arrival) };
    return (
      judgeArrival(url, arrival, this.setting.policy) ?? {
        reading: await this.host.read(stage.id, source),
        source,
      }
    );
  }

  async #render(stage: PageType, visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    if (stage.control && (this.#open?.visit !== visit.id || this.#open.views !== visit.step))
      await this.close();
    const open = stage.control && this.#open;
    if (!open) await this.#attempts.pace(visit.url, signal);
    const session = open?.session ?? (await this.host.open!(visit.url, signal));
    if (stage.control) this.#open = undefined;
    const viewer = this.#viewerOf(stage, visit, session, signal);
    let views: number | undefined;
    try {
      const loaded = await (open ? viewer.advance(visit.last!) : viewer.begin());
      if ('reading' in loaded && needsSession(stage, loaded.reading))
        views = visit.step + (loaded.again ? 0 : 1);
      if (open && loaded === HIDDEN) views = visit.step;
      return loaded;
    } finally {
      if (views === undefined) await closeQuietly(session);
      else this.#open = { session, visit: visit.id, views };
    }
  }

  #viewerOf(stage: PageType, visit: Visit, session: Session<Shot>, signal: AbortSignal): PageDriver<Shot> {
    const { policy, ledger } = this.setting;
    return new PageDriver(stage, visit, session, {
      host: this.host,
      policy,
      signal,
      pace: () => this.#attempts.pace(visit.url, signal),
      isCounted() {
        const { coverage, countConfirmed: settles } = ledger.checkCoverage(visit.url);
        if (settles) return true;
        return coverage.expected !== null && coverage.expected > coverage.observed ? false : undefined;
      },
      isServed: this.#served.has(stage.id),
    });
  }
}

/** A tab that is gone already is as good as closed. */
async function closeQuietly(session: Session<unknown> | undefined): Promise<void> {
  await session?.close().catch(() => {});
}
