/**
 * Every run is made by the engine's `Job`, in a Worker of the offscreen document. That outlives the service worker,
 * but has no API for tabs or sites, so it asks the service worker for those:
 *
 *   panel ──▶ service worker ── JobCalls ──▶ offscreen document ──▶ job Worker
 *                   ▲──────────── BrowserCalls ────────┴───────────────┘
 *
 * Each of the `BrowserCalls` may be sent again, so a service worker that is killed costs a run nothing.
 */
import type { PageRequest, TabStep, TabView } from '../engine/job/host.ts';
import type { Answer } from '../engine/job/requests/redirects.ts';
import type { Action } from '../engine/run/actions.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import type { Result } from '../model/result.ts';
import type { CrawlSettings } from '../model/run-header.ts';
import type { Command, CommandResult, ParserRequest } from './command.ts';
import type { Steering } from './crawl.ts';
import type { TabSnapshot } from './engine.ts';
import type { SnapshotRef } from './page.ts';
import type { Envelope } from './rpc.ts';

export interface ParserJob {
  request: ParserRequest;
  /** Absent for an optional definition that is not in the cache. */
  definition?: DefinitionSummary;
}

/** A command that has passed its preflight. */
export interface CommandJob {
  command: Command;
  /** See `Receipt`. */
  fingerprint: string;
  jobs: ParserJob[];
  actions: Action[];
  /** The address that the tab shows, or is to be opened at. */
  url: string;
  /** The page as it stands, where nothing has to be done first. It saves the Worker a call. */
  first?: StepAnswer;
}

export interface JobCalls {
  /** Stores the runs and the command's receipt in one transaction. */
  runCommand(request: CommandJob): CommandResult;
  /** Reads `first` as the command would, and stores nothing. The next command uses the rows if its page is the same. */
  readAhead(request: CommandJob): void;
  stopCommand(request: { id: string }): void;
  /** Answers as soon as the run is stored and under way. */
  startCrawl(request: { runId: string; definition: DefinitionSummary; settings: CrawlSettings }): void;
  steerCrawl(request: Steering & { definition: DefinitionSummary }): void;
}

/** Nodes that the content script of one frame holds. */
export interface LiveNodeRef {
  frameId: number;
  snapshot: SnapshotRef;
  position: number;
}

/** A `TabStep`, with its positions turned into those of the frames. */
export type LiveStep =
  | Exclude<TabStep, { type: 'click' | 'scroll' | 'sweep' }>
  | (Omit<Extract<TabStep, { type: 'sweep' }>, 'grid'> & { grid: LiveNodeRef })
  | { type: 'click'; target: LiveNodeRef; list: LiveNodeRef; option?: string; stored?: number[] }
  | { type: 'scroll'; list: LiveNodeRef; rewind?: boolean; stored?: number[] };

export interface StepRequest {
  /** The same id again does nothing to the page a second time. */
  id: string;
  tabId: number;
  /** The tab is neither touched nor read on any other host. */
  hosts: string[];
  /** The longest wait for the page. */
  waitMs: number;
  /** Keeps the live nodes of the snapshot, for a next step that names one. */
  hold: boolean;
  step: LiveStep;
}

export interface StepAnswer extends Omit<TabView, 'page'> {
  snapshot?: TabSnapshot;
  /** The tab shows a file, or has not moved because the answer was a download. */
  isFile?: true;
}

/** The text of a response. Null if it cannot be had as the page got it. */
export type DataAnswer = Blob | 'refused' | null;

export interface BrowserCalls {
  /** The requests for JSON that the tab's page has made. None, if the tab is not on one of the hosts. */
  pageRequests(request: { tabId: number; hosts: string[] }): { requests: PageRequest[]; timeZone?: string };
  pageAnswer(request: { tabId: number; hosts: string[]; request: PageRequest }): DataAnswer;
  /** One GET with the user's cookies. Null if the site is not granted, and nothing was sent. */
  fetch(request: { url: string }): (Omit<Answer, 'bytes'> & { body: Blob }) | null;
  /** A blank tab. The same id again gives the same tab while that is open. */
  openTab(request: { id: string; sites?: string[]; visible: boolean }): number;
  /** Closes a tab of our own, or takes everything of ours out of the user's. */
  leaveTab(request: { tabId: number; close: boolean }): void;
  /** Empty if the tab is gone, or on a site that is not granted. */
  tabUrl(request: { tabId: number }): string;
  /** Takes one step, waits for the page, and reads it. Null if a site to load is not granted. */
  step(request: StepRequest): StepAnswer | null;
  /** Whether, within some seconds, the tab was shown, or any tab loaded one of the addresses. */
  awaitUser(request: { tabId: number } | { urls: string[] }): boolean;
}

/** Between the offscreen document and a job Worker, in both directions. Libraries in the Worker post messages without `job`. */
export type JobMessage =
  | { job: 'call'; id: number; envelope: Envelope }
  | { job: 'answer'; id: number; result: Result<unknown> }
  /** The Worker has begun work that must end within `limitMs`. Without that key, it has ended. */
  | { job: 'limit'; id: number; limitMs?: number };

/** The longest wait for a page, unless a command asks for a shorter one. */
export const PAGE_WAIT_MS = 15_000;

/** Both ends make calls and answer them. */
export class JobPort {
  readonly #waiting = new Map<number, (result: Result<unknown>) => void>();
  #calls = 0;

  constructor(
    private readonly post: (message: JobMessage) => void,
    private readonly answer: (envelope: Envelope) => Promise<Result<unknown>>,
  ) {}

  call(envelope: Envelope): Promise<Result<unknown>> {
    const id = this.#calls++;
    this.post({ job: 'call', id, envelope });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  receive(message: JobMessage): void {
    const { id } = message;
    if (message.job === 'call')
      void this.answer(message.envelope).then((result) => this.post({ job: 'answer', id, result }));
    if (message.job !== 'answer') return;
    this.#waiting.get(id)?.(message.result);
    this.#waiting.delete(id);
  }

  /** Ends every call that is waiting. */
  abandon(result: Result<unknown>): void {
    for (const resolve of this.#waiting.values()) resolve(result);
    this.#waiting.clear();
  }
}
