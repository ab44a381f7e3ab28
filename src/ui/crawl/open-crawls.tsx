import type { VNode } from 'preact';
import { isDraft } from '../../model/versions.ts';
import { listOpenCrawls } from '../../store/runs/crawl-state.ts';
import { readActivity } from '../../store/session.ts';
import { useStored } from '../extension.ts';
import { useActiveTab } from '../kit/active-tab.ts';
import { RunItem } from '../verdict/run-item.tsx';
import { navigate } from '../kit/navigation.ts';

/** Runs that are at work or wait for the user stay in sight on every tab, except the one that shows them. */
export default function OpenCrawls(): VNode | null {
  const tab = useActiveTab().value;
  const tabId = tab?.id;
  const { value: runs = [] } = useStored('runs', listOpenCrawls);
  const { value: activity } = useStored('activity', async () => tabId && readActivity(tabId), [tabId]);
  const others = runs.filter(
    ({ id, definition }) =>
      isDraft(definition) || !activity || activity.state !== 'done' || activity.runId !== id,
  );
  if (!others.length) return null;
  return (
    <ul aria-label="Runs that have not ended">
      {others.slice(0, 3).map((run) => (
        <RunItem key={run.id} run={run} onOpen={() => navigate('run', { runId: run.id })} />
      ))}
    </ul>
  );
}
