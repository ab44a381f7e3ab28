import type { VNode } from 'preact';
import { totalOf } from '../../engine/diff/list.ts';
import type { Identity } from '../../engine/plan/batch.ts';
import type { Trial } from '../../protocol/history.ts';
import { ChangeSummary } from '../changes/change-summary.tsx';
import { countsInWords } from '../changes/wording.ts';
import { ask } from '../extension.ts';
import { useLoaded } from '../kit/hooks.ts';
import { Icon } from '../kit/icon.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { titleOf, versionOf } from '../kit/time-wording.ts';
import './history.css';

/** Each with whether it is a loss. */
function findingsOf({ before, after, newColumns, lostColumns, counts }: Trial): [string, boolean][] {
  const findings: ([string, boolean] | false)[] = [
    before.complete !== after.complete && [
      after.complete ? 'Now complete' : 'No longer complete',
      !after.complete,
    ],
    before.rows !== after.rows && [
      `${counted(after.rows, 'row')} in place of ${before.rows.toLocaleString()}`,
      after.rows < before.rows,
    ],
    ...newColumns.map(({ id, filled }): [string, boolean] => [
      `New column “${id}”, ${filled ? `with ${counted(filled, 'value')}` : 'empty'}`,
      !filled,
    ]),
    ...lostColumns.map((id): [string, boolean] => [`Without the column “${id}”`, true]),
    totalOf(counts) > 0 && [`Rows: ${countsInWords(counts)}`, counts.removed > 0],
  ];
  return findings.filter((finding) => finding !== false);
}

function OneCapture({ trial, showsSamples }: { trial: Trial; showsSamples: boolean }): VNode {
  const findings = findingsOf(trial);
  return (
    <li>
      <strong>{titleOf(trial.startedAt)}</strong>
      {!findings.length && <p class="muted">The same rows and values.</p>}
      {findings.map(([words, isLoss]) => (
        <p class={isLoss ? 'loss' : undefined}>{words}</p>
      ))}
      {showsSamples &&
        trial.samples.map((change) => (
          <div class="sample">
            <ChangeSummary change={change} />
          </div>
        ))}
    </li>
  );
}

/** What the unsaved `text` would read from the latest saved pages, compared with the version `against`. */
export function VersionTrial({ text, against }: { text: string; against: Identity }): VNode {
  const { value, error } = useLoaded(
    async () => ({ text, trials: await ask('tryVersion', { text, against }) }),
    [text, against.version],
  );
  const trials = value?.text === text ? value.trials : undefined;
  const sampled = trials?.find(({ samples }) => samples.length);
  return (
    <section class="stack trial" aria-label="Tried on saved pages" aria-busy={!trials && !error}>
      <h3>On saved pages, compared with {versionOf(against)}</h3>
      <Failed title="It could not be tried" error={error} />
      {!trials && !error && (
        <p class="line muted">
          <Icon name="wait" /> Trying it
        </p>
      )}
      {trials?.length === 0 && <p class="muted">There are no saved pages to try it on.</p>}
      {!!trials?.length && (
        <ul class="stack small" aria-label="Captures" tabIndex={0}>
          {trials.map((trial) => (
            <OneCapture key={trial.runId} trial={trial} showsSamples={trial === sampled} />
          ))}
        </ul>
      )}
    </section>
  );
}
