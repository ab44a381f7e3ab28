import type { z } from 'zod';
import type { Course } from '../crawl/course.ts';
import type { Engine } from '../plan/batch.ts';
import type { Plan } from '../plan/plan.ts';
import type { Run } from '../plan/run.ts';
import type { Operation } from '../values/transforms.ts';
import type { Action } from './actions.ts';
import type { DocumentSource } from './rules/schema.ts';
import type { RuleType } from './rules/sources.ts';
import type { DocumentKind } from '../tree/snapshot.ts';

/** What the program that hosts the engine adds to it. */
export interface Extensions {
  operations: readonly Operation[];
  ruleTypes: readonly RuleType[];
}

/** A definition as its format has understood it. */
export interface Compiled {
  plan: Omit<Plan, 'columns' | 'registryFingerprint'>;
  /** The parts of its identity, and the name, that the definition itself states. */
  id?: string;
  version?: string;
  name?: string;
  /** The pages that it is offered on. */
  match?: { urls: string[]; selectors: string[] };
  actions?: Action[];
  /** A selector to wait for after the actions. */
  ready?: string;
  /** Where the document is, for a caller that supplies none. */
  source?: DocumentSource;
  /** The kind of document that it reads, if only one. */
  documentKind?: DocumentKind;
  /** How it is crawled, where the format can lead beyond one page. */
  course?: Course;
  /** The format's own JSON, as a view of the run. */
  outcome(run: Run): unknown;
}

/** A schema, a compiler and an output view. No format has an interpreter of its own. */
export interface Format {
  engine: Engine;
  /** The top-level key that tells a definition of this format from the others. */
  marker: string;
  schemaVersion: string;
  schema: z.ZodType;
  compile(body: unknown, extensions: Extensions): Compiled;
}
