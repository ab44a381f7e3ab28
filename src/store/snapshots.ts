// Snapshots are stored once for each content, under the SHA-256 of their JSON.
import type { Snapshot } from '../engine/tree/snapshot.ts';
import { attempt } from '../model/result.ts';
import { getValue, read, under, write, type Transaction } from './database.ts';
import { readUnsaved } from './unsaved.ts';

export interface StoredSnapshot {
  storedVersion: 1;
  /** A capture commits the plain JSON, and compresses it once the rows are on their way. */
  encoding: 'json' | 'gzip';
  blob: Blob;
  /** The PDF that it was read from. Being one record, the two are stored once and freed together. */
  original?: Blob;
  storedAt: number;
}

const GZIP = 'application/gzip';

/** `putSnapshot` takes this in place of the plain JSON. */
export function gzipped(json: Blob): Promise<Blob> {
  const packed = json.stream().pipeThrough(new CompressionStream('gzip'));
  return new Response(packed, { headers: { 'content-type': GZIP } }).blob();
}

/** A snapshot is stored only with a run that cites it. */
export async function putSnapshot(
  transaction: Transaction,
  hash: string,
  json: Blob | undefined,
  runId: string,
  original?: Blob,
): Promise<void> {
  transaction.put(['use', hash, runId], true);
  const [known] = await transaction.keys(under('snapshot', hash));
  if (known || !json) return;
  const stored: StoredSnapshot = {
    storedVersion: 1,
    encoding: json.type === GZIP ? 'gzip' : 'json',
    blob: json,
    original,
    storedAt: Date.now(),
  };
  transaction.put(['snapshot', hash], stored);
}

async function isUnused(transaction: Transaction, hash: string): Promise<boolean> {
  return (await transaction.keys(under('use', hash), 1)).length === 0;
}

export async function releaseSnapshots(
  transaction: Transaction,
  runId: string,
  hashes: Iterable<string>,
): Promise<void> {
  for (const hash of hashes) {
    transaction.delete(['use', hash, runId]);
    if (await isUnused(transaction, hash)) transaction.delete(['snapshot', hash]);
  }
}

const readStored = (hash: string): Promise<StoredSnapshot | undefined> => getValue(['snapshot', hash]);

export function jsonOfStored({ blob, encoding }: StoredSnapshot): Response {
  const bytes = blob.stream();
  return new Response(encoding === 'gzip' ? bytes.pipeThrough(new DecompressionStream('gzip')) : bytes);
}

async function openStored(hash: string): Promise<Response | undefined> {
  const stored = await readStored(hash);
  if (!stored) return readUnsaved(hash).then((unsaved) => unsaved && new Response(unsaved.json));
  return jsonOfStored(stored);
}

/** `hash` is a batch's `sourceVersion`. */
export async function readSnapshot(hash: string): Promise<Snapshot | undefined> {
  return (await (await openStored(hash))?.json()) as Snapshot | undefined;
}

/** The very bytes that the hash was taken of. */
export async function readSnapshotJson(hash: string): Promise<Blob | undefined> {
  return (await openStored(hash))?.blob();
}

export async function readOriginal(hash: string): Promise<Blob | undefined> {
  return ((await readStored(hash)) ?? (await readUnsaved(hash)))?.original;
}

export async function compressSnapshot(hash: string): Promise<void> {
  const stored = await readStored(hash);
  if (stored?.encoding !== 'json') return;
  const blob = await gzipped(stored.blob);
  await write(async (transaction) => {
    const [stillThere] = await transaction.keys(under('snapshot', hash));
    if (stillThere) transaction.put(['snapshot', hash], { ...stored, encoding: 'gzip', blob });
  });
}

/** Long enough for the rows to be on show before a core is spent on compression. */
const COMPRESS_AFTER_MS = 1000;

export function compressLater(hash: string): void {
  // If this fails or is cut off, the snapshot is whole all the same, and the next sweep compresses it.
  setTimeout(() => void attempt(() => compressSnapshot(hash)), COMPRESS_AFTER_MS);
}

/** Frees the snapshots that no run cites, as version 0.1.0 stored them, from before `time`, and compresses what an interrupted capture left plain. */
export async function sweepSnapshots(time: number): Promise<void> {
  for (const key of await read((transaction) => transaction.keys(under('snapshot')))) {
    const hash = key[1] as string;
    await write(async (transaction) => {
      const stored = await transaction.get<StoredSnapshot>(key);
      if (stored && stored.storedAt < time && (await isUnused(transaction, hash))) transaction.delete(key);
    });
    await compressSnapshot(hash);
  }
}
