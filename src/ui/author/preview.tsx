import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { problemsOutsideRows, tablesOf } from '../../engine/run/rows.ts';
import type { Run } from '../../engine/run/run.ts';
import { readOriginal, readSnapshot } from '../../store/snapshots.ts';
import { counted } from '../kit/wording.ts';
import { Rows } from '../evidence/rows.tsx';
import { sourceOfRows } from '../table/source.ts';
import { isAboutUnreadPages, shareInWords } from '../verdict/wording.ts';
import { UnreadFrames } from './unread-frames.tsx';

/** One page of several cannot meet these checks. */
const OF_THE_WHOLE_LIST = ['count_mismatch', 'total_mismatch'];

interface Props {
  /** Of one page. */
  run: Run;
  /** Stands at the end of the line above the rows. */
  children?: ComponentChildren;
}

/** The rows exactly as they would be exported, with all that is wrong with them. */
export function Preview({ run, children }: Props): VNode {
  const batch = run.batches[0]!;
  const { columns, sourceVersion, resolutions, unreadFrames = [] } = batch;
  const sources = useMemo(() => tablesOf({ columns, batches: [batch] }).map(sourceOfRows), [batch]);
  const origin = useMemo(
    () => ({ snapshotOf: () => readSnapshot(sourceVersion), originalOf: () => readOriginal(sourceVersion) }),
    [sourceVersion],
  );
  const outside = useMemo(() => problemsOutsideRows(columns, batch), [batch]);
  const inCells = useMemo(() => {
    const elsewhere = new Set(outside);
    return resolutions.filter((each) => each.state !== 'not_applicable' && !elsewhere.has(each));
  }, [batch]);
  const { issues } = run.verdict;
  const goesOn = issues.some(isAboutUnreadPages);
  const share = shareInWords(run.coverage);
  // A preview is of one page, so the rest of the list is no fault of the definition.
  const faults = [
    ...outside.map(({ reason }) => reason),
    ...issues
      .filter((issue) => !isAboutUnreadPages(issue) && issue.code !== 'value_problems')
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
            {inCells.length > 0 && (
              <p class="line small flaw" data-tone="bad">
                <span class="grow">
                  {inCells.length > 1
                    ? `${counted(inCells.length, 'value')} could not be read.`
                    : inCells[0]!.reason}
                </span>
                {nextProblem}
              </p>
            )}
            {faults.slice(0, 3).map((reason) => (
              <p class="small flaw" data-tone="bad">
                {reason}
              </p>
            ))}
            <UnreadFrames urls={unreadFrames} />
          </div>
        )}
      />
    </section>
  );
}
