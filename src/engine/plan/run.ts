import type { Batch, Column, DefinitionRef } from './batch.ts';

/** A page or step that was lost on the way. */
export interface TraversalFailure {
  code: string;
  message: string;
  url: string;
}

/** Did we reach every page that we found? */
export interface Traversal {
  complete: boolean;
  /** Why the run ended, as a sentence. */
  stop: string;
  failures: TraversalFailure[];
}

/** Do the rows agree with the site's own count? */
export interface Coverage {
  verdict: 'confirmed' | 'unconfirmed' | 'failed';
  expected: number | null;
  observed: number;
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
