/**
 * Every direction of traffic has one call map, an interface of `name(request): answer`:
 *
 *   panel ── PanelCalls ──▶ service worker ── PageCalls ────▶ content script
 *   page ─── RecorderCalls ─▶      │       ── EngineCalls ──▶ offscreen document ▶ Worker
 *
 * The maps of the panel and the Worker are inferred from the tables in `calls/`.
 * A call always ends, by its deadline at the latest, in a `Result`. This file knows no transport.
 */
import type { RefusalCode } from '../engine/codes.ts';
import { messageOf } from '../engine/refusal.ts';
import { attempt, fail, type Result } from '../model/result.ts';

export type CallMap<Calls> = Record<keyof Calls, (request: never) => unknown>;
export type RequestOf<Calls extends CallMap<Calls>, Name extends keyof Calls> = Parameters<Calls[Name]>[0];
export type AnswerOf<Calls extends CallMap<Calls>, Name extends keyof Calls> = ReturnType<Calls[Name]>;

export type Handlers<Calls extends CallMap<Calls>, Sender = unknown> = {
  [Name in keyof Calls]: (
    request: RequestOf<Calls, Name>,
    sender: Sender,
  ) => AnswerOf<Calls, Name> | Promise<AnswerOf<Calls, Name>>;
};

export type Channel =
  'bridge' | 'panel' | 'recorder' | 'page' | 'picker' | 'offscreen' | 'engine' | 'job' | 'browser';

export interface Envelope {
  channel: Channel;
  name: string;
  request: unknown;
}

export function isEnvelope(message: unknown, channel: Channel): message is Envelope {
  const envelope = message as Partial<Envelope> | null | undefined;
  return envelope?.channel === channel && typeof envelope.name === 'string';
}

export function dispatch<Calls extends CallMap<Calls>, Sender>(
  handlers: Handlers<Calls, Sender>,
  { name, request }: Envelope,
  sender: Sender,
): Promise<Result<unknown>> {
  return attempt(() => {
    if (!Object.hasOwn(handlers, name)) fail('bad_request', `There is no call "${name}".`, 'Reload Factpin.');
    return handlers[name as keyof Calls](request as never, sender);
  });
}

/** The receiver was stopped, or its page went away, before it answered. */
export const DISCONNECTED = 'disconnected';

const TOO_LARGE = /maximum allowed (size|length)/;

/** Waits for the answer to a message that was sent. A transport's own errors become problems. */
export function answerWithin<T>(deadlineMs: number, sent: Promise<unknown>): Promise<Result<T>> {
  return new Promise((resolve) => {
    const end = (result: Result<T>): void => {
      clearTimeout(timer);
      resolve(result);
    };
    const giveUp = (code: RefusalCode, message: string, nextStep = 'Try again.'): void =>
      end({ ok: false, problem: { code, message, nextStep } });
    const lost = (error?: unknown): void => {
      const cause = error ? ` Chrome says: ${messageOf(error).replace(/\.?$/, '.')}` : '';
      // Sending it again would only fail again.
      if (TOO_LARGE.test(cause))
        giveUp('limit', `It is too much for one message.${cause}`, 'Split it, or show fewer rows at a time.');
      else giveUp(DISCONNECTED, `Factpin was interrupted before it could answer.${cause}`);
    };
    const timer = setTimeout(
      () => giveUp('timeout', `No answer came in ${deadlineMs / 1000} s.`),
      deadlineMs,
    );
    sent.then((answer) => (answer ? end(answer as Result<T>) : lost()), lost);
  });
}

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Sends again, up to `sends` times in all, if the receiver stopped before it answered. Every call is safe to repeat. */
export async function resend<T>(
  send: (isRepeat: boolean) => Promise<Result<T>>,
  sends: number,
  pauseMs = 0,
): Promise<Result<T>> {
  for (let sent = 1; ; sent++) {
    const result = await send(sent > 1);
    if (result.ok || result.problem.code !== DISCONNECTED || sent === sends) return result;
    if (pauseMs) await pause(pauseMs);
  }
}

/** Rejects with the signal's reason as soon as it aborts, for work that cannot be told to stop. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
