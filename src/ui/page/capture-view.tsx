import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { captureCommand, onlyCapture } from '../../protocol/command.ts';
import { refusalOf } from '../../model/result.ts';
import { identityKey, type DefinitionRecord } from '../../model/registry.ts';
import { readRunHeader } from '../../store/runs/runs.ts';
import { awaitsSettling, isOpen, latestOf } from '../../model/run-history.ts';
import { readActivity, writeActivity } from '../../store/session.ts';
import { DefinitionMenu } from '../author/entrances.tsx';
import { Reach } from '../crawl/reach.tsx';
import { captureList } from '../kit/start-crawl.ts';
import { ask, useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { moment, shortAddress } from '../kit/wording.ts';
import { useRun } from '../verdict/stored-run.ts';
import type { ReadableTab } from '../kit/active-tab.ts';
import { DefinitionSelect } from '../tab/definition-select.tsx';
import { useEarlyRows } from '../tab/early-rows.tsx';
import { LiveRun } from '../tab/live-run.tsx';
import { SiteLine } from '../tab/site-line.tsx';
import { RepairButton } from '../run/repair-button.tsx';
import { navigate } from '../kit/navigation.ts';

interface Props {
  tab: ReadableTab;
  /** The best first. */
  offered: DefinitionRecord[];
}

function Ready({ definition, hasShortcut }: { definition: DefinitionRecord; hasShortcut: boolean }): VNode {
  const commands = useLoaded(() => browser.commands.getAll(), []).value;
  const shortcut = hasShortcut && commands?.find(({ name }) => name === 'capture')?.shortcut;
  const acts = definition.actions.some(({ type }) => type !== 'wait');
  return (
    <dl class="ways">
      <dt>Capture {shortcut && <kbd>{shortcut}</kbd>}</dt>
      <dd>
        {definition.crawls
          ? 'Reads the whole list'
          : acts
            ? 'Takes the saved steps on this page, then reads it'
            : 'Reads this page'}{' '}
        into a table. Click any value to see where it came from.
      </dd>
      <dt>Record</dt>
      <dd>Gathers rows while you click through tabs, filters and pages yourself.</dd>
    </dl>
  );
}

export function CaptureView({ tab, offered }: Props): VNode {
  const [chosenId, choose] = useState<string>();
  const task = useTask();
  // The tab's latest command, which the shortcut may have sent.
  const { value: latest } = useStored('activity', async () => {
    const activity = await readActivity(tab.id);
    return { activity, run: activity?.state === 'done' ? await readRunHeader(activity.runId) : undefined };
  });
  const { activity, run: begun } = latest ?? {};
  const live = useRun(begun?.id ?? '').value;
  const run = live && live.id === begun?.id ? live : begun;
  const offeredAs = (id?: string): DefinitionRecord | undefined =>
    offered.find(({ ref }) => identityKey(ref) === id);
  // A first run is about to pass to the version that it settles.
  const settled = run && awaitsSettling(run) ? latestOf(offered, run.definition) : undefined;
  const ranId = run && identityKey(settled?.ref ?? run.definition);
  const definition = offeredAs(chosenId) ?? offeredAs(ranId) ?? offered[0]!;
  const id = identityKey(definition.ref);
  const busy = task.busy || activity?.state === 'acting' || activity?.state === 'reading';
  const crawling = isOpen(run) && ranId === id;
  const error = activity?.state === 'failed' ? refusalOf(activity.problem) : task.error;

  const early = useEarlyRows(tab, definition, busy);

  useEffect(() => {
    if (run) task.dismiss();
  }, [run?.id]);

  async function capture(): Promise<void> {
    choose(id);
    if (definition.crawls) return captureList(definition, tab);
    onlyCapture(await ask('runCommand', captureCommand(tab.id, definition.ref)));
  }

  function dismiss(): void {
    task.dismiss();
    void writeActivity(tab.id, undefined);
  }

  function body(): VNode | undefined {
    // The shortcut is named only where it can mean no other definition.
    const hasShortcut = offered.length === 1 && definition.match.urls.length > 0;
    const ready = latest && <Ready definition={definition} hasShortcut={hasShortcut} />;
    if (busy && early.rows) return early.rows;
    if (busy)
      return (
        <Waiting title={activity?.state === 'acting' ? 'Waiting for the page' : 'Reading the page'}>
          Keep the tab open for a moment.
        </Waiting>
      );
    const lacksTarget = activity?.state === 'failed' && activity.problem.code === 'target_missing';
    const repair = lacksTarget && definition.ref.engine === 'factpin' && (
      <RepairButton name={definition.name} definition={definition.ref} url={tab.url} isWholeList={false} />
    );
    // Older rows shown under a failure would be mistaken for its result.
    if (error)
      return (
        <div class="padded">
          <Failed title="Nothing was captured" error={error} actions={repair} onDismiss={dismiss} />
        </div>
      );
    if (!run || ranId !== id) return ready;
    return (
      <>
        <p class="captured muted small clipped">
          Captured {moment(run.updatedAt)}
          {run.url !== tab.url && `, from ${shortAddress(run.url)}`}
        </p>
        {run.join && (
          <p class="repeat-offer line">
            <span class="muted small grow">To get these rows again:</span>
            <Button small onClick={() => navigate('repeat', { runId: run.id })}>
              Repeat what I did
            </Button>
          </p>
        )}
        <LiveRun runId={run.id} meanwhile={early.rows}>
          {ready!}
        </LiveRun>
      </>
    );
  }

  return (
    <>
      <div class="stack controls">
        <div>
          {offered.length === 1 ? (
            <h2 class="clipped">{definition.name}</h2>
          ) : (
            <DefinitionSelect
              offered={offered}
              chosen={id}
              onChoose={(other) => {
                choose(other);
                if (error) dismiss();
              }}
            />
          )}
          <SiteLine tab={tab} />
        </div>
        <Reach definition={definition} url={tab.url} />
        <div class="line">
          <Button
            class="grow"
            kind="primary"
            icon="capture"
            busy={busy}
            disabled={crawling}
            onPointerEnter={early.readAhead}
            onClick={() => task.start(capture)}
          >
            Capture
          </Button>
          <Button
            icon="record"
            disabled={busy || crawling}
            onClick={() =>
              task.start(() => ask('startRecording', { tabId: tab.id, definition: definition.ref }))
            }
          >
            Record
          </Button>
          <DefinitionMenu record={definition} />
        </div>
      </div>
      {body()}
    </>
  );
}
