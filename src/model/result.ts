import type { RefusalCode } from '../engine/codes.ts';
import { messageOf, Refusal } from '../engine/refusal.ts';

/** A `Refusal` as a value, which can be stored, sent in a message and shown as it is. */
export interface Problem {
  /** Stable, in snake_case, for programs to branch on. */
  code: RefusalCode;
  message: string;
  /** Empty where the message already says what to do. */
  nextStep: string;
  /** A path into a definition or a request, or a line. */
  place?: string;
}

export type Result<T> = { ok: true; value: T } | { ok: false; problem: Problem };

/** For throwing a problem. `attempt` turns it into a value again. */
export function refusalOf({ code, message, nextStep, place }: Problem): Refusal {
  return new Refusal(code, message, place, nextStep);
}

export function fail(code: RefusalCode, message: string, nextStep: string): never {
  throw new Refusal(code, message, undefined, nextStep);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Refusal) {
    const { code, reason, place, nextStep } = error;
    return { code, message: reason, nextStep, ...(place && { place }) };
  }
  if (error instanceof Error && error.name === 'QuotaExceededError') {
    const nextStep = 'Free some space or delete old runs, then try again.';
    return { code: 'disk_full', message: 'The disk is full, so nothing new was stored.', nextStep };
  }
  console.error(error);
  return {
    code: 'internal',
    message: `Factpin met an error of its own: ${messageOf(error)}`,
    nextStep: 'Try again, and report it if it comes back.',
  };
}

export async function attempt<T>(step: () => T | Promise<T>): Promise<Result<T>> {
  try {
    return { ok: true, value: await step() };
  } catch (error) {
    return { ok: false, problem: problemOf(error) };
  }
}

export function unwrap<T>(result: Result<T>): T {
  if (result.ok) return result.value;
  throw refusalOf(result.problem);
}
