import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Followed } from '../../engine/history/trend.ts';
import type { BatchRecord, Column, Evidence } from '../../engine/plan/batch.ts';
import { SIGN_FROM_BALANCE } from '../../engine/run/ledger/amounts.ts';
import { isFromData } from '../../engine/plan/sources/from-file.ts';
import type { Cell } from '../../engine/run/rows.ts';
import { Button } from '../kit/button.tsx';
import { useLoaded } from '../kit/hooks.ts';
import { Failed, Notice } from '../kit/notice.tsx';
import { counted } from '../kit/wording.ts';
import { IS_FULL_TAB, navigate } from '../kit/navigation.ts';
import { cellText, cellUnit, isNumeric, STATE_NAMES } from '../table/cell-text.ts';
import { hasProblem, type Position, type TableSource } from '../table/source.ts';
import { CorrectionForm } from './correction-form.tsx';
import type { Origin } from './origin.ts';
import { Whereabouts } from './whereabouts.tsx';
import './evidence.css';

const SHOWN_QUOTES = 20;
/** A value that fits on one line is set large. */
const HEADLINE_CHARACTERS = 28;

interface Props {
  source: TableSource;
  position: Position;
  origin: Origin;
  onClose: () => void;
}

function evidencesOf({ facts, resolution }: Cell): Evidence[] {
  return [...facts, ...(resolution ? [resolution] : [])].flatMap((each) => each.evidences);
}

/** A number can be followed from run to run where each record around it has a key. */
function followedIn(records: BatchRecord[], column: Column): Followed | undefined {
  const levels = records
    .slice(0, records.findIndex(({ name }) => name === column.record) + 1)
    .map(({ name, key }) => ({ record: name, key }));
  if (!isNumeric(column) || levels.some(({ key }) => key === null)) return undefined;
  return {
    record: column.record,
    key: levels.at(-1)?.key ?? null,
    parents: levels.slice(0, -1),
    field: column.id,
  };
}

function Value({ cell, column }: { cell: Cell; column: Column }): VNode {
  const { facts, resolution } = cell;
  const quotes = evidencesOf(cell).map(({ wording }) => wording.trim());
  return (
    <>
      {resolution && (
        <Notice tone={hasProblem(cell) ? 'bad' : 'info'} title={STATE_NAMES[resolution.state]}>
          {resolution.reason}
        </Notice>
      )}
      {!resolution && !facts.length && <p class="muted">The page has no value here, and none is required.</p>}
      <dl class="terms">
        {facts.length > 0 && (
          <>
            <dt>Value</dt>
            <dd class={cellText(cell).length <= HEADLINE_CHARACTERS ? 'headline' : undefined}>
              <bdi>{cellText(cell)}</bdi> <span class="muted small">{cellUnit(cell, column)}</span>
            </dd>
          </>
        )}
        {quotes.length > 0 && (
          <>
            <dt>{isFromData(evidencesOf(cell)[0]!) ? 'Data says' : 'Page says'}</dt>
            <dd>
              {quotes
                .slice(0, SHOWN_QUOTES)
                .map((quote, index) => [index > 0 && ' … ', <mark dir="auto">{quote}</mark>])}
              {quotes.length > SHOWN_QUOTES && ` and ${counted(quotes.length - SHOWN_QUOTES, 'more quote')}`}
            </dd>
          </>
        )}
      </dl>
      {facts.some(({ operations }) => operations?.includes(SIGN_FROM_BALANCE)) && (
        <p class="small muted">The minus sign is not printed. This amount lowers the balance.</p>
      )}
      {facts.some((fact) => fact.fallback) && (
        <Notice tone="warn" title="Found in a second place">
          The usual place for this column was empty. The site may have changed.
        </Notice>
      )}
    </>
  );
}

/** A value, the words that it was read from, and their place in the live or the saved page. */
export default function EvidencePane({ source, position, origin, onClose }: Props): VNode {
  const { value: shown, error } = useLoaded(async () => {
    const { cells, records } = (await source.read(position.row, position.row + 1))[0]!;
    const cell = cells[position.column]!;
    const others = cells.filter((other) => other !== cell && other.batch === cell.batch);
    const cited = { batch: cell.batch, evidences: evidencesOf(cell), context: others.flatMap(evidencesOf) };
    const column = source.columns[position.column]!;
    return { cell, cited, column, followed: followedIn(records, column), row: position.row };
  }, [source, position]);
  const [runId, followed] = [origin.isReadOnly ? undefined : origin.runId, shown?.followed];
  const recognised =
    shown?.cited.evidences.find(({ location }) => location?.recognition === 'unsure') ??
    shown?.cited.evidences.find(({ location }) => location?.recognition);
  const pane = useRef<HTMLElement>(null);
  // In a low window there is no room for the controls, some rows and this pane at once.
  useEffect(() => {
    const growth = new ResizeObserver(() => pane.current?.scrollIntoView({ block: 'nearest' }));
    growth.observe(pane.current!);
    return () => growth.disconnect();
  }, [position]);
  return (
    <section ref={pane} class="evidence" aria-label="Evidence">
      <div class="line">
        <h2 class="grow clipped">
          {shown?.column.id}{' '}
          <span class="muted small">{shown && `Row ${(shown.row + 1).toLocaleString()}`}</span>
        </h2>
        {runId && followed && !IS_FULL_TAB && (
          <Button kind="quiet" small icon="trend" onClick={() => navigate('trend', { runId, followed })}>
            Over time
          </Button>
        )}
        <Button kind="quiet" small icon="close" label="Close the evidence" onClick={onClose} />
      </div>
      <Failed title="The evidence could not be read" error={error} />
      <div class="stack reading" tabIndex={0} aria-live="polite">
        {shown && <Value cell={shown.cell} column={shown.column} />}
      </div>
      {shown && recognised && (
        <CorrectionForm
          key={JSON.stringify(recognised)}
          evidence={recognised}
          runId={runId}
          batch={shown.cell.batch}
        />
      )}
      {!!shown?.cited.evidences.length && <Whereabouts origin={origin} cited={shown.cited} />}
    </section>
  );
}
