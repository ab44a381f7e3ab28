// The members of the page's own data that no column shows. None is added unasked.
import type { VNode } from 'preact';
import type { FactpinDefinition } from '../../engine/formats/factpin/schema.ts';
import { unshownMembers, type MemberField } from '../../engine/infer/undrawn.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { navigate } from '../kit/navigation.ts';
import { Failed } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { originOfRun } from '../verdict/stored-run.ts';

export default function MoreColumns({ run }: { run: RunHeader }): VNode | null {
  const task = useTask();
  const { value: offers } = useLoaded(async () => {
    const [view, record] = await Promise.all([
      originOfRun(run.id).snapshotOf(0),
      definitions.get(run.definition),
    ]);
    return view && record ? unshownMembers(view, JSON.parse(record.text) as FactpinDefinition) : [];
  }, [run.id]);
  if (!offers?.length) return null;
  async function add(field: MemberField): Promise<void> {
    const { runId } = await ask('addColumn', { runId: run.id, field });
    toast(`“${field.id}” was added, and the saved data was read again.`);
    navigate('history');
    navigate('run', { runId });
  }
  return (
    <details class="left-out small">
      <summary class="clipped">
        Also in the page’s data: <span class="muted">{offers.map(({ field }) => field.id).join(', ')}</span>
      </summary>
      <ul aria-label="Also in the page’s data">
        {offers.map(({ field, example }) => (
          <li key={field.id} class="line">
            <span class="grow clipped" title={example}>
              <strong>{field.id}</strong> <span class="muted">{example}</span>
            </span>
            <Button
              small
              aria-label={`Add ${field.id}`}
              disabled={task.busy}
              onClick={() => task.start(() => add(field))}
            >
              Add
            </Button>
          </li>
        ))}
      </ul>
      <Failed title="The column was not added" error={task.error} onDismiss={task.dismiss} />
    </details>
  );
}
