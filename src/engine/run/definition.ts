import type { CrawlPlan } from './crawl-plan.ts';
import type { Action } from './actions.ts';
import type { DocumentSource } from './document-source.ts';
import type { DefinitionRef } from '../plan/batch.ts';
import type { Plan } from '../plan/plan.ts';
import type { Run } from './run.ts';
import type { DocumentKind } from '../tree/snapshot.ts';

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
  crawlPlan?: CrawlPlan;
  /** The format's own JSON, as a view of the run. */
  outcome(run: Run): unknown;
}
export interface Definition extends Omit<Compiled, 'id' | 'version' | 'plan'> {
  ref: DefinitionRef;
  name: string;
  schemaVersion: string;
  /** A copy of the definition as it was written. */
  body: unknown;
  match: { urls: string[]; selectors: string[] };
  actions: Action[];
  plan: Plan;
}
