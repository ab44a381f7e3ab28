// All that a job needs from the program that runs it: pages, time, and a place for its checkpoints.
import type { DocumentInput } from '../documents/open.ts';
import type { Watchdog } from '../limits.ts';
import type { Batch } from '../plan/batch.ts';
import type { Action } from '../run/actions.ts';
import type { Snapshot } from '../tree/snapshot.ts';
import type { Tree } from '../tree/tree.ts';
import type { Checkpoint } from './frontier.ts';
import type { Fetch } from './requests/redirects.ts';

/** A snapshot that is ready to be evaluated. */
export interface LoadedPage {
  tree: Tree;
  /** The batch's `sourceVersion`. */
  hash: string;
  /** What the tree was read from, if that was a file or a fetched page. */
  document?: DocumentInput;
}

/** Each step ends with one view of the page. A position is that of a node in the tab's last view. */
export type TabStep =
  /** The page as it stands, once it has loaded. */
  | { type: 'read' }
  /** With `isEarly`, a page whose scripts have nothing left to do is read as soon as it is `drawn`. */
  | { type: 'load'; url: string; isEarly?: boolean }
  /** In a page that has been used, a click is left out if its element is gone and all of `doneIfShown` are there. */
  | { type: 'act'; actions: Action[]; doneIfShown: string[] }
  /**
   * Answers as soon as the element at `list` has been redrawn. With `option`, that is chosen in the `select` at `target`.
   * The rows at `stored` may be left out of the views that follow, up to the next `read`.
   */
  | { type: 'click'; target: number; list: number; option?: string; stored?: number[] }
  /** Scrolls the box around `list` by a little less than one screen, so that two views always share a row. */
  | { type: 'scroll'; list: number; rewind?: boolean; stored?: number[] }
  /**
   * Scrolls through the grid at `grid` in both directions, and back to where it was. The view has its first `rows`
   * rows or, with `goOn`, the next so many. Later steps still name nodes of the view before. With `from`, it
   * begins at that share of the way down.
   */
  | { type: 'sweep'; grid: number; rows: number; goOn: boolean; mayGrow: boolean; from?: number }
  /** Waits at most so long for the page to differ from its last view, and then for it to settle. */
  | { type: 'wait'; ms: number };

/**
 * How the page stood when it was read.
 * - `drawn`: it had drawn something new and had nothing under way, but was not given time to settle.
 * - `changing`: its content would not keep still.
 * - `polling`: it had loaded, and a request of its scripts was open, as a long poll always is.
 * - `loading`: the page itself had not arrived.
 */
export type PageState = 'settled' | 'drawn' | 'changing' | 'polling' | 'loading';

export interface TabLocation {
  /** Empty where the tab is on a site whose address the host may not know. */
  url: string;
  status?: number;
  retryAfter?: string;
}

export interface TabView extends TabLocation {
  /** Absent where the tab may not be read. */
  page?: LoadedPage;
  state: PageState;
  /** Differs once the page, or a frame of it, has been loaded anew. */
  documentId?: string;
  /**
   * - `missed`: the step's element had left the page, and nothing was done.
   * - `no_effect`: the last action changed nothing.
   * - `end`: the box could not be scrolled further.
   * - `hidden`: the tab is not visible, so scrolling would load nothing.
   */
  outcome?: 'missed' | 'no_effect' | 'end' | 'hidden';
  /** The user has used a control of the page since the run began to step through it. */
  userActed?: boolean;
  /** The step made the page ask its site for something. */
  requested?: boolean;
  /** The status with which the site turned down a request of the page's scripts, if it has not answered it since. */
  refusedStatus?: number;
}

/** Stand in for the status of a request that was redirected, and of one that got no answer. */
export const [REDIRECTED, UNANSWERED] = [300, 0];

/** A request that a page has made for JSON. */
export interface PageRequest {
  url: string;
  /** The bytes of its answer, where the browser tells. */
  size?: number;
  /** These are known of a request that was watched. Its answer has been kept. */
  id?: number;
  method?: string;
}

/** The page's own data. The page can forge it, as it can its text. Its headers never leave the page. */
export interface PageData {
  requests(): Promise<{ requests: PageRequest[]; timeZone?: string }>;
  /** The kept answer, or that to a GET with the page's own authorisation. Nothing, if it is not of the given size. */
  read(request: PageRequest): Promise<{ text: string } | 'refused' | undefined>;
  open(snapshot: Snapshot): Promise<LoadedPage>;
}

/** One page in a browser. If a step throws, as for a closed tab, the page is opened again and brought to its place. */
export interface Tab {
  /** The longest wait for the page. It is 0 where nothing comes late. */
  readonly waitMs: number;
  /** The user's own tab may hold a filter or a sign-in that its address does not give again. */
  readonly isUsers: boolean;
  step(step: TabStep): Promise<TabView>;
  readonly data?: PageData;
  /** Hands the tab back, or closes one that was opened for the job. */
  close(): Promise<void>;
}

/** Where a run starts: an address, a tab, or a page that is at hand already, such as a file. */
export interface Input {
  url: string;
  /** A tab that shows the address, and is read as it stands. */
  tab?: Tab;
  /** The first view, where the caller has it. */
  view?: TabView;
}

export interface SavedStep {
  checkpoint: Checkpoint;
  batch?: Batch;
  /** The page of the batch. Absent if an earlier step brought it. */
  page?: LoadedPage;
}

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Rejects when the signal aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export interface JobHost extends Clock {
  /** Absent where the job may request nothing. */
  fetch?: Fetch;
  /** A blank tab. Absent where there is no browser. `visible` is asked for a list that is scrolled. */
  openTab?(options: { visible: boolean }): Promise<Tab>;
  openDocument(this: void, document: DocumentInput): Promise<LoadedPage>;
  /** Ends an evaluation that runs past its limit. */
  guard: Watchdog;
  /**
   * Stores the checkpoint and its batch together or not at all. A `restart` drops the rows stored so far. If this
   * throws, the job is over: make a new one from the checkpoints that were stored.
   */
  save(step: SavedStep): Promise<void>;
}

export interface Pause {
  reason: 'login' | 'challenge' | 'elsewhere' | 'hidden' | 'rate_limit' | 'user_acted' | 'asked';
  /** What has happened, and then what to do about it. */
  message: string;
  /** The first half of the message. */
  cause?: string;
  /** With `elsewhere`: the address that was not opened or read, if it is known. */
  leadsTo?: string;
  /** With `login` or `challenge`: the address that asked, if it is known. */
  askedAt?: string;
  /** The page that the run goes on from. */
  url: string;
}
