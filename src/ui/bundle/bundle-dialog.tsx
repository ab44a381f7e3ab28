import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { BuiltBundle } from '../../protocol/calls/worker.ts';
import { ask } from '../extension.ts';
import { Confirm } from '../kit/confirm.tsx';
import { download } from '../kit/download.ts';
import { toast } from '../kit/toast.tsx';
import { counted } from '../kit/wording.ts';

function save({ blob, fileName }: BuiltBundle): void {
  download(blob, fileName);
  toast(`Downloading ${fileName}`);
}

function doubtsAbout(
  { warnings, differences: [first], differenceCount }: BuiltBundle,
  keepHidden: boolean,
): string[] {
  if (!first) return warnings;
  return [
    `Read again, its pages give ${counted(differenceCount, 'difference')}, so it would fail a check.`,
    first.message,
    ...(keepHidden ? [] : ['If the definition relies on what was blanked, keep the hidden content.']),
    ...warnings,
  ];
}

/** Says what a bundle gives away before it is made, and what is wrong with it before it is saved. */
export default function BundleDialog({ runId, onClose }: { runId: string; onClose: () => void }): VNode {
  const [keepHidden, setKeepHidden] = useState(false);
  const [doubtful, setDoubtful] = useState<BuiltBundle>();
  const step = useRef<'asking' | 'built' | 'cancelled'>('asking');

  async function build(): Promise<void> {
    const bundle = await ask('buildBundle', { runId, keepHidden });
    if (step.current === 'cancelled') return;
    if (!doubtsAbout(bundle, keepHidden).length) return save(bundle);
    step.current = 'built';
    setDoubtful(bundle);
  }

  function closeQuestion(): void {
    if (step.current === 'built') return;
    step.current = 'cancelled';
    onClose();
  }

  if (doubtful) {
    return (
      <Confirm
        key="doubts"
        title="Before you share this bundle"
        action="Download anyway"
        onConfirm={async () => save(doubtful)}
        onClose={onClose}
      >
        <span class="stack">
          {doubtsAbout(doubtful, keepHidden).map((doubt) => (
            <span>{doubt}</span>
          ))}
        </span>
      </Confirm>
    );
  }
  return (
    <Confirm title="Evidence bundle" action="Download" onConfirm={build} onClose={closeQuestion}>
      <span class="stack">
        <span>A zip with the rows, the saved pages and a report, so that others can check each value.</span>
        <span>
          <strong>It includes everything that the pages show</strong>, such as your name or balance.{' '}
          {keepHidden
            ? 'Their scripts and hidden fields may hold tokens that act as you on the site.'
            : 'Scripts, hidden fields and hidden text are blanked.'}
        </span>
        <label class="line">
          <input type="checkbox" checked={keepHidden} onChange={() => setKeepHidden(!keepHidden)} />
          Keep the hidden content too
        </label>
      </span>
    </Confirm>
  );
}
