// Stored entries as blocks. A page is one block of gzipped JSON, followed by a block for each blob that it names.
import { z } from 'zod';
import { Refusal } from '../../engine/refusal.ts';
import { BlockReader, BlockWriter, damaged, MAX_BLOCK_BYTES } from './blocks.ts';

const pageSchema = z.object({
  /** The type of each blob. */
  blobs: z.array(z.string()),
  /** A list is a key of IndexedDB, and a text is one of chrome.storage. */
  entries: z.array(
    z.tuple([z.union([z.string(), z.array(z.union([z.string(), z.number()])).min(1)]), z.unknown()]),
  ),
});

export type BackupEntry = z.infer<typeof pageSchema>['entries'][number];

export interface BackupPage {
  json: Blob;
  blobs: Blob[];
}

/** What JSON lacks is written as `{"$": kind, "of": content}`, and so is an object that has such a key itself. */
function encode(value: unknown, blobs: Blob[]): unknown {
  const each = (item: unknown): unknown => encode(item, blobs);
  if (value === undefined) return { $: 'undefined' };
  if (typeof value === 'number' && !Number.isFinite(value)) return { $: 'number', of: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, each);
  if (value instanceof Blob) return { $: 'blob', of: blobs.push(value) - 1 };
  if (value instanceof Map) return { $: 'map', of: each([...value]) };
  if (value instanceof Set) return { $: 'set', of: each([...value]) };
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value) as object | null))
    throw new Error(`A stored ${value.constructor.name} cannot be backed up.`);
  const members = Object.entries(value).map(([key, member]) => [key, each(member)]);
  return '$' in value ? { $: 'object', of: members } : Object.fromEntries(members);
}

function decode(value: unknown, blobs: Blob[]): unknown {
  const each = (item: unknown): unknown => decode(item, blobs);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(each);
  if (!('$' in value))
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, each(member)]));
  const { $: kind, of } = value as { $: unknown; of: unknown };
  if (kind === 'undefined') return undefined;
  if (kind === 'number') return Number(of);
  if (kind === 'set') return new Set(each(of) as unknown[]);
  if (kind === 'map') return new Map(each(of) as [unknown, unknown][]);
  if (kind === 'object') return Object.fromEntries(each(of) as [string, unknown][]);
  if (kind === 'blob' && blobs[of as number] instanceof Blob) return blobs[of as number];
  throw new TypeError(`Unknown kind ${String(kind)}`);
}

/** Synchronous, so that it can run inside a transaction. The browser keeps a blob off the heap, or on disk. */
export function backupPageOf(entries: BackupEntry[]): BackupPage {
  const blobs: Blob[] = [];
  const encoded = encode(entries, blobs);
  return {
    json: new Blob([JSON.stringify({ blobs: blobs.map(({ type }) => type), entries: encoded })]),
    blobs,
  };
}

export type OnProgress = (share: number) => void;

/** Empties `pages` as it goes, so that each is freed. */
export async function writePages(pages: BackupPage[], onProgress?: OnProgress): Promise<Blob> {
  const writer = new BlockWriter();
  const count = pages.length;
  for (let page; (page = pages.shift()); onProgress?.(1 - pages.length / count)) {
    await writer.add(
      await new Response(page.json.stream().pipeThrough(new CompressionStream('gzip'))).blob(),
    );
    for (const blob of page.blobs) await writer.add(blob);
  }
  return writer.end();
}

function unpacked(block: Blob): Promise<unknown> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_BLOCK_BYTES) throw new RangeError();
      controller.enqueue(chunk);
    },
  });
  return new Response(block.stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(limit)).json();
}

/** One page's entries at a time. Only reaching the end shows that the file is whole. */
export async function* readPages(file: Blob, onProgress?: OnProgress): AsyncGenerator<BackupEntry[]> {
  const reader = await BlockReader.open(file);
  const entriesOf = async (block: Blob): Promise<BackupEntry[]> => {
    const page = pageSchema.parse(await unpacked(block));
    const blobs: Blob[] = [];
    for (const type of page.blobs) blobs.push(new Blob([await reader.next()], { type }));
    return page.entries.map(([key, value]) => [key, decode(value, blobs)]);
  };
  for (let block; (block = await reader.next()).size; onProgress?.(reader.position / file.size)) {
    yield await entriesOf(block).catch((error: unknown) => {
      throw error instanceof Refusal ? error : damaged('a part of it cannot be read');
    });
  }
  reader.end();
}
