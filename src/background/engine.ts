import browser from 'webextension-polyfill';
import { LIMITS } from '../engine/limits.ts';
import { answerWithin, DISCONNECTED, type AnswerOf, type Envelope, type RequestOf } from '../protocol/rpc.ts';
import type { EngineCalls, OffscreenCalls } from '../protocol/engine.ts';
import { unwrap } from '../model/result.ts';

/** A job's own limit starts when the Worker takes it. This is for the jobs ahead of it. */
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
  const send = async () => {
    // Two at once would make one of them fail.
    await (opening ??= open()).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return answerWithin(deadlineMs, browser.runtime.sendMessage(envelope));
  };
  const result = await send();
  if (result.ok || result.problem.code !== DISCONNECTED) return unwrap(result);
  // The document crashed or was closed. Every call is safe to repeat.
  opening = undefined;
  return unwrap(await send());
}

export async function callEngine<Name extends keyof EngineCalls>(
  name: Name,
  request: RequestOf<EngineCalls, Name>,
  limitMs: number = LIMITS.evaluationMs,
): Promise<AnswerOf<EngineCalls, Name>> {
  const answer = await callOffscreen('run', { name, request, limitMs }, limitMs + QUEUE_MS);
  return answer as AnswerOf<EngineCalls, Name>;
}
