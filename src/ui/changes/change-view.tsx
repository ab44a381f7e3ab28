import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { FieldState } from '../../engine/diff/diff.ts';
import type { ListedChange } from '../../engine/diff/list.ts';
import { isNumeric } from '../../engine/values/value.ts';
import type { RunPair } from '../../protocol/history.ts';
import SavedCopy from '../evidence/saved-copy.tsx';
import { Choices } from '../kit/choices.tsx';
import { moment } from '../kit/wording.ts';
import { originOfRun, useRun } from '../verdict/stored-run.ts';
import { Screen } from '../kit/screen.tsx';
import { Trend } from './trend.tsx';
import { KINDS, nameOf, valueInWords } from './wording.ts';
import '../evidence/evidence.css';
import './changes.css';

const SHOWN_QUOTES = 20;

/** What one run had, the words that it was read from, and those in the saved page. */
function Side({ label, runId, state }: { label: string; runId: string; state: FieldState }): VNode {
  const run = useRun(runId).value;
  const origin = useMemo(() => originOfRun(runId), [runId]);
  const { evidences, problem, batch } = state;
  return (
    <section class="stack change-side" aria-label={label}>
      <div class="line">
        <h3>{label}</h3>
        <span class="muted small grow">{run && moment(run.startedAt)}</span>
      </div>
      <p>
        <bdi class="value">{valueInWords(state)}</bdi>
        {evidences.length > 0 && (
          <span class="muted small">
            {' '}
            read from{' '}
            {evidences
              .slice(0, SHOWN_QUOTES)
              .map(({ wording }, index) => [index > 0 && ' … ', <mark dir="auto">{wording.trim()}</mark>])}
          </span>
        )}
      </p>
      {problem && <p class="muted small">{problem.reason}</p>}
      {evidences.length > 0 && (
        <div class="saved">
          <SavedCopy origin={origin} batch={batch} evidences={evidences} />
        </div>
      )}
    </section>
  );
}

/** One record of a comparison, a field at a time. */
export default function ChangeView({ change, before, after }: RunPair & { change: ListedChange }): VNode {
  const [chosen, choose] = useState(0);
  const { kind, record, key, parents, fields } = change;
  const field = fields[chosen];
  const state = field?.after ?? field?.before;
  const canFollow =
    state &&
    isNumeric(state.type) &&
    (record === null || [change, ...parents].every((each) => each.key !== null));
  return (
    <Screen
      title={nameOf(change)}
      detail={[KINDS[kind].word, fields.length === 1 && field!.field].filter(Boolean).join(' · ')}
    >
      <div class="stack padded scrolls change">
        {KINDS[kind].meaning && <p class="muted">{KINDS[kind].meaning}</p>}
        {fields.length > 1 && (
          <Choices
            label="Field"
            options={fields.map((each) => each.field)}
            chosen={chosen}
            onChoose={choose}
          />
        )}
        {field?.before && <Side label="Before" runId={before} state={field.before} />}
        {field?.after && <Side label="After" runId={after} state={field.after} />}
        {canFollow && (
          <Trend
            key={chosen}
            runId={field!.after ? after : before}
            followed={{ record, key, parents, field: field!.field }}
          />
        )}
      </div>
    </Screen>
  );
}
