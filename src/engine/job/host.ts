// All that a crawl needs from the program that runs it. `Shot` is a snapshot in whatever form suits that program.
import type { Action } from '../run/actions.ts';
import type { Batch } from '../plan/batch.ts';
import type { DocumentInput } from '../documents/open.ts';
import type { Control, PageResult } from '../run/crawl-plan.ts';
import type { Checkpoint } from './frontier.ts';
import type { Fetch } from './redirects.ts';

/**
 * - `moved`: it was done, and the page has settled. Its rows may still be to come.
 * - `end`: the container is at its end.
 * - `gone`: the control is no longer there, or is disabled.
 * - `stuck`: the control was clicked, and the page did not change.
 * - `hidden`: the tab is not visible, so it would load nothing. The run pauses.
 */
export type Advance = 'moved' | 'end' | 'gone' | 'stuck' | 'hidden';

export interface Preparation {
  actions: Action[];
  /** A selector to wait for. If it never comes, return all the same: the engine judges the page. */
  ready?: string;
  /** The actions were done once in this run. Do them again only if `ready` is set and does not come without. */
  again: boolean;
}

export interface TabLocation {
  /** Empty where the tab is on a site whose address the host may not know. */
  url: string;
  status?: number;
  retryAfter?: string;
  /** How the last wait for the page ended. */
  calm?: 'settled' | 'changing' | 'loading';
}

/** One page in a browser. If a call throws, as for a closed tab, the page is opened again and brought to its place. */
export interface Session<Shot> {
  /** Asked before the page is touched or read. */
  where(): Promise<TabLocation>;
  /** Returns why an action could not be done, if one could not. */
  prepare(preparation: Preparation): Promise<string | undefined>;
  snapshot(): Promise<Shot>;
  /**
   * Clicks the first usable match once, or scrolls the container of the rows by a little less than one screen,
   * so that two views always share a row.
   */
  advance(control: Control): Promise<Advance>;
  /**
   * Waits a moment, or until the page differs from its last snapshot and has settled. False once the page was
   * last opened, clicked or scrolled `patienceMs` ago. Absent where nothing comes late.
   */
  awaitChange?(patienceMs: number): Promise<boolean>;
  /** How the site turned down a request of the page's scripts, if it did. */
  refusal?(): Promise<TabLocation | undefined>;
  close(): Promise<void>;
}

export type Source<Shot> = { document: DocumentInput } | { shot: Shot };

export interface Step<Shot> {
  entry: Checkpoint;
  batch?: Batch;
  /** The very object that `read` was given for the batch. Absent if an earlier step brought it. */
  source?: Source<Shot>;
}

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Rejects when the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export interface CrawlHost<Shot> extends Clock {
  fetch: Fetch;
  /** Absent where there is no browser. */
  open?(url: string, signal: AbortSignal): Promise<Session<Shot>>;
  /** Runs `readStage`, here or in a Worker. */
  read(stage: string, source: Source<Shot>): Promise<PageResult>;
  /**
   * Stores the entry and its batch together or not at all. If this throws, the crawl is over: make a new one
   * from the entries that were stored.
   */
  save(step: Step<Shot>): Promise<void>;
}

export interface Pause {
  reason: 'login' | 'challenge' | 'elsewhere' | 'hidden' | 'rate_limit' | 'asked';
  message: string;
  /** With `elsewhere`: the address that was not opened or read, if it is known. */
  leadsTo?: string;
  /** The page that the run goes on from. */
  url: string;
}
