// Holds the saved pages of a broken run against those of the last good one, to find a repair.
import type { FactpinDefinition } from '../engine/formats/factpin/schema.ts';
import { repairStep, type PagePair } from '../engine/infer/repair/controls.ts';
import { repairDetails } from '../engine/infer/repair/details.ts';
import { proposeRepairs } from '../engine/infer/repair/repair.ts';
import type { Batch } from '../engine/plan/batch.ts';
import type { Run } from '../engine/run/run.ts';
import { groupBy } from '../engine/grouping.ts';
import { buildTree, type Tree } from '../engine/tree/tree.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { runAsRead, storedTree } from './stored.ts';

const DETAIL_PAGES = 3;

/** The batches of each stage. The first stage is that of the list. */
function stagesOf({ batches, traversal: { report } }: Run): Map<string, Batch[]> {
  if (!report) return new Map([['', batches]]);
  const read = report.pages.filter(({ batch, step }) => batch !== undefined && !step);
  const stages = [...groupBy(read, ({ stage }) => stage)];
  return new Map(stages.map(([stage, pages]) => [stage, pages.map(({ batch }) => batches[batch!]!)]));
}

async function drawnTree({ sourceVersion }: Batch): Promise<Tree> {
  const tree = await storedTree(sourceVersion);
  return tree.snapshot.drawn ? buildTree(tree.snapshot.drawn) : tree;
}

const pairOf = async (old: Batch, now: Batch): Promise<PagePair> => ({
  old: await drawnTree(old),
  now: await drawnTree(now),
});

/** The pages of the same rows show the same values. Where the addresses have changed too, the labels have to serve. */
function detailPairs(old: Batch[], now: Batch[]): Promise<PagePair[]> {
  const byUrl = new Map(old.map((batch) => [batch.url, batch]));
  const known = now.filter(({ url }) => byUrl.has(url));
  const some = (known.length ? known : now.slice(0, old.length)).slice(0, DETAIL_PAGES);
  return Promise.all(some.map((batch, at) => pairOf(byUrl.get(batch.url) ?? old[at]!, batch)));
}

export const repairHandlers: Handlers<TopicCalls<'repair'>> = {
  async proposeRepair({ text, goodRunId, runId, failedStep }) {
    const definition = JSON.parse(text) as FactpinDefinition;
    const [good, broken] = await Promise.all([runAsRead(goodRunId), runAsRead(runId)]);
    const [old, now] = [stagesOf(good), stagesOf(broken)];
    const [oldList, newList] = [old, now].map((stages) => [...stages.values()][0]?.[0]);
    if (!oldList || !newList) return null;
    const list = await pairOf(oldList, newList);
    if (failedStep) return repairStep(definition, list, failedStep) ?? null;
    const ofList = proposeRepairs(definition, list.old, list.now);
    const pairs = new Map<string, PagePair[]>();
    for (const [stage, batches] of [...now].slice(1))
      pairs.set(stage, await detailPairs(old.get(stage) ?? [], batches));
    const ofDetails = repairDetails(ofList?.definition ?? definition, pairs);
    const repairs = [...(ofList?.repairs ?? []), ...ofDetails.repairs];
    return repairs.length ? { repairs, definition: ofDetails.definition } : null;
  },
};
