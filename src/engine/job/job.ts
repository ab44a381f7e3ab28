/**
 * The crawl engine. A queue of visits is worked from its head, so rows keep page order although the visits
 * behind it are loaded meanwhile. Each step is saved as one entry, with its batch, before the next is taken.
 * A new `Crawl` that is given those entries goes on from the same place.
 */
import type { Definition } from '../run/definition.ts';
import type { Coverage } from '../run/run.ts';
import { Refusal } from '../refusal.ts';
import { linkTarget } from '../addresses.ts';
import { POLITE, type Pace } from './retry.ts';
import type { CrawlPlan, Visit } from '../run/crawl-plan.ts';
import { Frontier, type Checkpoint, type CrawlEvent } from './frontier.ts';
import type { CrawlHost, Pause, Step } from './host.ts';
import { Loader } from './loader.ts';
import type { HostPolicy } from './host-policy.ts';
import { crawlPlanOf } from '../run/read-page.ts';
import { accountOf, type Account, type Halt } from './report.ts';
import { StepBuilder, type CrawlContext } from './step-builder.ts';
import type { Loaded } from './page-driver.ts';

export interface CrawlOptions extends Partial<Pace> {
  /** Where a new run starts. */
  url: string;
  policy: HostPolicy;
  /** The saved entries of a run to resume, in order. */
  entries?: Iterable<Checkpoint>;
  /** Called after each saved step. */
  onProgress?: (progress: Progress) => void;
}

export interface Progress {
  pages: number;
  waiting: number;
  rows: number;
  failures: number;
}

/** How many detail pages are remembered for other rows that link to them. */
const REMEMBERED_PAGES = 128;

const halted = (code: string, what: string, limit: string): Halt => ({
  code: `${code}_limit_exhausted`,
  message: `The limit of ${what} was reached. Raise limits.${limit}.`,
});

export class Crawl<Shot> {
  readonly #course: CrawlPlan;
  readonly #frontier = new Frontier();
  readonly #setting: CrawlContext;
  readonly #loader: Loader<Shot>;
  readonly #url: string;
  readonly #concurrency: number;
  readonly #onProgress: CrawlOptions['onProgress'];
  readonly #loads = new Map<string, Promise<Loaded<Shot>>>();
  #pause: Pause | undefined;
  /** When the run would have started, had it never been interrupted. */
  #startedAt: number;

  constructor(
    private readonly definition: Definition,
    private readonly host: CrawlHost<Shot>,
    {
      url,
      policy,
      entries = [],
      onProgress,
      delayMs = POLITE.delayMs,
      concurrency = POLITE.concurrency,
    }: CrawlOptions,
  ) {
    const course = (this.#course = crawlPlanOf(definition));
    const barred = policy.check(url);
    if (barred) throw new Refusal(barred.code, barred.reason, 'url');
    // The fragment of the start may be a route of the page's scripts.
    this.#url = url.includes('#/') || url.includes('#!') ? url : linkTarget(url)!;
    this.#concurrency = concurrency;
    this.#onProgress = onProgress;
    this.#setting = { course, frontier: this.#frontier, ledger: course.newMerger(), policy };
    this.#loader = new Loader(this.#setting, host, delayMs);
    for (const entry of entries) {
      if (entry.kind === 'start' && entry.definitionHash !== definition.ref.hash)
        throw new Refusal(
          'definition_changed',
          'The definition has changed since this run began. Start a new run.',
        );
      if (entry.kind === 'step' && entry.change !== undefined) this.#setting.ledger.apply(entry.change);
      this.#frontier.apply(entry);
    }
    this.#startedAt = host.now() - this.#frontier.elapsedMs;
  }

  get progress(): Progress {
    const { begun, waitingCount, rows, losses } = this.#frontier;
    return { pages: begun, waiting: waitingCount, rows, failures: losses.length };
  }

  /** Whether `retryFailures` has anything to do. */
  get canRetry(): boolean {
    return this.#frontier.canRetry;
  }

  /**
   * Works until the run is over, or returns why it must pause. Aborting the signal pauses it too. Call it again
   * to resume; to stop for good, call `close`.
   */
  async run(signal?: AbortSignal): Promise<Pause | undefined> {
    const frontier = this.#frontier;
    const ahead = new AbortController();
    const loading = signal ? AbortSignal.any([signal, ahead.signal]) : ahead.signal;
    this.#startedAt = this.host.now() - frontier.elapsedMs;
    this.#pause = undefined;
    if (!frontier.discovered)
      await this.#save({
        kind: 'start',
        url: this.#url,
        stage: this.#course.start,
        definitionHash: this.definition.ref.hash,
      });
    try {
      while (frontier.waitingCount && !this.#limit() && !this.#pause) await this.#step(loading);
    } finally {
      ahead.abort();
      await Promise.all(this.#loads.values());
      this.#loads.clear();
      if (!this.#pause) await this.close();
    }
    return this.#pause;
  }

  /** Gives up the page that the run is paused at, for a wall that signing in does not lift. */
  async skip(): Promise<void> {
    if (!this.#pause) return;
    const writer = new StepBuilder(this.#setting, this.#frontier.waiting(1)[0]!);
    writer.failed({
      code: `paused_${this.#pause.reason}`,
      message: this.#pause.message.replace(/\. [^.]*\.$/, '.'),
    });
    this.#pause = undefined;
    await this.#save(writer.entry);
  }

  /** Queues the pages that failed, and no others, for the next `run`. */
  async retryFailures(): Promise<void> {
    await this.#save({ kind: 'retry' });
  }

  /** Closes the tab that a paused run keeps open. */
  close(): Promise<void> {
    return this.#loader.close();
  }

  /** Both verdicts and the report, as they stand. It takes time in proportion to the run. */
  account(): Account & { coverage: Coverage } {
    const frontier = this.#frontier;
    const verdict = this.#setting.ledger.checkCoverage(frontier.startUrl);
    const stopped = {
      code: `paused_${this.#pause?.reason ?? 'asked'}`,
      message: this.#pause?.message ?? 'The run was stopped before its end.',
    };
    const halt = frontier.waitingCount || frontier.full ? (this.#limit() ?? stopped) : undefined;
    return { ...accountOf(this.#course, frontier, verdict, halt), coverage: verdict.coverage };
  }

  #limit(): Halt | undefined {
    const { maxPages, maxDurationSeconds } = this.#course.limits;
    const frontier = this.#frontier;
    if (frontier.full) return halted('item', 'records', 'maxItems');
    if (frontier.begun >= maxPages && !frontier.waiting(1)[0]?.step)
      return halted('page', 'pages', 'maxPages');
    return frontier.elapsedMs >= maxDurationSeconds * 1000
      ? halted('duration', 'time', 'maxDurationSeconds')
      : undefined;
  }

  async #step(signal: AbortSignal): Promise<void> {
    const room = Math.max(this.#course.limits.maxPages - this.#frontier.begun, 1);
    const [visit, ...behind] = this.#frontier.waiting(Math.min(this.#concurrency, room)) as [
      Visit,
      ...Visit[],
    ];
    const loading = this.#load(visit, signal);
    for (const each of behind)
      if (!this.#course.pageTypes.get(each.stage)!.control) void this.#load(each, signal);
    const loaded = await loading;
    if (!this.#isShared(visit)) this.#loads.delete(this.#loadKey(visit));
    if ('pause' in loaded) {
      this.#pause = { ...loaded.pause, url: visit.url };
      return;
    }
    const writer = new StepBuilder(this.#setting, visit);
    if ('ended' in loaded) writer.ended(loaded.ended);
    else if (!('reading' in loaded)) writer.failed(loaded.fault, loaded.status);
    else writer.read(loaded);
    const view = 'reading' in loaded && writer.batch ? loaded : undefined;
    await this.#save(writer.entry, { batch: writer.batch, source: view?.source });
    if (view) view.source = undefined;
    if (writer.entry.done) await this.close();
  }

  #isShared({ owner, stage }: Visit): boolean {
    return owner !== null && !this.#course.pageTypes.get(stage)!.control;
  }

  #loadKey(visit: Visit): string {
    return this.#isShared(visit) ? `${visit.stage} ${visit.url}` : String(visit.id);
  }

  #load(visit: Visit, signal: AbortSignal): Promise<Loaded<Shot>> {
    const key = this.#loadKey(visit);
    const asked = { pause: { reason: 'asked', message: 'The run was stopped before its end.' } } as const;
    if (signal.aborted) return Promise.resolve(asked);
    // The loader turns every other exception into a fault.
    const loading = this.#loads.get(key) ?? this.#loader.load(visit, signal).catch(() => asked);
    this.#loads.delete(key);
    this.#loads.set(key, loading);
    if (this.#loads.size > REMEMBERED_PAGES + this.#concurrency)
      this.#loads.delete(this.#loads.keys().next().value!);
    return loading;
  }

  async #save(move: CrawlEvent, more?: Omit<Step<Shot>, 'entry'>): Promise<void> {
    const elapsedMs = move.kind === 'step' ? this.host.now() - this.#startedAt : this.#frontier.elapsedMs;
    const entry: Checkpoint = { ...move, entryVersion: 1, elapsedMs };
    await this.host.save({ entry, ...more });
    this.#frontier.apply(entry);
    this.#onProgress?.(this.progress);
  }
}
