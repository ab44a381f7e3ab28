import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { latestFirst, pageOf, previousRun, runsOf } from '../../model/run-history.ts';
import { useStored } from '../extension.ts';
import { titleOf, versionOf } from '../kit/time-wording.ts';
import { EmptyState } from '../kit/empty-state.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { rowCount } from '../verdict/stored-run.ts';
import { Screen } from '../kit/screen.tsx';
import { ChangeList } from './change-list.tsx';
import './changes.css';

/** Only what tells the runs apart. */
function labelsOf(runs: RunHeader[]): string[] {
  const differ = (part: (run: RunHeader) => string): boolean => new Set(runs.map(part)).size > 1;
  const [versions, pages] = [
    differ(({ definition }) => definition.version),
    differ(({ url }) => pageOf(url)),
  ];
  return runs.map((run) =>
    [
      titleOf(run.startedAt),
      counted(rowCount(run), 'row'),
      versions && versionOf(run.definition),
      run.verdict.result !== 'complete' && run.verdict.result,
      pages && run.url.replace(/^\w+:\/\//, ''),
    ]
      .filter(Boolean)
      .join(' · '),
  );
}

/** Two runs of a definition. Without `before`, the one before `after`. */
export default function ChangesView(given: { after: string; before?: string }): VNode {
  const { value: all, error } = useStored('runs', listRuns);
  const [chosen, choose] = useState(given);
  const after = all?.find(({ id }) => id === chosen.after);
  const runs = after ? runsOf(all!, after.definition) : [];
  const others = runs.filter((run) => run !== after);
  const before =
    after && (runs.find(({ id }) => id === chosen.before) ?? previousRun(runs, after) ?? others[0]);
  const labels = labelsOf(runs);

  function choice(label: string, run: RunHeader, other: RunHeader): VNode {
    // The earlier run is always `before`, in whichever order the two are picked.
    const pick = (id: string): void => {
      const [later, earlier] = [runs.find((each) => each.id === id)!, other].sort(latestFirst);
      choose({ before: earlier!.id, after: later!.id });
    };
    return (
      <label class="line">
        <span class="muted">{label}</span>
        <select class="grow" value={run.id} onChange={({ currentTarget }) => pick(currentTarget.value)}>
          {runs.map(({ id }, index) => (
            <option value={id} disabled={id === other.id}>
              {labels[index]}
            </option>
          ))}
        </select>
      </label>
    );
  }

  return (
    <Screen title="What changed" detail={after?.name}>
      <Failed title="The history could not be read" error={error} />
      {all && !before && (
        <EmptyState icon="changes" title="Nothing to compare yet">
          It takes two runs of a definition. Capture the page again another day.
        </EmptyState>
      )}
      {after && before && (
        <>
          <div class="stack run-pair small">
            {choice('From', before, after)}
            {choice('To', after, before)}
          </div>
          <ChangeList key={`${before.id} ${after.id}`} before={before} after={after} />
        </>
      )}
    </Screen>
  );
}
