import type { RefusalCode } from '../../engine/codes.ts';
import type { Progress } from '../../engine/job/job.ts';
import type { AppCommand, AppResult } from '../../protocol/app.ts';
import type { Result } from '../../model/result.ts';

export interface SendOptions {
  /** Aborting it ends a run of several pages with what was gathered. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface Delivery extends SendOptions {
  /** The command neither clicks, types nor selects, so running it twice does no harm. */
  readOnly: boolean;
}

/** The way to a browser. A command that is sent again under its id must not act again. */
export interface Transport {
  send(command: AppCommand, delivery: Delivery): Promise<Result<AppResult>>;
  close(): Promise<void>;
}

export const failure = (code: RefusalCode, message: string, nextStep: string): Result<never> => ({
  ok: false,
  problem: { code, message, nextStep },
});

/** For a command that a browser may have begun. */
export function lost(cause: string, { readOnly }: Delivery): Result<never> {
  return readOnly
    ? failure('browser_lost', cause, 'Try again.')
    : failure(
        'outcome_unknown',
        `${cause} The command's action may have been applied.`,
        'Look at the site before you send a new one.',
      );
}

export const STOPPED = failure('stopped', 'The command was stopped before a page was read.', '');
