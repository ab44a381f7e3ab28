// A whole job in memory with nobody there to sign in, as the command and the library run it.
import type { Batch } from '../plan/batch.ts';
import { assembleRun } from '../run/builder.ts';
import type { Definition } from '../run/definition.ts';
import type { Run } from '../run/run.ts';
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

export async function gather(
  definition: Definition,
  host: Omit<JobHost, 'save'>,
  options: GatherOptions,
): Promise<Run> {
  let batches: Batch[] = [];
  let blocked = 0;
  const save: JobHost['save'] = async ({ checkpoint, batch }) => {
    if (checkpoint.kind === 'restart') batches = [];
    if (!batch) return;
    batches.push(batch);
    blocked = 0;
  };
  const job = new Job(definition, { ...host, save }, options);
  for (let pause; (pause = await job.run(options.signal)); await job.skip())
    if (pause.reason === 'asked' || pause.reason === 'rate_limit' || ++blocked >= MAX_BLOCKED_IN_A_ROW) break;
  await job.close();
  return runOf(job, batches);
}
