import { messageOf, Refusal } from '../engine/refusal.ts';

/** An expected failure, in words that can be shown as they are. */
export interface Problem {
  /** Stable, in snake_case, for programs to branch on. */
  code: string;
  message: string;
  /** Empty where the message already says what to do. */
  nextStep: string;
  /** A path into a definition or a request, or a line. */
  place?: string;
}

export type Result<T> = { ok: true; value: T } | { ok: false; problem: Problem };

/** Carries a problem up to the nearest border, where it becomes a value again. */
export class ProblemError extends Error {
  constructor(readonly problem: Problem) {
    super(`${problem.message} ${problem.nextStep}`.trim());
  }
}

export function fail(code: string, message: string, nextStep: string): never {
  throw new ProblemError({ code, message, nextStep });
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof Refusal) {
    const { code, reason, place } = error;
    return { code, message: reason, nextStep: '', ...(place && { place }) };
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
  throw new ProblemError(result.problem);
}
