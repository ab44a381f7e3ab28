import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Toasts } from '../kit/toast.tsx';
import { RunBody, runDetail } from './run-body.tsx';
import { useRun } from '../verdict/stored-run.ts';

/** A run in a tab of its own. */
export function RunTab({ runId }: { runId: string }): VNode {
  const loaded = useRun(runId);
  const run = loaded.value;
  useEffect(() => {
    if (run) document.title = `${run.name} · Factpin`;
  }, [run]);
  return (
    <>
      <header class="line tab-header">
        <img src="/icons/icon.svg" alt="" width={28} height={28} />
        <h1 class="clipped">{run?.name ?? 'Factpin'}</h1>
        <p class="muted clipped grow">{run && runDetail(run)}</p>
      </header>
      <main>
        <RunBody {...loaded} />
        <Toasts />
      </main>
    </>
  );
}
