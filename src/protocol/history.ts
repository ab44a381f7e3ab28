// What the panel asks about stored runs and schedules. The Worker answers the first kind, so the panel never stalls.
import type { ExportFormat } from '../engine/export/export.ts';
import type { ChangeCounts, ChangeKind, ListedChange } from '../engine/diff/list.ts';
import type { Query } from '../engine/history/query.ts';
import type { Followed } from '../engine/history/trend.ts';
import type { VersionDifference } from '../engine/history/trial.ts';
import type { Repair } from '../engine/infer/repair/repair.ts';
import type { Identity } from '../engine/plan/batch.ts';
import type { Row, RowTable } from '../engine/run/rows.ts';
import type { DefinitionSummary } from '../model/registry.ts';
import type { ScheduleChoice } from '../model/schedule.ts';
import type { TabSnapshot } from './engine.ts';

/** Two run ids. */
export interface RunPair {
  before: string;
  after: string;
}

interface Window {
  start: number;
  end: number;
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

/** These need nothing but the store, and are passed on as they are. */
export interface StoredRunCalls {
  findRows(request: { runId: string; table: string | null; query: Query } & Window): {
    count: number;
    rows: Row[];
  };
  compareRuns(request: RunPair & Window & { kind?: ChangeKind }): Comparison;
  exportChanges(request: RunPair & { format: ExportFormat }): { blob: Blob; fileName: string };
  /** Over the latest captures of the run's definition, the earliest first. */
  followField(request: Followed & { runId: string }): TrendPoint[];
}

export interface HistoryCalls extends StoredRunCalls {
  /** Stores a new run, dated as the old one. Asking again gives the same run. */
  runAgain(request: { runId: string; definition: Identity }): { runId: string };
  /** Runs both versions on the latest captures that still have their pages. Nothing is stored. */
  tryVersion(request: { text: string; against: Identity }): Trial[];
  /** Null where no place can be told from the others. */
  proposeRepair(request: { runId: string }): Proposal | null;
  saveSchedule(request: ScheduleChoice): void;
  deleteSchedule(request: { id: string }): void;
  /** Answers at once. The schedule's record shows how it goes. */
  runScheduleNow(request: { id: string }): void;
  /** The user has seen its news, which takes the badge away. */
  dismissNews(request: { id: string }): void;
}

export interface HistoryEngineCalls extends StoredRunCalls {
  runAgain(request: { runId: string; definition: DefinitionSummary }): { runId: string };
  tryVersion(request: { text: string; against: DefinitionSummary }): Trial[];
  proposeRepair(request: { runId: string; definition: DefinitionSummary }): Proposal | null;
  /** `acted` says that the definition's steps were taken, so that it is too late for them to bring the rows. */
  isWall(request: { reading: TabSnapshot; definition: DefinitionSummary; acted: boolean }): boolean;
}

/** These may read whole runs, and have a Worker of their own, so that they never hold up a capture. */
export const HISTORY_LIMITS_MS = {
  findRows: 120_000,
  compareRuns: 240_000,
  exportChanges: 480_000,
  followField: 240_000,
  runAgain: 480_000,
  tryVersion: 120_000,
  proposeRepair: 60_000,
} as const;

export const HISTORY_DEADLINES_MS: Record<keyof HistoryCalls, number> = {
  findRows: 600_000,
  compareRuns: 600_000,
  exportChanges: 600_000,
  followField: 600_000,
  runAgain: 600_000,
  tryVersion: 600_000,
  proposeRepair: 600_000,
  saveSchedule: 10_000,
  deleteSchedule: 10_000,
  runScheduleNow: 10_000,
  dismissNews: 10_000,
};
