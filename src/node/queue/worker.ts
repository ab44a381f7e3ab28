/**
 * Takes jobs to a browser. BullMQ hands a job out again when its worker stops renewing the lock, and accepts a
 * result only from the lock's holder, so each job ends once. A command that acts is marked in Redis before it
 * reaches the browser, and whoever finds that mark does not run it.
 */
import { Worker, type Job } from 'bullmq';
import { sha256 } from '../../engine/hash.ts';
import { DEFINITION_MISSING } from '../../protocol/command.ts';
import { problemOf } from '../../model/result.ts';
import { loadKey } from '../client/key.ts';
import { lost, type Transport } from '../client/transport.ts';
import {
  KEEP_SECONDS,
  OTHER_KEY,
  OTHER_VERSION,
  placeOf,
  type JobData,
  type JobResult,
  type StoredJob,
  type StoredResult,
} from './job.ts';
import { connect, nameOf, type RedisOptions } from './redis.ts';

/** How often a read-only job may crash its worker or its browser before it fails for good. */
const MAX_LOSSES = 2;

/** A program that misses an event finds the result in its job. */
const KEEP_EVENTS_MS = 60_000;

export interface WorkerOptions extends RedisOptions {
  concurrency: number;
  /** A worker that has been silent for this long is taken for dead. */
  leaseMs: number;
  /** Called when the result is in Redis. */
  onResult: (data: JobData, result: JobResult) => void;
  onError: (error: Error) => void;
}

export interface QueueWorker {
  /** Takes no more jobs, and finishes those that it has. */
  close(): Promise<void>;
}

export async function startWorker(browser: Transport, options: WorkerOptions): Promise<QueueWorker> {
  const name = nameOf(options);
  const key = await loadKey();
  const connection = await connect(options);
  const markOf = ({ command }: JobData): string => `${name}:begun:${sha256(command.id)}`;

  const ends = new WeakMap<Job, [JobData, JobResult]>();

  async function answer(job: Job<StoredJob, StoredResult>): Promise<StoredResult> {
    const data = key.decrypt<JobData>(job.data.data, placeOf(name, job.id!, 'data'));
    if (!data) {
      options.onError(new Error('A job of another version or with another key was refused.'));
      return job.data.jobVersion === 2 ? OTHER_KEY : OTHER_VERSION;
    }
    const result = await run(job, data);
    ends.set(job, [data, result]);
    return key.encrypt(result, placeOf(name, job.id!, 'result'));
  }

  async function run(job: Job, data: JobData): Promise<JobResult> {
    const { command, readOnly } = data;
    const delivery = {
      readOnly,
      onProgress: (progress: object) => void job.updateProgress(progress).catch(() => {}),
    };
    const send = (): Promise<JobResult> =>
      browser.send(command, delivery).catch((error: unknown) => ({ ok: false, problem: problemOf(error) }));
    if (readOnly) {
      for (let losses = 0; ; losses++) {
        const result = await send();
        if (result.ok || result.problem.code !== 'browser_lost' || losses === MAX_LOSSES) return result;
      }
    }
    // The mark stays for as long as the job could be handed out, however long no worker runs.
    const mark = markOf(data);
    if (!(await connection.set(mark, '1', 'NX'))) return lost('A worker died during this job.', delivery);
    const result = await send();
    if (!result.ok && result.problem.code === DEFINITION_MISSING) await connection.del(mark);
    return result;
  }

  /** BullMQ copies each result into its stream of events, and trims that by length alone. */
  async function trimEvents(): Promise<void> {
    const [seconds] = await connection.time();
    await connection.xtrim(worker.toKey('events'), 'MINID', Number(seconds) * 1000 - KEEP_EVENTS_MS);
  }

  const worker = new Worker<StoredJob, StoredResult>(name, answer, {
    connection,
    concurrency: options.concurrency,
    lockDuration: options.leaseMs,
    stalledInterval: options.leaseMs,
    maxStalledCount: MAX_LOSSES,
  });
  worker.on('completed', (job) => {
    if (!ends.has(job)) return;
    const [data, result] = ends.get(job)!;
    const isOver = !data.readOnly && (result.ok || result.problem.code !== DEFINITION_MISSING);
    if (isOver) connection.expire(markOf(data), KEEP_SECONDS).catch(() => {});
    options.onResult(data, result);
  });
  worker.on('error', options.onError);
  await worker.waitUntilReady();
  const trim = (): void => void trimEvents().catch(options.onError);
  const trimming = setInterval(trim, KEEP_EVENTS_MS);
  trim();
  return {
    async close() {
      clearInterval(trimming);
      await worker.close();
      connection.disconnect();
    },
  };
}
