// A batch is stored as a head and parts, so that the table can read the rows in view and no others.
import type { Batch, BatchRecord, Column, Fact, Resolution } from '../../engine/plan/batch.ts';
import type { RowSource } from '../../engine/run/rows.ts';

/** A chunk is cut at the first top-level record after this many records. */
const CHUNK_RECORDS = 200;

/** `table` is the top-level record's name, or '' where the definition has no records. */
export type ChunkAddress = readonly [table: string, chunk: number];

/** For each table, the number of rows in each of its chunks. */
export type RowIndex = Map<string, number[]>;

export interface Part extends RowSource {
  batch: number;
  /** Where each item stood in the batch, so that the batch can be given back exactly. */
  order: Record<keyof RowSource, number[]>;
}

export interface BatchHead {
  batch: Omit<Batch, keyof RowSource | 'groupCompleteness'>;
  /** What belongs to no record. */
  page: Part;
}

function emptyPart(batch: number): Part {
  return {
    batch,
    records: [],
    facts: [],
    resolutions: [],
    order: { records: [], facts: [], resolutions: [] },
  };
}

/**
 * New top-level records start new chunks, which are added to `index` with no rows yet. What the batch says
 * about a record of an earlier batch goes to that record's chunk, which `earlier` gives.
 */
export function splitBatch(
  whole: Batch,
  number: number,
  index: RowIndex,
  earlier: ReadonlyMap<string, ChunkAddress>,
): { head: BatchHead; parts: Map<ChunkAddress, Part> } {
  const { records, facts, resolutions, groupCompleteness: _, ...batch } = whole;
  const page = emptyPart(number);
  const parts = new Map<ChunkAddress, Part>();
  const partAt = (address: ChunkAddress): Part =>
    parts.get(address) ?? parts.set(address, emptyPart(number)).get(address)!;
  const startChunk = (table: string): Part => {
    const counts = index.get(table) ?? index.set(table, []).get(table)!;
    return partAt([table, counts.push(0) - 1]);
  };
  const open = new Map<string, Part>();
  const owners = new Map<string, Part>();
  const ownerOf = (id: string | null | undefined): Part => {
    if (id === null || id === undefined) return page;
    return owners.get(id) ?? (earlier.has(id) ? partAt(earlier.get(id)!) : page);
  };
  const tableEnd = (table: string): Part => {
    const last = open.get(table);
    return last && last.records.length < CHUNK_RECORDS
      ? last
      : open.set(table, startChunk(table)).get(table)!;
  };
  const place = <T>(items: T[], order: number[], item: T, position: number): void => {
    items.push(item);
    order.push(position);
  };

  if (hasNoRecords(whole.columns)) startChunk('');
  records.forEach((record, position) => {
    const part = record.parent === null ? tableEnd(record.name) : ownerOf(record.parent);
    owners.set(record.id, part);
    place<BatchRecord>(part.records, part.order.records, record, position);
  });
  facts.forEach((fact, position) => {
    const part = ownerOf(fact.groupKey);
    place<Fact>(part.facts, part.order.facts, fact, position);
  });
  resolutions.forEach((resolution, position) => {
    const part = ownerOf(resolution.groupKey);
    place<Resolution>(part.resolutions, part.order.resolutions, resolution, position);
  });
  return { head: { batch, page }, parts };
}

/** The inverse of `splitBatch`. */
export function joinBatch(
  { batch, page }: BatchHead,
  parts: Part[],
  groupCompleteness: Batch['groupCompleteness'],
): Batch {
  const all = [page, ...parts];
  const gather = <Kind extends keyof RowSource>(kind: Kind): Batch[Kind] => {
    const items: unknown[] = Array.from({ length: all.reduce((sum, part) => sum + part[kind].length, 0) });
    for (const part of all) part[kind].forEach((item, at) => (items[part.order[kind][at]!] = item));
    return items as Batch[Kind];
  };
  return {
    ...batch,
    records: gather('records'),
    facts: gather('facts'),
    resolutions: gather('resolutions'),
    groupCompleteness,
  };
}

export function hasNoRecords(columns: readonly Column[]): boolean {
  return columns.every((column) => column.record === null);
}

/** One row for each record that has no children; one for a chunk of a definition without records. */
export function countRows(parts: readonly Part[]): number {
  const records = parts.flatMap((part) => part.records);
  const parents = new Set(records.map((record) => record.parent));
  return records.length ? records.filter((record) => !parents.has(record.id)).length : 1;
}
