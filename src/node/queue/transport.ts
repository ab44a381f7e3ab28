// A command is a job whose id comes from the command's, so BullMQ takes a resend for the job that it has.
import { EventEmitter, once } from 'node:events';
import { Queue, QueueEvents, type Job } from 'bullmq';
import type { Progress } from '../../engine/job/job.ts';
import { canonicalJson, sha256 } from '../../engine/hash.ts';
import type { AppCommand } from '../../protocol/app.ts';
import { DEFINITION_MISSING, REUSED_ID } from '../../protocol/command.ts';
import { failure, lost, STOPPED, type Delivery, type Transport } from '../client/transport.ts';
import { loadKey } from '../client/key.ts';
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
import { untilAborted } from '../../protocol/rpc.ts';

/** Redis trims its stream of events, so one may be missed. */
const LOOK_AGAIN_MS = 10_000;

const LEFT = failure(
  'stopped',
  'The wait was stopped. A worker may still run the command.',
  'Send its id again for the result.',
);

const jobIdOf = (id: string, isAttached: boolean): string =>
  `${isAttached ? 'inline' : 'cached'}-${sha256(id)}`;

const essenceOf = ({ url, action, parsers }: AppCommand): string => canonicalJson([url, action, parsers]);

/** Commands go to whichever `factpin worker` is free, and wait in Redis while there is none. */
export async function queueTransport(options: RedisOptions): Promise<Transport> {
  const name = nameOf(options);
  const key = await loadKey();
  const connection = await connect(options);
  const queue = new Queue<StoredJob, StoredResult>(name, { connection });
  const events = new QueueEvents(name, { connection });
  const closing = new AbortController();
  const news = new EventEmitter().setMaxListeners(0);
  // A lost connection is made again, and the calls wait for it.
  queue.on('error', () => {});
  events.on('error', () => {});
  events.on('completed', ({ jobId }) => news.emit(jobId));
  events.on('failed', ({ jobId }) => news.emit(jobId));
  events.on('progress', ({ jobId, data }) => news.emit(`progress ${jobId}`, data));
  await Promise.all([queue.waitUntilReady(), events.waitUntilReady()]);

  const stopOf = ({ signal }: Delivery): AbortSignal =>
    AbortSignal.any([closing.signal, ...(signal ? [signal] : [])]);

  async function finished(
    jobId: string,
    delivery: Delivery,
  ): Promise<Job<StoredJob, StoredResult> | undefined> {
    const signal = stopOf(delivery);
    for (;;) {
      signal.throwIfAborted();
      const turn = new AbortController();
      const timer = setTimeout(() => turn.abort(), LOOK_AGAIN_MS);
      // Subscribe before reading the state, so that a job that ends in between is not missed.
      const heard = once(news, jobId, { signal: AbortSignal.any([signal, turn.signal]) }).catch(() => {});
      try {
        const job = await queue.getJob(jobId);
        if (!job || job.finishedOn) return job;
        await heard;
      } finally {
        clearTimeout(timer);
        turn.abort();
      }
    }
  }

  async function resultOf(jobId: string, command: AppCommand, delivery: Delivery): Promise<JobResult> {
    const onProgress = (progress: Progress): void => delivery.onProgress?.(progress);
    news.on(`progress ${jobId}`, onProgress);
    const job = await finished(jobId, delivery).finally(() => news.off(`progress ${jobId}`, onProgress));
    if (!job) return lost('The job was removed from the queue.', delivery);
    const sent = key.decrypt<JobData>(job.data.data, placeOf(name, jobId, 'data'));
    if (!sent) return job.data.jobVersion === 2 ? OTHER_KEY : OTHER_VERSION;
    if (essenceOf(sent.command) !== essenceOf(command)) return { ok: false, problem: REUSED_ID };
    const answer = job.returnvalue;
    if (!answer) return lost(`No worker could finish the job (${job.failedReason}).`, delivery);
    if (typeof answer === 'string')
      return (
        key.decrypt<JobResult>(answer, placeOf(name, jobId, 'result')) ??
        lost('The result was changed in Redis.', delivery)
      );
    // The job did not run, so its id can be sent again once the worker is set right.
    await job.remove();
    return !answer.ok && answer.problem.code === 'other_version' ? OTHER_VERSION : OTHER_KEY;
  }

  async function send(command: AppCommand, delivery: Delivery): Promise<JobResult> {
    // The command may have run before with its definitions attached, or without.
    const twin = jobIdOf(command.id, !command.capture);
    const hasTwin = !!(await queue.getJob(twin));
    if (hasTwin) {
      const earlier = await resultOf(twin, command, delivery);
      if (earlier.ok || earlier.problem.code !== DEFINITION_MISSING) return earlier;
    }
    const jobId = jobIdOf(command.id, !!command.capture);
    const keep = { age: KEEP_SECONDS };
    const sent: JobData = { command, readOnly: delivery.readOnly };
    const data: StoredJob = { jobVersion: 2, data: key.encrypt(sent, placeOf(name, jobId, 'data')) };
    // Redis may have been away for longer than the caller waited.
    stopOf(delivery).throwIfAborted();
    // This job has already waited its turn. At the front, it also fills a worker's cache before the jobs behind it find that cold.
    await queue.add('command', data, { jobId, lifo: hasTwin, removeOnComplete: keep, removeOnFail: keep });
    return resultOf(jobId, command, delivery);
  }

  const isStopped = ({ signal }: Delivery): boolean => closing.signal.aborted || !!signal?.aborted;
  return {
    async send(command, delivery) {
      if (isStopped(delivery)) return STOPPED;
      // A call to Redis waits for as long as Redis is down.
      return untilAborted(send(command, delivery), stopOf(delivery)).catch((error: unknown) => {
        if (isStopped(delivery)) return LEFT;
        throw error;
      });
    },
    async close() {
      closing.abort();
      await Promise.all([queue.close(), events.close()]);
      connection.disconnect();
    },
  };
}
