// Turns what became of one view of a page into a checkpoint: its rows, the pages it leads to, and whether the list goes on.
import type { Batch } from '../plan/batch.ts';
import { digestOf } from '../run/join/digests.ts';
import type { PageReport } from '../run/run.ts';
import { numberAfter, withParameter } from '../addresses.ts';
import type { PageIssue, PageResult, PageType, Visit, DetailLink } from '../run/crawl-plan.ts';
import { visitDigest, type StepEvent } from './frontier.ts';
import type { Added } from '../run/builder.ts';
import { firstPageIssue } from './inputs/proof.ts';
import { type JobContext, type View, countOf, needsTab } from './tab/view.ts';

const LABELS = { next: 'Next', more: 'More', scroll: 'Scrolling' };

const CHANGED: PageIssue = {
  code: 'list_changed',
  message: 'The list changed while it was being read, so the rest of it was left out. Run it again.',
};
const NO_PROGRESS = { code: 'no_progress', doubt: true } as const;

export const GAP: PageIssue = {
  code: 'possible_gap',
  message: 'Two views of the list share no row, so some may have been passed over.',
  doubt: true,
};

export const FULL: PageIssue = {
  code: 'item_limit_exhausted',
  message: 'The limit of records was reached. Raise limits.maxItems.',
};

// Many a lapsed session looks like this, with no form to tell it by.
const DEAD_END: PageIssue = {
  code: 'empty_page',
  message: 'Next led to a page without rows. Check that you are signed in.',
  doubt: true,
};

/** An issue that ends the list, with the few words that say so in the run's last sentence. */
type Stopping = PageIssue & { stop: string };

const stopping = (issue: Omit<PageIssue, 'message'>, stop: string, nextStep = ''): Stopping => ({
  ...issue,
  stop,
  message: `${stop}. ${nextStep}`.trim(),
});

export class StepBuilder {
  readonly event: StepEvent = { kind: 'step', found: [], losses: [], done: true };
  batch: Batch | undefined;
  readonly #pageType: PageType;
  readonly #queued = new Set<string>();
  #usualGate: Visit['usualGate'];

  constructor(
    private readonly context: JobContext,
    private visit: Visit,
  ) {
    this.#pageType = context.plan.pageTypes.get(visit.stage)!;
    this.#usualGate = visit.usualGate;
  }

  read(view: View): void {
    const { result, tab, movedTo, isFirstPage, issue, warning } = view;
    if (movedTo) this.visit = { ...this.visit, url: movedTo };
    const { visit, event } = this;
    const { control, numbering, detectsRepeats } = this.#pageType;
    const { size, next, empty } = result;
    if (issue) this.fault(issue);
    if (this.context.plan.scope !== 'list') {
      event.page = { ...this.#report(), ...(empty && { empty }) };
      return this.#take(this.context.builder.add(visit, result), []);
    }
    const startsInput = this.context.plan.levels.length > 0 && visit.from === null && !visit.step;
    const doubt = startsInput && firstPageIssue(this.context, view);
    if (doubt && doubt.code !== issue?.code) this.fault(doubt);
    const digest = control || detectsRepeats || startsInput ? result.digest : '';
    const wasLedTo =
      detectsRepeats &&
      control?.type === 'next' &&
      visit.owner === null &&
      (visit.from !== null || visit.step > 0);
    if (wasLedTo && empty && result.control !== 'usable') return this.failed(DEAD_END);
    this.#usualGate = result.authPrompt;
    event.count = countOf(result);
    event.last = { digest, size, next };
    event.page = { ...this.#report(), ...(empty && { empty }), ...(isFirstPage && { isFirstPage }) };
    if (warning) event.page.warning = warning;
    if (result.signs?.data) return this.#readData(result);
    const grows = !!control && control.type !== 'next';
    if (detectsRepeats && !grows && !empty)
      event.mark = digestOf([visit.stage, digest, ...(visit.owner === null ? [] : [visit.owner])]);
    // The last page of a list may equal another by chance. One that leads on again is the same page.
    const suspect = visit.step > 0 || !!numbering || result.control === 'usable';
    if (event.mark && suspect && this.context.frontier.seen.has(event.mark)) return this.#repeats(result);
    if (detectsRepeats && numbering && empty && visit.number !== undefined) {
      if (numbering.last !== undefined) return this.#leave([]);
      return this.#stop('the next page was empty');
    }
    const added = this.context.builder.add(visit, result);
    this.#take(added, result.links);
    if (event.full) return;
    if (startsInput && empty && result.control !== 'usable') return this.#stop('the list was empty');
    const swept = result.signs?.grid?.sweep?.end;
    if (swept === 'goes_on' && tab) return void (event.done = false);
    if (swept && control?.type === 'scroll') return this.#stop('the list was scrolled to its end');
    // Asking for the page after the last is only a way to find the end, and some sites answer it with page 1.
    if (numbering && detectsRepeats && result.signs?.pager?.isAtEnd)
      return this.#stop('the last page was reached');
    if (!needsTab(this.#pageType, result)) {
      if (control && !(control.type === 'next' && next.length))
        this.#stop(
          `${LABELS[control.type]} was ${result.control === 'disabled' ? 'disabled' : 'not on the page'}`,
        );
      return this.#leave(next);
    }
    const grew = added.rows > 0 || (size ?? 0) > (visit.last?.size ?? 0);
    const fault = this.#barToStepping(!!tab, control!.type === 'more' && visit.step > 0 && !grew);
    if (fault) return this.#cutShort(fault, next);
    event.done = false;
  }

  #readData(result: PageResult): void {
    this.event.last!.isData = true;
    this.#take(this.context.builder.add(this.visit, result), result.links);
    if (!result.signs!.data!.goesOn) this.#stop('the page’s own data was read to its end');
    else if (!this.event.full) this.event.done = false;
  }

  /** The browser found nothing more to click or scroll. */
  ended(how: 'end' | 'gone' | 'stuck'): void {
    const label = LABELS[this.#pageType.control!.type];
    if (how === 'stuck')
      return this.#cutShort(stopping({ ...NO_PROGRESS, retry: true }, `${label} changed nothing`));
    // The last view showed a usable control, so the report must show that it was tried.
    if (how === 'gone') this.event.page = this.#report();
    this.#stop(how === 'end' ? 'the list was scrolled to its end' : `${label} was gone or disabled`);
    this.#leave(this.visit.last!.next);
  }

  /** The list is no longer what was stored of it, and the run cannot start again. */
  changed(issue = CHANGED): void {
    if (!this.visit.step) this.event.page = { ...this.#report(), failed: issue.code };
    this.fault({ ...issue, ...(this.context.plan.levels.length > 0 && { retry: true }) });
    this.#stop('the list changed while it was being read');
  }

  /** The count keeps changing, however often the run starts again. The rows that can be had are still read. */
  rowsMoved(): void {
    const message =
      "The site's count changed while the list was being read, so a row may have been passed over. Run it again.";
    if (!this.context.frontier.losses.some(({ code }) => code === CHANGED.code))
      this.fault({ code: CHANGED.code, message });
  }

  /** The page, or its next view, could not be had. */
  failed(fault: PageIssue, status?: number): void {
    const { visit } = this;
    const { numbering } = this.#pageType;
    const probing = visit.number !== undefined && numbering?.last === undefined;
    if (!visit.step) this.event.page = { ...this.#report(), failed: fault.code };
    if (probing && (status === 404 || status === 410)) {
      this.event.page = { ...this.#report(), empty: true };
      return this.#stop('the next page did not exist');
    }
    this.fault({ ...fault, ...(probing && { doubt: true }), retry: true });
    this.#stop('a page of the list could not be read');
    // Numbered pages can be reached without the one that failed, as long as their end is known.
    if (this.#pageType.detectsRepeats && numbering?.last !== undefined) this.#leave([]);
  }

  fault(fault: PageIssue, url = this.visit.url): void {
    const { id, stage, owner } = this.visit;
    // The list's count says nothing of the lines of a detail page.
    const isFirm = this.#pageType.isDetailPage && !!this.#pageType.control && !fault.isMild;
    this.event.losses.push({
      branch: owner ?? this.visit.url,
      ...fault,
      ...(isFirm && { doubt: undefined }),
      url,
      stage,
      visit: id,
    });
  }

  #cutShort({ stop, ...fault }: Stopping, next = this.visit.last?.next ?? []): void {
    this.fault(fault);
    this.#stop(stop);
    this.#leave(next);
  }

  #report(): PageReport {
    const { id, from, stage, url, step } = this.visit;
    return { visit: id, from, stage, url, step, rows: 0 };
  }

  #stop(reason: string): void {
    if (this.visit.owner === null) this.event.stop = reason;
  }

  #take(added: Added, links: readonly DetailLink[]): void {
    const { event } = this;
    this.batch = added.batch;
    [event.change, event.state, event.shared] = [added.change, added.state, added.shared];
    event.page!.rows = added.rows;
    if (added.batch) event.page!.batch = this.context.frontier.batches;
    for (const fault of added.faults) this.fault(fault);
    if (added.gap) this.fault(GAP);
    for (const link of links) {
      const owner = added.ownerOf(link.record);
      if (owner === undefined) continue;
      if ('url' in link) this.#queue({ stage: link.stage, url: link.url, owner });
      else this.fault({ code: 'source_error', message: link.fault });
    }
    if (!added.full) return;
    event.full = true;
    this.fault(FULL);
  }

  #repeats(result: PageResult): void {
    const { numbering } = this.#pageType;
    if (!numbering && result.control !== 'usable') return this.#stop('Next was gone or disabled');
    // Many sites show the last page for any higher number. If the second page is the first, the number may do nothing.
    if (numbering && this.visit.from !== 0) return this.#stop('the next page repeated earlier rows');
    this.fault({
      ...NO_PROGRESS,
      message: 'The next page shows rows that were read already. Check the paging.',
    });
    this.#stop('the next page repeated earlier rows');
  }

  #barToStepping(hasTab: boolean, stalled: boolean): Stopping | undefined {
    const { plan, frontier } = this.context;
    const { type } = this.#pageType.control!;
    if (stalled) return stopping({ ...NO_PROGRESS, retry: true }, 'More added no rows');
    if (!hasTab)
      return stopping(
        { code: 'needs_browser', doubt: true },
        `${LABELS[type]} needs a browser`,
        'Run this in the extension, or with --headless.',
      );
    if (frontier.clicks + Math.min(this.visit.step, 1) < plan.limits.maxClicks) return undefined;
    return stopping(
      { code: 'click_limit_exhausted' },
      'The limit of clicks was reached',
      'Raise limits.maxClicks.',
    );
  }

  /** Queues the further pages of this stage. */
  #leave(next: readonly string[]): void {
    const { stage, owner } = this.visit;
    for (const url of next) {
      const outcome = this.#queue({ stage, url, owner });
      if (outcome === 'known' && this.#pageType.detectsRepeats)
        this.#stop('Next led back to a page that was read already');
      if (outcome === 'barred') this.#stop('the next page may not be opened');
    }
    const { numbering } = this.#pageType;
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
    const { frontier, policy } = this.context;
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
    const { found } = this.event;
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
