// What the service worker asks of the engine. The offscreen document passes it on to a Worker.
import type { DefinitionSummary } from '../model/registry.ts';
import type { Queue } from './calls/table.ts';
import type { WorkerCalls } from './calls/worker.ts';
import type { CommandResult, ParserRequest } from './command.ts';
import type { CrawlEngineCalls, CrawlHostCalls } from './crawl.ts';
import type { FrameSnapshot, PageState } from './page.ts';
import type { Result } from '../model/result.ts';

export interface CapturedFrame extends FrameSnapshot {
  frameId: number;
  /** The element that shows this frame: an index into the tab's reading, and a position there. */
  owner?: { frame: number; position: number };
}

/** The top frame first, and each frame after its parent. */
export type TabSnapshot = [CapturedFrame, ...CapturedFrame[]];

export interface ParserJob {
  request: ParserRequest;
  /** Absent for an optional definition that is not in the cache. */
  definition?: DefinitionSummary;
}

export interface Evaluation {
  commandId: string;
  /** See `Receipt`. */
  fingerprint: string;
  reading: TabSnapshot;
  jobs: ParserJob[];
  standing: PageState;
  /** With `polling`, the page ahead of the last action, if there was one. */
  before?: TabSnapshot;
  /** Whether a page that lacks a definition's `ready` element may be read again later. */
  canWait: boolean;
}

export interface EngineCalls extends WorkerCalls, CrawlEngineCalls {
  /** Extracts, and stores the snapshot, the batches and the command's receipt in one transaction. */
  evaluate(request: Evaluation): CommandResult | 'not_ready';
  /** `acted` says that the definition's steps were taken, so that it is too late for them to bring the rows. */
  isWall(request: { reading: TabSnapshot; definition: DefinitionSummary; acted: boolean }): boolean;
}

export interface OffscreenCalls extends CrawlHostCalls {
  /** Runs an engine call, and ends the Worker if it takes longer than `limitMs`. */
  run(request: { name: keyof EngineCalls; request: unknown; limitMs: number; queue: Queue }): unknown;
  /** Wakes the service worker when this Web Lock comes free, which it also does when its holder is killed. */
  wakeAfter(request: { lock: string }): void;
}

/** Tagged, because libraries in the Worker post messages of their own. */
export interface WorkerAnswer {
  answer: Result<unknown>;
}
