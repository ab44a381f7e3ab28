import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { definitions } from '../../store/definitions/definitions.ts';
import { writeActivity, type Recording } from '../../store/session.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { LiveRun } from '../tab/live-run.tsx';

export function RecordingView({ recording }: { recording: Recording }): VNode {
  const { runId, problem } = recording;
  // Passing through other pages is part of browsing, and no cause for a warning.
  const noRowsHere = problem?.code === 'no_rows';
  const name = useLoaded(() => definitions.get(recording.definition), []).value?.name;
  const stopping = useTask();
  const controls = useRef<HTMLDivElement>(null);
  // The Record button had the focus, and has just been removed.
  useLayoutEffect(() => controls.current!.querySelector('button')!.focus(), []);

  async function stop(): Promise<void> {
    await ask('stopRecording', {});
    // The rows stay on the screen, even if the last click failed.
    await writeActivity(recording.tabId, { state: 'done', runId });
  }

  return (
    <>
      <div ref={controls} class="stack controls">
        <div>
          <h2 class="clipped">{name ?? 'Recording'}</h2>
          <p class="muted small">
            {noRowsHere
              ? 'No rows here. Go on to a page that lists them.'
              : 'Click through the site. New rows are added as you go.'}
          </p>
        </div>
        <Button kind="primary" icon="stop" busy={stopping.busy} onClick={() => stopping.start(stop)}>
          Stop recording
        </Button>
        <Failed title="Still recording" error={stopping.error} />
        {problem && !noRowsHere && (
          <Notice tone="warn" title="The last click added nothing">
            {problem.message} {problem.nextStep}
          </Notice>
        )}
      </div>
      <LiveRun runId={runId}>
        <EmptyState icon="record" title="Waiting for rows">
          Open the list in the page. Then use its tabs, filters and Next.
        </EmptyState>
      </LiveRun>
    </>
  );
}
