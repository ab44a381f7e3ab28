import type { VNode } from 'preact';
import { useLoaded } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { sourcesOfRun, useRun } from '../verdict/stored-run.ts';

const loadResult = () => import('../run/run-result.tsx');
const RunResult = lazy(loadResult);

interface Props {
  runId: string;
  /** Stays on the screen until the run's first rows can be drawn in its place. */
  meanwhile?: VNode;
  children: VNode;
}

/** The rows of a run as they arrive, and `children` while there is no such run. */
export function LiveRun({ runId, meanwhile, children }: Props): VNode {
  const { value: run, error } = useRun(runId);
  const isKnown = run?.id === runId;
  const { value: drawable } = useLoaded(async () => {
    if (!meanwhile || !isKnown) return undefined;
    await Promise.allSettled([loadResult(), sourcesOfRun(run)[0]!.read(0, 1)]);
    return runId;
  }, [runId, isKnown]);
  if (run === null) return children;
  if (meanwhile && !error && drawable !== runId) return meanwhile;
  if (!isKnown) return <Failed title="The rows could not be opened" error={error} />;
  return <RunResult key={runId} run={run} />;
}
