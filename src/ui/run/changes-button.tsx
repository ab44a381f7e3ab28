import type { VNode } from 'preact';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { previousRun } from '../../model/run-history.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { moment } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';

/** Shown once there is an earlier run to compare with. */
export function ChangesButton({ run }: { run: RunHeader }): VNode | null {
  const before = useStored('runs', async () => previousRun(await listRuns(), run), [run.id]).value;
  if (!before) return null;
  return (
    <Button
      small
      icon="changes"
      title={`Since ${moment(before.startedAt)}`}
      onClick={() => navigate('changes', { after: run.id })}
    >
      What changed
    </Button>
  );
}
