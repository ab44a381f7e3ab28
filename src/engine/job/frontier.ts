// Where a crawl stands. It changes only by checkpoints, so applying the saved ones again gives the same place.
import { digestOf, DigestSet } from '../run/join/digests.ts';
import type { PageReport, Issue } from '../run/run.ts';
import type { PageIssue, Visit } from '../run/crawl-plan.ts';
import type { BuilderState } from '../run/builder.ts';
import type { RepeatsChange } from '../run/join/repeats.ts';
import type { Filters } from '../signs/filters.ts';
import type { JoinMode } from '../run/join/join.ts';

export type VisitIssue = Issue & PageIssue & { visit: number };

/** What one step did to the first waiting visit. */
export interface StepEvent {
  kind: 'step';
  page?: PageReport;
  /** What `RunBuilder.restore` takes. */
  change?: unknown;
  state?: BuilderState;
  shared?: RepeatsChange;
  /** The list's count, as this view gave it. */
  count?: number;
  /** The digest of a page's rows, to know them if they come again. */
  mark?: string;
  found: Visit[];
  losses: VisitIssue[];
  /** The view that was read, if the visit has or may have more. */
  last?: Visit['last'];
  /** Only in version 1: that view took the place of the one before. */
  again?: true;
  done: boolean;
  /** Why the list ends here. */
  stop?: string;
  /** The limit of records was passed, which ends the run. */
  full?: boolean;
}

/** The options of the next level, under the input in hand. */
export interface ChoicesEvent {
  kind: 'choices';
  labels: string[];
  /** The page before anything was chosen: what each level showed, and the other filters in the user's tab. */
  found?: { labels: (string | null)[]; filters?: Filters };
}

export type JobEvent =
  /** An input. `join` is for one that is added to earlier ones. */
  | { kind: 'start'; url: string; stage: string; definitionHash: string; join?: JoinMode; today?: string }
  | { kind: 'retry' }
  /** The list has changed under the run, so all that was read is dropped and it is read again from `url`. */
  | { kind: 'restart'; url: string; stage: string }
  /** The same for one input of several. Its batches stay where they are saved, and `batchOrder` leaves them out. */
  | { kind: 'reread' }
  | ChoicesEvent
  | StepEvent;

/** JSON, of a size that depends on its step alone. */
export type Checkpoint = JobEvent & { entryVersion: 1 | 2; elapsedMs: number };

export const visitDigest = ({ stage, url, owner }: Pick<Visit, 'stage' | 'url' | 'owner'>): string =>
  digestOf([stage, url, owner]);

export class Frontier {
  startUrl = '';
  discovered = 0;
  /** Visits that were begun, read or not. */
  begun = 0;
  clicks = 0;
  rows = 0;
  batches = 0;
  full = false;
  stop: string | undefined;
  pages: PageReport[] = [];
  losses: VisitIssue[] = [];
  readonly seen = new DigestSet();
  /** The list's first page: its address, and the digest of its rows. */
  firstUrl: string | undefined;
  firstDigest: string | undefined;
  /** The count that the list's first view gave. */
  count: number | undefined;
  /** The list's address alone is known to give the list, as it is where no tab of the user's was involved. */
  isAddressProven = false;
  restarts = 0;
  #queue: Visit[] = [];
  #head = 0;
  #failed: Visit[] = [];

  get waitingCount(): number {
    return this.#queue.length - this.#head;
  }

  get canRetry(): boolean {
    return this.#failed.length > 0;
  }

  waiting(most = Infinity): Visit[] {
    return this.#queue.slice(this.#head, this.#head + most);
  }

  apply(event: Exclude<JobEvent, { kind: 'choices' | 'reread' }>): void {
    if (event.kind === 'step') this.#step(event);
    else if (event.kind === 'retry') this.#retry();
    else this.start(event.url, event.stage, event.kind === 'start' ? event.join : undefined);
  }

  start(url: string, stage: string, join?: JoinMode): void {
    this.startUrl ||= url;
    this.#add({ id: this.discovered, from: null, stage, url, owner: null, step: 0, ...(join && { join }) });
  }

  #add(visit: Visit): void {
    // An input is noted once it is read, since it may show a later page than the one that is read for it.
    if (visit.from !== null) this.seen.add(visitDigest(visit));
    this.#queue.push(visit);
    this.discovered++;
  }

  #step({ page, count, mark, found, losses, last, again, done, stop, full }: StepEvent): void {
    const before = this.#queue[this.#head]!;
    const visit = last
      ? { ...before, url: page?.url ?? before.url, step: before.step + (again ? 0 : 1), last }
      : before;
    if (before.from === null && !before.step && last) {
      this.seen.add(visitDigest(visit));
      [this.firstUrl, this.firstDigest, this.count] = [visit.url, last.digest, count];
    }
    this.#queue[this.#head] = visit;
    if (!before.step) this.begun++;
    else if (last && !again) this.clicks++;
    if (page) this.pages.push(page);
    if (page?.batch !== undefined) this.batches++;
    if (mark) this.seen.add(mark);
    this.rows += page?.rows ?? 0;
    this.stop = stop ?? this.stop;
    this.full ||= !!full;
    for (const each of found) this.#add(each);
    for (const loss of losses) this.losses.push(loss);
    if (losses.some(({ retry }) => retry)) this.#failed.push(visit);
    if (done && ++this.#head * 2 >= this.#queue.length) [this.#queue, this.#head] = [this.waiting(), 0];
  }

  #retry(): void {
    const again = new Set(this.#failed.map(({ id }) => id));
    this.begun -= this.#failed.filter(({ step }) => !step).length;
    this.pages = this.pages.filter(({ visit, failed }) => !failed || !again.has(visit));
    this.losses = this.losses.filter(({ retry }) => !retry);
    [this.#queue, this.#head, this.#failed] = [this.#failed.concat(this.waiting()), 0, []];
  }
}
