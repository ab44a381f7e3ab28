import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Batch } from '../../engine/plan/batch.ts';
import { problemsOutsideRows, tablesOf } from '../../engine/run/rows.ts';
import { readOriginal, readSnapshot } from '../../store/snapshots.ts';
import { counted } from '../kit/wording.ts';
import { Rows } from '../evidence/rows.tsx';
import { sourceOfRows } from '../table/source.ts';
import { UnreadFrames } from './unread-frames.tsx';

/** A preview is of one page, so these are no faults of the definition. */
const ON_OTHER_PAGES = ['unread_pages', 'unread_details'];

interface Props {
  batch: Batch;
  /** Stands at the end of the line above the rows. */
  children?: ComponentChildren;
}

/** The rows exactly as they would be exported, with all that is wrong with them. */
export function Preview({ batch, children }: Props): VNode {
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
  const faults = outside.filter(({ code }) => !ON_OTHER_PAGES.includes(code ?? ''));
  return (
    <section class="preview" aria-label="Preview">
      <Rows
        sources={sources}
        origin={origin}
        above={({ count, columns: shown }, nextProblem) => (
          <div class="preview-summary">
            <div class="line">
              <p class="grow clipped" role="status">
                <strong>{counted(count, 'row')}</strong>{' '}
                <span class="muted small">
                  {faults.length < outside.length ? 'on this page' : `· ${counted(shown.length, 'column')}`}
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
            {faults.slice(0, 3).map(({ reason }) => (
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
