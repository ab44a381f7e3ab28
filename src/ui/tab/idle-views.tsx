// The page's view when there is nothing to capture with.
import type { VNode } from 'preact';
import { listRuns } from '../../store/runs/runs.ts';
import { useStored } from '../extension.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { RunItem } from '../verdict/run-item.tsx';
import { navigate } from '../kit/navigation.ts';
import type { ActiveTab, ReadableTab } from '../kit/active-tab.ts';

/** The way back to the rows that were on the screen before the user left their page. */
function LatestRun(): VNode | null {
  const run = useStored('runs', listRuns).value?.[0];
  if (!run) return null;
  return (
    <div class="latest-run">
      <h2 class="muted">Latest capture</h2>
      <ul>
        <RunItem run={run} onOpen={() => navigate('run', { runId: run.id })} />
      </ul>
    </div>
  );
}

export function NoAccess({ tab }: { tab: Exclude<ActiveTab, ReadableTab> }): VNode {
  return (
    <>
      {tab.access === 'protected' ? (
        <EmptyState icon="lock" title="This page cannot be read">
          {tab.problem.message} {tab.problem.nextStep}
        </EmptyState>
      ) : (
        <EmptyState icon="pin" title="Let Factpin see this page">
          Click the Factpin button in Chrome’s toolbar, or under the puzzle piece. Factpin reads a page only
          when you ask, and what it reads stays on this device.
        </EmptyState>
      )}
      <LatestRun />
    </>
  );
}
