import type { VNode } from 'preact';
import type { Repair } from '../../engine/infer/repair/repair.ts';
import type { RepairOutcome, RepairRequest } from '../../protocol/history.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { navigate } from '../kit/navigation.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { Screen } from '../kit/screen.tsx';
import { versionOf } from '../kit/time-wording.ts';
import { toast } from '../kit/toast.tsx';
import { counted } from '../kit/wording.ts';
import { RunBody } from '../run/run-body.tsx';
import { useRun } from '../verdict/stored-run.ts';
import './history.css';

interface Props extends Pick<RepairRequest, 'definition'> {
  name: string;
  /** It was begun by the click that opened this screen, so coming back here starts no other. */
  work: Promise<RepairOutcome>;
}

function Place({ selector, table, column }: Repair['before']): VNode {
  const places = [selector ?? table ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? each : each.xpath));
  const text = [column !== undefined && `column ${column}`, ...places].filter(Boolean).join(', ');
  return text ? <code>{text}</code> : <span>found by itself</span>;
}

function RepairList({ repairs }: { repairs: Repair[] }): VNode {
  return (
    <ul class="stack repairs small" aria-label="Repairs">
      {repairs.map(({ part, before, after, reason }) => (
        <li>
          <strong>{part}</strong> <Place {...before} /> <span aria-hidden>→</span>
          <span class="unseen">becomes</span> <Place {...after} />
          <p class="muted">{reason}</p>
        </li>
      ))}
    </ul>
  );
}

function Repaired({ repairs, runId }: { repairs: Repair[]; runId: string }): VNode {
  const loaded = useRun(runId);
  const version = loaded.value && versionOf(loaded.value.definition);
  return (
    <>
      <div class="repaired">
        <Notice tone="good" title={`Repaired, and saved as ${version ?? 'a new version'}`}>
          <details>
            <summary class="small">{counted(repairs.length, 'change')}. The old version is kept.</summary>
            <RepairList repairs={repairs} />
          </details>
        </Notice>
      </div>
      <RunBody {...loaded} />
    </>
  );
}

function Unmended({
  repairs,
  fault,
  text,
  name,
  definition,
}: Omit<Props, 'work'> & { repairs: Repair[]; fault: string; text: string }): VNode {
  const task = useTask();
  async function save(): Promise<void> {
    const { ref } = await ask('saveDefinition', { text, name, successorOf: definition.parser_id });
    toast(`Saved as ${versionOf(ref)}`);
    navigate('library');
  }
  return (
    <div class="stack padded">
      <Notice tone="warn" title="This does not mend everything">
        {fault} Nothing was saved. You can keep these changes, and pick the rest again in the Library.
      </Notice>
      <RepairList repairs={repairs} />
      <Button kind="primary" busy={task.busy} onClick={() => task.start(save)}>
        Save as a new version
      </Button>
      <Failed title="That did not work" error={task.error} />
    </div>
  );
}

export default function RepairView({ work, name, definition }: Props): VNode {
  const { value: outcome, error } = useLoaded(() => work, [work]);
  function body(): VNode {
    if (error)
      return (
        <div class="padded">
          <Failed title="Nothing was repaired" error={error} />
        </div>
      );
    if (!outcome)
      return (
        <Waiting title="Repairing">
          Factpin compares the page with the last good one, and tries what it finds on the site.
        </Waiting>
      );
    const { repairs, runId, unmended } = outcome;
    if (runId) return <Repaired repairs={repairs} runId={runId} />;
    if (unmended) return <Unmended repairs={repairs} {...unmended} name={name} definition={definition} />;
    return (
      <EmptyState icon="info" title="No repair was found">
        No other place on the page clearly holds the old values. If the page does show them, edit the
        definition in the Library and pick them again.
      </EmptyState>
    );
  }
  return (
    <Screen title="Repair" detail={name}>
      {body()}
    </Screen>
  );
}
