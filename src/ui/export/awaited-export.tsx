// An export that was asked for before its run had been read. It is delivered whatever the panel shows by then.
import type { VNode } from 'preact';
import { isOpen } from '../../model/run-history.ts';
import { onEvent } from '../../store/events.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Shared } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { COPY, deliverRows } from './export-menu.tsx';

interface Wish {
  format: string;
  error?: unknown;
}

/** By the run's id. */
const wishes = new Shared<Partial<Record<string, Wish>>>({});
const note = (runId: string, wish?: Wish): void => wishes.set({ ...wishes.value, [runId]: wish });

/** The run once it has ended or was stopped, or nothing if it was deleted. A pause is waited out. */
function closed(runId: string): Promise<RunHeader | undefined> {
  return new Promise((resolve, reject) => {
    const look = (): void =>
      void readRunHeader(runId).then((run) => {
        if (isOpen(run)) return;
        unwatch();
        resolve(run);
      }, reject);
    const unwatch = onEvent((change) => change.topic === 'runs' && change.runId === runId && look());
    look();
  });
}

/** A run that the user stops is not delivered: they may export what it has, or resume it. */
export async function exportOnceRead(runId: string, format: string): Promise<void> {
  note(runId, { format });
  try {
    if ((await closed(runId))?.crawl?.state === 'ended') {
      await ask('settleRun', { runId });
      await deliverRows((each, region) => ask('buildExport', { runId, format: each, region }), format);
    }
    note(runId, undefined);
  } catch (error) {
    note(runId, { format, error });
  }
}

export function AwaitedExport({ runId }: { runId: string }): VNode | null {
  const { format, error } = wishes.use()[runId] ?? {};
  if (!format) return null;
  const dismiss = (): void => note(runId, undefined);
  if (error === undefined)
    return (
      <p class="muted small">
        {format === COPY ? 'The rows will be copied' : 'The file will download'} once every page is read.
      </p>
    );
  // Chrome lets only the document that has the focus write to the clipboard.
  if (format !== COPY || !(error instanceof DOMException))
    return <Failed title="Nothing was exported" error={error} onDismiss={dismiss} />;
  const copy = (
    <Button small onClick={() => void exportOnceRead(runId, COPY)}>
      Copy
    </Button>
  );
  return <Notice tone="info" title="The rows are ready to copy" actions={copy} onDismiss={dismiss} />;
}
