import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { RowFormat } from '../../engine/export/export.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { readingOf, settledRunsOf, type DefinitionId } from '../../model/run-history.ts';
import { listTables, markExported } from '../../store/runs/all-rows.ts';
import { listRuns } from '../../store/runs/runs.ts';
import { Rows } from '../evidence/rows.tsx';
import { deliverRows, ExportMenu, FLAT_FORMATS, type Build } from '../export/export-menu.tsx';
import { ask, useStored } from '../extension.ts';
import { EmptyState, Waiting } from '../kit/empty-state.tsx';
import { useLoaded, useTask } from '../kit/hooks.ts';
import { Icon } from '../kit/icon.tsx';
import { Failed } from '../kit/notice.tsx';
import { Screen } from '../kit/screen.tsx';
import { counted, moment } from '../kit/wording.ts';
import { SearchBar, SortHeader } from '../search/search-bar.tsx';
import { useSearch } from '../search/search.ts';
import { originOfRun, rowCount, verdictOf } from '../verdict/stored-run.ts';
import '../run/run.css';
import './history.css';

function newsOf({ newRows = 0, exportedAt }: RunHeader): string {
  if (!exportedAt) return 'Export once, and later just the new rows.';
  return `${newRows ? counted(newRows, 'new row') : 'No new row'} since the export ${moment(exportedAt)}`;
}

function Table({ table }: { table: RunHeader }): VNode {
  const { id: runId, verdict, newRows, exportedAt } = table;
  const search = useSearch(table);
  const origin = useMemo(() => ({ ...originOfRun(runId), isReadOnly: true }), [runId]);
  const [exportingAll, exportingNew] = [useTask(), useTask()];
  const [tone, icon, word] = verdictOf(table);
  const builder =
    (onlyNew: boolean, name: string | null): Build =>
    (format, region) =>
      ask('exportAllRows', {
        runId,
        onlyNew,
        format: format as RowFormat,
        region,
        records: (FLAT_FORMATS.includes(format) && name) || undefined,
      });
  async function deliver(build: Build, format: string): Promise<void> {
    await deliverRows(build, format);
    // The rows of the other tables have not left yet.
    if (table.tables.length === 1 || !FLAT_FORMATS.includes(format)) await markExported(runId);
  }
  return (
    <Rows
      sources={search.sources}
      header={(column, index, source) => (
        <SortHeader search={search} table={source} column={column} index={index} />
      )}
      origin={origin}
      above={(source) => (
        <div class="stack run-summary">
          <div class="verdict-card">
            <div class="verdict line" data-tone={tone}>
              <Icon name={icon} />
              <p class="grow" role="status">
                <strong>{word}</strong>{' '}
                <span class="small">{counted(rowCount(table), 'row')}, each once</span>
              </p>
              <ExportMenu build={builder(false, source.name)} deliver={deliver} task={exportingAll} />
            </div>
            {verdict.result !== 'complete' && (
              <ul class="problems small" data-tone={tone} aria-label="Doubts" tabIndex={0}>
                {[...new Set([...verdict.issues, ...verdict.doubts].map(({ message }) => message))].map(
                  (message) => (
                    <li>{message}</li>
                  ),
                )}
              </ul>
            )}
          </div>
          <div class="line small">
            <p class={newRows && exportedAt ? 'grow' : 'grow muted'}>{newsOf(table)}</p>
            {!!newRows && exportedAt && (
              <ExportMenu
                build={builder(true, source.name)}
                deliver={deliver}
                lesser="Export new"
                task={exportingNew}
              />
            )}
          </div>
          <SearchBar search={search} source={source} />
          {[exportingAll, exportingNew].map((task) => (
            <Failed title="Nothing was exported" error={task.error} onDismiss={task.dismiss} />
          ))}
        </div>
      )}
    />
  );
}

/** Every row that a definition's runs have ever given. */
export default function AllRowsView({ definition }: { definition: DefinitionId }): VNode {
  const stored = useStored('runs', async () => {
    const [runs, [table]] = await Promise.all([listRuns(), listTables(definition)]);
    return { readings: settledRunsOf(runs, definition).map(readingOf).join(), table };
  });
  const { readings, table } = stored.value ?? {};
  const updated = useLoaded(
    async () =>
      readings === undefined ? undefined : { id: await ask('updateAllRows', { definition }), readings },
    [readings],
  );
  const error = stored.error ?? updated.error;
  const isCurrent = !!updated.value && updated.value.readings === readings;
  return (
    <Screen title="All rows" detail={table?.name}>
      {error ? (
        <div class="padded">
          <Failed title="The latest runs could not be added" error={error} />
        </div>
      ) : isCurrent && table && table.id === updated.value!.id ? (
        <Table key={table.id} table={table} />
      ) : isCurrent && !updated.value!.id ? (
        <EmptyState icon="table" title="No rows yet">
          The rows of each run are added here once it has ended.
        </EmptyState>
      ) : (
        <Waiting title="Adding the latest runs" />
      )}
    </Screen>
  );
}
