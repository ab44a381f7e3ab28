import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Evidence } from '../../engine/plan/batch.ts';
import type { Recognition } from '../../engine/tree/snapshot.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';

const STANDINGS: Record<Recognition, string> = {
  likely: 'Recognised in the picture.',
  unsure: 'This may be misread. Check the picture.',
  proved: 'Recognised in the picture, and proved by the balances.',
  confirmed: 'You confirmed this.',
  corrected: 'You corrected this.',
};

interface Props {
  /** Its wording was recognised in a picture. */
  evidence: Evidence;
  /** Without a stored run there is nothing to change. */
  runId: string | undefined;
  batch: number;
}

/** Says how far a recognised value can be trusted, and takes the user's word for what the picture says. */
export function CorrectionForm({ evidence: { wording, location }, runId, batch }: Props): VNode {
  const { page, box, recognition } = location!;
  const read = wording.trim();
  const [text, setText] = useState(read);
  const saving = useTask();
  function submit(event: Event): void {
    event.preventDefault();
    saving.start(() => ask('correctWords', { runId: runId!, batch, page: page!, box: box!, wording, text }));
  }
  return (
    <form class="correction" onSubmit={submit}>
      <p class={recognition === 'unsure' ? 'small unsure' : 'small muted'}>{STANDINGS[recognition!]}</p>
      {runId && (
        <div class="line">
          <input
            class="grow"
            aria-label="What the picture says"
            required
            autocomplete="off"
            spellcheck={false}
            value={text}
            onInput={({ currentTarget }) => setText(currentTarget.value)}
          />
          <Button type="submit" busy={saving.busy}>
            {text.trim() === read ? 'Confirm' : 'Correct'}
          </Button>
        </div>
      )}
      <Failed title="The value was not changed" error={saving.error} onDismiss={saving.dismiss} />
    </form>
  );
}
