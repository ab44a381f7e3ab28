// The Workers that run jobs. This document passes their calls on to the service worker, and ends one that overruns.
import browser from 'webextension-polyfill';
import type { Problem, Result } from '../model/result.ts';
import { JobPort, type CommandJob, type JobMessage } from '../protocol/job.ts';
import { answerWithin, resend, type Envelope } from '../protocol/rpc.ts';
import { CRASHED, overrun } from './worker-queue.ts';

/** Each call has its own, shorter limits. */
const DEADLINE_MS = 600_000;
const SENDS = 10;
/** A service worker that is just dying drops the message. */
const SEND_AGAIN_MS = 200;

const NOTHING: Result<unknown> = { ok: true, value: undefined };

const toServiceWorker = (envelope: Envelope): Promise<Result<unknown>> =>
  resend(() => answerWithin(DEADLINE_MS, browser.runtime.sendMessage(envelope)), SENDS, SEND_AGAIN_MS);

class JobWorker {
  isAlive = true;
  readonly #worker = new Worker(new URL('../worker/jobs/job-worker.ts', import.meta.url), { type: 'module' });
  readonly port = new JobPort((message) => this.#worker.postMessage(message), toServiceWorker);
  readonly #limits = new Map<number, ReturnType<typeof setTimeout>>();

  constructor(private readonly onLost?: (problem: Problem) => void) {
    this.#worker.onerror = () => this.#lose(CRASHED);
    this.#worker.onmessage = ({ data }: MessageEvent<JobMessage | null>) => {
      if (data?.job !== 'limit') return data?.job && this.port.receive(data);
      const { id, limitMs } = data;
      clearTimeout(this.#limits.get(id));
      this.#limits.delete(id);
      if (limitMs !== undefined)
        this.#limits.set(
          id,
          setTimeout(() => this.#lose(overrun(limitMs)), limitMs),
        );
    };
  }

  end(): void {
    this.isAlive = false;
    this.#worker.terminate();
    for (const timer of this.#limits.values()) clearTimeout(timer);
  }

  #lose(problem: Problem): void {
    this.end();
    this.port.abandon({ ok: false, problem });
    this.onLost?.(problem);
  }
}

/** Crawls share one Worker, and go on from their checkpoints if it is lost. */
let crawls: JobWorker | undefined;
/** Each command has a Worker to itself, so that an overrun ends only the command that caused it. */
const commands = new Map<string, { worker: JobWorker; result: Promise<Result<unknown>> }>();
let idle: JobWorker | undefined;

/** What the idle Worker is reading ahead for, while it does. */
let ahead: { subject: string } | undefined;

const subjectOf = ({ command, fingerprint }: CommandJob): string =>
  JSON.stringify([command.tabId, command.limits, fingerprint]);

/** A definition that overruns while it is read ahead must not hold up another. */
function idleWorkerFor(job: CommandJob): JobWorker {
  if (ahead && ahead.subject !== subjectOf(job)) {
    idle?.end();
    idle?.port.abandon(NOTHING);
  }
  return idle?.isAlive ? idle : (idle = new JobWorker());
}

async function readAhead(envelope: Envelope): Promise<Result<unknown>> {
  if (commands.size) return NOTHING;
  const job = envelope.request as CommandJob;
  const worker = idleWorkerFor(job);
  const own = (ahead = { subject: subjectOf(job) });
  const result = await worker.port.call(envelope);
  if (ahead === own) ahead = undefined;
  return result;
}

function runCommand(envelope: Envelope): Promise<Result<unknown>> {
  const job = envelope.request as CommandJob;
  const { id } = job.command;
  const known = commands.get(id);
  if (known) return known.result;
  const worker = idleWorkerFor(job);
  ahead = undefined;
  idle = undefined;
  const result = worker.port.call(envelope).finally(() => {
    commands.delete(id);
    if (idle?.isAlive) worker.end();
    else idle = worker;
  });
  commands.set(id, { worker, result });
  return result;
}

export async function callJobWorker(envelope: Envelope): Promise<Result<unknown>> {
  const { name, request } = envelope;
  if (name === 'runCommand') return runCommand(envelope);
  if (name === 'readAhead') return readAhead(envelope);
  if (name === 'stopCommand')
    return commands.get((request as { id: string }).id)?.worker.port.call(envelope) ?? NOTHING;
  if (!crawls?.isAlive) crawls = new JobWorker((problem) => void interruptCrawls(problem));
  return crawls.port.call(envelope);
}

async function interruptCrawls({ message, nextStep }: Problem): Promise<void> {
  const { markInterrupted } = await import('../store/runs/crawls.ts');
  await markInterrupted(`${message} ${nextStep}`);
}
