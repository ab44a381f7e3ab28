// A crawl's two ways out: to the service worker for the browser's work, and to a Worker for the engine's.
import browser from 'webextension-polyfill';
import { BlockedError } from '../../engine/job/retry.ts';
import { LIMITS } from '../../engine/limits.ts';
import { Refusal } from '../../engine/refusal.ts';
import {
  answerWithin,
  DISCONNECTED,
  pause,
  type AnswerOf,
  type Envelope,
  type RequestOf,
} from '../../protocol/rpc.ts';
import type { BrowserCalls } from '../../protocol/crawl.ts';
import type { EngineCalls } from '../../protocol/engine.ts';
import { ProblemError, type Result } from '../../model/result.ts';
import { WorkerQueue } from '../worker-queue.ts';

/** Each call has its own, shorter limits. */
const DEADLINE_MS = 600_000;
const SENDS = 10;
/** A service worker that is just dying drops the message. */
const SEND_AGAIN_MS = 200;
/** Failures that another attempt may not meet. The engine takes a `Refusal` as final. */
const PASSING = /^(disconnected|timeout|unreachable|tab_closed|page_\w+|engine_stopped|internal)$/;

function valueOf<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  const error = new ProblemError(result.problem);
  throw PASSING.test(result.problem.code) ? error : new Refusal(result.problem.code, error.message);
}

export async function callBrowser<Name extends keyof BrowserCalls>(
  name: Name,
  request: RequestOf<BrowserCalls, Name>,
): Promise<AnswerOf<BrowserCalls, Name>> {
  const envelope: Envelope = { channel: 'crawler', name, request };
  for (let sends = 1; ; sends++) {
    const sent = browser.runtime.sendMessage(envelope);
    const result = await answerWithin<AnswerOf<BrowserCalls, Name>>(DEADLINE_MS, sent);
    if (result.ok || result.problem.code !== DISCONNECTED || sends === SENDS) return valueOf(result);
    await pause(SEND_AGAIN_MS);
  }
}

// A crawl must not hold up a capture.
const lane = new WorkerQueue();

export async function callWorker<Name extends keyof EngineCalls>(
  name: Name,
  request: RequestOf<EngineCalls, Name>,
): Promise<AnswerOf<EngineCalls, Name>> {
  const result = await lane.run({ channel: 'engine', name, request }, LIMITS.evaluationMs);
  return valueOf(result) as AnswerOf<EngineCalls, Name>;
}

export function notGranted(url: string): never {
  const message = `Factpin has no access to ${new URL(url).hostname}. Allow that site, then resume.`;
  throw new BlockedError({ reason: 'elsewhere', message, leadsTo: url });
}

/** Gives up waiting when the signal aborts. The work itself goes on to its end. */
export function until<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
