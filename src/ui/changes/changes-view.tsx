import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { TYPED } from '../../engine/signs/filters.ts';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { listOf, pageOf, previousRun, runsWithDrafts } from '../../model/run-history.ts';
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
  const filters = runs.map((run) => listOf(run).filters);
  const varied = [...new Set(filters.flatMap(Object.keys))].filter(
    (name) => new Set(filters.flatMap((each) => each[name] ?? [])).size > 1,
  );
  return runs.map((run, at) =>
    [
      titleOf(run.startedAt),
      counted(rowCount(run), 'row'),
      versions && versionOf(run.definition),
      run.verdict.result !== 'complete' && run.verdict.result,
      ...varied.map((name) => filters[at]![name]?.replace(new RegExp(`^${TYPED}.*`), 'a search')),
      pages && run.url.replace(/^\w+:\/\//, ''),
    ]
      .filter(Boolean)
      .join(' · '),
  );
}

/** Two runs of a definition. Without `before`, the last whole run of the same list. */
export default function ChangesView(given: { after: string; before?: string }): VNode {
  const { value: all, error } = useStored('runs', listRuns);
  const [chosen, choose] = useState(given);
  const after = all?.find(({ id }) => id === chosen.after);
  const family = all?.find(({ id }) => id === given.after)?.definition;
  const runs = after && family ? runsWithDrafts(all!, family) : [];
  const before = after && (runs.find(({ id }) => id === chosen.before) ?? previousRun(runs, after));
  const labels = labelsOf(runs);

  function choice(label: string, run: RunHeader | undefined, other: RunHeader | undefined): VNode {
    // The earlier run is always `before`, in whichever order the two are picked.
    const pick = (id: string): void => {
      const [later, earlier] = runs.filter((each) => each.id === id || each === other);
      choose({ before: earlier?.id, after: later!.id });
    };
    return (
      <label class="line">
        <span class="muted">{label}</span>
        <select
          class="grow"
          value={run?.id ?? ''}
          onChange={({ currentTarget }) => pick(currentTarget.value)}
        >
          {!run && (
            <option value="" disabled>
              Choose a run
            </option>
          )}
          {runs.map(({ id }, index) => (
            <option value={id} disabled={id === other?.id}>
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
      {runs.length > 1 && (
        <div class="stack run-pair small">
          {choice('From', before, after)}
          {choice('To', after, before)}
        </div>
      )}
      {all && !before && (
        <EmptyState icon="changes" title="Nothing to compare yet">
          {runs.length > 1
            ? 'No earlier run read this list whole, with the same filters. You can choose any run above.'
            : 'It takes two runs of a definition. Capture the page again another day.'}
        </EmptyState>
      )}
      {after && before && <ChangeList key={`${before.id} ${after.id}`} before={before} after={after} />}
    </Screen>
  );
}
