import type { VNode } from 'preact';
import { awaitsSettling, isOpen } from '../../model/run-history.ts';
import { SaveDraft } from './save-draft.tsx';
import { RunMenu } from './run-menu.tsx';
import { Screen } from '../kit/screen.tsx';
import { RunBody, runDetail } from './run-body.tsx';
import { useRun } from '../verdict/stored-run.ts';

export default function RunView({ runId }: { runId: string }): VNode {
  const loaded = useRun(runId);
  const run = loaded.value ?? undefined;
  return (
    <Screen title={run?.name ?? 'Rows'} detail={run && runDetail(run)} actions={run && <RunMenu run={run} />}>
      <RunBody {...loaded} />
      {run?.crawl && !isOpen(run) && !awaitsSettling(run) && <SaveDraft run={run} />}
    </Screen>
  );
}
