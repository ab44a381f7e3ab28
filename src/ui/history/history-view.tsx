import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { groupBy } from '../../engine/grouping.ts';
import { definitions } from '../../store/definitions/definitions.ts';
import type { DefinitionRecord } from '../../model/registry.ts';
import { bytesOnDisk, readSavedPages, type SavedPages } from '../../store/retention.ts';
import { listTables } from '../../store/runs/all-rows.ts';
import { listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { definitionKey, hasAllRows, isAllRows, latestOf, unreadBy } from '../../model/run-history.ts';
import { useStored } from '../extension.ts';
import { Button } from '../kit/button.tsx';
import { EmptyState } from '../kit/empty-state.tsx';
import { ListItem } from '../kit/list-item.tsx';
import { Failed } from '../kit/notice.tsx';
import { counted, fileSize } from '../kit/wording.ts';
import { VerdictTag } from '../verdict/run-item.tsx';
import { rowCount } from '../verdict/stored-run.ts';
import { navigate } from '../kit/navigation.ts';
import { RunsMenu } from '../run/run-menu.tsx';
import { titleOf, versionOf } from '../kit/time-wording.ts';
import './history.css';
import { BackupReminder } from './backup-reminder.tsx';

const FIRST_RUNS = 4;
const MORE_RUNS = 50;

interface Props {
  /** Those of one definition, the latest first. */
  runs: RunHeader[];
  /** Its table of all rows, which may outlast them. */
  tables: RunHeader[];
  offersAllRows: boolean;
  pages: SavedPages;
  latest?: DefinitionRecord;
}

function Runs({ runs, tables, offersAllRows, pages, latest }: Props): VNode {
  const [shown, setShown] = useState(FIRST_RUNS);
  const { name, definition } = runs[0] ?? tables[0]!;
  const hasVersions = runs.some((run) => run.definition.version !== definition.version);
  const unread = latest && unreadBy(latest.ref, runs).filter(({ id }) => pages.ofRun.has(id)).length;
  const detailOf = (run: RunHeader): string =>
    [
      counted(rowCount(run), 'row'),
      fileSize(bytesOnDisk(pages, [run])),
      hasVersions && versionOf(run.definition),
      !pages.ofRun.has(run.id) && 'rows only',
    ]
      .filter(Boolean)
      .join(' · ');
  return (
    <section class="runs">
      <div class="line heading">
        <div class="grow">
          <h2 class="clipped">{latest?.name ?? name}</h2>
          <p class="muted small">
            {counted(runs.length, 'run')} · {fileSize(bytesOnDisk(pages, [...runs, ...tables]))}
          </p>
        </div>
        {offersAllRows && (
          <Button
            small
            icon="table"
            title="Every row of these runs, once"
            onClick={() => navigate('allRows', { definition })}
          >
            All rows
          </Button>
        )}
        <RunsMenu runs={runs} tables={tables} />
      </div>
      <ul aria-label={`Runs of ${name}`}>
        {runs.slice(0, shown).map((run) => (
          <ListItem
            key={run.id}
            title={titleOf(run.startedAt)}
            detail={detailOf(run)}
            onOpen={() => navigate('run', { runId: run.id })}
          >
            <VerdictTag run={run} />
          </ListItem>
        ))}
      </ul>
      <div class="stack links small">
        {runs.length > shown && (
          <button type="button" class="link" onClick={() => setShown(shown + MORE_RUNS)}>
            Show {counted(Math.min(runs.length - shown, MORE_RUNS), 'older run')}
          </button>
        )}
        {!!unread && (
          <button type="button" class="link" onClick={() => navigate('again', { definition })}>
            Read {counted(unread, 'capture')} again with {versionOf(latest.ref)}
          </button>
        )}
      </div>
    </section>
  );
}

export default function HistoryView(): VNode {
  const { value, error } = useStored('runs', () => Promise.all([listRuns(), listTables(), readSavedPages()]));
  const library = useStored('definitions', () => definitions.list()).value ?? [];
  if (!value) return <Failed title="The history could not be read" error={error} />;
  const [all, tables, pages] = value;
  if (!all.length && !tables.length)
    return (
      <EmptyState icon="clock" title="Nothing captured yet">
        Every capture is kept here, on this device, with a copy of the page that it came from.
      </EmptyState>
    );
  return (
    <>
      <BackupReminder runs={all} />
      {[...groupBy([...all, ...tables], ({ definition }) => definitionKey(definition))].map(
        ([key, group]) => {
          const { definition } = group[0]!;
          const own = group.filter(({ id }) => isAllRows(id));
          return (
            <Runs
              key={key}
              runs={group.filter(({ id }) => !isAllRows(id))}
              tables={own}
              offersAllRows={hasAllRows(definition, all, own)}
              pages={pages}
              latest={latestOf(library, definition)}
            />
          );
        },
      )}
    </>
  );
}
