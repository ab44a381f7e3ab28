import { isTransient, type RefusalCode, type ResolutionCode } from './codes.ts';

/**
 * Work that cannot be done at all: a bad definition or document, a limit, a tab that has closed. The message
 * names the cause and the next step. Any other exception is a bug.
 */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    /** Stable, in snake_case, for programs to branch on. */
    readonly code: RefusalCode,
    readonly reason: string,
    /** Where the fault is: a path into a definition such as `fields[2].pattern`, or a line. */
    readonly place?: string,
    /** Empty where the reason already says what to do. */
    readonly nextStep = '',
  ) {
    super(`${place ? `${place}: ` : ''}${reason}${nextStep && ` ${nextStep}`}`);
  }
}

/** Whether the error is a refusal that another attempt would meet again. */
export function isFinal(error: unknown): error is Refusal {
  return error instanceof Refusal && !isTransient(error.code);
}

/** Why one value could not be had. It is returned, never thrown, and the evaluator records it as a `Resolution`. */
export class Unresolved {
  constructor(
    readonly code: ResolutionCode,
    readonly reason: string,
  ) {}
}

/** Runs a step that may refuse, and says where its input stands. */
export function at<T>(place: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      error.code,
      error.reason,
      error.place ? `${place}.${error.place}` : place,
      error.nextStep,
    );
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
