// What the service worker asks of the engine. The offscreen document passes it on to a Worker.
import type { Batch, Identity } from '../engine/plan/batch.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import type { AuthoringEngineCalls } from './authoring.ts';
import type { BundleEngineCalls } from './bundles.ts';
import type { CommandResult, ParserRequest } from './command.ts';
import type { DocumentEngineCalls } from './documents.ts';
import type { HistoryEngineCalls } from './history.ts';
import type { CrawlEngineCalls, CrawlHostCalls } from './crawl.ts';
import type { FrameSnapshot, Mark, PageState } from './page.ts';
import type { EvidenceRequest, ExportRequest } from './panel.ts';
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

export interface EngineCalls
  extends
    AuthoringEngineCalls<TabSnapshot>,
    BundleEngineCalls,
    CrawlEngineCalls,
    DocumentEngineCalls,
    HistoryEngineCalls {
  compile(request: { text: string; name?: string; identity?: Identity }): DefinitionSummary;
  /** The first shown element that the selector matches. */
  find(request: { reading: TabSnapshot; selector: string }): { frame: number; position: number } | null;
  /** Extracts, and stores the snapshot, the batches and the command's receipt in one transaction. */
  evaluate(request: Evaluation): CommandResult | 'not_ready';
  /** Where the evidence stands in the live page, if the page still says there what it said. */
  locate(request: EvidenceRequest & { reading: TabSnapshot }): { frame: number; marks: Mark[] };
  keepSnapshot(request: { reading: TabSnapshot }): { snapshot: string; url: string };
  preview(request: { text: string; snapshot: string }): Batch;
  /** The format's own JSON for a stored run. */
  outcome(request: { runId: string; definition: DefinitionSummary }): unknown;
  buildExport(request: ExportRequest & { definition?: DefinitionSummary }): { blob: Blob; fileName: string };
}

export interface OffscreenCalls extends CrawlHostCalls {
  /** Runs an engine call, and ends the Worker if it takes longer than `limitMs`. */
  run(request: { name: keyof EngineCalls; request: unknown; limitMs: number }): unknown;
  /** Wakes the service worker when this Web Lock comes free, which it also does when its holder is killed. */
  wakeAfter(request: { lock: string }): void;
}
/** Tagged, because libraries in the Worker post messages of their own. */

export interface WorkerAnswer {
  answer: Result<unknown>;
}
