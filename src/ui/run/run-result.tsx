import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { RunHeader } from '../../model/run-header.ts';
import { awaitsSettling, isOpen } from '../../model/run-history.ts';
import { readRecording } from '../../store/session.ts';
import { ChangesButton } from './changes-button.tsx';
import { ask, useStored } from '../extension.ts';
import { DriftNotice } from './drift-notice.tsx';
import { SearchBar, SortHeader } from '../search/search-bar.tsx';
import { useSearch } from '../search/search.ts';
import { Button } from '../kit/button.tsx';
import { Waiting } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { IS_FULL_TAB } from '../kit/navigation.ts';
import { Rows } from '../evidence/rows.tsx';
import { AwaitedExport } from '../export/awaited-export.tsx';
import { ExportMenu, FLAT_FORMATS, type ExportFormat } from '../export/export-menu.tsx';
import { FitOffer } from './fit-offer.tsx';
import { Problems } from './problems.tsx';
import { RestOfList } from '../verdict/rest-of-list.tsx';
import { originOfRun } from '../verdict/stored-run.ts';
import { Grounds, Verdict } from '../verdict/verdict.tsx';
import './run.css';
import { Inputs } from './inputs.tsx';

const BundleDialog = lazy(() => import('../bundle/bundle-dialog.tsx'));
const MoreColumns = lazy(() => import('./more-columns.tsx'));
const CrawlBar = lazy(() => import('../crawl/crawl-bar.tsx'));

const RUN_FORMATS: ExportFormat[] = [{ format: 'json', label: 'JSON', hint: 'with evidence' }];

/** A stored run. Give it the run's id as its `key`. A first run is held back until its columns are settled. */
export default function RunResult({ run }: { run: RunHeader }): VNode {
  const isDue = awaitsSettling(run);
  const settling = useTask();
  useEffect(() => {
    if (isDue) settling.start(() => ask('settleRun', { runId: run.id }));
  }, [isDue]);
  if (isDue && !settling.error) return <Waiting title="Checking the columns on every page" />;
  return (
    <>
      <Failed
        title="The columns were checked on one page only"
        error={settling.error}
        onDismiss={settling.dismiss}
      />
      <SettledRun key={run.definition.hash} run={run} />
    </>
  );
}

/** Its verdict, problems, exports, rows and evidence. */
function SettledRun({ run }: { run: RunHeader }): VNode {
  const runId = run.id;
  const search = useSearch(run);
  const origin = useMemo(() => originOfRun(runId), [runId]);
  const recording = useStored('recording', readRecording).value?.runId === runId;
  const isGrowing = recording || isOpen(run);
  const exporting = useTask();
  const [bundling, setBundling] = useState(false);
  const bundle = { label: 'Evidence bundle…', hint: 'includes the page', choose: () => setBundling(true) };
  const build = (format: string, region: string, table: string | null) =>
    ask('buildExport', {
      runId,
      format,
      region,
      records: (FLAT_FORMATS.includes(format) && table) || undefined,
    });
  const openInTab = (): void =>
    void browser.tabs.create({ url: `/src/ui/run.html?run=${encodeURIComponent(runId)}` });
  return (
    <Rows
      sources={search.sources}
      header={(column, index, table) => (
        <SortHeader search={search} table={table} column={column} index={index} />
      )}
      origin={origin}
      above={(source, nextButton) => (
        <div class="stack run-summary">
          <div class="verdict-card">
            <Verdict run={run} recording={recording}>
              <ExportMenu
                build={(format, region) => build(format, region, source.name)}
                more={RUN_FORMATS}
                others={[bundle]}
                task={exporting}
              />
              {!IS_FULL_TAB && <Button small icon="expand" label="Open in a full tab" onClick={openInTab} />}
            </Verdict>
            {run.crawl && <CrawlBar run={{ ...run, crawl: run.crawl }} />}
            {!recording && <RestOfList run={run} />}
            <Problems run={run} nextButton={nextButton} />
            {!isGrowing && !IS_FULL_TAB && <FitOffer run={run} />}
            {!isGrowing && <Grounds run={run} />}
            <Inputs run={run} />
          </div>
          {!isGrowing && !IS_FULL_TAB && run.verdict.checks.some(({ code }) => code === 'data_agrees') && (
            <MoreColumns run={run} />
          )}
          <AwaitedExport runId={runId} />
          {!recording && <DriftNotice run={run} canRepair={!IS_FULL_TAB} />}
          <SearchBar search={search} source={source}>
            {!isGrowing && !IS_FULL_TAB && <ChangesButton run={run} />}
          </SearchBar>
          <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
          {bundling && <BundleDialog runId={runId} onClose={() => setBundling(false)} />}
        </div>
      )}
    />
  );
}
