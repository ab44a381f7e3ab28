import type { VNode } from 'preact';
import type { Column } from '../../engine/plan/batch.ts';
import { isUnsure } from '../../engine/run/recognition.ts';
import type { Row } from '../../engine/run/rows.ts';
import { Icon } from '../kit/icon.tsx';
import { cellText, cellUnit, isNumeric } from './cell-text.ts';
import { hasProblem } from './source.ts';

/** A cell shows one line, so a long text need not be laid out whole. */
const SHOWN_CHARACTERS = 300;

interface Props {
  index: number;
  /** Undefined while it is being read. */
  row: Row | undefined;
  columns: Column[];
  topPx: number;
  /** The cursor's column and element id, in the row that has it. */
  cursor?: { column: number; id: string };
  onPoint: (column: number) => void;
}

export function TableRow({ index, row, columns, topPx, cursor, onPoint }: Props): VNode {
  return (
    <div role="row" aria-rowindex={index + 2} style={{ top: `${topPx}px` }}>
      <div role="rowheader" class={row?.cells.some(hasProblem) ? 'row-number problem' : 'row-number'}>
        {index + 1}
      </div>
      {row?.cells.map((cell, at) => {
        const column = columns[at]!;
        const text = cellText(cell).slice(0, SHOWN_CHARACTERS);
        const unit = cellUnit(cell, column);
        const problem = hasProblem(cell);
        const unsure = !problem && cell.facts.some(isUnsure);
        const classes = [
          isNumeric(column) && 'numeric',
          unsure && 'unsure',
          problem ? 'problem' : !cell.facts.length && 'muted',
        ];
        return (
          <div
            role="gridcell"
            id={at === cursor?.column ? cursor.id : undefined}
            aria-selected={at === cursor?.column}
            class={classes.filter(Boolean).join(' ')}
            title={cell.resolution?.reason ?? (unsure ? `${text} (may be misread)` : text)}
            onClick={() => onPoint(at)}
          >
            {(problem || unsure) && <Icon name="alert" />}
            <bdi>{text}</bdi>
            {unit && <span class="unit"> {unit}</span>}
          </div>
        );
      })}
    </div>
  );
}
