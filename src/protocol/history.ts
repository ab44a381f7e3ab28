// The data of the calls about stored runs.
import type { ChangeCounts, ListedChange } from '../engine/diff/list.ts';
import type { VersionDifference } from '../engine/history/trial.ts';
import type { Repair } from '../engine/infer/repair/repair.ts';
import type { RowTable } from '../engine/run/rows.ts';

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

export interface Proposal {
  repairs: Repair[];
  /** The repaired definition. It is not saved. */
  text: string;
  /** The date of the run whose saved page showed what to look for. */
  goodAt: string;
  /** The first rows that it reads from the first page of the run in question. */
  preview: RowTable[];
  rowCount: number;
  complete: boolean;
}
