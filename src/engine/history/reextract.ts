// A definition applied to the saved pages of an earlier run. Nothing is fetched, and the dates stay.
import { SavedViews } from '../job/saved-views.ts';
import type { Batch } from '../plan/batch.ts';
import { Refusal } from '../refusal.ts';
import { assembleRun } from '../run/builder.ts';
import type { Definition } from '../run/definition.ts';
import type { JoinMode } from '../run/join/join.ts';
import type { Run } from '../run/run.ts';
import type { Tree } from '../tree/tree.ts';

export interface EarlierRun extends Pick<Run, 'definition' | 'traversal'> {
  batches: Pick<Batch, 'sourceVersion' | 'observedAt'>[];
  /** How the views of a recording were joined. */
  join?: JoinMode;
  treeOf(sourceVersion: string, position: number): Promise<Tree>;
}

export async function reextract(definition: Definition, earlier: EarlierRun): Promise<Run> {
  const { report, stop } = earlier.traversal;
  if (!earlier.batches.length || report?.pages.length === 0)
    throw new Refusal(
      'nothing_saved',
      'This run has not finished a page, so there is nothing to read again.',
    );
  const saved = new SavedViews(definition, { ...earlier, batchCount: earlier.batches.length });
  const read: Batch[] = [];
  for (const view of saved.views()) {
    const { sourceVersion, observedAt } = earlier.batches[view.position]!;
    const origin = { sourceId: definition.ref.parser_id, sourceVersion, observedAt: new Date(observedAt) };
    const { batch } = saved.add(
      view,
      saved.read(view, await earlier.treeOf(sourceVersion, view.position), origin),
    );
    if (batch) read.push(batch);
  }
  const { batchOrder, ...outcome } = saved.outcome();
  if (report) outcome.traversal.stop = `The saved pages were read again. At the time: ${stop}`;
  const batches = batchOrder.map((turn) => read[turn]!);
  return assembleRun(saved.plan, batches, outcome);
}
