import type { VNode } from 'preact';
import type { RunHeader } from '../../model/run-header.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import type { Loaded } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import RunResult from './run-result.tsx';

export function runDetail({ startedAt, url, ofFiles, batchCount }: RunHeader): string {
  const captured = `Captured ${moment(startedAt)}`;
  return ofFiles && batchCount > 1 ? captured : `${captured} · ${shortAddress(url)}`;
}

/** A run that was asked for by its id, and may be gone. */
export function RunBody({ value: run, error }: Loaded<RunHeader | null>): VNode {
  if (run) return <RunResult key={run.id} run={run} />;
  if (run === undefined) return <Failed title="These rows could not be opened" error={error} />;
  return (
    <EmptyState icon="clock" title="These rows are gone">
      They were deleted, or captured in another browser profile.
    </EmptyState>
  );
}
