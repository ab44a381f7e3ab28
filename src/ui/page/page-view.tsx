import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { definitions } from '../../store/definitions/definitions.ts';
import { offeredFor, readUses } from '../../store/definitions/matching-definitions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { latestOf } from '../../model/run-history.ts';
import { readRecording } from '../../store/session.ts';
import { LeftDraft } from '../author/entrances.tsx';
import { pathOf } from '../../engine/addresses.ts';
import { OtherWays, useShowsFile } from '../documents/entrances.tsx';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { useActiveTab, type ReadableTab } from '../kit/active-tab.ts';
import { CaptureView } from './capture-view.tsx';
import { NoAccess } from '../tab/idle-views.tsx';
import { OwnCrawl, useOwnCrawl } from './own-crawl.tsx';
import { RecordingView } from './recording-view.tsx';
import './page.css';

const Suggestion = lazy(() => import('../author/suggest/suggestion.tsx'));
const OpenCrawls = lazy(() => import('../crawl/open-crawls.tsx'));
const TabFile = lazy(() => import('../documents/tab-file.tsx'));

/** A definition that is meant for the page, or else a suggestion. */
function WebPage({
  tab,
  library,
  crawl,
}: {
  tab: ReadableTab;
  library: DefinitionRecord[];
  crawl?: RunHeader;
}): VNode {
  const { value: uses, error } = useLoaded(() => readUses(library, tab.url), [library, tab.url]);
  const [wantsOthers, setWantsOthers] = useState(false);
  if (!uses) return <Failed title="Factpin could not start" error={error} />;
  const { meant, others } = offeredFor(library, tab.url, uses);
  const isOffered = crawl && !!latestOf([...meant, ...(wantsOthers ? others : [])], crawl.definition);
  if (crawl && !isOffered) return <OwnCrawl run={crawl} />;
  const suggests = !meant.length && !(wantsOthers && others.length);
  return (
    <>
      <LeftDraft url={tab.url} />
      {suggests ? (
        <Suggestion key={pathOf(tab.url)} tab={tab} depth={1} />
      ) : (
        <CaptureView tab={tab} offered={[...meant, ...others]} />
      )}
      <OtherWays tab={tab}>
        {suggests && others.length > 0 && (
          <Button small kind="quiet" onClick={() => setWantsOthers(true)}>
            Use a definition
          </Button>
        )}
      </OtherWays>
    </>
  );
}

function TabView(): VNode {
  const { value: tab, error: tabError } = useActiveTab();
  const { value: library, error } = useStored('definitions', () => definitions.list());
  const { value: recording } = useStored('recording', readRecording);
  const showsFile = useShowsFile(tab);
  const crawl = useOwnCrawl(tab);
  if (!tab || !library) return <Failed title="Factpin could not start" error={tabError ?? error} />;
  // A recording stays in view on every tab, so that it is never left running unseen.
  if (recording) return <RecordingView key={recording.runId} recording={recording} />;
  if (!('url' in tab) && crawl) return <OwnCrawl run={crawl} />;
  if (!('url' in tab))
    return (
      <>
        <NoAccess tab={tab} />
        <OtherWays tab={tab} />
      </>
    );
  if (showsFile) return <TabFile key={`${tab.id} ${tab.url.replace(/#.*/, '')}`} tab={tab} />;
  return <WebPage key={`${tab.id} ${new URL(tab.url).origin}`} tab={tab} library={library} crawl={crawl} />;
}

/** What can be done with the tab beside the panel. */
export default function PageView(): VNode {
  return (
    <>
      <OpenCrawls />
      <TabView />
    </>
  );
}
