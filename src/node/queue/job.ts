// Redis holds commands and results encrypted, so that having it gives neither their text nor the workers' sign-ins.
import type { AppCommand, AppResult } from '../../protocol/app.ts';
import type { Result } from '../../model/result.ts';
import { SHARE_KEY } from '../client/key.ts';
import { failure } from '../client/transport.ts';

/** For this long, sending a command's id again gives its result. */
export const KEEP_SECONDS = 86_400;

export interface JobData {
  command: AppCommand;
  readOnly: boolean;
}

export type JobResult = Result<AppResult>;

export interface StoredJob {
  /** Version 1 was a `JobData` in the clear, which anybody could have written. */
  jobVersion: 2;
  data: string;
}

/** A worker that cannot read a job answers in the clear. */
export type StoredResult = string | Result<never>;

/** Each encrypted part opens only in its own job of its own queue. */
export const placeOf = (queue: string, jobId: string, part: 'data' | 'result'): string =>
  `${queue} ${jobId} ${part}`;

export const OTHER_VERSION = failure(
  'other_version',
  'The program and the worker are of different versions.',
  'Update both.',
);

export const OTHER_KEY = failure(
  'wrong_secret',
  'The program and the worker have different keys.',
  SHARE_KEY,
);
