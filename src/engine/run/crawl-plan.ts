// A crawl plan is what a definition compiles to for crawling: its kinds of page, and how each leads to the next.
import type { Action } from './actions.ts';
import type { Batch, Column, Fact } from '../plan/batch.ts';
import type { JoinMode } from './join/join.ts';
import type { Page } from '../plan/page.ts';
import type { Plan } from '../plan/plan.ts';
import type { Coverage, Issue } from './run.ts';
import type { AuthPrompt } from '../signs/auth-prompt.ts';
import type { ControlLinks } from '../signs/controls.ts';
import type { StatedBalances } from '../signs/balances.ts';
import type { Filters } from '../signs/filters.ts';
import type { Signs } from '../signs/signs.ts';
import type { DataSource } from '../tree/data-view.ts';
import type { Definition } from './definition.ts';
import type { Level } from './for-each.ts';

export interface CrawlLimits {
  maxPages: number;
  /** Clicks and scrolls in the whole run. */
  maxClicks: number;
  maxItems: number;
  maxDurationSeconds: number;
  /** Attempts for each page, the first included. */
  maxRetries: number;
}

export const DEFAULT_LIMITS: CrawlLimits = {
  maxPages: 10_000,
  maxClicks: 10_000,
  maxItems: 1_000_000,
  maxDurationSeconds: Infinity,
  maxRetries: 4,
};

/** How a list goes on. `selector` names what is clicked or scrolled; without it, that is found on each page. */
export interface PagingControl {
  type: 'next' | 'more' | 'scroll';
  selector?: string;
}

/** Pages told apart by a number: in the query parameter `name`, or at `{page}` in `template`. */
export interface Numbering {
  name?: string;
  template?: string;
  first: number;
  step: number;
  last?: number;
}

/** From a record of the page to a page about it. `fault` says why no address could be made. */
export type DetailLink = { record: string; stage: string } & ({ url: string } | { fault: string });

/** A crawl config's record as one page gave it. */
export interface RawRecord {
  id: string;
  key: string;
  type: string;
  parentKey: string | null;
  fields: Record<string, string | number | boolean | null>;
  location: string;
}

/** What a page tells besides its rows. */
export interface PageLinks {
  links: DetailLink[];
  /** The addresses of further pages of the same stage. */
  next: string[];
  control?: ControlLinks['control'];
  /** The position of the usable control. */
  target?: number;
  /** How many items the page shows, where its growth is judged by that. */
  size?: number;
  /** How many records the page says there are in all. */
  count?: number | 'invalid';
  sightings?: RawRecord[];
}

export interface PageResult extends PageLinks {
  batch: Batch;
  /** Absent where they are not looked for, as on a detail page. */
  signs?: Signs;
  balances?: StatedBalances;
  filters?: Filters;
  /** The values must stay as they are read, since a bundle of version 1 is being checked. */
  isVersion1?: boolean;
  /** Some of the page's text was recognised in a picture. */
  isRecognised?: boolean;
  /** By field, the value of the heading that is open at the page's end. */
  openHeadings?: [field: string, fact: Fact | null][];
  /** How many rows before its own the view leaves out, because the run has them. */
  omittedRows?: number;
  /** Equal for two views of the same rows. */
  digest: string;
  empty: boolean;
  /** What was looked for and is nowhere on a web page. Its scripts may add it. */
  missing: string[];
  /** It has a sign-in form or a challenge. */
  authPrompt?: AuthPrompt;
  /** Expected content is missing, so a sign-in form here means that we are signed out. */
  lacksContent: boolean;
}

export interface PageType {
  id: string;
  plan: Pick<Plan, 'fields' | 'records' | 'precondition' | 'checks'>;
  /** `auto` renders, and fetches only where that has proved to give the same rows. */
  render: 'http' | 'browser' | 'auto';
  actions?: Action[];
  ready?: string;
  control?: PagingControl;
  numbering?: Numbering;
  /** Its one top-level record stands for the record that led here, and adds to it. */
  isDetailPage?: boolean;
  /** The definition says that one page of this detail page's list is all that is wanted. */
  isOnePageWanted?: boolean;
  /** A page that repeats the rows of an earlier one ends the list, and an empty one inside it is a fault. */
  detectsRepeats?: boolean;
  findLinks: (page: Page, result: Pick<Batch, 'facts' | 'records'>, source: () => string) => PageLinks;
}

export interface Visit {
  id: number;
  from: number | null;
  stage: string;
  url: string;
  /** The run's id of the record that led here. */
  owner: string | null;
  /** The page's number, where the stage has a numbering and this is not its first page. */
  number?: number;
  /** A prompt that also stood beside the rows of the page that led here, and so is a part of the site's layout. */
  usualGate?: AuthPrompt;
  /** For an input that is added to a run of earlier ones: how its rows relate to theirs. */
  join?: JoinMode;
  /** How many views of it are saved. */
  step: number;
  /** The last of those views. */
  last?: Pick<PageResult, 'digest' | 'size' | 'next'> & { isData?: true };
}

export type PageIssue = Pick<Issue, 'code' | 'message' | 'branch' | 'attempts'> & {
  /** Rows may or may not be missing. A count that agrees lifts the issue. */
  doubt?: true;
  /** Nothing shows a fault, so the run is only Unverified for it. */
  isMild?: true;
  /** Visiting the page again may help. */
  retry?: true;
};

export interface AddResult {
  batch?: Batch;
  /** JSON. `RecordMerger.apply` takes it when a run is resumed. */
  change: unknown;
  rows: number;
  /** The run's id for a record of the page, if that record's links are to be followed. */
  ownerOf(id: string): string | undefined;
  faults: PageIssue[];
  /** The view shares no row with the one before. */
  gap?: boolean;
  /** The limit of records was passed. */
  full?: boolean;
}

export interface CoverageCheck {
  coverage: Coverage;
  warnings: string[];
  /** The coverage puts doubts about the traversal to rest. */
  countConfirmed: boolean;
  /** The definition names a count that no page had. */
  countMissing?: boolean;
  doubts?: Issue[];
}

/** Decides which records are new to the run, and whether they are all there. It keeps no rows. */
export interface RecordMerger {
  add(visit: Visit, reading: PageResult, mode: JoinMode): AddResult;
  apply(change: unknown): void;
  checkCoverage(startUrl: string): CoverageCheck;
}

export interface CrawlPlan {
  url?: string;
  allowedHosts: string[];
  start: string;
  pageTypes: ReadonlyMap<string, PageType>;
  /** Those of all stages. */
  columns: Column[];
  limits: CrawlLimits;
  /** The links that it opens, in words. */
  follows: string[];
  /** The definition says that one page is all that is wanted. */
  isOnePageWanted?: boolean;
  forEach?: Level[];
  /** What is known of the page's own data. False keeps the run to the drawn rows. */
  data?: DataSource | false;
  newMerger(this: void, scope: RunScope): RecordMerger;
}

/**
 * How far a run goes from its inputs.
 * - `list`: through all the pages that the definition leads to.
 * - `page`: nowhere. Its one input is read, and the verdict names what is left.
 * - `recording`: nowhere, but the user adds further inputs.
 */
export type RunScope = 'list' | 'page' | 'recording';

export interface RunPlan extends CrawlPlan {
  definition: Definition;
  scope: RunScope;
  /** Those of `forEach` that this run goes through, with the caller's lists in them. */
  levels: Level[];
  /** The inputs are views of one list: they have no column, and a row that several show is kept once. */
  isJoined: boolean;
}
