/**
 * A crawl runs in the offscreen document, which outlives the service worker and has no API for tabs or hosts:
 *
 *   panel ── CrawlCalls ──▶ service worker ── steer ──▶ offscreen document (the engine's `Crawl`) ▶ Worker
 *                                 ▲──────────── BrowserCalls ────────────┘
 *
 * Each of the `BrowserCalls` may be sent again, so a service worker that is killed costs the run nothing.
 */
import type { Pace } from '../engine/job/retry.ts';
import type { PageResult } from '../engine/run/crawl-plan.ts';
import type { TabLocation, Source } from '../engine/job/host.ts';
import type { Answer } from '../engine/job/redirects.ts';
import type { Action } from '../engine/run/actions.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import type { CrawlSettings } from '../model/run-header.ts';
import type { TabSnapshot } from './engine.ts';
import type { SnapshotRef, Scrolled } from './page.ts';

export interface CrawlRequest extends Partial<Pace> {
  /** Chosen by the sender. The same id again starts nothing. */
  runId: string;
  definition: Identity;
  /** The tab to start from. A list that needs scrolling is scrolled there, and any other leaves it alone. */
  tabId?: number;
  /** Where to start, in place of the definition's `url` and the tab's address. */
  url?: string;
  /** The longest wait on a page. */
  waitMs?: number;
}

export interface Steering {
  runId: string;
  /** `skip` gives up the page that the run is paused at. `retry` visits the failed pages alone. */
  move: 'pause' | 'resume' | 'skip' | 'retry' | 'stop';
  /** With `resume`: an address whose host the user has granted, and allows for this run. */
  allow?: string;
}

/** Held while a run is at work, so that one whose document has died can be told from it. */
export const crawlLock = (runId: string): string => `crawl:${runId}`;

export interface CrawlHostCalls {
  startCrawl(request: { runId: string; definition: DefinitionSummary; settings: CrawlSettings }): void;
  steerCrawl(request: Steering & { definition: DefinitionSummary }): void;
}

/** A node of a tab's reading. */
export interface NodeRef {
  frame: number;
  position: number;
}

/** A node that the content script of that frame holds. */
export interface LiveNodeRef {
  frameId: number;
  reading: SnapshotRef;
  position: number;
}

export interface CrawlEngineCalls {
  /** `snapshot`, and for a PDF the `original`, are stored for the batch. */
  readStage(request: { definition: DefinitionSummary; stage: string; source: Source<TabSnapshot> }): {
    reading: PageResult;
    snapshot: Blob;
    original?: Blob;
  };
  /** The first usable match of a Next or More selector. */
  findControl(request: { reading: TabSnapshot; selector: string }): NodeRef | null;
  /** The element that the selector names, or else the one that holds the rows of the list. */
  findList(request: {
    reading: TabSnapshot;
    definition: DefinitionSummary;
    selector?: string;
  }): NodeRef | null;
}

/** A tab of a run, the hosts that it may be read on, and the longest wait. */
export interface InTab {
  tabId: number;
  hosts: string[];
  waitMs: number;
}

export interface NavigationResult extends TabLocation {
  /** The tab shows a file, or has not moved because the answer was a download. */
  isFile?: true;
}

export interface BrowserCalls {
  /** One GET with the user's cookies. Null if the site is not granted, and nothing was sent. */
  fetch(request: { url: string }): (Omit<Answer, 'bytes'> & { body: Blob }) | null;
  /** A blank tab behind the others. */
  openTab(request: { sites?: string[] }): number;
  /** Closes a tab of our own, and takes everything of ours out of the user's. */
  leaveTab(request: { tabId: number; close: boolean }): void;
  /** Empty if the tab is on a site that is not granted. */
  addressOf(request: { tabId: number }): string;
  /** Null if the site is not granted, and the tab was not moved. */
  visit(request: InTab & { url: string }): NavigationResult | null;
  /** With `changeMs`, first waits at most so long for the page to differ from its last reading. */
  settle(request: InTab & { changeMs?: number }): NavigationResult;
  read(request: { tabId: number; hold: boolean }): TabSnapshot;
  /** A command with an action and no definition. */
  act(request: { id: string; tabId: number; action: Action; waitMs: number }): void;
  /** False if the element is no longer there, and this call did not click it. */
  click(request: { tabId: number; step: string; target: LiveNodeRef }): boolean;
  /** `list` is needed once for each document. */
  scroll(request: {
    tabId: number;
    frameId: number;
    step: string;
    list?: LiveNodeRef;
    rewind: boolean;
  }): Scrolled;
  /** See `PageCalls`. */
  refusedStatus(request: { tabId: number }): number | null;
  /** Whether, within some seconds, the tab was shown, or any tab loaded one of the addresses. */
  awaitUser(request: { tabId: number } | { urls: string[] }): boolean;
}
