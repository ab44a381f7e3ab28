import type { VNode } from 'preact';
import { listRuns } from '../../store/runs.ts';
import { useStored } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { Failed } from '../kit/notice.tsx';
import { RunItem } from '../run/run-item.tsx';
import { navigate } from '../shell/navigation.ts';

export default function HistoryView(): VNode {
  const { value: runs, error } = useStored('runs', listRuns);
  if (!runs) return <Failed title="The history could not be read" error={error} />;
  if (!runs.length)
    return (
      <EmptyState icon="clock" title="Nothing captured yet">
        Every capture is kept here, on this device, with a copy of the page that it came from.
      </EmptyState>
    );
  return (
    <ul aria-label="Captures">
      {runs.map((run) => (
        <RunItem key={run.id} run={run} onOpen={() => navigate('run', { runId: run.id })} />
      ))}
    </ul>
  );
}
