import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { captureCommand, NO_TAB, onlyCapture } from '../../protocol/command.ts';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { refusalOf } from '../../model/result.ts';
import { identityKey, type DefinitionRecord } from '../../model/registry.ts';
import { readBatchInfo } from '../../store/runs/runs.ts';
import { readActivity, writeActivity } from '../../store/session.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { DefinitionSelect } from '../tab/definition-select.tsx';
import { LiveRun } from '../tab/live-run.tsx';
import { ReadAllFiles } from './all-files.tsx';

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
  // The tab's latest command, which the shortcut may have sent. Its rows count only if they are of this very file.
  const { value: latest } = useStored('activity', async () => {
    const activity = await readActivity(tabId);
    if (activity?.state === 'failed' && tabId !== NO_TAB) return { error: refusalOf(activity.problem) };
    if (activity?.state !== 'done') return {};
    const batch = await readBatchInfo(activity.runId, 0);
    if (batch?.sourceVersion !== snapshot) return {};
    return { ran: { runId: activity.runId, id: identityKey(batch.definition) } };
  });
  const { ran, error = task.error } = latest ?? {};
  const definition = offered.find(({ ref }) => identityKey(ref) === (chosenId ?? ran?.id)) ?? offered[0]!;
  const id = identityKey(definition.ref);
  const { hash: _, ...identity } = definition.ref;

  async function capture(): Promise<void> {
    const command = { ...captureCommand(tabId, definition.ref), snapshot };
    onlyCapture(await ask('runCommand', command));
  }

  function dismiss(): void {
    task.dismiss();
    void writeActivity(tabId, undefined);
  }

  function body(): VNode {
    if (error)
      return (
        <div class="padded">
          <Failed title="Nothing was captured" error={error} onDismiss={dismiss} />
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
        <DefinitionSelect
          offered={offered}
          chosen={id}
          onChoose={(other) => {
            choose(other);
            if (error) dismiss();
          }}
        />
        <ReadAllFiles by={{ definition: identity }}>
          <Button kind="primary" icon="capture" busy={task.busy} onClick={() => task.start(capture)}>
            Capture
          </Button>
        </ReadAllFiles>
      </div>
      {body()}
    </>
  );
}
