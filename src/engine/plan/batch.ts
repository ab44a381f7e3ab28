// The result for one snapshot. It is stored and exported as it stands here; see docs/reference/results.md.
import type { Box, Recognition } from '../tree/snapshot.ts';
import type { ValueType } from '../values/value.ts';

export type Engine = 'factpin' | 'facts' | 'rules' | 'crawl' | 'imprint';

export interface Identity {
  engine: Engine;
  parser_id: string;
  version: string;
}

/** The definition that made a result. */
export interface DefinitionRef extends Identity {
  hash: string;
}

export interface Column {
  id: string;
  /** The name of the record that the field belongs to, or null for a field of the whole page. */
  record: string | null;
  /** For a column of a nested record: the names of the records around it, outermost first. */
  within?: string[];
  type: ValueType;
  list?: true;
  /** The field is its record's key, or a part of it. */
  key?: true;
  /** Inference chose that key, so two rows may share it. */
  keyIsGuess?: true;
}

export interface Location {
  nodePath?: string;
  /** Code points before the wording, in the raw text that `nodePath` names. */
  offset?: number;
  /** RFC 6901, into the JSON that `nodePath` holds. */
  pointer?: string;
  row?: number;
  column?: number;
  originRow?: number;
  originColumn?: number;
  header?: string;
  page?: number;
  box?: Box;
  /** Only for wording that was recognised in a picture. */
  recognition?: Recognition;
}

export interface Evidence {
  url: string;
  observedAt: string;
  wording: string;
  location?: Location;
  sourceId?: string;
  applicability?: string;
}

export interface Fact {
  field: string;
  /** Always text: exact decimals, ISO dates, absolute addresses, `true` or `false`. */
  value: string;
  /** The first of `evidences`. */
  evidence: Evidence;
  evidences: Evidence[];
  rawInput?: string;
  operations?: string[];
  /** The id of the fact's record. Absent for a fact of the whole page. */
  groupKey?: string;
  /** The place in a list, from 0. */
  index?: number;
  currency?: string;
  /** A later selector gave this value, because the first one found nothing on the page. */
  fallback?: true;
}

export type ResolutionState = 'absent' | 'not_applicable' | 'error' | 'conflict';

/** Why there is no value. `field` is a field's id, or a record's name when the record as a whole is meant. */
export interface Resolution {
  field: string;
  state: ResolutionState;
  ruleId: string;
  groupKey: string | null;
  /** A sentence for people. */
  reason: string;
  /** Stable, for programs. */
  code?: string;
  failureId: string;
  evidences: Evidence[];
}

export interface BatchRecord {
  /** Unique in the run, also where keys are absent or repeated. */
  id: string;
  name: string;
  /** The key field's value; a JSON list of the values when there are several key fields. */
  key: string | null;
  parent: string | null;
}

/** The keys of schema 2 that every reader of that format expects. */
export interface FactBatch {
  schemaVersion: 2;
  sourceId: string;
  /** The hash of the document; for a live page, of its snapshot. */
  sourceVersion: string;
  parserVersion: string;
  observedAt: string;
  complete: boolean;
  facts: Fact[];
  resolutions: Resolution[];
  groupCompleteness: Record<string, boolean>;
  configHash: string | null;
  registryFingerprint: string | null;
  configSchemaVersion: number | null;
}

export interface Batch extends FactBatch {
  definition: DefinitionRef;
  url: string;
  columns: Column[];
  /** In page order, each parent before its children. */
  records: BatchRecord[];
  /** The addresses of shown frames that we were not allowed to read. */
  unreadFrames?: string[];
  /** Tokens that the page declares, and that stand in the batch's addresses. It is gone wherever those are taken out. */
  tokens?: string[];
}

export const isDateColumn = ({ type }: Column): boolean => type === 'date' || type === 'datetime';
