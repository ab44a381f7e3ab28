// Turns what became of one view of a page into an entry: its rows, the pages it leads to, and whether the list goes on.
import type { Batch } from '../plan/batch.ts';
import { digestOf } from '../run/digests.ts';
import type { PageReport } from '../run/run.ts';
import { numberAfter, withParameter } from '../addresses.ts';
import type {
  CrawlPlan,
  AddResult,
  PageIssue,
  RecordMerger,
  PageResult,
  PageType,
  Visit,
} from '../run/crawl-plan.ts';
import { visitDigest, type Frontier, type StepEvent } from './frontier.ts';
import type { HostPolicy } from './host-policy.ts';

export interface CrawlContext {
  course: CrawlPlan;
  frontier: Frontier;
  ledger: RecordMerger;
  policy: HostPolicy;
}

/** A view of a page that was read. */
export interface Seen {
  reading: PageResult;
  /** The page is open in a browser, and can be clicked and scrolled. */
  live?: boolean;
  /** It takes the place of the last saved view, which looks different now. */
  again?: boolean;
  fault?: PageIssue;
}

const LABELS = { next: 'Next', more: 'More', scroll: 'Scrolling' };

const NO_PROGRESS = { code: 'no_progress', doubt: true } as const;

const GAP: PageIssue = {
  code: 'possible_gap',
  message: 'Two views of the list share no row, so some may have been passed over.',
  doubt: true,
};

// Many a lapsed session looks like this, with no form to tell it by.
const DEAD_END: PageIssue = {
  code: 'empty_page',
  message: 'Next led to a page without rows. Check that you are signed in.',
  doubt: true,
};

/** Whether the list goes on only by a click or a scroll. */
export function needsSession({ control }: PageType, reading: PageResult): boolean {
  if (control?.type === 'scroll') return true;
  return reading.control === 'usable' && (control?.type === 'more' || !reading.next.length);
}

export class StepBuilder {
  readonly entry: StepEvent = { kind: 'step', found: [], losses: [], done: true };
  batch: Batch | undefined;
  readonly #stage: PageType;
  readonly #queued = new Set<string>();
  #usualGate: Visit['usualGate'];

  constructor(
    private readonly setting: CrawlContext,
    private readonly visit: Visit,
  ) {
    this.#stage = setting.course.pageTypes.get(visit.stage)!;
    this.#usualGate = visit.usualGate;
  }

  read({ reading, live = false, again, fault: flaw }: Seen): void {
    const { visit, entry } = this;
    const { control, numbering, detectsRepeats: watchful } = this.#stage;
    const { digest, size, next, empty } = reading;
    const wasLedTo = watchful && control?.type === 'next' && (visit.from !== null || visit.step > 0);
    if (wasLedTo && empty && reading.control !== 'usable') return this.failed(DEAD_END);
    this.#usualGate = reading.authPrompt;
    if (flaw) this.fault(flaw);
    if (again) entry.again = true;
    entry.last = { digest, size, next };
    entry.page = { ...this.#report(), ...(empty && { empty }) };
    const grows = !!control && control.type !== 'next';
    if (watchful && !grows && !empty) entry.mark = digestOf([visit.stage, digest]);
    // The last page of a list may equal another by chance. One that leads on again is the same page.
    const suspect = !again && (visit.step > 0 || !!numbering || reading.control === 'usable');
    if (entry.mark && suspect && this.setting.frontier.seen.has(entry.mark)) return this.#repeats(reading);
    if (watchful && numbering && empty && visit.number !== undefined) {
      if (numbering.last !== undefined) return this.#leave([]);
      return this.#stop('the next page was empty');
    }
    const entered = this.setting.ledger.add(visit, reading, grows ? 'overlap' : 'page');
    this.#take(entered, reading);
    if (entry.full) return;
    if (!needsSession(this.#stage, reading)) {
      if (control && !(control.type === 'next' && next.length))
        this.#stop(
          `${LABELS[control.type]} was ${reading.control === 'disabled' ? 'disabled' : 'not on the page'}`,
        );
      return this.#leave(next);
    }
    const grew = entered.rows > 0 || (size ?? 0) > (visit.last?.size ?? 0);
    const fault = this.#barToStepping(live, control!.type === 'more' && visit.step > 0 && !grew && !again);
    if (fault) return this.#cutShort(fault, next);
    entry.done = false;
  }

  /** The browser found nothing more to click or scroll. */
  ended(how: 'end' | 'gone' | 'stuck'): void {
    const label = LABELS[this.#stage.control!.type];
    if (how === 'stuck')
      return this.#cutShort({ ...NO_PROGRESS, retry: true, message: `${label} changed nothing.` });
    this.#stop(how === 'end' ? 'the list was scrolled to its end' : `${label} was gone or disabled`);
    this.#leave(this.visit.last!.next);
  }

  /** The page, or its next view, could not be had. */
  failed(fault: PageIssue, status?: number): void {
    const { visit } = this;
    const { numbering } = this.#stage;
    const probing = visit.number !== undefined && numbering?.last === undefined;
    if (!visit.step) this.entry.page = { ...this.#report(), failed: fault.code };
    if (probing && (status === 404 || status === 410)) {
      this.entry.page = { ...this.#report(), empty: true };
      return this.#stop('the next page did not exist');
    }
    this.fault({ ...fault, ...(probing && { doubt: true }), retry: true });
    this.#stop('a page of the list could not be read');
    // Numbered pages can be reached without the one that failed, as long as their end is known.
    if (this.#stage.detectsRepeats && numbering?.last !== undefined) this.#leave([]);
  }

  fault(fault: PageIssue, url = this.visit.url): void {
    const { id, stage, owner } = this.visit;
    this.entry.losses.push({ branch: owner ?? this.visit.url, ...fault, url, stage, visit: id });
  }

  #cutShort(fault: PageIssue, next = this.visit.last?.next ?? []): void {
    this.fault(fault);
    this.#stop(fault.message.replace(/\.( .*)?$/, ''));
    this.#leave(next);
  }

  #report(): PageReport {
    const { id, from, stage, url, step } = this.visit;
    return { visit: id, from, stage, url, step, rows: 0 };
  }

  #stop(reason: string): void {
    if (this.visit.owner === null) this.entry.stop = reason;
  }

  #take(entered: AddResult, { links }: PageResult): void {
    const { entry } = this;
    this.batch = entered.batch;
    entry.change = entered.change;
    entry.page!.rows = entered.rows;
    if (entered.batch) entry.page!.batch = this.setting.frontier.batches;
    for (const fault of entered.faults) this.fault(fault);
    if (entered.gap) this.fault(GAP);
    for (const link of links) {
      const owner = entered.ownerOf(link.record);
      if (owner === undefined) continue;
      if ('url' in link) this.#queue({ stage: link.stage, url: link.url, owner });
      else this.fault({ code: 'source_error', message: link.fault });
    }
    if (!entered.full) return;
    entry.full = true;
    this.fault({
      code: 'item_limit_exhausted',
      message: 'The limit of records was reached. Raise limits.maxItems.',
    });
  }

  #repeats(reading: PageResult): void {
    const { numbering } = this.#stage;
    if (!numbering && reading.control !== 'usable') return this.#stop('Next was gone or disabled');
    // Many sites show the last page for any higher number. If the second page is the first, the number may do nothing.
    if (numbering && this.visit.from !== 0) return this.#stop('the next page repeated earlier rows');
    this.fault({
      ...NO_PROGRESS,
      message: 'The next page shows rows that were read already. Check the paging.',
    });
    this.#stop('the next page repeated earlier rows');
  }

  #barToStepping(hasSession: boolean, stalled: boolean): PageIssue | undefined {
    const { course, frontier } = this.setting;
    const { type } = this.#stage.control!;
    if (stalled) return { ...NO_PROGRESS, retry: true, message: 'More added no rows.' };
    if (!hasSession)
      return {
        code: 'needs_browser',
        message: `${LABELS[type]} needs a browser. Run this in the extension, or with --headless.`,
        doubt: true,
      };
    if (frontier.clicks + Math.min(this.visit.step, 1) < course.limits.maxClicks) return undefined;
    return {
      code: 'click_limit_exhausted',
      message: 'The limit of clicks was reached. Raise limits.maxClicks.',
    };
  }

  /** Queues the further pages of this stage. */
  #leave(next: readonly string[]): void {
    const { stage, owner } = this.visit;
    for (const url of next) {
      const outcome = this.#queue({ stage, url, owner });
      if (outcome === 'known' && this.#stage.detectsRepeats)
        this.#stop('Next led back to a page that was read already');
      if (outcome === 'barred') this.#stop('the next page may not be opened');
    }
    const { numbering } = this.#stage;
    if (!numbering) return;
    const { name = '', template } = numbering;
    const number = numberAfter(this.visit.url, numbering, this.visit.number);
    if (number === undefined) return this.#stop('the last page was reached');
    const url = template
      ? new URL(template.replaceAll('{page}', String(number)), this.visit.url).href
      : withParameter(this.visit.url, name, number);
    this.#queue({ stage, url, owner, number });
  }

  #queue(target: Pick<Visit, 'stage' | 'url' | 'owner' | 'number'>): 'queued' | 'known' | 'barred' {
    const { frontier, policy } = this.setting;
    const digest = visitDigest(target);
    if (this.#queued.has(digest) || frontier.seen.has(digest)) return 'known';
    this.#queued.add(digest);
    const barred = policy.check(target.url);
    if (barred) {
      this.fault(
        { code: 'source_error', message: barred.reason },
        barred.code === 'credentials' ? undefined : target.url,
      );
      return 'barred';
    }
    const { found } = this.entry;
    found.push({
      ...target,
      id: frontier.discovered + found.length,
      from: this.visit.id,
      usualGate: this.#usualGate,
      step: 0,
    });
    return 'queued';
  }
}
