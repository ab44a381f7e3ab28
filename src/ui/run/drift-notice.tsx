import type { VNode } from 'preact';
import { acceptDrift } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { driftOf } from '../../model/run-history.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import type { IssueCode } from '../../engine/codes.ts';
import { RepairButton } from './repair-button.tsx';

const SHOWN = 4;
/** The issues that say that something other than a value is no longer where it was. */
const LOST_PARTS: IssueCode[] = ['action_failed', 'count_missing', 'not_ready'];

/** Why a run looks unlike the last good one, and the two ways on. */
export function DriftNotice({ run, canRepair }: { run: RunHeader; canRepair: boolean }): VNode | null {
  const task = useTask();
  const drift = driftOf(run);
  const { id, name, definition, url, baseline, verdict, crawl } = run;
  const lost = baseline ? verdict.issues.filter(({ code }) => LOST_PARTS.includes(code)) : [];
  // The verdict has named the lost parts already.
  if (!drift.length && !(lost.length && canRepair)) return null;
  const actions = [
    canRepair && baseline && definition.engine === 'factpin' && (
      <RepairButton {...{ name, definition, url }} runId={id} isWholeList={!!crawl} />
    ),
    drift.length > 0 && (
      <Button
        small
        kind="quiet"
        title="Later runs are then measured against this one"
        busy={task.busy}
        onClick={() => task.start(() => acceptDrift(run.id))}
      >
        This is right
      </Button>
    ),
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
