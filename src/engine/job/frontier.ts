// Where a crawl stands. It changes only by entries, so applying the saved ones again gives the same place.
import { digestOf, DigestSet } from '../run/digests.ts';
import type { PageReport, Issue } from '../run/run.ts';
import type { PageIssue, Visit } from '../run/crawl-plan.ts';

export type VisitIssue = Issue & PageIssue & { visit: number };

/** What one step did to the first waiting visit. */
export interface StepEvent {
  kind: 'step';
  page?: PageReport;
  /** The ledger's. */
  change?: unknown;
  /** The digest of a page's rows, to know them if they come again. */
  mark?: string;
  found: Visit[];
  losses: VisitIssue[];
  /** The view that was read, if the visit has or may have more. */
  last?: Visit['last'];
  /** That view took the place of the one before. */
  again?: true;
  done: boolean;
  /** Why the list ends here. */
  stop?: string;
  /** The limit of records was passed, which ends the run. */
  full?: boolean;
}

export type CrawlEvent =
  { kind: 'start'; url: string; stage: string; definitionHash: string } | { kind: 'retry' } | StepEvent;

/** JSON, of a size that depends on its step alone. */
export type Checkpoint = CrawlEvent & { entryVersion: 1; elapsedMs: number };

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
  elapsedMs = 0;
  full = false;
  stop: string | undefined;
  pages: PageReport[] = [];
  losses: VisitIssue[] = [];
  readonly seen = new DigestSet();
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

  apply(entry: Checkpoint): void {
    this.elapsedMs = entry.elapsedMs;
    if (entry.kind === 'step') return this.#step(entry);
    if (entry.kind === 'retry') return this.#retry();
    this.startUrl = entry.url;
    this.#add({ id: 0, from: null, stage: entry.stage, url: entry.url, owner: null, step: 0 });
  }

  #add(visit: Visit): void {
    this.seen.add(visitDigest(visit));
    this.#queue.push(visit);
    this.discovered++;
  }

  #step({ page, mark, found, losses, last, again, done, stop, full }: StepEvent): void {
    const before = this.#queue[this.#head]!;
    const visit = last ? { ...before, step: before.step + (again ? 0 : 1), last } : before;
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
