// Reading and deleting stored runs. Any page of the extension may call these.
import type { Batch } from '../../engine/plan/batch.ts';
import { tablesOf, type Row } from '../../engine/run/rows.ts';
import type { CrawlReport, Run } from '../../engine/run/run.ts';
import type { RunHeader } from '../../model/run-header.ts';
import { emit } from '../events.ts';
import { joinBatch, type BatchHead, type Part, type RowIndex } from './chunks.ts';
import { getValue, read, under, write, type Transaction } from '../database.ts';
import { unpackPart } from './packing.ts';
import { driftOf, isAllRows, latestFirst } from '../../model/run-history.ts';
import { releaseSnapshots } from '../snapshots.ts';
import { withDrift } from '../../engine/run/verdict.ts';

/** The latest first. */
export async function listRuns(): Promise<RunHeader[]> {
  const headers = await read((transaction) => transaction.values<RunHeader>(under('run')));
  return headers.filter(({ id }) => !isAllRows(id)).sort(latestFirst);
}

export function readRunHeader(runId: string): Promise<RunHeader | undefined> {
  return getValue(['run', runId]);
}

async function rowsOfChunk(transaction: Transaction, run: RunHeader, table: string, chunk: number) {
  const parts = (await transaction.values<string>(under('data', run.id, 'part', table, chunk))).map(
    unpackPart,
  );
  const { page } = (await transaction.get<BatchHead>(['data', run.id, 'batch', parts[0]!.batch]))!;
  const batches = parts.map((part, at) =>
    at > 0
      ? part
      : {
          ...part,
          facts: page.facts.concat(part.facts),
          resolutions: page.resolutions.concat(part.resolutions),
        },
  );
  const rows = tablesOf({ columns: run.columns, batches }).find(({ name }) => (name ?? '') === table)!.rows;
  for (const cell of new Set(rows.flatMap((row) => row.cells))) cell.batch = parts[cell.batch]!.batch;
  return rows;
}

/** Rows `start` to `end - 1` of one table, with their evidence. Only the chunks that hold them are read. */
export function readRows(runId: string, table: string | null, start: number, end: number): Promise<Row[]> {
  return read(async (transaction) => {
    const [run, index] = await Promise.all([
      transaction.get<RunHeader>(['run', runId]),
      transaction.get<RowIndex>(['data', runId, 'index']),
    ]);
    const slices: Promise<Row[]>[] = [];
    let first = 0;
    for (const [chunk, count] of (index?.get(table ?? '') ?? []).entries()) {
      const [from, to] = [Math.max(start - first, 0), Math.min(end - first, count)];
      if (from < to)
        slices.push(rowsOfChunk(transaction, run!, table ?? '', chunk).then((rows) => rows.slice(from, to)));
      first += count;
    }
    return (await Promise.all(slices)).flat();
  });
}

/** A batch without its rows. Its `sourceVersion` is the hash that `readSnapshot` takes. */
export async function readBatchInfo(runId: string, batch: number): Promise<BatchHead['batch'] | undefined> {
  return (await getValue<BatchHead>(['data', runId, 'batch', batch]))?.batch;
}

/** The whole run in memory. A large one belongs in a Worker. */
export function readRun(runId: string): Promise<Run | undefined> {
  return read(async (transaction) => {
    const [header, report, heads, groups, parts] = await Promise.all([
      transaction.get<RunHeader>(['run', runId]),
      transaction.get<CrawlReport>(['data', runId, 'report']),
      transaction.values<BatchHead>(under('data', runId, 'batch')),
      transaction.values<string>(under('data', runId, 'groups')),
      transaction.values<string>(under('data', runId, 'part')),
    ]);
    if (!header) return undefined;
    const partsOfBatch = heads.map((): Part[] => []);
    for (const part of parts.map(unpackPart)) partsOfBatch[part.batch]!.push(part);
    const batches: Batch[] = heads.map((head, number) =>
      joinBatch(head, partsOfBatch[number]!, JSON.parse(groups[number]!) as Batch['groupCompleteness']),
    );
    const { runVersion, definition, columns, traversal, coverage, verdict, complete } = header;
    const drift = driftOf(header);
    return {
      runVersion,
      definition,
      columns,
      batches,
      traversal: report ? { ...traversal, report } : traversal,
      coverage,
      verdict,
      complete,
      ...(drift.length > 0 && { drift }),
    };
  });
}

/** The run then counts as good, and later ones are measured against it. */
export async function acceptDrift(runId: string): Promise<void> {
  await write(async (transaction) => {
    const header = await transaction.get<RunHeader>(['run', runId]);
    if (header)
      transaction.put(['run', runId], {
        ...header,
        driftAccepted: true,
        ...withDrift(header.verdict, [], header.url),
      });
  });
  emit({ topic: 'runs', runId });
}

/** Also frees the snapshots that no other run cites. */
export async function deleteRun(runId: string): Promise<void> {
  await write(async (transaction) => {
    const heads = await transaction.values<BatchHead>(under('data', runId, 'batch'));
    transaction.delete(['run', runId]);
    transaction.delete(['crawling', runId]);
    transaction.delete(under('data', runId));
    await releaseSnapshots(transaction, runId, new Set(heads.map(({ batch }) => batch.sourceVersion)));
  });
  emit({ topic: 'runs', runId });
}
