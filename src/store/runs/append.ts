// Adds one batch to a stored run. The rows that are there already are not written again.
import { addToProfile } from '../../engine/history/profile.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import { isFromFile } from '../../engine/plan/from-file.ts';
import { emptyTables, problemsOutsideRows } from '../../engine/run/rows.ts';
import { countRecords, isComplete, type Traversal } from '../../engine/run/run.ts';
import { countRows, splitBatch, type ChunkAddress, type RowIndex } from './chunks.ts';
import { under, type Transaction } from '../database.ts';
import { baselineOf } from './baseline.ts';
import { packPart, unpackPart } from './packing.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { putSnapshot } from '../snapshots.ts';

/** How many problems and frames a header lists. */
const LISTED = 20;

/** `startedAt` is for a run that is dated as an earlier one. */
export interface Addition extends Partial<Pick<RunHeader, 'join' | 'againOf' | 'startedAt'>> {
  runId: string;
  /** The definition's name. */
  name: string;
  /** As the run holds it, with record ids that are unique in the run. */
  batch: Batch;
  /** The JSON whose hash is the batch's `sourceVersion`. It may be left out if it is stored already. */
  snapshot?: Blob;
  /** The PDF that the snapshot was read from. */
  original?: Blob;
  /** The sentence replaces the run's; the failures are added to its own. */
  traversal: Omit<Traversal, 'complete'>;
}

/** The chunks of the records that the batch speaks of without having them, as a detail page does. */
async function earlierChunks(transaction: Transaction, { runId, batch }: Addition) {
  const chunks = new Map<string, ChunkAddress>();
  const own = new Set(batch.records.map(({ id }) => id));
  const wanted = new Set<string>();
  const note = (id: string | null | undefined): unknown => id && !own.has(id) && wanted.add(id);
  for (const { groupKey } of batch.facts) note(groupKey);
  for (const { groupKey } of batch.resolutions) note(groupKey);
  for (const { parent } of batch.records) note(parent);
  if (!wanted.size) return chunks;
  // Each record is entered once, and only in a run that looks records up.
  const range = under('data', runId, 'ids');
  const [keys, lists] = await Promise.all([transaction.keys(range), transaction.values<string>(range)]);
  for (const [index, key] of keys.entries())
    for (const id of JSON.parse(lists[index]!) as string[])
      transaction.put(['data', runId, 'home', id], key.slice(3, 5));
  if (keys.length) transaction.delete(range);
  // The records of one chunk must get the very same address.
  const addresses = new Map<string, ChunkAddress>();
  const find = async (id: string): Promise<void> => {
    const address = await transaction.get<ChunkAddress>(['data', runId, 'home', id]);
    if (!address) return;
    const name = JSON.stringify(address);
    chunks.set(id, addresses.get(name) ?? addresses.set(name, address).get(name)!);
  };
  await Promise.all([...wanted].map(find));
  return chunks;
}

/** Returns the bytes written. */
async function putRows(transaction: Transaction, addition: Addition, number: number, index: RowIndex) {
  const { runId, batch } = addition;
  const { head, parts } = splitBatch(batch, number, index, await earlierChunks(transaction, addition));
  let bytes = 0;
  for (const [[table, chunk], part] of parts) {
    const counts = index.get(table)!;
    // Facts alone add no row.
    if (part.records.length || !counts[chunk]) {
      const range = under('data', runId, 'part', table, chunk);
      const stored = counts[chunk] ? await transaction.values<string>(range) : [];
      counts[chunk] = countRows([...stored.map(unpackPart), part]);
      const ids = JSON.stringify(part.records.map(({ id }) => id));
      transaction.put(['data', runId, 'ids', table, chunk, number], ids);
    }
    const packed = packPart(part);
    bytes += packed.length;
    transaction.put(['data', runId, 'part', table, chunk, number], packed);
  }
  transaction.put(['data', runId, 'batch', number], head);
  transaction.put(['data', runId, 'groups', number], JSON.stringify(batch.groupCompleteness));
  transaction.put(['data', runId, 'index'], index);
  return bytes;
}

export async function appendBatch(transaction: Transaction, addition: Addition): Promise<RunHeader> {
  const { runId, name, batch, snapshot } = addition;
  const [before, index = new Map()] = await Promise.all([
    transaction.get<RunHeader>(['run', runId]),
    transaction.get<RowIndex>(['data', runId, 'index']),
    putSnapshot(transaction, batch.sourceVersion, snapshot, runId, addition.original),
  ]);
  const batchNumber = before?.batchCount ?? 0;
  const rowBytes = await putRows(transaction, addition, batchNumber, index);

  const columns = before?.columns ?? batch.columns;
  const rowsIn = (table: string | null): number =>
    ((index as RowIndex).get(table ?? '') ?? []).reduce((sum, count) => sum + count, 0);
  const failures = (before?.traversal.failures ?? []).concat(addition.traversal.failures);
  const traversal = { complete: !failures.length, stop: addition.traversal.stop, failures };
  const observed = (before?.coverage.observed ?? 0) + countRecords(batch);
  const coverage = { verdict: 'unconfirmed' as const, expected: null, ...before?.coverage, observed };
  const batchesComplete = (before?.batchesComplete ?? true) && batch.complete;
  const problems = batch.resolutions.filter(({ state }) => state !== 'not_applicable');
  const outside = problems.length ? problemsOutsideRows(columns, batch) : [];
  const wrongTotals = problems.flatMap(({ code, reason }) => (code === 'total_mismatch' ? reason : []));
  const now = new Date().toISOString();
  const startedAt = before?.startedAt ?? addition.startedAt ?? now;
  const header: RunHeader = {
    ...(before ?? {
      join: addition.join,
      againOf: addition.againOf,
      baseline: await baselineOf(transaction, {
        definition: batch.definition,
        url: batch.url,
        startedAt,
        join: addition.join,
      }),
    }),
    runVersion: 1,
    id: runId,
    name,
    definition: batch.definition,
    columns,
    url: before?.url ?? batch.url,
    startedAt,
    updatedAt: now,
    batchCount: batchNumber + 1,
    ofFiles: (before?.ofFiles ?? true) && !!batch.facts[0] && isFromFile(batch.facts[0].evidence),
    tables: emptyTables(columns).map((table) => ({ name: table.name, rowCount: rowsIn(table.name) })),
    problemCount: (before?.problemCount ?? 0) + problems.length,
    problemsOutsideRows: (before?.problemsOutsideRows ?? []).concat(outside).slice(0, LISTED),
    wrongTotals: (before?.wrongTotals ?? []).concat(wrongTotals).slice(0, LISTED),
    unreadFrames: [...new Set((before?.unreadFrames ?? []).concat(batch.unreadFrames ?? []))].slice(
      0,
      LISTED,
    ),
    batchesComplete,
    traversal,
    coverage,
    complete: isComplete(batchesComplete, traversal, coverage),
    bytes: (before?.bytes ?? 0) + rowBytes,
    profile: addToProfile(before?.profile, batch),
  };
  transaction.put(['run', runId], header);
  return header;
}
