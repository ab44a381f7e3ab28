/**
 * The inputs of a run, in the order of their menus. Each has a frontier and a run builder of its own, and the job
 * works on the first that has a page waiting. A run without `forEach` has one input.
 *
 * An input that still lacks the label of an inner level is visited only to list that level, and then gives way to
 * one input for each option. Like a frontier, the queue changes only by checkpoints.
 */
import { RunBuilder } from '../../run/builder.ts';
import type { RunPlan } from '../../run/crawl-plan.ts';
import { addressOf, labelOf, paramsOf, wantedOf } from '../../run/for-each.ts';
import { Repeats } from '../../run/join/repeats.ts';
import type { Progress } from '../job.ts';
import { Frontier, type Checkpoint, type ChoicesEvent } from '../frontier.ts';

const SPOILT = new Set(['list_changed', 'input_not_shown']);

export interface InputPath {
  /** One for each level that has been chosen, outermost first. */
  labels: readonly string[];
  /** For each of those levels, all the labels that it offered. */
  offered: readonly (readonly string[])[];
  /** The page on which the choices begin. */
  url: string;
}

export interface Reading {
  frontier: Frontier;
  builder: RunBuilder;
  /** For each of its batches, how many the run had saved before it. */
  saved: number[];
}

export interface QueuedInput extends InputPath {
  /** Absent until its turn has come. */
  reading?: Reading;
}

export type CurrentInput = QueuedInput & { reading: Reading };

/** Which of the limits that count for each input by itself is reached. */
export function limitOf({ limits }: RunPlan, frontier: Frontier): 'item' | 'page' | undefined {
  if (frontier.full) return 'item';
  return frontier.begun >= limits.maxPages && !frontier.waiting(1)[0]?.step ? 'page' : undefined;
}

export class InputQueue {
  all: QueuedInput[];
  elapsedMs = 0;
  /** The date on which the run began. */
  today: string | undefined;
  found: ChoicesEvent['found'];
  /** Words that stand beside rows, and so do not say that there are none. A resumed run finds them again. */
  falseSigns: ReadonlySet<string> | undefined;
  /** Over the inputs before the current one. */
  readonly #done = { pages: 0, rows: 0, failures: 0 };
  /** By what their first page showed. */
  readonly #byFirstPage = new Map<string, QueuedInput>();
  /** For views that are joined: the rows of the inputs so far. */
  #repeats = new Repeats();
  #position = 0;
  /** How many inputs have not had their turn. */
  #unread = 0;
  #batches = 0;

  constructor(
    private readonly plan: RunPlan,
    url: string,
    isAddressProven: boolean,
  ) {
    const reading = { frontier: new Frontier(), builder: new RunBuilder(plan), saved: [] };
    // A job that makes the choices itself can make them again.
    reading.frontier.isAddressProven = isAddressProven || plan.levels.length > 0;
    this.all = [{ labels: [], offered: [], url, reading }];
  }

  get current(): CurrentInput {
    return this.all[this.#position] as CurrentInput;
  }

  get canRetry(): boolean {
    return this.all.some(({ reading }) => reading?.frontier.canRetry);
  }

  get hasRows(): boolean {
    return this.#done.rows > 0;
  }

  get progress(): Progress {
    const { begun, waitingCount, rows, losses } = this.current.reading.frontier;
    const done = this.#done;
    return {
      pages: done.pages + begun,
      waiting: waitingCount + this.#unread,
      rows: done.rows + rows,
      failures: done.failures + losses.length,
      ...(this.plan.levels.length > 0 && { input: { ...this.place, name: this.current.labels.join(', ') } }),
    };
  }

  /** The place of the current input, counted from 1, and how many are known so far. */
  get place(): { number: number; of: number } {
    return { number: this.#position + 1, of: this.all.length };
  }

  /** Another input whose first page had these rows and this count. */
  twinOf(digest: string, count: number | undefined): InputPath | undefined {
    const twin = this.#byFirstPage.get(`${digest} ${count}`);
    return twin === this.current ? undefined : twin;
  }

  apply(checkpoint: Checkpoint): void {
    const input = this.current;
    this.elapsedMs = checkpoint.elapsedMs;
    if (checkpoint.kind === 'choices') this.#branch(checkpoint);
    else if (checkpoint.kind === 'retry') this.#retry(checkpoint);
    else if (checkpoint.kind === 'reread') {
      this.#forgetRowsFrom(this.#position);
      this.#begin(input);
    } else {
      if (checkpoint.kind === 'restart') this.#renew(input);
      if (checkpoint.kind === 'start')
        [input.url, this.today] = [checkpoint.url, this.today ?? checkpoint.today];
      const { frontier, saved } = input.reading;
      frontier.apply(checkpoint);
      if (checkpoint.kind === 'step' && checkpoint.page?.batch !== undefined) saved.push(this.#batches++);
      const key = `${frontier.firstDigest} ${frontier.count}`;
      if (frontier.rows && !this.#byFirstPage.has(key)) this.#byFirstPage.set(key, input);
    }
    this.#moveOn();
  }

  #branch({ labels, found }: ChoicesEvent): void {
    const parent = this.current;
    const level = this.plan.levels[parent.labels.length]!;
    const offered = [...parent.offered, labels];
    const inputs = wantedOf(level, labels).map((label) => ({
      labels: [...parent.labels, label],
      offered,
      url: addressOf(level, label, parent.url) ?? parent.url,
    }));
    this.found ??= found;
    this.all = this.all.toSpliced(this.#position, 1, ...inputs);
    this.#unread += inputs.length - 1;
    this.#begin(this.current);
  }

  /** Drops all that was read of the input. */
  #renew(input: QueuedInput): Reading {
    const { plan } = this;
    const before = input.reading?.frontier;
    const frontier = Object.assign(new Frontier(), {
      restarts: before ? before.restarts + 1 : 0,
      firstDigest: before?.firstDigest,
      isAddressProven: before?.isAddressProven ?? true,
    });
    if (!plan.levels.length) this.#batches = 0;
    const label = plan.levels.length ? labelOf(paramsOf(plan.levels, input.labels)) : undefined;
    return (input.reading = {
      frontier,
      builder: new RunBuilder(plan, label, plan.isJoined ? this.#repeats : undefined),
      saved: [],
    });
  }

  #begin(input: QueuedInput): Reading {
    const reading = this.#renew(input);
    reading.frontier.start(input.url, this.plan.start);
    return reading;
  }

  #forgetRowsFrom(position: number): void {
    if (!this.plan.isJoined) return;
    this.#repeats = new Repeats();
    for (const { reading } of this.all.slice(0, position)) reading?.builder.addRowsTo(this.#repeats);
  }

  /**
   * An input is begun anew if it gave no rows, since its first page may be at fault, or if its list has changed. So
   * are all joined views from the first that failed, since a row stays with the first view that has it.
   */
  #retry(checkpoint: Checkpoint & { kind: 'retry' }): void {
    const { levels, isJoined } = this.plan;
    const first = this.all.findIndex(({ reading }) => reading?.frontier.canRetry);
    if (first >= 0) this.#forgetRowsFrom(first);
    for (const [position, input] of this.all.entries()) {
      const frontier = input.reading?.frontier;
      const isSpoilt =
        frontier?.canRetry && (!frontier.rows || frontier.losses.some(({ code }) => SPOILT.has(code)));
      if (isJoined ? first >= 0 && position >= first : levels.length && isSpoilt) input.reading = undefined;
      else frontier?.apply(checkpoint);
    }
    this.#position = 0;
    this.#unread = this.all.filter(({ reading }) => !reading).length;
    Object.assign(this.#done, { pages: 0, rows: 0, failures: 0 });
  }

  #moveOn(): void {
    for (; ; this.#position++) {
      const input = this.all[this.#position]!;
      if (!input.reading) this.#unread--;
      const { frontier } = input.reading ?? this.#begin(input);
      const isOver = !frontier.waitingCount || limitOf(this.plan, frontier);
      if (!isOver || this.#position === this.all.length - 1) return;
      this.#done.pages += frontier.begun;
      this.#done.rows += frontier.rows;
      this.#done.failures += frontier.losses.length;
    }
  }
}
