/**
 * Input that cannot be worked on at all: a bad definition or document, or one past a limit. The message
 * names the cause and the next step. Any other exception is a bug.
 */
export class Refusal extends Error {
  override name = 'Refusal';

  constructor(
    /** Stable, in snake_case, for programs to branch on. */
    readonly code: string,
    readonly reason: string,
    /** Where the fault is: a path into a definition such as `fields[2].pattern`, or a line. */
    readonly place?: string,
  ) {
    super(place ? `${place}: ${reason}` : reason);
  }
}

/** Why one value could not be had. The rest of the page is still read. */
export class Failure {
  constructor(
    readonly code: string,
    readonly reason: string,
  ) {}
}

/** Runs a step that may refuse, and says where its input stands. */
export function at<T>(place: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, error.reason, error.place ? `${place}.${error.place}` : place);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
