// The batches of a long crawl wait on disk until it has ended, since only then are its rows and its verdict known.
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { BatchStore } from '../../engine/job/gather.ts';
import type { Batch } from '../../engine/plan/batch.ts';
import type { Batches } from '../../engine/run/run.ts';
import { packPart, unpackPart } from '../../store/runs/packing.ts';
import { inFile } from './files.ts';

/** Some 20 MB. Most crawls have fewer, and never touch the disk. */
const VALUES_IN_MEMORY = 50_000;

function listOf(length: number, read: (position: number) => Batch): Batches {
  return {
    length,
    at: (position) => (position < length ? read(position) : undefined),
    map: (change) => listOf(length, (position) => change(read(position))),
    *[Symbol.iterator]() {
      for (let position = 0; position < length; position++) yield read(position);
    },
  };
}

/** It has no name, so nobody else can read it, and it is gone however the process ends. */
function openNameless(): number {
  const path = join(tmpdir(), `factpin-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}

export class Spool implements BatchStore<Batches> {
  #entries: (Batch | { start: number; length: number })[] = [];
  #values = 0;
  #file: number | undefined;
  #size = 0;

  constructor(private readonly valuesInMemory = VALUES_IN_MEMORY) {}

  async add(batch: Batch): Promise<void> {
    this.#values += batch.facts.length + batch.resolutions.length + 1;
    if (this.#values <= this.valuesInMemory) return void this.#entries.push(batch);
    // No row depends on it, and an object of many keys is slow to parse.
    const bytes = deflateRawSync(packPart({ ...batch, groupCompleteness: {} } as Batch), { level: 1 });
    await inFile(tmpdir(), () => writeFileSync((this.#file ??= openNameless()), bytes));
    this.#entries.push({ start: this.#size, length: bytes.length });
    this.#size += bytes.length;
  }

  clear(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    [this.#entries, this.#values, this.#file, this.#size] = [[], 0, undefined, 0];
  }

  inOrder(order: readonly number[]): Batches {
    return listOf(order.length, (position) => {
      const entry = this.#entries[order[position]!]!;
      if ('facts' in entry) return entry;
      const bytes = Buffer.allocUnsafe(entry.length);
      readSync(this.#file!, bytes, { position: entry.start });
      return unpackPart<Batch>(inflateRawSync(bytes).toString());
    });
  }
}
