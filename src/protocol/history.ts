// The data of the calls about stored runs.
import type { ChangeCounts, ListedChange } from '../engine/diff/list.ts';
import type { VersionDifference } from '../engine/history/trial.ts';
import type { Repair } from '../engine/infer/repair/repair.ts';
import type { Identity } from '../engine/plan/batch.ts';

/** Two run ids. */
export interface RunPair {
  before: string;
  after: string;
}

export interface Comparison {
  counts: ChangeCounts;
  notes: string[];
  /** Those in the window that was asked for. */
  changes: ListedChange[];
}

export interface TrendPoint {
  runId: string;
  startedAt: string;
  /** Absent where the run has no such value. */
  value?: string;
  currency?: string;
}

export interface Trial extends VersionDifference {
  runId: string;
  startedAt: string;
}

export interface RepairRequest {
  definition: Identity;
  url: string;
  /** The user's tab, if it shows that page. */
  tabId?: number;
  /** The broken run. A capture that failed at a step has none. */
  runId?: string;
}

export interface RepairOutcome {
  repairs: Repair[];
  /** The good run of the version that was saved. */
  runId?: string;
  /** What is still wrong with the repaired definition, which was not saved. */
  unmended?: { fault: string; text: string };
}
