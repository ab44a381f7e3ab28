import type { AppCommand, AppResult } from '../../protocol/app.ts';
import type { Result } from '../../model/result.ts';

/** For this long, sending a command's id again gives its result. */
export const KEEP_SECONDS = 86_400;

export interface JobData {
  jobVersion: 1;
  command: AppCommand;
  readOnly: boolean;
}

export type JobResult = Result<AppResult>;
