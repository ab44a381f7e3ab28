/**
 * A job makes one run: a definition over its inputs and the pages that they lead to. Every run is made by one,
 * whether it is a capture, a recording, a whole list or a file.
 *
 * A queue of visits is worked from its head, so rows keep page order although the visits behind it are loaded
 * meanwhile. Each step is saved as one checkpoint, with its batch, before the next is taken. A new job that is given
 * those checkpoints goes on from the same place. A run of several inputs reads them in turn; see `inputs/queue.ts`.
 */
import type { Definition } from '../run/definition.ts';
import { Refusal } from '../refusal.ts';
import { linkTarget } from '../addresses.ts';
import { POLITE, Retrier, type Pace } from './requests/retry.ts';
import type { Frontier, Checkpoint, JobEvent } from './frontier.ts';
import type { Input, JobHost, Pause, SavedStep } from './host.ts';
import { EarlyLoads, STOPPED } from './requests/early-loads.ts';
import { Loader } from './requests/loader.ts';
import { HostPolicy } from './requests/host-policy.ts';
import type { Halt } from './report.ts';
import { halted, outcomeOf, type JobOutcome } from './inputs/outcome.ts';
import { InputQueue, limitOf } from './inputs/queue.ts';
import { StepBuilder } from './step-builder.ts';
import { checkListed, listedBy, type GivenInputs } from '../run/for-each.ts';
import { localDate } from '../run/relative-date.ts';
import type { RunScope, RunPlan, Visit, PageResult } from '../run/crawl-plan.ts';
import type { JoinMode } from '../run/join/join.ts';
import { runPlanOf } from '../run/run-plan.ts';
import { type ReadOptions, type JobContext, isView, countOf } from './tab/view.ts';

export interface JobOptions extends Partial<Pace>, ReadOptions, GivenInputs {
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
  /** In a run of several inputs: the one in hand, counted from 1, and how many are known so far. */
  input?: { number: number; of: number; name: string };
}

/** How often a list that changes under the run is read again before the run gives up on it. */
const MAX_RESTARTS = 2;

export class Job {
  readonly plan: RunPlan;
  readonly #context: JobContext;
  readonly #loader: Loader;
  readonly #concurrency: number;
  readonly #loads: EarlyLoads;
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
    const plan = (this.plan = runPlanOf(definition, scope, options));
    checkListed(plan.levels);
    // A page that is at hand needs no request.
    const barred = input.view ? undefined : policy.check(input.url);
    if (barred) throw new Refusal(barred.code, barred.reason, 'url');
    this.#concurrency = options.concurrency ?? POLITE.concurrency;
    const retrier = new Retrier(host, delayMs, plan.limits.maxRetries, scope !== 'list');
    const inputs = new InputQueue(plan, input.url, !(options.fromUsersTab ?? input.tab));
    this.#context = {
      plan,
      host,
      policy,
      retrier,
      options,
      inputs,
      get frontier() {
        return inputs.current.reading.frontier;
      },
      get builder() {
        return inputs.current.reading.builder;
      },
    };
    for (const checkpoint of checkpoints) {
      if (checkpoint.kind === 'start' && checkpoint.definitionHash !== definition.ref.hash)
        throw new Refusal(
          'definition_changed',
          'The definition has changed since this run began. Start a new run.',
        );
      if (checkpoint.kind === 'step') this.#context.builder.restore(checkpoint);
      inputs.apply(checkpoint);
    }
    this.#loader = new Loader(this.#context, input);
    this.#loads = new EarlyLoads(plan, this.#loader, this.#concurrency);
    // The fragment of the start may be a route of the page's scripts.
    const url = /#[/!]/.test(input.url) || scope !== 'list' ? input.url : linkTarget(input.url)!;
    const today = localDate(host.now());
    if (!this.#frontier.discovered || scope === 'recording')
      this.#start = {
        kind: 'start',
        url,
        stage: plan.start,
        definitionHash: definition.ref.hash,
        join,
        today,
      };
    this.#startedAt = host.now() - inputs.elapsedMs;
  }

  get #inputs(): InputQueue {
    return this.#context.inputs;
  }

  get #frontier(): Frontier {
    return this.#context.frontier;
  }

  get progress(): Progress {
    return this.#inputs.progress;
  }

  /** Whether `retryFailures` has anything to do. */
  get canRetry(): boolean {
    return this.#inputs.canRetry;
  }

  /**
   * Works until the run is over, or returns why it must pause. Aborting the signal pauses it too. Call it again
   * to resume; to stop for good, call `close`.
   */
  async run(signal?: AbortSignal): Promise<Pause | undefined> {
    const ahead = new AbortController();
    const loading = signal ? AbortSignal.any([signal, ahead.signal]) : ahead.signal;
    this.#startedAt = this.host.now() - this.#inputs.elapsedMs;
    this.#pause = undefined;
    this.#loader.forgetChoices();
    if (this.#start) await this.#save(this.#start);
    this.#start = undefined;
    try {
      while (
        this.#frontier.waitingCount &&
        !limitOf(this.plan, this.#frontier) &&
        !this.#isOutOfTime &&
        !this.#pause
      )
        await this.#step(loading);
    } finally {
      ahead.abort();
      await this.#loads.drop();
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
  outcome(): JobOutcome {
    const stopped: Halt = {
      code: `paused_${this.#pause?.reason ?? 'asked'}`,
      message: this.#pause?.message ?? STOPPED,
    };
    return outcomeOf(this.plan, this.#inputs, this.#isOutOfTime ? halted('duration') : stopped);
  }

  get #isOutOfTime(): boolean {
    return this.#inputs.elapsedMs >= this.plan.limits.maxDurationSeconds * 1000;
  }

  async #step(signal: AbortSignal): Promise<void> {
    const { reading, labels } = this.#inputs.current;
    const level = this.plan.levels[labels.length];
    const listed = level && listedBy(level);
    if (listed) return this.#save({ kind: 'choices', labels: listed });
    await this.#visit(signal);
    if (!this.plan.levels.length || this.#inputs.current.reading === reading) return;
    // A site may answer the same address otherwise for another account.
    await this.#loads.drop();
    await this.#loader.leave();
    this.#loader.forgetChoices();
  }

  async #visit(signal: AbortSignal): Promise<void> {
    const room = Math.max(this.plan.limits.maxPages - this.#frontier.begun, 1);
    const [visit, ...behind] = this.#frontier.waiting(Math.min(this.#concurrency, room)) as [
      Visit,
      ...Visit[],
    ];
    const loaded = await this.#loads.load(visit, behind, signal);
    if ('pause' in loaded) {
      this.#pause = { ...loaded.pause, url: visit.url };
      return;
    }
    if ('choices' in loaded)
      return this.#save({ kind: 'choices', labels: loaded.choices, found: loaded.found });
    const rowsMoved = isView(loaded) && this.#countChanged(visit, loaded.result);
    // A list that differs in the user's tab may have been given another filter, and so is not read again unasked.
    const mayRestart =
      rowsMoved || ('changed' in loaded && this.#frontier.isAddressProven && visit.owner === null);
    if (mayRestart && this.#frontier.restarts < MAX_RESTARTS) return this.#restart();

    const step = new StepBuilder(this.#context, visit);
    if (rowsMoved) step.rowsMoved();
    if ('changed' in loaded) step.changed(loaded.issue);
    else if ('ended' in loaded) step.ended(loaded.ended);
    else if (isView(loaded)) step.read(loaded);
    else step.failed(loaded.fault, loaded.status);
    const view = isView(loaded) && step.batch ? loaded : undefined;
    await this.#save(step.event, { batch: step.batch, page: view?.source?.loaded });
    // A detail page is remembered for other rows that link to it, without its tree.
    if (view && this.#loads.isShared(visit)) view.source = undefined;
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
    await this.#loads.drop();
    this.#loader.forgetShortcuts();
    if (this.plan.levels.length) return this.#save({ kind: 'reread' });
    await this.#save({
      kind: 'restart',
      url: this.#frontier.firstUrl ?? this.#frontier.startUrl,
      stage: this.plan.start,
    });
  }

  async #save(event: JobEvent, more?: Omit<SavedStep, 'checkpoint'>): Promise<void> {
    const elapsedMs = event.kind === 'step' ? this.host.now() - this.#startedAt : this.#inputs.elapsedMs;
    const checkpoint: Checkpoint = { ...event, entryVersion: 2, elapsedMs };
    await this.host.save({ checkpoint, ...more });
    this.#inputs.apply(checkpoint);
    this.options.onProgress?.(this.progress);
  }
}
