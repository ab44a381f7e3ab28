// Every table of a page or a file, with no definition.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { OpenedDocument } from '../../protocol/documents.ts';
import { ask } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Failed } from '../kit/notice.tsx';
import { counted, shortAddress } from '../kit/wording.ts';
import { saveRows } from '../export/export-menu.tsx';
import { Screen } from '../kit/screen.tsx';
import { madeFor } from './naming.ts';
import { Opening } from './opening.tsx';
import { exportOf, Unsaved } from './unsaved.tsx';

function Tables({ opened }: { opened: OpenedDocument }): VNode {
  const { snapshot, url } = opened;
  const { value: tables, error } = useLoaded(() => ask('listTables', { snapshot }), [snapshot]);
  const [chosen, choose] = useState<number>();
  const exporting = useTask();
  if (error)
    return (
      <div class="padded">
        <Failed title="The tables could not be read" error={error} />
      </div>
    );
  if (!tables) return <Waiting title="Looking for tables" />;
  if (!tables.length)
    return (
      <EmptyState icon="table" title="No tables here">
        Nothing in {shortAddress(url)} is laid out as a table. Go back to read a list of another kind.
      </EmptyState>
    );
  const most = tables.reduce((count, { rowCount }) => Math.max(count, rowCount), 0);
  const at = chosen ?? tables.findIndex(({ rowCount }) => rowCount === most);
  const { name, definition } = tables[at]!;
  const all = madeFor(opened, {
    ...definition,
    records: tables.flatMap((table) => table.definition.records!),
  });
  return (
    <Unsaved opened={opened} definition={madeFor(opened, definition, tables.length > 1 ? name : undefined)}>
      {tables.length > 1 && (
        <div class="line">
          <select
            class="grow"
            aria-label="Table"
            value={at}
            onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}
          >
            {tables.map((table, index) => (
              <option value={index}>
                {[table.name, table.place, counted(table.rowCount, 'row')].filter(Boolean).join(' · ')}
              </option>
            ))}
          </select>
          <Button
            icon="download"
            title="Download an Excel workbook with a sheet for each table"
            busy={exporting.busy}
            onClick={() => exporting.start(() => saveRows(exportOf(opened, all), 'xlsx'))}
          >
            Export all
          </Button>
        </div>
      )}
      <Failed title="Nothing was exported" error={exporting.error} onDismiss={exporting.dismiss} />
    </Unsaved>
  );
}

export default function TablesView(
  props: { opened: OpenedDocument } | { tabId: number; url: string },
): VNode {
  return (
    <Screen title="All tables" detail={shortAddress('opened' in props ? props.opened.url : props.url)}>
      {'opened' in props ? (
        <Tables opened={props.opened} />
      ) : (
        <Opening source={{ tabId: props.tabId }}>{(opened) => <Tables opened={opened} />}</Opening>
      )}
    </Screen>
  );
}
