/**
 * A job makes one run: a definition over its inputs and the pages that they lead to. Every run is made by one,
 * whether it is a capture, a recording, a whole list or a file.
 *
 * A queue of visits is worked from its head, so rows keep page order although the visits behind it are loaded
 * meanwhile. Each step is saved as one checkpoint, with its batch, before the next is taken. A new job that is given
 * those checkpoints goes on from the same place.
 */
import type { Definition } from '../run/definition.ts';
import { Refusal } from '../refusal.ts';
import { linkTarget } from '../addresses.ts';
import { POLITE, Retrier, type Pace } from './requests/retry.ts';
import { Frontier, type Checkpoint, type JobEvent } from './frontier.ts';
import type { Input, JobHost, Pause, SavedStep } from './host.ts';
import { Loader } from './requests/loader.ts';
import { HostPolicy } from './requests/host-policy.ts';
import { accountOf, type Halt, type TraversalAccount } from './report.ts';
import { StepBuilder } from './step-builder.ts';
import { RunBuilder, type RunOutcome } from '../run/builder.ts';
import type { RunScope, RunPlan, Visit, PageResult } from '../run/crawl-plan.ts';
import type { JoinMode } from '../run/join/join.ts';
import { runPlanOf } from '../run/run-plan.ts';
import { type ReadOptions, type JobContext, type Loaded, isView, countOf } from './tab/view.ts';

export interface JobOptions extends Partial<Pace>, ReadOptions {
  input: Input;
  scope?: RunScope;
  /** For a recording: how the input's rows relate to those of the earlier ones. */
  join?: JoinMode;
  policy?: HostPolicy;
  /** The run began in a tab of the user's, also if that is no longer at hand. */
  fromUsersTab?: boolean;
  /** The saved checkpoints of a run to go on with, in order. */
  checkpoints?: Iterable<Checkpoint>;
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

const halted = (code: 'item' | 'page' | 'duration', what: string, limit: string): Halt => ({
  code: `${code}_limit_exhausted`,
  message: `The limit of ${what} was reached. Raise limits.${limit}.`,
});

/** How often a list that changes under the run is read again before the run gives up on it. */
const MAX_RESTARTS = 2;
const STOPPED = 'The run was stopped before its end.';

export class Job {
  readonly plan: RunPlan;
  readonly #context: JobContext;
  readonly #loader: Loader;
  readonly #concurrency: number;
  readonly #loads = new Map<string, Promise<Loaded>>();
  /** The input that has yet to be added. */
  #start: JobEvent | undefined;
  #pause: Pause | undefined;
  /** When the run would have started, had it never been interrupted. */
  #startedAt: number;

  constructor(
    definition: Definition,
    private readonly host: JobHost,
    private readonly options: JobOptions,
  ) {
    const { input, scope = 'list', join, checkpoints = [], delayMs = POLITE.delayMs } = options;
    const { policy = new HostPolicy({ start: input.url }) } = options;
    const plan = (this.plan = runPlanOf(definition, scope));
    // A page that is at hand needs no request.
    const barred = input.view ? undefined : policy.check(input.url);
    if (barred) throw new Refusal(barred.code, barred.reason, 'url');
    this.#concurrency = options.concurrency ?? POLITE.concurrency;
    const retrier = new Retrier(host, delayMs, plan.limits.maxRetries, scope !== 'list');
    this.#context = {
      plan,
      host,
      policy,
      retrier,
      options,
      frontier: new Frontier(),
      builder: new RunBuilder(plan),
    };
    this.#frontier.isAddressProven = !(options.fromUsersTab ?? input.tab);
    for (const checkpoint of checkpoints) {
      if (checkpoint.kind === 'start' && checkpoint.definitionHash !== definition.ref.hash)
        throw new Refusal(
          'definition_changed',
          'The definition has changed since this run began. Start a new run.',
        );
      if (checkpoint.kind === 'step') this.#context.builder.restore(checkpoint);
      this.#apply(checkpoint);
    }
    this.#loader = new Loader(this.#context, input);
    // The fragment of the start may be a route of the page's scripts.
    const url = /#[/!]/.test(input.url) || scope !== 'list' ? input.url : linkTarget(input.url)!;
    if (!this.#frontier.discovered || scope === 'recording')
      this.#start = { kind: 'start', url, stage: plan.start, definitionHash: definition.ref.hash, join };
    this.#startedAt = host.now() - this.#frontier.elapsedMs;
  }

  get #frontier(): Frontier {
    return this.#context.frontier;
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
    const ahead = new AbortController();
    const loading = signal ? AbortSignal.any([signal, ahead.signal]) : ahead.signal;
    this.#startedAt = this.host.now() - this.#frontier.elapsedMs;
    this.#pause = undefined;
    if (this.#start) await this.#save(this.#start);
    this.#start = undefined;
    try {
      while (this.#frontier.waitingCount && !this.#limit() && !this.#pause) await this.#step(loading);
    } finally {
      ahead.abort();
      await Promise.allSettled(this.#loads.values());
      this.#loads.clear();
      if (!this.#pause) await this.close();
    }
    return this.#pause;
  }

  /** Gives up the page that the run is paused at, where signing in does not open it. */
  async skip(): Promise<void> {
    if (!this.#pause) return;
    const step = new StepBuilder(this.#context, this.#frontier.waiting(1)[0]!);
    step.failed({
      code: `paused_${this.#pause.reason}`,
      message: this.#pause.cause ?? this.#pause.message,
    });
    this.#pause = undefined;
    await this.#save(step.event);
  }

  /** Queues the pages that failed, and no others, for the next `run`. */
  async retryFailures(): Promise<void> {
    await this.#save({ kind: 'retry' });
  }

  /** Lets go of the tab that a paused run keeps. */
  close(): Promise<void> {
    return this.#loader.close();
  }

  /** The verdict and the report, as they stand. It takes time in proportion to the run. */
  outcome(): RunOutcome & Pick<TraversalAccount, 'batchOrder'> {
    const { frontier, builder } = this.#context;
    const check = builder.checkCoverage(frontier.startUrl);
    const stopped: Halt = {
      code: `paused_${this.#pause?.reason ?? 'asked'}`,
      message: this.#pause?.message ?? STOPPED,
    };
    const halt = frontier.waitingCount || frontier.full ? (this.#limit() ?? stopped) : undefined;
    const { traversal, batchOrder } = accountOf(this.plan, frontier, check, halt);
    return { ...builder.judge(traversal, check, frontier.startUrl), batchOrder };
  }

  #limit(): Halt | undefined {
    const { maxPages, maxDurationSeconds } = this.plan.limits;
    const frontier = this.#frontier;
    if (frontier.full) return halted('item', 'records', 'maxItems');
    if (frontier.begun >= maxPages && !frontier.waiting(1)[0]?.step)
      return halted('page', 'pages', 'maxPages');
    return frontier.elapsedMs >= maxDurationSeconds * 1000
      ? halted('duration', 'time', 'maxDurationSeconds')
      : undefined;
  }

  async #step(signal: AbortSignal): Promise<void> {
    const room = Math.max(this.plan.limits.maxPages - this.#frontier.begun, 1);
    const [visit, ...behind] = this.#frontier.waiting(Math.min(this.#concurrency, room)) as [
      Visit,
      ...Visit[],
    ];
    const loading = this.#load(visit, signal);
    for (const each of behind) if (!this.#loader.isSequential(each)) void this.#load(each, signal);
    const loaded = await loading;
    if (!this.#isShared(visit)) this.#loads.delete(this.#loadKey(visit));
    if ('pause' in loaded) {
      this.#pause = { ...loaded.pause, url: visit.url };
      return;
    }
    const rowsMoved = isView(loaded) && this.#countChanged(visit, loaded.result);
    // A list that differs in the user's tab may have been given another filter, and so is not read again unasked.
    const mayRestart =
      rowsMoved || ('changed' in loaded && this.#frontier.isAddressProven && visit.owner === null);
    if (mayRestart && this.#frontier.restarts < MAX_RESTARTS) return this.#restart();

    const step = new StepBuilder(this.#context, visit);
    if (rowsMoved) step.rowsMoved();
    if ('changed' in loaded) step.changed();
    else if ('ended' in loaded) step.ended(loaded.ended);
    else if (isView(loaded)) step.read(loaded);
    else step.failed(loaded.fault, loaded.status);
    const view = isView(loaded) && step.batch ? loaded : undefined;
    await this.#save(step.event, { batch: step.batch, page: view?.source?.loaded });
    // A detail page is remembered for other rows that link to it, without its tree.
    if (view && this.#isShared(visit)) view.source = undefined;
    if (step.event.done) await this.#loader.leave();
  }

  /** Rows move between pages when one is added or removed, so one may have been passed over. */
  #countChanged({ owner, stage }: Visit, result: PageResult): boolean {
    const { control, detectsRepeats } = this.plan.pageTypes.get(stage)!;
    const [first, now] = [this.#frontier.count, countOf(result)];
    const turnsPages = !!detectsRepeats && owner === null && (!control || control.type === 'next');
    return turnsPages && !result.empty && first !== undefined && now !== undefined && now !== first;
  }

  async #restart(): Promise<void> {
    await Promise.allSettled(this.#loads.values());
    this.#loads.clear();
    this.#loader.forgetShortcuts();
    await this.#save({
      kind: 'restart',
      url: this.#frontier.firstUrl ?? this.#frontier.startUrl,
      stage: this.plan.start,
    });
  }

  #isShared({ owner, stage }: Visit): boolean {
    return owner !== null && !this.plan.pageTypes.get(stage)!.control;
  }

  #loadKey(visit: Visit): string {
    return this.#isShared(visit) ? `${visit.stage} ${visit.url}` : String(visit.id);
  }

  #load(visit: Visit, signal: AbortSignal): Promise<Loaded> {
    const key = this.#loadKey(visit);
    const asked = { pause: { reason: 'asked', message: STOPPED } } as const;
    if (signal.aborted) return Promise.resolve(asked);
    const loading =
      this.#loads.get(key) ??
      this.#loader
        .load(visit, signal)
        .catch((error: unknown) => (signal.aborted ? asked : Promise.reject(error)));
    this.#loads.delete(key);
    this.#loads.set(key, loading);
    if (this.#loads.size > REMEMBERED_PAGES + this.#concurrency)
      this.#loads.delete(this.#loads.keys().next().value!);
    return loading;
  }

  async #save(event: JobEvent, more?: Omit<SavedStep, 'checkpoint'>): Promise<void> {
    const elapsedMs = event.kind === 'step' ? this.host.now() - this.#startedAt : this.#frontier.elapsedMs;
    const checkpoint: Checkpoint = { ...event, entryVersion: 2, elapsedMs };
    await this.host.save({ checkpoint, ...more });
    this.#apply(checkpoint);
    this.options.onProgress?.(this.progress);
  }

  #apply(checkpoint: Checkpoint): void {
    if (checkpoint.kind === 'restart') {
      const { restarts, firstDigest, isAddressProven } = this.#frontier;
      this.#context.frontier = Object.assign(new Frontier(), {
        restarts: restarts + 1,
        firstDigest,
        isAddressProven,
      });
      this.#context.builder = new RunBuilder(this.plan);
    }
    this.#frontier.apply(checkpoint);
  }
}
