// Politeness: a pause between the requests to a host, and longer ones after a request has failed.
import { isFinal, messageOf } from '../../refusal.ts';
import { isSignIn } from '../../addresses.ts';
import type { PageIssue, PageResult, Visit } from '../../run/crawl-plan.ts';
import type { Clock, Pause, TabLocation } from '../host.ts';
import type { HostPolicy } from './host-policy.ts';
import type { AuthPrompt } from '../../signs/auth-prompt.ts';

export interface Pace {
  /** Between the starts of two requests to one host. */
  delayMs: number;
  /** How many pages are loaded at once. */
  concurrency: number;
}

export const POLITE: Pace = { delayMs: 250, concurrency: 4 };

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 60_000;
/** If a site asks for a longer wait, the run pauses and says so. */
const LONGEST_WAIT_MS = 300_000;

/** Why a page was not read: the run must wait for the user, or the page is lost. */
export type Setback = { pause: Omit<Pause, 'url'> } | { fault: PageIssue; status?: number };

export const needsBrowser = (what: string): PageIssue => ({
  code: 'needs_browser',
  message: `${what} a browser. Run this in the extension, or with --headless.`,
});

/** A failure that may pass. */
class Busy extends Error {
  constructor(
    status: number,
    readonly retryAfter: string | undefined,
  ) {
    super(`The site answered with status ${status}.`);
  }
}

/** Thrown by a host that cannot go on without the user. */
export class BlockedError extends Error {
  constructor(readonly pause: Omit<Pause, 'url'>) {
    super(pause.message);
  }
}

/** `cause` is kept apart, since it is all that is left to say once the page has been given up. */
export const pauseFor = (
  reason: Pause['reason'],
  cause: string,
  nextStep: string,
  more?: Partial<Pause>,
): Setback => ({
  pause: { reason, message: `${cause} ${nextStep}`, cause, ...more },
});

const PROMPTS = {
  login: 'The site asks you to sign in.',
  challenge: 'The site asks you to prove that you are a person.',
};
const promptAt = (prompt: AuthPrompt, askedAt: string): Setback =>
  pauseFor(prompt, PROMPTS[prompt], 'Do that, then resume.', { askedAt });

/** The pause for a page that asks to sign in, or for a person, in place of showing its content. */
export const blockedBy = (
  { authPrompt, lacksContent, batch }: PageResult,
  { usualGate }: Visit,
): Setback | undefined =>
  authPrompt && lacksContent && authPrompt !== usualGate ? promptAt(authPrompt, batch.url) : undefined;

/** Judges where a request for `asked` has ended, or was about to go. It throws if another attempt may help. */
export function judgeArrival(
  asked: string,
  { url, status = 200, retryAfter }: TabLocation,
  policy: HostPolicy,
): Setback | undefined {
  const place = URL.parse(url);
  const barred = policy.check(url);
  if (url !== asked && place && isSignIn(place) && !isSignIn(new URL(asked))) return promptAt('login', url);
  if (!url || (url !== asked && barred?.code === 'host_not_allowed')) {
    const cause = `The page leads to ${place?.host ?? 'another site'}, which is not allowed.`;
    return pauseFor(
      'elsewhere',
      cause,
      'Sign in or allow that host, then resume.',
      url ? { leadsTo: url } : {},
    );
  }
  if (barred) return { fault: { code: 'source_error', message: barred.reason } };
  if (status === 401 || status === 403)
    return pauseFor('login', `The site refused the page with status ${status}.`, 'Sign in, then resume.', {
      askedAt: url,
    });
  if (status === 408 || status === 425 || status === 429 || (status >= 500 && status !== 501))
    throw new Busy(status, retryAfter);
  if (status >= 200 && status < 300) return undefined;
  return { fault: { code: 'source_error', message: `The site answered with status ${status}.` }, status };
}

const ACTION_FAILURES = new Set(['action_failed', 'target_missing']);

export class Retrier {
  readonly #freeAt = new Map<string, number>();

  constructor(
    private readonly clock: Clock,
    private readonly delayMs: number,
    private readonly most: number,
    /** The job has one page, so what goes wrong with it is for the caller to report. */
    private readonly throws: boolean,
  ) {}

  /** Waits for the host's turn. */
  async pace(url: string, signal: AbortSignal): Promise<void> {
    const { host } = new URL(url);
    // The turn moves while we wait if another request takes it, or is told to hold off.
    for (let waited = 0, turn; (turn = this.#freeAt.get(host) ?? 0) !== waited; waited = turn)
      if (turn > this.clock.now()) await this.clock.sleep(turn - this.clock.now(), signal);
    signal.throwIfAborted();
    if (this.delayMs) this.#holdOff(url, this.delayMs);
  }

  /** Repeats work that throws, unless it throws a refusal that would only come again. */
  async run<Result>(
    url: string,
    signal: AbortSignal,
    work: () => Promise<Result | Setback>,
  ): Promise<Result | Setback> {
    for (let attempts = 1; ; attempts++) {
      try {
        return await work();
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof BlockedError) return { pause: error.pause };
        if (this.throws && !(error instanceof Busy)) throw error;
        if (isFinal(error)) {
          const code = ACTION_FAILURES.has(error.code) ? 'action_failed' : 'source_error';
          return { fault: { code, message: error.message, attempts } };
        }
        const askedMs = error instanceof Busy ? this.#waitOf(error.retryAfter) : 0;
        if (askedMs > LONGEST_WAIT_MS)
          return pauseFor(
            'rate_limit',
            `The site asks for a break of ${Math.ceil(askedMs / 60_000)} minutes.`,
            'Resume after that.',
          );
        const backoffMs =
          attempts < this.most ? Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), LONGEST_BACKOFF_MS) : 0;
        this.#holdOff(url, Math.max(askedMs, backoffMs));
        if (attempts >= this.most)
          return { fault: { code: 'retry_exhausted', message: messageOf(error), attempts } };
      }
    }
  }

  /** Retry-After is a number of seconds or a date. */
  #waitOf(retryAfter = ''): number {
    return /^\s*\d+\s*$/.test(retryAfter)
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter) - this.clock.now() || 0;
  }

  #holdOff(url: string, ms: number): void {
    const { host } = new URL(url);
    this.#freeAt.set(host, Math.max(this.#freeAt.get(host) ?? 0, this.clock.now() + ms));
  }
}
