// The rows that the panel paints at a click on Capture, until the stored ones take their place.
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RowTable } from '../../engine/run/rows.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { READ_AHEAD_MS } from '../../protocol/page.ts';
import { callBackground } from '../../protocol/panel.ts';
import { onEarlyRows } from '../../store/early-rows.ts';
import type { ReadableTab } from '../kit/active-tab.ts';
import { Icon } from '../kit/icon.tsx';
import { sourceOfRows } from '../table/source.ts';
import { Table } from '../table/table.tsx';
import '../run/run.css';
import './early-rows.css';

interface Early {
  /** Only while a capture is under way, and until the stored rows of that capture are drawn. */
  rows?: VNode;
  /** For the moment at which the user turns to the Capture button. */
  readAhead(this: void): void;
}

/** Nothing in it can be clicked, selected or copied, and it has no verdict. */
function EarlyRows({ table }: { table: RowTable }): VNode {
  const source = useMemo(() => sourceOfRows(table), [table]);
  return (
    <div class="result early-rows">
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
      <div class="result-area" inert aria-hidden>
        <Table label="Rows to be checked" source={source} cursor={undefined} onCursor={() => {}} />
      </div>
    </div>
  );
}

/** Reads the page ahead when the panel comes to it. `busy` says that a capture is under way. */
export function useEarlyRows(tab: ReadableTab, definition: DefinitionRecord, busy: boolean): Early {
  const { engine, parser_id, version, hash } = definition.ref;
  const [held, hold] = useState<{ table?: RowTable; expiresAt: number }>();
  const isReading = useRef(false);
  const shown = useRef<{ table?: RowTable; wasBusy: boolean }>({ wasBusy: false }).current;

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
    shown.table = undefined;
    const stop = onEarlyRows(({ tabId, definitionHash, table }) => {
      if (tabId === tab.id && definitionHash === hash) hold({ table, expiresAt: Date.now() + READ_AHEAD_MS });
    });
    readAhead();
    return stop;
  }, [tab.id, tab.url, hash]);

  // The rows of one capture are not shown for the next.
  if (shown.wasBusy && !busy && held) held.expiresAt = 0;
  if (busy) shown.table = held && Date.now() < held.expiresAt ? held.table : undefined;
  shown.wasBusy = busy;
  return { rows: shown.table && <EarlyRows table={shown.table} />, readAhead };
}
