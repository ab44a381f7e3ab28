import type { Batch, Column, DefinitionRef } from '../plan/batch.ts';
import { type Judged, impliedVerdict, type Verdict } from './verdict.ts';
import type { Filters } from '../signs/filters.ts';
import type { IssueCode } from '../codes.ts';
import type { InputParams } from './inputs.ts';

/** Something that stands against a run as a whole, such as a lost page or a count that does not agree. */
export interface Issue {
  code: IssueCode;
  message: string;
  url: string;
  stage?: string;
  /** The record that led to the page, or else an address. */
  branch?: string;
  attempts?: number;
  /** The list goes on, and the definition has no paging. */
  lacksPaging?: true;
  /** In a traversal of several inputs, the position of the one that it is about. */
  input?: number;
}

/** One page, or one click or scroll on it. */
export interface PageReport {
  /** In a run of several inputs, the position of its own. */
  input?: number;
  /** Numbers the pages of one input in the order of discovery. */
  visit: number;
  /** The visit that led here. */
  from: number | null;
  stage: string;
  url: string;
  /** How many clicks or scrolls came before. */
  step: number;
  /** The records that it added to the run. */
  rows: number;
  /** The position of its batch in the run. A page that was no part of the list has none. */
  batch?: number;
  empty?: true;
  /** Its Previous was clicked and led nowhere, so the list starts here. */
  isFirstPage?: true;
  /** Why the page's own data was not used, although the definition knows it. */
  warning?: string;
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
  /** For each batch, how many were read before it. It is there only if a retry has changed the order. */
  readingOrder?: number[];
}

/** One input of a run of several, such as a file, an address or a year. */
export interface InputReport {
  /** Its identity. An input that failed before its inner levels were listed has only the outer ones. */
  params: InputParams;
  /** In a crawl, it stands in the ids of the input's records. */
  id?: string;
  url: string;
  /** The position of its first batch in the run. An input that could not be read has none. */
  batch?: number;
  /** How many batches in a row are its own, if not one. */
  batchCount?: number;
  /** The name of an earlier input with the same content. This one was then left out, and has no result. */
  sameAs?: string;
  result?: Verdict['result'];
  rows?: number;
  /** The site's own count of its rows. */
  expected?: number;
  /** The first reason for that result. */
  note?: string;
}

/** Did we reach every page that we found? */
export interface Traversal {
  complete: boolean;
  /** Why the run ended, as a sentence. */
  stop: string;
  failures: Issue[];
  /** What was met on the way that casts doubt on the rows, without showing a fault. */
  doubts?: Issue[];
  /** Only a run of several inputs has these, in their order. */
  inputs?: InputReport[];
  /** What the controls around the list were set to on its first page. */
  filters?: Filters;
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
  kind: 'empty' | 'constant' | 'swapped' | 'fallback' | 'fewer_rows';
  record: string | null;
  /** Null where the record as a whole is meant. */
  field: string | null;
  /** A sentence for people. */
  reason: string;
}

/** What is stored, shown and exported, for every format. */
export interface Run extends Judged {
  runVersion: 2;
  definition: DefinitionRef;
  columns: Column[];
  /** A record stands in the batch that saw it first. Later batches may add facts to it by its id. */
  batches: Batch[];
  traversal: Traversal;
  coverage: Coverage;
  /** Only a stored run can have any. It is part of the verdict. */
  drift?: Drift[];
}

/** A list of batches that may be too long for memory, and then reads each one when it is asked for. */
export interface Batches extends Iterable<Batch> {
  length: number;
  at(position: number): Batch | undefined;
  map(change: (batch: Batch) => Batch): Batches;
}

/** All that an export needs. Every `Run` is one. */
export type LongRun = Omit<Run, 'batches'> & { batches: Batches };

export const inMemory = (run: LongRun): Run => ({ ...run, batches: [...run.batches] });

export const ONE_PAGE: Traversal = { complete: true, stop: 'One page was read.', failures: [] };

export function countRecords(batch: Batch): number {
  return batch.records.reduce((count, record) => count + (record.parent === null ? 1 : 0), 0);
}

/** The resolutions that make a run incomplete. */
export function countProblems({ resolutions }: Batch): number {
  return resolutions.reduce((count, { state }) => count + (state === 'not_applicable' ? 0 : 1), 0);
}

/** For a batch whose page is not at hand. With the page, `runOnPage` gives a verdict that looks for signs of more. */
export function runOfBatch(batch: Batch): Run {
  const coverage: Coverage = { verdict: 'unconfirmed', expected: null, observed: countRecords(batch) };
  const { definition, columns, url } = batch;
  const head = { traversal: ONE_PAGE, coverage };
  const problemCount = countProblems(batch) || Number(!batch.complete);
  return {
    runVersion: 2,
    definition,
    columns,
    batches: [batch],
    ...head,
    ...impliedVerdict(head, problemCount, url),
  };
}
