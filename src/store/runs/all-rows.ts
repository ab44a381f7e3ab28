/**
 * A definition's table of all rows is stored as a run, so that it is read, searched, backed up and deleted as one.
 * `listRuns` leaves it out. It holds on to no saved page: those go with the runs that captured them.
 */
import type { SeenState, SeenTable } from '../../engine/history/seen/model.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { ALL_ROWS_ID, definitionKey, type DefinitionId } from '../../model/run-history.ts';
import { read, under, write } from '../database.ts';
import { emit } from '../events.ts';
import { readRun } from './runs.ts';
import { putRun } from './write.ts';

/** By id, how each run stood when its rows were taken in. */
export type Taken = Record<string, string>;

/** A definition has one, or two after a restore until they are joined. */
export async function listTables(definition?: DefinitionId): Promise<RunHeader[]> {
  const range = IDBKeyRange.bound(['run', ALL_ROWS_ID], ['run', `${ALL_ROWS_ID}\uffff`]);
  const tables = await read((transaction) => transaction.values<RunHeader>(range));
  return tables.filter(
    (table) => !definition || definitionKey(table.definition) === definitionKey(definition),
  );
}

export async function readTaken(id: string): Promise<Taken> {
  return (await read((transaction) => transaction.get<Taken>(['data', id, 'taken']))) ?? {};
}

export async function readTable({ id, newRows }: RunHeader): Promise<SeenTable | undefined> {
  const [run, state] = await Promise.all([
    readRun(id),
    read((transaction) => transaction.get<SeenState>(['data', id, 'seen'])),
  ]);
  if (!run || !state) return undefined;
  return { run, state: newRows ? state : { ...state, isNew: state.isNew.map(() => false) } };
}

interface Replacement extends SeenTable, Pick<RunHeader, 'name' | 'newRows' | 'exportedAt'> {
  taken: Taken;
  /** The tables that it takes the place of, and the runs that were added to them. */
  replaces: RunHeader[];
  added: string[];
}

/** The new table has another id, so that no reader mixes the two. Nothing is stored if a source has changed meanwhile. */
export async function replaceTables({
  run,
  state,
  taken,
  replaces,
  added,
  ...about
}: Replacement): Promise<void> {
  const id = ALL_ROWS_ID + crypto.randomUUID();
  const { batches, definition, columns, ...outcome } = run;
  await write(async (transaction) => {
    const headers = await Promise.all(
      [...replaces.map((table) => table.id), ...added].map((each) =>
        transaction.get<RunHeader>(['run', each]),
      ),
    );
    if (headers.some((header, at) => !header || header.newRows !== replaces[at]?.newRows)) return;
    for (const table of replaces) {
      transaction.delete(['run', table.id]);
      transaction.delete(under('data', table.id));
    }
    const steps = batches.map((batch) => ({ batch }));
    await putRun(transaction, { ...about, id, definition, columns, url: '', steps, outcome });
    for (const { sourceVersion } of batches) transaction.delete(['use', sourceVersion, id]);
    transaction.put(['data', id, 'seen'], state);
    transaction.put(['data', id, 'taken'], taken);
  });
  emit({ topic: 'runs', runId: id });
}

/** Its rows are no longer new. */
export async function markExported(id: string): Promise<void> {
  await write(async (transaction) => {
    const header = await transaction.get<RunHeader>(['run', id]);
    if (header) transaction.put(['run', id], { ...header, newRows: 0, exportedAt: new Date().toISOString() });
  });
  emit({ topic: 'runs', runId: id });
}
