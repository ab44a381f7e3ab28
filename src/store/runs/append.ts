// Adds one batch to a stored run. The rows that are there already are not written again.
import { addToProfile } from '../../engine/history/profile.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import { isFromFile } from '../../engine/plan/sources/from-file.ts';
import { problemsOutsideRows } from '../../engine/run/rows.ts';
import { countRecords } from '../../engine/run/run.ts';
import { countRows, splitBatch, type ChunkAddress, type RowIndex } from './chunks.ts';
import { under, type Transaction } from '../database.ts';
import { packPart, unpackPart } from './packing.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { putSnapshot } from '../snapshots.ts';

/** How many problems and frames a header lists. */
const LISTED = 20;

interface Addition {
  runId: string;
  batch: Batch;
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

/** Returns the header with the batch's rows counted in, for the caller to put. */
export async function appendBatch(
  transaction: Transaction,
  before: RunHeader,
  { batch, snapshot, original }: { batch: Batch; snapshot?: Blob; original?: Blob },
): Promise<RunHeader> {
  const { id: runId, columns, batchCount } = before;
  const [index = new Map() as RowIndex] = await Promise.all([
    transaction.get<RowIndex>(['data', runId, 'index']),
    putSnapshot(transaction, batch.sourceVersion, snapshot, runId, original),
  ]);
  const rowBytes = await putRows(transaction, { runId, batch }, batchCount, index);
  const rowsIn = (table: string | null): number =>
    (index.get(table ?? '') ?? []).reduce((sum, count) => sum + count, 0);
  const problems = batch.resolutions.filter(({ state }) => state !== 'not_applicable');
  const outside = problems.length ? problemsOutsideRows(columns, batch) : [];
  const wrongTotals = problems.flatMap(({ code, reason }) => (code === 'total_mismatch' ? reason : []));
  return {
    ...before,
    updatedAt: new Date().toISOString(),
    batchCount: batchCount + 1,
    ofFiles: (!batchCount || !!before.ofFiles) && !!batch.facts[0] && isFromFile(batch.facts[0].evidence),
    tables: before.tables.map(({ name }) => ({ name, rowCount: rowsIn(name) })),
    problemCount: before.problemCount + problems.length,
    problemCodes: [
      ...new Set([...(before.problemCodes ?? []), ...problems.flatMap(({ code }) => code ?? [])]),
    ],
    problemsOutsideRows: before.problemsOutsideRows.concat(outside).slice(0, LISTED),
    wrongTotals: before.wrongTotals.concat(wrongTotals).slice(0, LISTED),
    unreadFrames: [...new Set(before.unreadFrames.concat(batch.unreadFrames ?? []))].slice(0, LISTED),
    coverage: { ...before.coverage, observed: before.coverage.observed + countRecords(batch) },
    bytes: before.bytes + rowBytes,
    profile: addToProfile(before.profile, batch),
  };
}
