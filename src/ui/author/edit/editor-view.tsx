import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import { matchesUrl } from '../../../engine/formats/match.ts';
import type { Run } from '../../../engine/run/run.ts';
import { callBackground } from '../../../protocol/panel.ts';
import { refusalOf } from '../../../model/result.ts';
import type { Draft } from '../../../store/definitions/drafts.ts';
import { Button } from '../../kit/button.tsx';
import { Choices } from '../../kit/choices.tsx';
import { useTask } from '../../kit/hooks.ts';
import { lazy } from '../../kit/lazy.tsx';
import { Failed, Notice } from '../../kit/notice.tsx';
import { useActiveTab, type ReadableTab } from '../../kit/active-tab.ts';
import { Screen } from '../../kit/screen.tsx';
import { ColumnPicking } from '../pick/column-picking.tsx';
import { ColumnsPane } from './columns-pane.tsx';
import { ControlPicking, takeSteps } from '../pick/control-picking.tsx';
import { DetailPicking } from '../pick/detail-picking.tsx';
import { DraftExport } from '../suggest/draft-export.tsx';
import { fieldsOf, textOf } from '../edits.ts';
import { useFollowedPage } from '../suggest/follow-page.ts';
import { PagesPane, type Picking } from './pages-pane.tsx';
import { Preview } from '../preview.tsx';
import { Prompts } from '../prompts.tsx';
import { SaveStep, saveDraft } from './save-step.tsx';
import { useTrial } from '../trial.ts';
import { useDraft } from './use-draft.ts';
import { pathOf } from '../../../engine/addresses.ts';
import '../author.css';

const JsonPane = lazy(() => import('./json-pane.tsx'));
const PANES = ['Columns', 'Pages', 'JSON'];

function isItsPage(url: string, draft: Draft, definition: FactpinDefinition | undefined): boolean {
  if (pathOf(url) === pathOf(draft.url)) return true;
  try {
    return definition?.match?.urls ? matchesUrl(definition.match.urls, url) : !draft.url;
  } catch {
    // The engine reports the pattern that is at fault.
    return false;
  }
}

export default function EditorView(props: { draft: Draft; picking?: boolean }): VNode {
  const { draft, definition, change, setPage, undo, error } = useDraft(props.draft);
  const [pane, setPane] = useState(definition ? 'Columns' : 'JSON');
  const [picking, setPicking] = useState<Picking | undefined>(props.picking ? { of: 'columns' } : undefined);
  const [confirming, setConfirming] = useState(false);
  const [exporting, saving, stepping] = [useTask(), useTask(), useTask()];
  const active = useActiveTab().value;
  const tab = active && 'url' in active && isItsPage(active.url, draft, definition) ? active : undefined;
  const isEmpty = !!definition && !fieldsOf(definition).length;
  const trial = useTrial(isEmpty ? undefined : draft.text, draft.snapshot);

  useFollowedPage(picking || stepping.busy ? undefined : tab, async (_, isWanted) => {
    const result = await callBackground('takeSnapshot', { tabId: tab!.id });
    if (result.ok && isWanted())
      setPage({ snapshot: result.value.snapshot, url: draft.url ?? result.value.url });
  });

  const onChange = (next: FactpinDefinition, more?: Partial<Draft>): void =>
    change({ ...more, text: textOf(next) });
  const problem = trial?.problem;
  const save = (): void =>
    draft.successorOf ? setConfirming(true) : saving.start(() => saveDraft(draft, !!tab));

  function pickingPane(now: Picking, tabId: number, current: FactpinDefinition): VNode {
    const common = { tabId, definition: current, onDone: () => setPicking(undefined) };
    if (now.of === 'details')
      return <DetailPicking {...common} {...now} questions={draft.questions} onChange={onChange} />;
    if (now.of !== 'columns') return <ControlPicking {...common} purpose={now.of} onChange={onChange} />;
    return <ColumnPicking {...common} questions={draft.questions} onChange={onChange} />;
  }

  function editingPane(): VNode {
    if (pane === 'JSON')
      return <JsonPane text={draft.text} trial={trial} onChange={(text) => change({ text })} />;
    if (!definition)
      return (
        <div class="pane">
          <Notice tone="info" title="This is edited as JSON">
            It is in another format than Factpin’s own, or its JSON has a fault.
          </Notice>
        </div>
      );
    const common = { definition, batch: trial?.batch, onChange, onPick: tab && setPicking };
    return (
      <div class="pane stack">
        <Prompts
          definition={definition}
          questions={draft.questions}
          snapshot={draft.snapshot}
          onChange={onChange}
        />
        {pane === 'Columns' ? (
          <ColumnsPane {...common} />
        ) : (
          <PagesPane {...common} snapshot={draft.snapshot} />
        )}
      </div>
    );
  }

  /** A page that was just opened has no rows until the definition's steps are taken. */
  function besideRows(page: ReadableTab, current: FactpinDefinition, run: Run): VNode {
    const { actions: steps = [] } = current;
    if (run.batches[0]!.facts.length || !steps.length)
      return <DraftExport tab={page} definition={current} run={run} task={exporting} />;
    return (
      <Button small busy={stepping.busy} onClick={() => stepping.start(() => takeSteps(page.id, steps))}>
        Take its steps
      </Button>
    );
  }

  function body(): VNode {
    if (picking && active && definition) return pickingPane(picking, active.id, definition);
    if (confirming) return <SaveStep draft={draft} onPage={!!tab} onCancel={() => setConfirming(false)} />;
    return (
      <>
        <div class="line pane-bar">
          <Choices
            label="Parts of the definition"
            options={PANES}
            chosen={PANES.indexOf(pane)}
            onChoose={(at) => setPane(PANES[at]!)}
          />
          <span class="grow" />
          {definition && (
            <Button
              small
              icon="pointer"
              disabled={!tab}
              title={
                tab ? 'Point at values in the page' : 'Open its page, and click the Factpin button there'
              }
              onClick={() => setPicking({ of: 'columns' })}
            >
              Pick
            </Button>
          )}
        </div>
        {editingPane()}
      </>
    );
  }

  const actions = !picking && !confirming && (
    <>
      <Button small kind="quiet" icon="undo" label="Undo" disabled={!undo} onClick={undo} />
      <Button
        small
        kind="primary"
        disabled={isEmpty || (!!problem && trial.text === draft.text)}
        busy={saving.busy}
        onClick={save}
      >
        Save
      </Button>
    </>
  );
  return (
    <Screen
      title={draft.name}
      detail={draft.successorOf ? 'Changes become a new version' : 'Not saved yet'}
      actions={actions}
    >
      {body()}
      <div class="stack faults">
        <Failed title="The draft could not be kept" error={error} />
        <Failed title="Not saved" error={saving.error} onDismiss={saving.dismiss} />
        <Failed title="The steps failed" error={stepping.error} onDismiss={stepping.dismiss} />
        <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
        <Failed title="This cannot run yet" error={problem && refusalOf(problem)} />
      </div>
      {picking?.of !== 'details' && trial?.run && (
        <Preview run={trial.run}>
          {tab && definition && !picking && besideRows(tab, definition, trial.run)}
          {!tab && <span class="muted small">from a saved page</span>}
        </Preview>
      )}
      {trial && !trial.batch && !problem && (
        <p class="foot muted small">To see its rows, open its page and click the Factpin button there.</p>
      )}
    </Screen>
  );
}
