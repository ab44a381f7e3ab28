import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { captureCommand, OUTPUT_KEY } from '../../protocol/command.ts';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { ProblemError } from '../../protocol/result.ts';
import { identityKey, type DefinitionRecord } from '../../store/registry.ts';
import { readBatchInfo } from '../../store/runs.ts';
import { readActivity } from '../../store/session.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { LiveRun } from '../page/live-run.tsx';

interface Props {
  opened: OpenedDocument;
  /** Whose activity the result is shown as. */
  tabId: number;
  /** The best first. */
  offered: DefinitionRecord[];
}

export function FileCapture({ opened: { snapshot }, tabId, offered }: Props): VNode {
  const [chosenId, choose] = useState<string>();
  const task = useTask();
  // The latest run on this very file, which the shortcut may have made.
  const { value: ran } = useStored('activity', async () => {
    const activity = await readActivity(tabId);
    if (activity?.state !== 'done') return undefined;
    const batch = await readBatchInfo(activity.runId, 0);
    return batch?.sourceVersion === snapshot
      ? { runId: activity.runId, id: identityKey(batch.definition) }
      : undefined;
  });
  const definition = offered.find(({ ref }) => identityKey(ref) === (chosenId ?? ran?.id)) ?? offered[0]!;
  const id = identityKey(definition.ref);

  async function capture(): Promise<void> {
    const command = { ...captureCommand(tabId, definition.ref), snapshot };
    const result = (await ask('runCommand', command))._capture[OUTPUT_KEY]!;
    if (!result.ok) throw new ProblemError(result.problem);
  }

  function body(): VNode {
    if (task.error)
      return (
        <div class="padded">
          <Failed title="Nothing was captured" error={task.error} onDismiss={task.dismiss} />
        </div>
      );
    const ready = (
      <EmptyState icon="file" title="Ready to capture">
        Capture reads this file into a table. Click any value to see where it stands in the file.
      </EmptyState>
    );
    return ran?.id === id ? <LiveRun runId={ran.runId}>{ready}</LiveRun> : ready;
  }

  return (
    <>
      <div class="line above-rows">
        <select
          class="grow"
          aria-label="Definition"
          value={id}
          onChange={({ currentTarget }) => {
            choose(currentTarget.value);
            task.dismiss();
          }}
        >
          {offered.map(({ ref, name }) => (
            <option value={identityKey(ref)}>{name}</option>
          ))}
        </select>
        <Button kind="primary" icon="capture" busy={task.busy} onClick={() => task.start(capture)}>
          Capture
        </Button>
      </div>
      {body()}
    </>
  );
}
