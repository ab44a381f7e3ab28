import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Repair } from '../../engine/infer/repair/repair.ts';
import type { Proposal } from '../../protocol/history.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { counted, moment } from '../kit/wording.ts';
import { originOfRun, useRun } from '../verdict/stored-run.ts';
import { navigate } from '../kit/navigation.ts';
import { Screen } from '../kit/screen.tsx';
import { Rows } from '../evidence/rows.tsx';
import { sourceOfRows } from '../table/source.ts';
import { versionOf } from '../kit/time-wording.ts';
import './history.css';

function placeInWords({ selector, table, column }: Repair['before']): string {
  const places = [selector ?? table ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? each : each.xpath));
  return (
    [column !== undefined && `column ${column}`, ...places].filter(Boolean).join(', ') || 'the whole row'
  );
}

/** The broken run stays as it is. Its page is read again, which gives the rows that it should have had. */
async function save(run: RunHeader, { text }: Proposal): Promise<void> {
  const { ref } = await ask('saveDefinition', {
    text,
    name: run.name,
    successorOf: run.definition.parser_id,
  });
  toast(`Saved as ${versionOf(ref)}`);
  const { runId } = await ask('runAgain', { runId: run.id, definition: ref });
  navigate('history');
  navigate('run', { runId });
}

function Proposed({ run, proposal }: { run: RunHeader; proposal: Proposal }): VNode {
  const { repairs, preview, rowCount, complete, goodAt } = proposal;
  const sources = useMemo(() => preview.map(sourceOfRows), [preview]);
  const origin = useMemo(() => ({ ...originOfRun(run.id), runId: undefined }), [run.id]);
  const task = useTask();
  return (
    <>
      <div class="stack padded">
        <p class="muted">
          Found by comparing with the page saved {moment(goodAt)}. Nothing changes until you save.
        </p>
        <ul class="stack repairs" aria-label="Repairs">
          {repairs.map(({ record, field, before, after, reason }) => (
            <li>
              <strong>{field ?? `The rows of ${record}`}</strong> <code>{placeInWords(before)}</code>{' '}
              <span aria-hidden>→</span>
              <span class="unseen">becomes</span> <code>{placeInWords(after)}</code>
              <p class="muted small">{reason}</p>
            </li>
          ))}
        </ul>
        {!complete && (
          <Notice tone="warn" title="This does not mend everything">
            Some values are still missing or unreadable.
          </Notice>
        )}
        <Button kind="primary" busy={task.busy} onClick={() => task.start(() => save(run, proposal))}>
          Save as a new version
        </Button>
        <Failed title="That did not work" error={task.error} />
        <h3 class="muted small">With the repair, the page gives {counted(rowCount, 'row')}</h3>
      </div>
      <Rows sources={sources} origin={origin} />
    </>
  );
}

export default function RepairView({ runId }: { runId: string }): VNode {
  const run = useRun(runId).value;
  const { value: proposal, error } = useLoaded(() => ask('proposeRepair', { runId }), [runId]);
  function body(): VNode {
    if (error)
      return (
        <div class="padded">
          <Failed title="No repair could be looked for" error={error} />
        </div>
      );
    if (proposal === null)
      return (
        <EmptyState icon="info" title="No repair to propose">
          No other place on the page clearly holds the old values. If the page does show them, edit the
          definition in the Library and pick them again.
        </EmptyState>
      );
    if (proposal && run) return <Proposed run={run} proposal={proposal} />;
    return <Waiting title="Comparing with the last good page" />;
  }
  return (
    <Screen title="Repair" detail={run?.name}>
      {body()}
    </Screen>
  );
}
