// What `import … from 'factpin'` gives; see docs/library.md and docs/automation.md.
export { compile, type CompileOptions } from './compile.ts';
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

export { diffRuns as diff, type Diff } from '../../engine/export/diff.ts';
export { exportRows, type RowFormat } from '../../engine/export/export.ts';
export { rulesToBatch, type RulesOutcome } from '../../engine/formats/rules/outcome.ts';
export { writeRulesConfig } from '../../engine/formats/rules/rules.ts';
export { readBatch, readRun } from '../../engine/plan/read.ts';
export { Refusal } from '../../engine/refusal.ts';

export type { Verification } from '../../engine/bundle/verify.ts';
export type { Progress } from '../../engine/crawl/crawl.ts';
export type { Definition } from '../../engine/formats/definition.ts';
export type { RuleType } from '../../engine/formats/rules/sources.ts';
export type { Suggestion } from '../../engine/infer/suggest.ts';
export type { Batch, Evidence, Fact, FactBatch, Identity, Resolution } from '../../engine/plan/batch.ts';
export type { Run } from '../../engine/plan/run.ts';
export type { FoundTable } from '../../engine/tables/find.ts';
export type { Tree, TreeNode } from '../../engine/tree/tree.ts';
export type { Operation } from '../../engine/values/transforms.ts';

export { AppNode, type AppNodeOptions, type AppRequest, type Mode } from '../app/app-node.ts';
export { bridgeTransport, type BridgeOptions } from '../app/bridge.ts';
export { headlessTransport, type HeadlessOptions } from '../app/headless.ts';
export {
  memoryRegistry,
  registryOver,
  type DefinitionRegistry,
  type RegisterOptions,
} from '../app/registry.ts';
export type { Delivery, SendOptions, Transport } from '../app/transport.ts';
export type { AppCapture, AppCommand, AppResult } from '../../protocol/app.ts';
export {
  ParserDefinitionConflictError,
  type DefinitionRecord,
  type RegistryStorage,
} from '../../store/registry.ts';
