import type { VNode } from 'preact';
import { definitions } from '../../store/definitions.ts';
import { offeredFor } from './offered.ts';
import { readRecording } from '../../store/session.ts';
import { LeftDraft } from '../author/entrances.tsx';
import { pageOf } from '../author/wording.ts';
import { OtherWays, useShowsFile } from '../documents/entrances.tsx';
import { useStored } from '../extension.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { useActiveTab } from './active-tab.ts';
import { CaptureView } from './capture-view.tsx';
import { NoAccess } from './idle-views.tsx';
import { RecordingView } from './recording-view.tsx';
import './page.css';

const Suggestion = lazy(() => import('../author/suggestion.tsx'));
const OpenCrawls = lazy(() => import('../crawl/open-crawls.tsx'));
const TabFile = lazy(() => import('../documents/tab-file.tsx'));

function TabView(): VNode {
  const { value: tab, error: tabError } = useActiveTab();
  const { value: library, error } = useStored('definitions', () => definitions.list());
  const { value: recording } = useStored('recording', readRecording);
  const showsFile = useShowsFile(tab);
  if (!tab || !library) return <Failed title="Factpin could not start" error={tabError ?? error} />;
  // A recording stays in view on every tab, so that it is never left running unseen.
  if (recording) return <RecordingView key={recording.runId} recording={recording} />;
  if (!('url' in tab))
    return (
      <>
        <NoAccess tab={tab} />
        <OtherWays tab={tab} />
      </>
    );
  if (showsFile) return <TabFile key={`${tab.id} ${tab.url.replace(/#.*/, '')}`} tab={tab} />;
  const offered = offeredFor(library, tab.url);
  return (
    <>
      <LeftDraft url={tab.url} />
      {offered.length ? (
        <CaptureView key={tab.id} tab={tab} offered={offered} />
      ) : (
        <Suggestion key={`${tab.id} ${pageOf(tab.url)}`} tab={tab} depth={1} />
      )}
      <OtherWays tab={tab} />
    </>
  );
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
