// Keeps each definition's table of all rows. Runs are taken in when the table is wanted, so a capture pays nothing for it.
import { exportFileName, exportRows } from '../engine/export/export.ts';
import { countNewRows, newRowsOf } from '../engine/history/seen/as-run.ts';
import { SeenRows } from '../engine/history/seen/seen-rows.ts';
import { fail } from '../model/result.ts';
import { listOf, readingOf, sameListBefore, settledRunsOf, type DefinitionId } from '../model/run-history.ts';
import type { TopicCalls } from '../protocol/calls/worker.ts';
import type { Handlers } from '../protocol/rpc.ts';
import { listTables, readTable, readTaken, replaceTables, type Taken } from '../store/runs/all-rows.ts';
import { listRuns, readRun } from '../store/runs/runs.ts';
import { storedHeader } from './stored.ts';

const MOST_TRIES = 5;

/** `without` is a run that is about to be deleted, and whose rows are not to stay. Says if there was anything to do. */
async function update(definition: DefinitionId, without?: string): Promise<boolean> {
  const [all, tables] = await Promise.all([listRuns(), listTables(definition)]);
  const runs = settledRunsOf(all, definition).reverse();
  const taken: Taken = Object.assign({}, ...(await Promise.all(tables.map(({ id }) => readTaken(id)))));
  const leaving = all.find(({ id }) => id === without && id in taken);
  // The run before it is taken in again, for its verdict and its values.
  if (leaving) delete taken[sameListBefore(all, leaving)[0]?.id ?? ''];
  const waiting = runs.filter((run) => run.id !== without && taken[run.id] !== readingOf(run));
  if (!leaving && !waiting.length && tables.length < 2) return false;

  const rows = new SeenRows();
  for (const header of tables) {
    const table = await readTable(header);
    if (!table) return true;
    rows.addTable(table);
  }
  // What another reading of the same capture gave is not this one's to take out.
  if (leaving && !runs.some((run) => run !== leaving && run.startedAt === leaving.startedAt))
    rows.forget(leaving.startedAt);
  for (const header of waiting) {
    const run = await readRun(header.id);
    if (!run) return true;
    rows.addRun(run, listOf(header), header.id in taken || !!header.againOf);
    taken[header.id] = readingOf(header);
  }
  const table = rows.finish();
  const present = new Set(all.map(({ id }) => id).filter((id) => id !== without));
  await replaceTables({
    run: { ...table.run, definition: { ...table.run.definition, ...definition } },
    state: table.state,
    name: (runs.at(-1) ?? tables[0]!).name,
    newRows: countNewRows(table),
    exportedAt: tables
      .flatMap(({ exportedAt }) => exportedAt ?? [])
      .sort()
      .at(-1),
    taken: Object.fromEntries(Object.entries(taken).filter(([id]) => present.has(id))),
    replaces: tables,
    added: waiting.map(({ id }) => id),
  });
  return true;
}

export const allRowsHandlers: Handlers<TopicCalls<'allRows'>> = {
  async updateAllRows({ definition: { engine, parser_id }, without }) {
    // A run may have been deleted or exported meanwhile, and then nothing was stored.
    for (let tries = 1; await update({ engine, parser_id }, without); tries++)
      if (tries === MOST_TRIES)
        fail('run_unfinished', 'The runs keep changing.', 'Try again when they have ended.');
    return (await listTables({ engine, parser_id }))[0]?.id ?? null;
  },
  async exportAllRows({ runId, onlyNew, format, ...options }) {
    const header = await storedHeader(runId);
    const table =
      (await readTable(header)) ?? fail('run_missing', 'The table has changed.', 'Open it again.');
    const run = onlyNew ? newRowsOf(table) : table.run;
    const name = `${onlyNew ? 'New' : 'All'} rows ${header.name}`;
    return { blob: await exportRows(run, format, options), fileName: exportFileName(name, run, format) };
  },
};
