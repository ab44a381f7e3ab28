// The rows that the panel paints at a click on Capture, until the stored ones take their place.
import { render, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { RowTable } from '../../engine/run/rows.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { READ_AHEAD_MS } from '../../protocol/page.ts';
import { callBackground } from '../../protocol/panel.ts';
import { onEarlyRows } from '../../store/early-rows.ts';
import type { ReadableTab } from '../kit/active-tab.ts';
import { Icon } from '../kit/icon.tsx';
import { StillTable } from '../table/table.tsx';
import { ROW_PX } from '../table/virtual-rows.ts';
import '../run/run.css';
import './early-rows.css';

/** What stands above the rows is at least this tall. */
const ABOVE_PX = 240;

interface Early {
  /** Only while a capture is under way, and until the stored rows of that capture are drawn. */
  rows?: VNode;
  /** For the moment at which the user turns to the Capture button. */
  readAhead(this: void): void;
}

/** Nothing in it can be clicked, selected or copied, and it has no verdict. */
function EarlyRows({ table, count }: { table: RowTable; count: number }): VNode {
  const inView = table.rows.slice(0, Math.max(4, Math.ceil((innerHeight - ABOVE_PX) / ROW_PX)));
  return (
    <>
      <div class="run-summary" role="status">
        <div class="verdict-card" data-tone="info">
          <div class="verdict line">
            <Icon name="wait" />
            <p class="grow">
              <strong>Checking</strong> <span class="small">These rows are not saved yet</span>
            </p>
          </div>
          <div class="problems small">
            <p>They can be exported in a moment.</p>
          </div>
        </div>
      </div>
      <div class="result-area">
        <StillTable table={{ ...table, rows: inView }} count={count} />
      </div>
    </>
  );
}

/** Makes the elements now, so that the click has only to put them into the page. */
function prebuilt(table: RowTable, count: number): VNode {
  const element = Object.assign(document.createElement('div'), { className: 'result early-rows' });
  render(<EarlyRows table={table} count={count} />, element);
  return <div key="early" class="result" ref={(host) => host?.replaceChildren(element)} />;
}

/** Reads the page ahead when the panel comes to it. `busy` says that a capture is under way. */
export function useEarlyRows(tab: ReadableTab, definition: DefinitionRecord, busy: boolean): Early {
  const { engine, parser_id, version, hash } = definition.ref;
  const [held, hold] = useState<{ rows: VNode; expiresAt: number }>();
  const isReading = useRef(false);
  const shown = useRef<{ rows?: VNode; wasBusy: boolean }>({ wasBusy: false }).current;

  function readAhead(): void {
    if (busy || isReading.current || definition.crawls || definition.actions.length) return;
    isReading.current = true;
    // Whatever stands in the way is reported when the capture is asked for.
    void callBackground('readAhead', { tabId: tab.id, definition: { engine, parser_id, version } }).then(
      () => (isReading.current = false),
    );
  }

  useEffect(() => {
    hold(undefined);
    shown.rows = undefined;
    const stop = onEarlyRows(({ tabId, definitionHash, table, rowCount }) => {
      if (tabId === tab.id && definitionHash === hash)
        hold(table && { rows: prebuilt(table, rowCount), expiresAt: Date.now() + READ_AHEAD_MS });
    });
    readAhead();
    return stop;
  }, [tab.id, tab.url, hash]);

  // The rows of one capture are not shown for the next.
  if (shown.wasBusy && !busy && held) held.expiresAt = 0;
  if (busy) shown.rows = held && Date.now() < held.expiresAt ? held.rows : undefined;
  shown.wasBusy = busy;
  return { rows: shown.rows, readAhead };
}
