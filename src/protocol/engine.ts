// What the service worker asks of the engine. The offscreen document passes it on to a Worker.
import type { Queue } from './calls/table.ts';
import type { WorkerCalls } from './calls/worker.ts';
import type { FrameSnapshot } from './page.ts';
import type { Result } from '../model/result.ts';
import type { JobCalls } from './job.ts';

export interface CapturedFrame extends FrameSnapshot {
  frameId: number;
  /** The element that shows this frame: an index into the tab's reading, and a position there. */
  owner?: { frame: number; position: number };
}

/** The top frame first, and each frame after its parent. */
export type TabSnapshot = [CapturedFrame, ...CapturedFrame[]];

export type EngineCalls = WorkerCalls;

export interface OffscreenCalls {
  /** Runs an engine call, and ends the Worker if it takes longer than `limitMs`. */
  run(request: { name: keyof EngineCalls; request: unknown; limitMs: number; queue: Queue }): unknown;
  /** Passes one of the `JobCalls` on to a job Worker. */
  job(request: { name: keyof JobCalls; request: unknown }): unknown;
  /** Sends one message on the channel `bridge` when something listens on the port. */
  watchPort(request: { port: number; on: boolean }): void;
}

/** Tagged, because libraries in the Worker post messages of their own. */
export interface WorkerAnswer {
  answer: Result<unknown>;
}

/** Starts the call's time limit anew: the time that a scan takes grows with its pages. */
export interface WorkerProgress {
  isAdvancing: true;
}
