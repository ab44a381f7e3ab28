import type { VNode } from 'preact';
import { isMendable } from '../../engine/infer/settle/misfits.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { navigate } from '../kit/navigation.ts';
import { Failed } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';

/** The one click that mends a definition which the page contradicts. This run stays as it is. */
export function FitOffer({ run }: { run: RunHeader }): VNode | null {
  const task = useTask();
  if (run.definition.engine !== 'factpin' || !run.problemCodes?.some(isMendable)) return null;
  async function fit(): Promise<void> {
    const { runId } = await ask('fitToRun', { runId: run.id });
    toast('The columns now fit, and the saved pages were read again.');
    navigate('history');
    navigate('run', { runId });
  }
  return (
    <div class="problems small" data-tone="bad">
      <p class="line">
        <span class="grow">The page no longer fits the columns.</span>
        <Button
          small
          busy={task.busy}
          title="Adds new columns, and gives each a type that all its values have"
          onClick={() => task.start(fit)}
        >
          Fit the columns
        </Button>
      </p>
      <Failed title="Nothing was changed" error={task.error} onDismiss={task.dismiss} />
    </div>
  );
}
