import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ExportFormat } from '../../engine/export/export.ts';
import { CHANGE_KINDS, totalOf, type ChangeKind } from '../../engine/diff/list.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { Choices } from '../kit/choices.tsx';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { navigate } from '../kit/navigation.ts';
import { ChangeSummary } from './change-summary.tsx';
import { KINDS } from './wording.ts';

const PAGE = 100;
const JSON_FORMAT = [{ format: 'json', label: 'JSON', hint: 'with evidence' }];

export function ChangeList({ before, after }: { before: RunHeader; after: RunHeader }): VNode {
  const [{ kind, start }, show] = useState<{ kind?: ChangeKind; start: number }>({ start: 0 });
  const pair = { before: before.id, after: after.id };
  const { value, error } = useLoaded(
    () => ask('compareRuns', { ...pair, kind, start, end: start + PAGE }),
    [kind, start, before.updatedAt, after.updatedAt],
  );
  const exporting = useTask();
  if (error)
    return (
      <div class="padded">
        <Failed title="These runs could not be compared" error={error} />
      </div>
    );
  if (!value) return <Waiting title="Comparing" />;

  const { counts, changes } = value;
  const total = totalOf(counts);
  const listed = kind ? counts[kind] : total;
  const kinds = CHANGE_KINDS.filter((each) => counts[each]);
  const keyless = counts.added > 0 && counts.removed > 0 && !after.columns.some(({ key }) => key);
  const notes = value.notes.concat(
    keyless ? 'The rows have no key, so an edited row shows as removed and added.' : [],
  );
  const notice = notes.length > 0 && (
    <Notice tone="warn" title="Keep in mind">
      {notes.map((note) => (
        <p class="small">{note}</p>
      ))}
    </Notice>
  );
  if (!total)
    return (
      <>
        {notice && <div class="padded">{notice}</div>}
        <EmptyState icon="check" title="Nothing changed">
          The rows and values that both runs read are the same.
        </EmptyState>
      </>
    );
  return (
    <>
      <div class="stack padded">
        <div class="line">
          <strong class="grow" role="status">
            {counted(total, 'difference')}
          </strong>
          <ExportMenu
            build={(format, region) =>
              ask('exportChanges', { ...pair, region, format: format as ExportFormat })
            }
            more={JSON_FORMAT}
            task={exporting}
          />
        </div>
        <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
        {kinds.length > 1 && (
          <Choices
            label="Kind of change"
            options={[
              'All',
              ...kinds.map((each) => `${counts[each].toLocaleString()} ${KINDS[each].word.toLowerCase()}`),
            ]}
            chosen={kind ? kinds.indexOf(kind) + 1 : 0}
            onChoose={(index) => show({ kind: kinds[index - 1], start: 0 })}
          />
        )}
        {notice}
      </div>
      <ul key={`${kind} ${start}`} class="change-list" aria-label="Changes">
        {changes.map((change) => (
          <li class="list-item">
            <button type="button" class="line" onClick={() => navigate('change', { change, ...pair })}>
              <ChangeSummary change={change} />
            </button>
          </li>
        ))}
      </ul>
      {listed > PAGE && (
        <div class="line change-pages small">
          <span class="grow muted" role="status">
            {(start + 1).toLocaleString()}–{Math.min(start + PAGE, listed).toLocaleString()} of{' '}
            {listed.toLocaleString()}
          </span>
          <Button small disabled={!start} onClick={() => show({ kind, start: start - PAGE })}>
            Previous
          </Button>
          <Button small disabled={start + PAGE >= listed} onClick={() => show({ kind, start: start + PAGE })}>
            Next
          </Button>
        </div>
      )}
    </>
  );
}
