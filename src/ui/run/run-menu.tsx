import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isLocal } from '../../protocol/documents.ts';
import { hasAllRows } from '../../model/run-history.ts';
import { isDraft } from '../../model/versions.ts';
import { listTables } from '../../store/runs/all-rows.ts';
import { deleteRun, listRuns } from '../../store/runs/runs.ts';
import { type RunHeader } from '../../model/run-header.ts';
import { ask } from '../extension.ts';
import { useLoaded } from '../kit/hooks.ts';
import { Confirm } from '../kit/confirm.tsx';
import { Menu, type MenuItem } from '../kit/menu.tsx';
import { counted, moment } from '../kit/wording.ts';
import { goBack, navigate } from '../kit/navigation.ts';

function itemsFor({ id, definition, url, ofFiles, join }: RunHeader): MenuItem[] {
  // A schedule of a recording's own definition would read the first of its lists alone.
  const again: MenuItem = join
    ? { label: 'Repeat what I did…', choose: () => navigate('repeat', { runId: id }) }
    : { label: 'Schedule…', choose: () => navigate('schedule', { page: { definition, url } }) };
  return [
    { label: 'Read saved pages again…', choose: () => navigate('again', { definition }) },
    ...(ofFiles || isLocal(url) ? [] : [again]),
  ];
}

/** The table of all rows takes a run in before it goes, unless the user wants its rows gone too. */
function DeleteRun({ run, onClose }: { run: RunHeader; onClose: () => void }): VNode | null {
  const { id, definition, startedAt } = run;
  const [keeps, setKeeps] = useState(true);
  const hasTable = useLoaded(async () => {
    const [runs, tables] = await Promise.all([listRuns(), listTables(definition)]);
    return hasAllRows(definition, runs, tables);
  }, [id]).value;
  async function remove(): Promise<void> {
    // Without a stored table there is nothing to take rows out of, and a full disk must not stop the deletion.
    if (hasTable && (keeps || (await listTables(definition)).length))
      await ask('updateAllRows', { definition, ...(!keeps && { without: id }) });
    await deleteRun(id);
    goBack();
  }
  if (hasTable === undefined) return null;
  return (
    <Confirm title="Delete this run?" action="Delete" onConfirm={remove} onClose={onClose}>
      <span class="stack">
        <span>
          The {hasTable ? 'run captured' : 'rows captured'} {moment(startedAt)} {hasTable ? 'goes' : 'go'} for
          good, with the saved pages that no other run uses.
        </span>
        {hasTable && (
          <label class="line">
            <input type="checkbox" checked={keeps} onChange={() => setKeeps(!keeps)} />
            Keep its rows in All rows
          </label>
        )}
      </span>
    </Confirm>
  );
}

/** What can be done with one run. */
export function RunMenu({ run }: { run: RunHeader }): VNode {
  const [asking, setAsking] = useState(false);
  const { definition } = run;
  const items = [
    ...(isDraft(definition)
      ? []
      : [{ label: 'All rows', choose: () => navigate('allRows', { definition }) }]),
    ...itemsFor(run),
    { label: 'Delete this run…', choose: () => setAsking(true) },
  ];
  return (
    <>
      <Menu kind="quiet" icon="more" label="More about this run" items={items} />
      {asking && <DeleteRun run={run} onClose={() => setAsking(false)} />}
    </>
  );
}

/** What can be done with all the runs of a definition, which have the latest first, and with its table of all rows. */
export function RunsMenu({ runs, tables }: { runs: RunHeader[]; tables: RunHeader[] }): VNode {
  const [asking, setAsking] = useState(false);
  const latest = runs[0] ?? tables[0]!;
  const what = runs.length ? counted(runs.length, 'run') : 'all rows';
  const compare = { label: 'What changed', choose: () => navigate('changes', { after: latest.id }) };
  const items = [
    ...(runs.length > 1 ? [compare] : []),
    ...(runs.length ? itemsFor(latest) : []),
    { label: `Delete ${what}…`, choose: () => setAsking(true) },
  ];
  async function deleteAll(): Promise<void> {
    for (const { id } of [...runs, ...tables]) await deleteRun(id);
  }
  return (
    <>
      <Menu small kind="quiet" icon="more" label={`More about ${latest.name}`} items={items} />
      {asking && (
        <Confirm
          title={`Delete ${what}?`}
          action="Delete"
          onConfirm={deleteAll}
          onClose={() => setAsking(false)}
        >
          All that “{latest.name}” has captured goes for good
          {tables.length > 0 && ', with its table of all rows'}. The definition stays in the library.
        </Confirm>
      )}
    </>
  );
}
