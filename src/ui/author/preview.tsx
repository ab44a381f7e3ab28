import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Row } from '../../engine/run/rows.ts';
import { rowsPerMessage, type PreviewRun } from '../../protocol/preview.ts';
import { ask } from '../extension.ts';
import { readOriginal, readSnapshot } from '../../store/snapshots.ts';
import { counted } from '../kit/wording.ts';
import { Rows } from '../evidence/rows.tsx';
import type { TableSource } from '../table/source.ts';
import { isAboutUnreadPages, shareInWords } from '../verdict/wording.ts';
import { UnreadFrames } from './unread-frames.tsx';

/** One page of several cannot meet these checks. */
const OF_THE_WHOLE_LIST = ['count_mismatch', 'total_mismatch'];

interface Props {
  /** Of one page. */
  run: PreviewRun;
  /** Stands at the end of the line above the rows. */
  children?: ComponentChildren;
}

function sourcesOf({ text, batches, tables }: PreviewRun): TableSource[] {
  const snapshot = batches[0]!.sourceVersion;
  return tables.map(({ name, columns, count, rows: first }, table) => ({
    name,
    columns,
    count,
    async read(from, to) {
      const rows: Row[] = first.slice(from, to);
      const [last, step] = [Math.min(to, count), rowsPerMessage(columns)];
      for (let start = from + rows.length; start < last; start += step)
        rows.push(
          ...(await ask('previewRows', { text, snapshot, table, start, end: Math.min(start + step, last) })),
        );
      return rows;
    },
  }));
}

/** The rows exactly as they would be exported, with all that is wrong with them. */
export function Preview({ run, children }: Props): VNode {
  const { inCells, outsideRows } = run;
  const { sourceVersion, unreadFrames = [] } = run.batches[0]!;
  const sources = useMemo(() => sourcesOf(run), [run]);
  const origin = useMemo(
    () => ({ snapshotOf: () => readSnapshot(sourceVersion), originalOf: () => readOriginal(sourceVersion) }),
    [sourceVersion],
  );
  const { issues, doubts } = run.verdict;
  const goesOn = issues.some(isAboutUnreadPages);
  const share = shareInWords(run.coverage);
  // A preview is of one page, so the rest of the list is no fault of the definition.
  const faults = [
    ...outsideRows,
    ...issues
      .filter(
        (issue) => !isAboutUnreadPages(issue) && !['value_problems', 'unread_inputs'].includes(issue.code),
      )
      .filter(({ code }) => !goesOn || !OF_THE_WHOLE_LIST.includes(code))
      .map(({ message }) => message),
  ];
  return (
    <section class="preview" aria-label="Preview">
      <Rows
        sources={sources}
        origin={origin}
        above={({ count, columns: shown }, nextProblem) => (
          <div class="preview-summary">
            <div class="line">
              <p class="grow clipped" role="status">
                <strong>{share ?? counted(count, 'row')}</strong>{' '}
                <span class="muted small">
                  {goesOn && !share ? 'on this page' : `· ${counted(shown.length, 'column')}`}
                </span>
              </p>
              {children}
            </div>
            {inCells && (
              <p class="line small flaw" data-tone="bad">
                <span class="grow">
                  {inCells.count > 1
                    ? `${counted(inCells.count, 'value')} could not be read.`
                    : inCells.firstReason}
                </span>
                {nextProblem}
              </p>
            )}
            {faults.slice(0, 3).map((reason) => (
              <p class="small flaw" data-tone="bad">
                {reason}
              </p>
            ))}
            {doubts.some(({ code }) => code === 'data_unchecked') && (
              <p class="small muted">
                These rows are the page’s own data. Check that they are what it shows.
              </p>
            )}
            <UnreadFrames urls={unreadFrames} />
          </div>
        )}
      />
    </section>
  );
}
