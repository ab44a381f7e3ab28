// The crawl of a provisional definition, settled over its pages as the panel's first run is.
import type { BundleInput } from '../../engine/bundle/make.ts';
import { jsonBlob } from '../../engine/export/export.ts';
import { compileDefinition } from '../../engine/formats/compile.ts';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { canonicalJson } from '../../engine/hash.ts';
import { reextract } from '../../engine/history/reextract.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import type { Definition } from '../../engine/run/definition.ts';
import { buildTree, type Tree } from '../../engine/tree/tree.ts';
import { withinDeadline } from '../io/deadline.ts';
import { say, writeOutput } from './output.ts';

export const isProvisional = ({ ref, body }: Definition): boolean =>
  ref.engine === 'factpin' && !!(body as FactpinDefinition).provisional;

/** `path` is where the settled definition is wanted. A run that lost pages settles nothing. */
export async function settled(result: BundleInput, path: string | undefined): Promise<BundleInput> {
  const { run, definition, snapshotOf } = result;
  if (!run.traversal.complete || !run.batches.length) {
    if (path) say(`${path} was not written, because not every page was read.`);
    return result;
  }
  const treeOf = async (batch: Batch): Promise<Tree> => buildTree(await snapshotOf(batch));
  const guess = definition.body as FactpinDefinition;
  const { settle } = await import('../../engine/infer/settle/settle.ts');
  const fitted = await settle(guess, { run, treeOf, guard: withinDeadline });
  const { provisional: _provisional, ...body } = fitted;
  if (path) await writeOutput(jsonBlob(body), path);
  if (canonicalJson(fitted) === canonicalJson(guess)) return result;
  say(
    `The columns were settled over all pages.${path ? '' : ' Add --settled FILE to keep that definition.'}`,
  );
  const fitting = compileDefinition(body, { name: definition.name });
  const again = await reextract(fitting, { ...run, treeOf: (_, position) => treeOf(run.batches[position]!) });
  const traversal = { ...again.traversal, stop: run.traversal.stop };
  return { ...result, definition: fitting, run: { ...again, traversal } };
}
