// "Repeat what I did": the steps of a recording are shown, replayed, and saved only if they give its rows again.
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import {
  isStep,
  replayPlans,
  type Trail,
  type TrailStep,
} from '../../../engine/infer/inputs/recorded-views.ts';
import type { DefinitionRecord } from '../../../model/registry.ts';
import type { RunHeader } from '../../../model/run-header.ts';
import { definitions } from '../../../store/definitions/definitions.ts';
import { readRunHeader } from '../../../store/runs/runs.ts';
import { readTrail } from '../../../store/trails.ts';
import CrawlBar from '../../crawl/crawl-bar.tsx';
import { ask } from '../../extension.ts';
import { Button } from '../../kit/button.tsx';
import { EmptyState } from '../../kit/empty-state.tsx';
import { useLoaded, useTask } from '../../kit/hooks.ts';
import { navigate } from '../../kit/navigation.ts';
import { Failed, Notice } from '../../kit/notice.tsx';
import { Screen } from '../../kit/screen.tsx';
import { allowList } from '../../kit/start-crawl.ts';
import { counted, shortAddress } from '../../kit/wording.ts';
import { InputList } from '../../run/inputs.tsx';
import { saveDraft } from '../../run/save-draft.tsx';
import { useRun } from '../../verdict/stored-run.ts';
import { Check } from '../form.tsx';
import { describeStep } from '../wording.ts';
import { baseOf, replay, type Replay } from './replay.ts';
import '../author.css';
import './inputs.css';
import type { Action } from '../../../engine/run/actions.ts';
import { DateMenu } from './date-menu.tsx';
import { writeActivity } from '../../../store/session.ts';
import { useActiveTab } from '../../kit/active-tab.ts';

interface Recorded {
  run: RunHeader;
  record: DefinitionRecord;
  trail: Trail;
}

const idOf = ({ action }: TrailStep): string => JSON.stringify(action);

/** Each step once. It counts as having sent data if it ever did. */
function stepsOf(trail: Trail): TrailStep[] {
  const steps = new Map<string, TrailStep>();
  for (const step of trail.filter(isStep).filter(({ paging }) => !paging))
    steps.set(idOf(step), { ...step, wrote: step.wrote || steps.get(idOf(step))?.wrote });
  return [...steps.values()];
}

function Progress({ runId }: { runId: string }): VNode | null {
  const run = useRun(runId).value;
  if (!run?.crawl) return null;
  return (
    <div class="replaying">
      <CrawlBar run={{ ...run, crawl: run.crawl }} />
    </div>
  );
}

function Outcome({ check, run, isProved }: Replay): VNode {
  const { recorded, missing, further } = check;
  const rows = counted(recorded, 'recorded row');
  if (isProved)
    return (
      <Notice tone="good" title="The steps gave the same rows">
        {recorded === 1 ? 'The recorded row' : `All ${rows}`} came again
        {further > 0 && `, with ${further.toLocaleString()} more that the recording did not have`}.
      </Notice>
    );
  return (
    <Notice tone="bad" title="The steps gave other rows">
      {missing > 0 && `${missing.toLocaleString()} of ${rows} did not come again. `}
      {run.traversal.failures[0]?.message ??
        'Tick any step that they need. Or reload the page and record again, setting each filter while it records.'}
    </Notice>
  );
}

/** The replay becomes the definition's first run, which the next is compared with, and is shown beside the tab. */
async function save({ definition, run }: Replay, tabId: number | undefined): Promise<DefinitionRecord> {
  await ask('settleRun', { runId: run.id });
  const record = await saveDraft(JSON.stringify(definition), definition.name!, run.id);
  if (tabId !== undefined) await writeActivity(tabId, { state: 'done', runId: run.id });
  return record;
}

function Steps({ run, record, trail }: Recorded): VNode {
  const steps = useMemo(() => stepsOf(trail), [trail]);
  // A step that sent data may have paid a bill, so only the user can say that it is to be repeated.
  const [leftOut, setLeftOut] = useState(() => new Set(steps.filter(({ wrote }) => wrote).map(idOf)));
  /** The typed dates that the user has made relative, by the step that they stand in for. */
  const [dates, setDates] = useState<Record<string, Action>>({});
  const plans = useMemo(() => replayPlans(trail, (step) => leftOut.has(idOf(step))), [trail, leftOut]);
  const [runningId, setRunningId] = useState<string>();
  const [outcome, setOutcome] = useState<Replay>();
  const [trying, saving] = [useTask(), useTask()];
  const tabId = useActiveTab().value?.id;
  const isShown = useRef(true);
  useEffect(() => () => void (isShown.current = false), []);

  function keep(step: TrailStep, isKept: boolean): void {
    const others = [...leftOut].filter((id) => id !== idOf(step));
    setLeftOut(new Set(isKept ? others : [...others, idOf(step)]));
    setOutcome(undefined);
  }

  async function tryOut(): Promise<void> {
    setOutcome(undefined);
    await allowList(run.url, record.reach.hosts);
    const watcher = { onStart: setRunningId, isWanted: () => isShown.current };
    const base = await baseOf(run, record.text, trail);
    const dated = plans.map((views) =>
      views.map((view) => ({
        ...view,
        actions: view.actions?.map((action) => dates[idOf({ action })] ?? action),
      })),
    );
    setOutcome(await replay(run, base, dated, watcher).finally(() => setRunningId(undefined)));
  }

  async function saveAndSchedule(): Promise<void> {
    const { ref } = await save(outcome!, tabId);
    navigate('schedule', { page: { definition: ref, url: outcome!.definition.url! } });
  }

  return (
    <>
      <div class="pane stack inputs-pane">
        {runningId && <Progress key={runningId} runId={runningId} />}
        {outcome && <Outcome {...outcome} />}
        <Failed title="The steps were not tried" error={trying.error} onDismiss={trying.dismiss} />
        <Failed title="Not saved" error={saving.error} onDismiss={saving.dismiss} />
        <p class="muted" hidden={!!(runningId ?? outcome)}>
          {steps.length
            ? 'Factpin takes these steps in a tab of its own, and reads each list to its last page.'
            : 'You used no filter. Factpin opens the page in a tab of its own, and reads the list to its last page.'}
        </p>
        <fieldset class="ticks" aria-label="Steps" hidden={!steps.length} disabled={trying.busy}>
          {steps.map((step) => (
            <div class="line">
              <Check checked={!leftOut.has(idOf(step))} onChange={(isKept) => keep(step, isKept)}>
                {describeStep(dates[idOf(step)] ?? step.action)}{' '}
                {step.wrote && (
                  <span class="tag" data-tone="warn">
                    Sent data
                  </span>
                )}
              </Check>
              <DateMenu
                step={step.action}
                onChange={(date) => (setDates({ ...dates, [idOf(step)]: date }), setOutcome(undefined))}
              />
            </div>
          ))}
        </fieldset>
        {!outcome?.isProved && steps.some((step) => step.wrote && leftOut.has(idOf(step))) && (
          <p class="flaw small" data-tone="warn">
            A step that sent data may have changed something on the site. Tick it only if all it does is show
            rows.
          </p>
        )}
        {outcome && <InputList run={outcome.run} />}
      </div>
      <div class="line foot">
        {outcome?.isProved ? (
          <>
            <Button disabled={saving.busy} onClick={() => saving.start(saveAndSchedule)}>
              Save and schedule
            </Button>
            <Button
              class="grow"
              kind="primary"
              busy={saving.busy}
              onClick={() => saving.start(() => save(outcome!, tabId))}
            >
              Save
            </Button>
          </>
        ) : (
          <>
            <p class="muted small grow">{counted(plans[0]?.length ?? 0, 'list')} to read</p>
            <Button
              kind="primary"
              busy={trying.busy}
              disabled={!plans.length}
              onClick={() => trying.start(tryOut)}
            >
              Try the steps
            </Button>
          </>
        )}
      </div>
    </>
  );
}

async function load(runId: string): Promise<Recorded | null> {
  const [run, trail] = await Promise.all([readRunHeader(runId), readTrail(runId)]);
  const record = run && (await definitions.get(run.definition));
  return record && trail.length ? { run, record, trail } : null;
}

export default function RepeatView({ runId }: { runId: string }): VNode {
  const { value, error } = useLoaded(() => load(runId), [runId]);
  const isOwnFormat = value?.record.ref.engine === 'factpin';
  return (
    <Screen title="Repeat what I did" detail={value ? shortAddress(value.run.url) : undefined}>
      <Failed title="The recording could not be opened" error={error} />
      {value === null && (
        <EmptyState icon="record" title="These steps are gone">
          Steps are kept until the browser is closed. Record them again to repeat or schedule them.
        </EmptyState>
      )}
      {value && !isOwnFormat && (
        <EmptyState icon="record" title="This definition cannot hold the steps">
          It is in another format than Factpin’s own. Make a new definition for the page, and record with
          that.
        </EmptyState>
      )}
      {value && isOwnFormat && <Steps {...value} />}
    </Screen>
  );
}
