// A whole job with nobody there to sign in, as the command and the library run it.
import type { Batch } from '../plan/batch.ts';
import { assembleRun } from '../run/builder.ts';
import type { Definition } from '../run/definition.ts';
import type { Batches, Run } from '../run/run.ts';
import type { JobHost } from './host.ts';
import { Job, type JobOptions } from './job.ts';

/** One forbidden page should not end a run, but a lapsed login should not be tried a thousand times. */
const MAX_BLOCKED_IN_A_ROW = 3;

/** `saved` are the batches in the order in which they were saved. */
export function runOf(job: Job, saved: readonly Batch[]): Run {
  const { batchOrder, ...outcome } = job.outcome();
  return assembleRun(
    job.plan,
    batchOrder.map((position) => saved[position]!),
    outcome,
  );
}

export interface GatherOptions extends Omit<JobOptions, 'checkpoints'> {
  /** Aborting it ends the run with what was gathered. */
  signal?: AbortSignal;
}

/** Where a run's batches wait for its end. */
export interface BatchStore<List extends Batches> {
  add(batch: Batch): unknown;
  clear(): void;
  /** `order` numbers them as they were added. */
  inOrder(order: readonly number[]): List;
}

export function gather(
  definition: Definition,
  host: Omit<JobHost, 'save'>,
  options: GatherOptions,
): Promise<Run> {
  let saved: Batch[] = [];
  return gatherInto(definition, host, options, {
    add: (batch) => saved.push(batch),
    clear: () => (saved = []),
    inOrder: (order) => order.map((position) => saved[position]!),
  });
}

export async function gatherInto<List extends Batches>(
  definition: Definition,
  host: Omit<JobHost, 'save'>,
  options: GatherOptions,
  store: BatchStore<List>,
): Promise<Omit<Run, 'batches'> & { batches: List }> {
  let blocked = 0;
  const save: JobHost['save'] = async ({ checkpoint, batch }) => {
    if (checkpoint.kind === 'restart') store.clear();
    if (!batch) return;
    await store.add(batch);
    blocked = 0;
  };
  const job = new Job(definition, { ...host, save }, options);
  for (let pause; (pause = await job.run(options.signal)); await job.skip())
    if (pause.reason === 'asked' || pause.reason === 'rate_limit' || ++blocked >= MAX_BLOCKED_IN_A_ROW) break;
  await job.close();
  const { batchOrder, ...outcome } = job.outcome();
  return { ...assembleRun(job.plan, [], outcome), batches: store.inOrder(batchOrder) };
}
