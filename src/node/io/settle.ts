// The run of a provisional definition, settled over its pages as the panel's first run is.
import type { BundleInput } from '../../engine/bundle/make.ts';
import { compileDefinition } from '../../engine/formats/compile.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { canonicalJson } from '../../engine/hash.ts';
import { reextract } from '../../engine/history/reextract.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { buildTree, type Tree } from '../../engine/tree/tree.ts';
import { withinDeadline } from './deadline.ts';

export const isProvisional = ({ ref, body }: Definition): boolean =>
  ref.engine === 'factpin' && !!(body as FactpinDefinition).provisional;

/** A run that lost pages settles nothing. */
export async function settled(result: BundleInput): Promise<BundleInput> {
  const { run, definition, snapshotOf } = result;
  if (!isProvisional(definition) || !run.traversal.complete || !run.batches.length) return result;
  const treeOf = async (batch: Batch): Promise<Tree> => buildTree(await snapshotOf(batch));
  const guess = definition.body as FactpinDefinition;
  const { settle } = await import('../../engine/infer/settle/settle.ts');
  const fitted = await settle(guess, { run, treeOf, guard: withinDeadline });
  if (canonicalJson(fitted) === canonicalJson(guess)) return result;
  // Another body cannot have the same version.
  const { provisional: _provisional, version: _version, ...body } = fitted;
  const fitting = compileDefinition(body, { name: definition.name });
  const again = await reextract(fitting, { ...run, treeOf: (_, position) => treeOf(run.batches[position]!) });
  const traversal = { ...again.traversal, stop: run.traversal.stop };
  return { ...result, definition: fitting, run: { ...again, traversal } };
}
