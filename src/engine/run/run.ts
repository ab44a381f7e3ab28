import type { Batch, Column, DefinitionRef } from '../plan/batch.ts';

/** A page or step that was lost on the way. */
export interface Issue {
  code: string;
  message: string;
  url: string;
  stage?: string;
  /** The record that led to the page, or else an address. */
  branch?: string;
  attempts?: number;
}

/** One page, or one click or scroll on it. */
export interface PageReport {
  /** Numbers the page in the order of discovery. */
  visit: number;
  /** The visit that led here. */
  from: number | null;
  stage: string;
  url: string;
  /** How many clicks or scrolls came before. */
  step: number;
  /** The records that it added to the run. */
  rows: number;
  /** The position of its batch in the run. A step that adds nothing may have none. */
  batch?: number;
  empty?: true;
  /** The code of the failure that kept it from being read. */
  failed?: string;
}

export interface CrawlReport {
  pages: PageReport[];
  /** The addresses of empty pages that stand between full ones. */
  emptyPages: string[];
  /** Pages found, whether they were read or not. */
  discovered: number;
  warnings: string[];
}

/** Did we reach every page that we found? */
export interface Traversal {
  complete: boolean;
  /** Why the run ended, as a sentence. */
  stop: string;
  failures: Issue[];
  /** Only a crawl has one. */
  report?: CrawlReport;
}

/** Do the rows agree with the site's own count? */
export interface Coverage {
  verdict: 'confirmed' | 'unconfirmed' | 'failed';
  expected: number | null;
  observed: number;
  /** In a crawl: each count or total that was not met. */
  failures?: Issue[];
}

/** A sign that the site has changed under the definition, seen by comparing with an earlier run. */
export interface Drift {
  kind: 'empty' | 'constant' | 'fallback' | 'fewer_rows';
  record: string | null;
  /** Null where the record as a whole is meant. */
  field: string | null;
  /** A sentence for people. */
  reason: string;
}

/** What is stored, shown and exported, for every format. */
export interface Run {
  runVersion: 1;
  definition: DefinitionRef;
  columns: Column[];
  /** A record stands in the batch that saw it first. Later batches may add facts to it by its id. */
  batches: Batch[];
  traversal: Traversal;
  coverage: Coverage;
  complete: boolean;
  /** Only a stored run can have any. It does not make the run incomplete. */
  drift?: Drift[];
}

export const ONE_PAGE: Traversal = { complete: true, stop: 'One page was read.', failures: [] };

export function countRecords(batch: Batch): number {
  return batch.records.reduce((count, record) => count + (record.parent === null ? 1 : 0), 0);
}

/** Coverage that is only unconfirmed does not make a run incomplete. */
export function isComplete(batchesComplete: boolean, traversal: Traversal, coverage: Coverage): boolean {
  return batchesComplete && traversal.complete && coverage.verdict !== 'failed';
}

export function runOfBatch(batch: Batch): Run {
  const coverage: Coverage = { verdict: 'unconfirmed', expected: null, observed: countRecords(batch) };
  return {
    runVersion: 1,
    definition: batch.definition,
    columns: batch.columns,
    batches: [batch],
    traversal: ONE_PAGE,
    coverage,
    complete: isComplete(batch.complete, ONE_PAGE, coverage),
  };
}
