import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Column } from '../../engine/plan/batch.ts';
import type { Row, RowTable } from '../../engine/run/rows.ts';
import { useLoaded } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { cellText, isNumeric } from './cell-text.ts';
import { columnWidths } from './column-widths.ts';
import { afterKey } from './keys.ts';
import type { Position, TableSource } from './source.ts';
import { TableRow } from './table-row.tsx';
import { ROW_PX, useVirtualRows } from './virtual-rows.ts';
import './table.css';
import { withoutTokens } from '../../engine/address-tokens.ts';

interface Props {
  label: string;
  source: TableSource;
  /** The cell that the keyboard is on. The table scrolls to it when it changes. */
  cursor: Position | undefined;
  /** `opens` is true for a click, Enter or Space, and false for a mere move. */
  onCursor: (cursor: Position, opens: boolean) => void;
  /** Draws a header in place of the column's name: a sort button, say. */
  header?: (column: Column, index: number) => ComponentChildren;
}

const FIRST: Position = { row: 0, column: 0 };
const NO_ROWS: Row[] = [];

const numberPx = (count: number): number => 14 + 7 * Math.max(2, String(count).length);
const widestPx = (): number => (innerWidth < 600 ? 190 : 380);

const sizesOf = (count: number, widths: number[]): Record<string, string> => ({
  '--row-height': `${ROW_PX}px`,
  '--columns': [numberPx(count), ...widths].map((width) => `${width}px`).join(' '),
});

function Headers({ columns, header }: Pick<Props, 'header'> & { columns: Column[] }): VNode {
  return (
    <div role="row" class="headers" aria-rowindex={1}>
      <div role="columnheader" class="row-number">
        <span class="unseen">Row</span>
      </div>
      {columns.map((column, index) => (
        <div role="columnheader" class={isNumeric(column) ? 'numeric' : undefined} title={column.id}>
          {header?.(column, index) ?? column.id}
        </div>
      ))}
    </div>
  );
}

/** The top of a table of `count` rows, only to look at. It measures no element, so it can be made outside the page. */
export function StillTable({ table: { columns, rows }, count }: { table: RowTable; count: number }): VNode {
  const widths = columnWidths(columns, rows, widestPx(), []);
  return (
    <div class="table" role="grid" inert aria-hidden style={sizesOf(count, widths)}>
      <Headers columns={columns} />
      <div class="rows" style={{ height: `${rows.length * ROW_PX}px` }}>
        {rows.map((row, index) => (
          <TableRow index={index} row={row} columns={columns} topPx={index * ROW_PX} onPoint={() => {}} />
        ))}
      </div>
    </div>
  );
}

/** A grid of any length that draws, and reads from its source, only the rows in view. */
export function Table({ label, source, cursor, onCursor, header }: Props): VNode {
  const { columns, count } = source;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const view = useVirtualRows(scroller, count);
  const { start, end } = view;
  // Rows read for other columns must not be drawn under these.
  const shape = JSON.stringify(columns);
  const { value, error } = useLoaded(
    async () => ({ shape, start, rows: await source.read(start, end) }),
    [source, start, end],
  );
  const rows = value?.shape === shape ? value.rows : NO_ROWS;
  const rowAt = (index: number): Row | undefined => rows[index - (value?.start ?? 0)];

  const known = useMemo(() => ({ widths: [] as number[] }), [shape]);
  const widths = useMemo(
    () => (known.widths = columnWidths(columns, rows, widestPx(), known.widths)),
    [known, rows],
  );

  useLayoutEffect(() => {
    if (!cursor) return;
    const element = scroller.current!;
    const left = widths.slice(0, cursor.column).reduce((sum, width) => sum + width, 0);
    const least = left + numberPx(count) + widths[cursor.column]! - element.clientWidth;
    element.scrollLeft = Math.min(Math.max(element.scrollLeft, least), left);
    view.scrollTo(cursor.row);
  }, [cursor, view.rowsInView]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== scroller.current || !count) return;
    if (event.key === 'c' && (event.ctrlKey || event.metaKey)) return copy();
    const from = cursor ?? FIRST;
    const opens = event.key === 'Enter' || event.key === ' ';
    const extent = { rows: count, columns: columns.length, rowsInView: view.rowsInView };
    const to = opens ? from : afterKey(event, from, extent);
    if (!to) return;
    event.preventDefault();
    onCursor(to, opens);
  }

  function copy(): void {
    const cell = cursor && rowAt(cursor.row)?.cells[cursor.column];
    if (cell?.facts.length && !getSelection()?.toString())
      void navigator.clipboard.writeText(withoutTokens(cellText(cell)));
  }

  const indexes = Array.from({ length: end - start }, (_, index) => start + index);
  const cursorDrawn = cursor && indexes.includes(cursor.row) && rowAt(cursor.row);
  return (
    <>
      <Failed title="These rows could not be read" error={error} />
      <div
        ref={scroller}
        class="table"
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-readonly
        aria-rowcount={count + 1}
        aria-activedescendant={cursorDrawn ? cursorId : undefined}
        style={sizesOf(count, widths)}
        onKeyDown={onKeyDown}

        onFocus={() =>
          !cursor && count && scroller.current!.matches(':focus-visible') && onCursor(FIRST, false)
        }
      >
        <Headers columns={columns} header={header} />
        <div class="rows" style={{ height: `${view.heightPx}px` }}>
          {indexes.map((index) => (
            <TableRow
              key={index}
              index={index}
              row={rowAt(index)}
              columns={columns}
              topPx={view.topOf(index)}
              cursor={index === cursor?.row ? { column: cursor.column, id: cursorId } : undefined}
              onPoint={(column) => onCursor({ row: index, column }, true)}
            />
          ))}
        </div>
      </div>
    </>
  );
}
