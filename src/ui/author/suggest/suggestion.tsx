import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Action } from '../../../engine/run/actions.ts';
import type { FactpinDefinition } from '../../../engine/formats/factpin/schema.ts';
import type { Guesses } from '../../../protocol/authoring.ts';
import { callBackground } from '../../../protocol/panel.ts';
import { refusalOf, type Problem } from '../../../model/result.ts';
import { Button } from '../../kit/button.tsx';
import { EmptyState, Waiting } from '../../kit/empty-state.tsx';
import { useTask } from '../../kit/hooks.ts';
import { Failed } from '../../kit/notice.tsx';
import { saveDraft } from '../../run/save-draft.tsx';
import { ImportButton } from '../../import/import-button.tsx';
import type { ReadableTab } from '../../kit/active-tab.ts';
import { SiteLine } from '../../tab/site-line.tsx';
import { navigate, trail } from '../../kit/navigation.ts';
import { DraftExport } from './draft-export.tsx';
import { textOf } from '../edits.ts';
import { useFollowedPage } from './follow-page.ts';
import { newDraft } from '../opening.ts';
import { Preview } from '../preview.tsx';
import { Prompts } from '../prompts.tsx';
import { useTrial } from '../trial.ts';
import { UnreadFrames } from '../unread-frames.tsx';
import { pathOf } from '../../../engine/addresses.ts';
import { describeStep } from '../wording.ts';
import '../author.css';
import { ForEachOffer } from '../inputs/offer.tsx';

interface Props {
  tab: ReadableTab;
  /** Its position in the stack of views, from 1. While another view covers it, it does not read the page. */
  depth: number;
}

/** A visit to another view ends this one, and the click that brought the rows cannot be seen a second time. */
const stepsByTab = new Map<number, { page: string | undefined; offered: Action[]; steps: Action[] }>();

/** The best guess at what is wanted of a page, kept in step with it. Give it the page as its `key`. */
export default function Suggestion({ tab, depth }: Props): VNode {
  const [found, setFound] = useState<Guesses>();
  const [problem, setProblem] = useState<Problem>();
  const [chosen, choose] = useState(0);
  // Once the user has answered or taken something, a change in the page must not undo that.
  const [own, setOwn] = useState<FactpinDefinition>();
  // A click that brought the rows may also have paid a bill, so it is only offered until the user keeps it.
  const earlier = stepsByTab.get(tab.id);
  const known = earlier?.page === pathOf(tab.url) ? earlier : undefined;
  const [offered, setOffered] = useState(known?.offered ?? []);
  const [steps, setSteps] = useState(known?.steps ?? []);
  useEffect(() => void stepsByTab.set(tab.id, { page: pathOf(tab.url), offered, steps }), [offered, steps]);
  const unkept = offered.filter((step) => !steps.some(({ selector }) => selector === step.selector));
  const [exporting, saving, importing] = [useTask(), useTask(), useTask()];

  useFollowedPage(trail.use().length === depth ? tab : undefined, async ({ before }, isWanted) => {
    const result = await callBackground('suggest', { tabId: tab.id, before });
    if (!isWanted()) return;
    setProblem(result.ok ? undefined : result.problem);
    if (!result.ok) return;
    setFound(result.value);
    const { step } = result.value;
    if (step) setOffered((taken) => [...taken.filter(({ selector }) => selector !== step.selector), step]);
  });

  const { guesses = [], unreadFrames = [], blank } = found ?? {};
  const at = chosen < guesses.length ? chosen : 0;
  const guess = guesses[at];
  const snapshot = guess?.snapshot ?? found?.snapshot;
  const actions = { actions: steps.length ? steps : undefined };
  const definition = guess || own ? { ...(own ?? guess!.definition), ...actions } : undefined;
  const trial = useTrial(definition && textOf(definition), snapshot);
  const questions = guess?.questions ?? [];

  const open = (start: FactpinDefinition, picking = false, page = snapshot): void =>
    navigate('editor', {
      draft: newDraft({ name: start.name!, text: textOf(start), url: tab.url, snapshot: page, questions }),
      picking,
    });
  const pickAfresh = (): void => open({ ...blank!, ...actions }, true, found!.snapshot);

  const save = (): Promise<unknown> => saveDraft(textOf(definition!), definition!.name!);

  const failure = problem ?? trial?.problem;
  if (failure)
    return (
      <div class="padded">
        <Failed title="This page could not be read" error={refusalOf(failure)} />
      </div>
    );
  if (found && !definition)
    return (
      <EmptyState
        icon="table"
        title="No list here yet"
        actions={
          <>
            <Button kind="primary" icon="pointer" onClick={pickAfresh}>
              Pick values
            </Button>
            <ImportButton kind="quiet" task={importing} />
            <UnreadFrames urls={unreadFrames} />
            <Failed title="Not imported" error={importing.error} onDismiss={importing.dismiss} />
          </>
        }
      >
        Open your list in the page, and its rows will appear here. Or point at the values that you want.
      </EmptyState>
    );
  if (!definition || !trial?.run) return <Waiting title="Looking for rows" />;
  const next = (at + 1) % guesses.length;
  return (
    <>
      <div class="stack suggestion">
        <div>
          <div class="line">
            <h2 class="grow clipped">{definition.name}</h2>
            {guesses.length > 1 && (
              <Button
                small
                kind="quiet"
                title={guesses[next]!.label}
                onClick={() => (choose(next), setOwn(undefined))}
              >
                Next guess{' '}
                <span class="tag" data-tone="info">
                  {at + 1} of {guesses.length}
                </span>
              </Button>
            )}
          </div>
          <SiteLine tab={tab} />
        </div>
        <Prompts definition={definition} questions={questions} snapshot={snapshot} onChange={setOwn} />
        {snapshot && <ForEachOffer definition={definition} snapshot={snapshot} />}
        <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
        <Failed title="Not saved" error={saving.error} onDismiss={saving.dismiss} />
      </div>
      <Preview key={at} run={trial.run}>
        <DraftExport tab={tab} definition={definition} run={trial.run} task={exporting} />
      </Preview>
      <div class="stack foot">
        {definition.actions && (
          <p class="line small">
            <span class="muted grow clipped">
              Next time, first: {definition.actions.map(describeStep).join('; ')}
            </span>
            <button type="button" class="link" onClick={() => setSteps([])}>
              Leave out
            </button>
          </p>
        )}
        {unkept.length > 0 && (
          <p class="line small">
            <span class="muted grow">To get these rows: {unkept.map(describeStep).join('; ')}</span>
            <button
              type="button"
              class="link"
              title="Only for a click that changes nothing on the site"
              onClick={() => setSteps(offered)}
            >
              Repeat next time
            </button>
          </p>
        )}
        <div class="line">
          <Button icon="edit" onClick={() => open(definition)}>
            Edit
          </Button>
          <Button
            icon="pointer"
            title="Start with no columns, and point at those that you want"
            onClick={pickAfresh}
          >
            Pick my own
          </Button>
          <Button
            class="grow"
            kind="primary"
            title="Keep it, to get the same table next time"
            busy={saving.busy}
            onClick={() => saving.start(save)}
          >
            Save
          </Button>
        </div>
      </div>
    </>
  );
}
