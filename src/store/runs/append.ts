// Adds one batch to a stored run. The rows that are there already are not written again.
import { addToProfile } from '../../engine/history/profile.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import { isFromFile } from '../../engine/plan/sources/from-file.ts';
import { problemsOutsideRows } from '../../engine/run/rows.ts';
import { countRecords } from '../../engine/run/run.ts';
import { countRows, splitBatch, type ChunkAddress, type Part, type RowIndex } from './chunks.ts';
import { under, type Key, type Transaction } from '../database.ts';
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

/** What a batch must know of the rows that its run has already. */
interface EarlierRows {
  index: RowIndex;
  homes: ReadonlyMap<string, ChunkAddress>;
  /** The parts of each chunk that the batch adds nested records to. */
  parts: ReadonlyMap<ChunkAddress, Part[]>;
}

const noEarlierRows = (): EarlierRows => ({ index: new Map(), homes: new Map(), parts: new Map() });

async function readEarlierRows(transaction: Transaction, addition: Addition): Promise<EarlierRows> {
  const { runId, batch } = addition;
  const [index = new Map() as RowIndex, homes] = await Promise.all([
    transaction.get<RowIndex>(['data', runId, 'index']),
    earlierChunks(transaction, addition),
  ]);
  const parts = new Map<ChunkAddress, Part[]>();
  for (const { parent } of batch.records) {
    const address = parent === null ? undefined : homes.get(parent);
    if (!address || parts.has(address)) continue;
    const stored = await transaction.values<string>(under('data', runId, 'part', ...address));
    parts.set(address, stored.map(unpackPart));
  }
  return { index, homes, parts };
}

/** The keys of a header that follow from the run's rows. */
export type RowSummary = Pick<
  RunHeader,
  | 'batchCount'
  | 'ofFiles'
  | 'tables'
  | 'problemCount'
  | 'problemCodes'
  | 'problemsOutsideRows'
  | 'wrongTotals'
  | 'unreadFrames'
  | 'bytes'
  | 'coverage'
  | 'profile'
>;

/** A batch that is ready to be written. The keys of `entries` come after `['data', runId]`. */
export interface PackedBatch {
  entries: [Key, unknown][];
  summary: RowSummary;
}

/** It reads nothing, so a run's first batch can be packed before its transaction begins. */
export function packBatch(
  before: RowSummary & Pick<RunHeader, 'columns'>,
  batch: Batch,
  earlier = noEarlierRows(),
): PackedBatch {
  const { columns, batchCount } = before;
  const { index } = earlier;
  const { head, parts } = splitBatch(batch, batchCount, index, earlier.homes);
  const entries: PackedBatch['entries'] = [
    [['batch', batchCount], head],
    [['groups', batchCount], JSON.stringify(batch.groupCompleteness)],
    [['index'], index],
  ];
  let rowBytes = 0;
  for (const [address, part] of parts) {
    const [table, chunk] = address;
    const counts = index.get(table)!;
    // Facts alone add no row.
    if (part.records.length || !counts[chunk]) {
      counts[chunk] = countRows([...(earlier.parts.get(address) ?? []), part]);
      entries.push([['ids', ...address, batchCount], JSON.stringify(part.records.map(({ id }) => id))]);
    }
    const packed = packPart(part);
    rowBytes += packed.length;
    entries.push([['part', ...address, batchCount], packed]);
  }
  const rowsIn = (table: string | null): number =>
    (index.get(table ?? '') ?? []).reduce((sum, count) => sum + count, 0);
  const problems = batch.resolutions.filter(({ state }) => state !== 'not_applicable');
  const outside = problems.length ? problemsOutsideRows(columns, batch) : [];
  const wrongTotals = problems.flatMap(({ code, reason }) => (code === 'total_mismatch' ? reason : []));
  const summary = {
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
  return { entries, summary };
}

export interface BatchToStore {
  /** As the run holds it, with record ids that are unique in the run. */
  batch: Batch;
  /** The JSON whose hash is the batch's `sourceVersion`. It may be left out if it is stored already. */
  snapshot?: Blob;
  /** The PDF that the snapshot was read from. */
  original?: Blob;
  /** The batch, packed as the first of its run. */
  packed?: PackedBatch;
}

/** Returns the header with the batch's rows counted in, for the caller to put. */
export async function appendBatch(
  transaction: Transaction,
  before: RunHeader,
  { batch, snapshot, original, packed }: BatchToStore,
): Promise<RunHeader> {
  const runId = before.id;
  const putRows = async (): Promise<RowSummary> => {
    const { entries, summary } = before.batchCount
      ? packBatch(before, batch, await readEarlierRows(transaction, { runId, batch }))
      : (packed ?? packBatch(before, batch));
    for (const [key, value] of entries) transaction.put(['data', runId, ...key], value);
    return summary;
  };
  const [, summary] = await Promise.all([
    putSnapshot(transaction, batch.sourceVersion, snapshot, runId, original),
    putRows(),
  ]);
  return { ...before, ...summary, updatedAt: new Date().toISOString() };
}
