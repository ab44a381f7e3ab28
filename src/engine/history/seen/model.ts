// The table of all rows that a definition has ever seen: how it is held in memory, and what is kept beside its rows.
import type { Cell } from '../../run/rows.ts';
import type { RecordNode } from '../../diff/records.ts';
import type { ListId } from '../../diff/same-list.ts';
import type { Batch, Column } from '../../plan/batch.ts';
import type { Run } from '../../run/run.ts';
import type { Verdict } from '../../run/verdict.ts';

/** Where and when the rows of one batch were read. */
export interface Sighting {
  /** Positions in the table's `lists` and `shapes`. */
  list: number;
  shape: number;
  /** The name of the input, or ''. */
  input: string;
  /** When the run began, in ISO 8601. It is empty for a result that does not say. */
  at: string;
}

export interface Page extends Sighting {
  /** With the page's own fields, and no records. */
  batch: Batch;
}

/** `batch` is the position among the table's pages of the one that showed it last. So is that of each cell. */
export interface SeenRecord extends RecordNode {
  cells: Map<string, Cell>;
  children: SeenRecord[];
  /** The position in `shapes` of the columns that have been read for it, in any run. */
  shape: number;
  firstSeen: string;
  /** It has not been exported yet. */
  isNew: boolean;
  /** Its position on its page. */
  place: number;
  /** Which addition to the table gave it last, counted from 1. */
  turn: number;
  /** The fields that are empty only because its run never read them. */
  unread?: Set<string>;
}

export interface SeenList {
  id: ListId;
  /** Of its latest run. */
  result: Verdict['result'];
  hasRows: boolean;
}

export interface Memory {
  /** Those of all versions of the definition, the latest first. */
  columns: Column[];
  /** The columns of each version. Two records are matched by those that both were read with. */
  shapes: Column[][];
  lists: SeenList[];
  /** The fields that are read on a followed page. */
  followed: string[];
  /** The times of two runs of one list that had no row in common. */
  gaps: [from: string, to: string][];
}

/** JSON, from which the table can go on growing. */
export interface SeenState extends Memory {
  seenVersion: 1;
  /** By batch. */
  sightings: Sighting[];
  /** By record, in the table's order with each record before those in it. A record's id is its position here. */
  firstSeen: string[];
  isNew: boolean[];
  shapeOf: number[];
}

/** The rows are a run, so that they are shown, searched and exported as any other. */
export interface SeenTable {
  run: Run;
  state: SeenState;
}

export const columnKey = ({ within = [], record, id }: Column): string =>
  JSON.stringify([within, record, id]);

export function* everyRecord(records: readonly SeenRecord[]): Generator<SeenRecord> {
  for (const record of records) {
    yield record;
    yield* everyRecord(record.children);
  }
}
