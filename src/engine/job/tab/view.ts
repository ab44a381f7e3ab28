// One view of a page, and the judging of whether it is the page that was asked for.
import type { Origin } from '../../plan/extract.ts';
import type { Page } from '../../plan/page.ts';
import type { Action } from '../../run/actions.ts';
import type { RunBuilder } from '../../run/builder.ts';
import type { PageIssue, PageResult, PageType, RunPlan, Visit } from '../../run/crawl-plan.ts';
import { readPage } from '../../run/read-page.ts';
import type { ChoicesEvent, Frontier } from '../frontier.ts';
import type { InputQueue } from '../inputs/queue.ts';
import type { HostPolicy } from '../requests/host-policy.ts';
import type { JobHost, LoadedPage, TabView } from '../host.ts';
import type { Retrier, Setback } from '../requests/retry.ts';

/** How the caller wants the inputs read. */
export interface ReadOptions {
  /** Applied in place of the definition's own actions. */
  actions?: Action[];
  /** Further selectors to wait for, of other definitions that will read the same view. */
  ready?: string[];
  /** A person is looking at the page, and means it as it is, even if it is an error or a sign-in form. */
  attended?: boolean;
  origin?: Partial<Pick<Origin, 'sourceId' | 'observedAt'>>;
}

/** What the parts of one job share. */
export interface JobContext {
  plan: RunPlan;
  host: JobHost;
  policy: HostPolicy;
  retrier: Retrier;
  options: ReadOptions;
  inputs: InputQueue;
  /** Those of the input in hand. */
  readonly frontier: Frontier;
  readonly builder: RunBuilder;
}

export interface View {
  result: PageResult;
  /** The snapshot and its evaluation. They are let go once the view is saved. */
  source?: { loaded: LoadedPage; page: Page };
  /** How the tab stood, if the view is of one. Only then can the page be clicked and scrolled. */
  tab?: Omit<TabView, 'page'>;
  /** The list's first page, where the input showed a later one. */
  movedTo?: string;
  /** Its Previous was clicked and led nowhere. */
  isFirstPage?: true;
  issue?: PageIssue;
  warning?: string;
}

/**
 * - `ended`: the tab found nothing more to click or scroll.
 * - `changed`: the list is no longer what was stored of it, and `issue` may say how.
 * - `choices`: the options of the next level, for an input that has yet to be told them.
 */
export type Loaded =
  | View
  | Setback
  | { ended: 'end' | 'gone' | 'stuck' }
  | { changed: true; issue?: PageIssue }
  | { choices: string[]; found?: ChoicesEvent['found'] };

export const isView = (loaded: Loaded): loaded is View => 'result' in loaded;

export function evaluateView({ plan, host, options }: JobContext, visit: Visit, loaded: LoadedPage): View {
  const origin = {
    sourceId: options.origin?.sourceId ?? plan.definition.ref.parser_id,
    sourceVersion: loaded.hash,
    observedAt: options.origin?.observedAt ?? new Date(host.now()),
  };
  const { result, page } = host.guard(() =>
    readPage(plan, visit.stage, loaded.tree, origin, loaded.document),
  );
  return { result, source: { loaded, page } };
}

/** The count of the whole list that a view gives: by the definition, or else as the page states it. */
export const countOf = ({ count, signs }: PageResult): number | undefined =>
  typeof count === 'number' ? count : signs?.count?.total;

/** Whether the list goes on only by a click or a scroll. */
export function needsTab({ control }: PageType, result: PageResult): boolean {
  if (control?.type === 'scroll') return true;
  return result.control === 'usable' && (control?.type === 'more' || !result.next.length);
}
