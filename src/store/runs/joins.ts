// What joins the batches of a run that commands add to. Each batch stores only what it changed.
import type { Batch } from '../../engine/plan/batch.ts';
import { Joiner, type JoinMode, type JoinState } from '../../engine/run/join.ts';
import { under, type Transaction } from '../database.ts';

interface Mark {
  changes: number;
  /** Names the last change, so that one whose transaction failed is not built on. */
  stamp: string;
}

let latest: { stamp: string; joiner: Joiner } | undefined;

export async function isJoined(transaction: Transaction, runId: string): Promise<boolean> {
  return !!(await transaction.get(['data', runId, 'joined']));
}

/** The batch as its run holds it. The earlier changes are read only if another run was added to meanwhile. */
export async function joinToRun(
  transaction: Transaction,
  runId: string,
  batch: Batch,
  mode: JoinMode,
): Promise<Batch> {
  const mark = await transaction.get<Mark>(['data', runId, 'joined']);
  let joiner = mark && latest?.stamp === mark.stamp ? latest.joiner : undefined;
  if (!joiner) {
    joiner = new Joiner();
    for (const change of await transaction.values<JoinState>(under('data', runId, 'join')))
      joiner.apply(change);
  }
  const { changes = 0 } = mark ?? {};
  const stamp = crypto.randomUUID();
  latest = { stamp, joiner };
  const joined = joiner.join(batch, mode);
  transaction.put(['data', runId, 'join', changes], joined.change);
  transaction.put(['data', runId, 'joined'], { changes: changes + 1, stamp } satisfies Mark);
  return joined.batch;
}
