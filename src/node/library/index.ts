// What `import … from 'factpin'` gives; see docs/reference/programs.md and docs/guide/automation.md.
export { compile, type CompileOptions } from '../io/compile.ts';
export { crawl, type CrawlOptions, type OwnFetch } from './crawl.ts';
export {
  extract,
  suggest,
  tables,
  type Document,
  type ExtractOptions,
  type FoundTables,
} from './documents.ts';
export { rows } from './rows.ts';
export { verify } from './verify.ts';

export { diffRuns as diff, type Diff } from '../../engine/diff/diff.ts';
export {
  allRows as merge,
  type AllRowsOptions as MergeOptions,
} from '../../engine/history/seen/seen-rows.ts';
export { exportRows, type RowFormat } from '../../engine/export/export.ts';
export { rulesToBatch, type RulesOutcome } from '../../engine/formats/compat/rules/outcome.ts';
export { writeRulesConfig } from '../../engine/formats/compat/rules/rules.ts';
export { readBatch, readRun } from '../../engine/run/read.ts';
export type { RefusalCode } from '../../engine/codes.ts';
export { Refusal } from '../../engine/refusal.ts';

export type { Verification } from '../../engine/bundle/verify.ts';
export type { Progress } from '../../engine/job/job.ts';
export type { GivenInputs } from '../../engine/run/for-each.ts';
export type { Definition } from '../../engine/run/definition.ts';
export type { RuleType } from '../../engine/formats/compat/rules/sources.ts';
export type { Suggestion } from '../../engine/infer/suggest.ts';
export type { Batch, Evidence, Fact, FactBatch, Identity, Resolution } from '../../engine/plan/batch.ts';
export type { Run } from '../../engine/run/run.ts';
export type { Verdict } from '../../engine/run/verdict.ts';
export type { FoundTable } from '../../engine/infer/tables/find.ts';
export type { Tree, TreeNode } from '../../engine/tree/tree.ts';
export type { Operation } from '../../engine/values/transforms.ts';

export { AppNode, type AppNodeOptions, type AppRequest, type Mode } from '../client/app-node.ts';
export { bridgeTransport, type BridgeOptions } from '../client/bridge.ts';
export { headlessTransport, type HeadlessOptions } from '../client/headless.ts';
export {
  memoryRegistry,
  registryOver,
  type DefinitionRegistry,
  type RegisterOptions,
} from '../client/registry.ts';
export type { Delivery, SendOptions, Transport } from '../client/transport.ts';
export type { AppCapture, AppCommand, AppResult } from '../../protocol/app.ts';
export {
  ParserDefinitionConflictError,
  type DefinitionRecord,
  type RegistryStorage,
} from '../../model/registry.ts';
