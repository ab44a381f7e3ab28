import type { VNode } from 'preact';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { previousRun, sameListBefore } from '../../model/run-history.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { moment } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';

/** Shown once there is an earlier run of the same list. */
export function ChangesButton({ run }: { run: RunHeader }): VNode | null {
  const runs = useStored('runs', listRuns).value ?? [];
  if (!sameListBefore(runs, run).length) return null;
  const before = previousRun(runs, run);
  return (
    <Button
      small
      icon="changes"
      title={before && `Since ${moment(before.startedAt)}`}
      onClick={() => navigate('changes', { after: run.id })}
    >
      What changed
    </Button>
  );
}
