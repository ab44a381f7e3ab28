import type { VNode } from 'preact';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { useRun } from '../verdict/stored-run.ts';

const RunResult = lazy(() => import('../run/run-result.tsx'));

/** The rows of a run as they arrive, and `children` while there is no such run. */
export function LiveRun({ runId, children }: { runId: string; children: VNode }): VNode {
  const { value: run, error } = useRun(runId);
  if (run === null) return children;
  if (run?.id !== runId) return <Failed title="The rows could not be opened" error={error} />;
  return <RunResult key={runId} run={run} />;
}
