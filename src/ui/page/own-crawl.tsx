// A crawl takes its tab through other pages, such as a sign-in form, where its definition is not offered.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { RunHeader } from '../../model/run-header.ts';
import { isOpen } from '../../model/run-history.ts';
import { isDraft } from '../../model/versions.ts';
import { readActivity } from '../../store/session.ts';
import { useStored } from '../extension.ts';
import type { ActiveTab } from '../kit/active-tab.ts';
import { LiveRun } from '../tab/live-run.tsx';
import { useRun } from '../verdict/stored-run.ts';

/** The crawl that this tab is in. One that has halted stays for as long as the tab stays where it left it. */
export function useOwnCrawl(tab: ActiveTab | undefined): RunHeader | undefined {
  const tabId = tab?.id;
  const activity = useStored(
    'activity',
    async () => (tabId === undefined ? undefined : readActivity(tabId)),
    [tabId],
  ).value;
  const run = useRun(activity?.state === 'done' ? activity.runId : '').value;
  const place = `${run?.id} ${tabId} ${tab && 'url' in tab && tab.url}`;
  const lastOpenAt = useRef('');
  if (isOpen(run)) lastOpenAt.current = place;
  // A draft's run has a view of its own, above the suggestion.
  return run && !isDraft(run.definition) && lastOpenAt.current === place ? run : undefined;
}

export function OwnCrawl({ run }: { run: RunHeader }): VNode {
  return (
    <>
      <h2 class="controls clipped">{run.name}</h2>
      <LiveRun runId={run.id}>
        <></>
      </LiveRun>
    </>
  );
}
