import browser from 'webextension-polyfill';
import { LIMITS } from '../engine/limits.ts';
import { answerWithin, resend, type AnswerOf, type Envelope, type RequestOf } from '../protocol/rpc.ts';
import { findCall, type WorkerCall } from '../protocol/calls/table.ts';
import { WORKER_CALLS } from '../protocol/calls/worker.ts';
import { MANY_FILES_MS } from '../protocol/documents.ts';
import type { EngineCalls, OffscreenCalls } from '../protocol/engine.ts';
import { unwrap, type Result } from '../model/result.ts';
import type { JobCalls } from '../protocol/job.ts';

/** Extra time for waiting behind other calls. A call's own limit starts when the Worker takes it. */
const QUEUE_MS = 2 * LIMITS.evaluationMs;

export const OFFSCREEN_PAGE = 'src/offscreen/offscreen.html';

let opening: Promise<void> | undefined;

async function open(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) return;
  await chrome.offscreen.createDocument({
    url: OFFSCREEN_PAGE,
    reasons: ['WORKERS'],
    justification: 'Definitions run in a Worker, which can be ended when one takes too long.',
  });
}

export async function callOffscreen<Name extends keyof OffscreenCalls>(
  name: Name,
  request: RequestOf<OffscreenCalls, Name>,
  deadlineMs = QUEUE_MS,
): Promise<unknown> {
  const envelope: Envelope = { channel: 'offscreen', name, request };
  const send = async (isRepeat: boolean): Promise<Result<unknown>> => {
    // The document crashed or was closed.
    if (isRepeat) opening = undefined;
    // Creating two documents at once would make one of them fail.
    await (opening ??= open()).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return answerWithin(deadlineMs, browser.runtime.sendMessage(envelope));
  };
  return unwrap(await resend(send, 2));
}

/** The queue and the time limit come from the call's table. */
export async function callEngine<Name extends keyof EngineCalls>(
  name: Name,
  request: RequestOf<EngineCalls, Name>,
): Promise<AnswerOf<EngineCalls, Name>> {
  const { queue = 'reading', limitMs: limit = LIMITS.evaluationMs } =
    findCall<WorkerCall>(WORKER_CALLS, name) ?? {};
  const limitMs = typeof limit === 'number' ? limit : limit(request as never);
  // Scans are recognised in this queue, each page with a limit of its own.
  const waitMs = queue === 'exporting' ? MANY_FILES_MS : QUEUE_MS;
  const answer = await callOffscreen('run', { name, request, limitMs, queue }, limitMs + waitMs);
  return answer as AnswerOf<EngineCalls, Name>;
}

/** Each step of a job has its own, shorter limits. */
const JOB_MS = 900_000;

export async function callJob<Name extends keyof JobCalls>(
  name: Name,
  request: RequestOf<JobCalls, Name>,
): Promise<AnswerOf<JobCalls, Name>> {
  return (await callOffscreen('job', { name, request }, JOB_MS)) as AnswerOf<JobCalls, Name>;
}
