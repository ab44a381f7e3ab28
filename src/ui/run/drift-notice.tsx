import type { VNode } from 'preact';
import { acceptDrift } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { driftOf } from '../../model/run-history.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { navigate } from '../kit/navigation.ts';

const SHOWN = 4;

/** Why a run looks unlike the last good one, and the two ways on. */
export function DriftNotice({ run, canRepair }: { run: RunHeader; canRepair: boolean }): VNode | null {
  const task = useTask();
  const drift = driftOf(run);
  if (!drift.length) return null;
  const actions = [
    canRepair && run.baseline && run.definition.engine === 'factpin' && (
      <Button small onClick={() => navigate('repair', { runId: run.id })}>
        Find a repair
      </Button>
    ),
    <Button
      small
      kind="quiet"
      title="Later runs are then measured against this one"
      busy={task.busy}
      onClick={() => task.start(() => acceptDrift(run.id))}
    >
      This is right
    </Button>,
  ];
  return (
    <>
      <Notice tone="warn" title="The site may have changed" actions={actions}>
        {drift.slice(0, SHOWN).map(({ reason }) => (
          <p class="small">{reason}</p>
        ))}
        {drift.length > SHOWN && <p class="small">And {counted(drift.length - SHOWN, 'more sign')} of it.</p>}
      </Notice>
      <Failed title="That was not saved" error={task.error} />
    </>
  );
}
