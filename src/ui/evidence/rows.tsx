import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Column } from '../../engine/plan/batch.ts';
import type { Origin } from './origin.ts';
import { Button } from '../kit/button.tsx';
import { Choices } from '../kit/choices.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { useTask } from '../kit/hooks.ts';
import { lazy } from '../kit/lazy.tsx';
import { Failed } from '../kit/notice.tsx';
import { toast } from '../kit/toast.tsx';
import { nextProblem, type CellRef, type TableSource } from '../table/source.ts';
import { Table } from '../table/table.tsx';

const EvidencePane = lazy(() => import('./evidence-pane.tsx'));

interface Props {
  /** Draws a header in place of the column's name: a sort button, say. */
  header?: (column: Column, index: number, source: TableSource) => ComponentChildren;
  sources: TableSource[];
  origin: Origin;
  /**
   * Draws what stands above the rows. It is given the table in view, and a button that jumps to the next
   * cell with a problem.
   */
  above?: (source: TableSource, nextProblemButton: VNode) => ComponentChildren;
}

/** One or more tables, and the evidence of the value that is clicked. */
export function Rows({ sources, origin, above, header }: Props): VNode {
  const [chosen, choose] = useState(0);
  const [spot, setSpot] = useState<CellRef>();
  const [open, setOpen] = useState(false);
  const search = useTask();
  const area = useRef<HTMLDivElement>(null);
  const table = Math.min(chosen, sources.length - 1);
  const source = sources[table]!;
  const inTable = spot?.table === table && spot.row < source.count && spot.column < source.columns.length;
  const cursor = inTable ? spot : undefined;

  function close(): void {
    setOpen(false);
    area.current!.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  async function jump(): Promise<void> {
    const found = await nextProblem(sources, cursor ?? { table, row: 0, column: -1 });
    if (!found) return toast('No cell has a problem. The JSON export lists them all.');
    choose(found.table);
    setSpot(found);
    setOpen(true);
  }

  return (
    <div class="result" onKeyDown={(event) => event.key === 'Escape' && open && close()}>
      {above?.(
        source,
        <Button small busy={search.busy} onClick={() => search.start(jump)}>
          Next problem
        </Button>,
      )}
      <Failed title="The rows could not be searched" error={search.error} />
      {sources.length > 1 && (
        <Choices
          label="Tables"
          options={sources.map(({ name, count }) => `${name} (${count.toLocaleString()})`)}
          chosen={table}
          onChoose={choose}
        />
      )}
      <div ref={area} class="result-area">
        {source.count ? (
          <Table
            key={table}
            label={source.name ?? 'Values'}
            source={source}
            header={header && ((column, index) => header(column, index, source))}
            cursor={cursor}
            onCursor={(position, opens) => {
              setSpot({ ...position, table });
              if (opens) setOpen(true);
            }}
          />
        ) : (
          <EmptyState icon="table" title="No rows">
            {source.whyEmpty ?? 'Check that you are signed in, and that the page shows the list.'}
          </EmptyState>
        )}
        {open && cursor && <EvidencePane source={source} position={cursor} origin={origin} onClose={close} />}
      </div>
    </div>
  );
}
