// What saved pages take on disk, and how long they are kept. Rows and their quotes stay until their run is deleted.
import { emit } from './events.ts';
import { read, under, write } from './database.ts';
import { listRuns } from './runs/runs.ts';
import { releaseSnapshots } from './snapshots.ts';

export interface SavedPages {
  /** The size of each stored snapshot, by its hash. */
  sizes: Map<string, number>;
  /** The stored snapshots that each run cites. A run whose pages are all gone is left out. */
  ofRun: Map<string, string[]>;
}

export function readSavedPages(): Promise<SavedPages> {
  return read(async (transaction) => {
    const [keys, snapshots, uses] = await Promise.all([
      transaction.keys(under('snapshot')),
      transaction.values<{ blob: Blob; original?: Blob }>(under('snapshot')),
      transaction.keys(under('use')),
    ]);
    const sizes = new Map(
      snapshots.map(({ blob, original }, index) => [
        keys[index]![1] as string,
        blob.size + (original?.size ?? 0),
      ]),
    );
    const ofRun = new Map<string, string[]>();
    for (const [, hash, runId] of uses as [string, string, string][])
      if (sizes.has(hash)) (ofRun.get(runId) ?? ofRun.set(runId, []).get(runId)!).push(hash);
    return { sizes, ofRun };
  });
}

const sizeOf = ({ sizes }: SavedPages, hashes: Iterable<string>): number =>
  [...hashes].reduce((sum, hash) => sum + sizes.get(hash)!, 0);

const citedBy = ({ ofRun }: SavedPages, runs: readonly { id: string }[]): Set<string> =>
  new Set(runs.flatMap(({ id }) => ofRun.get(id) ?? []));

/** The rows of these runs and their saved pages. A page that several of them cite counts once. */
export function bytesOnDisk(pages: SavedPages, runs: readonly { id: string; bytes: number }[]): number {
  return runs.reduce((sum, { bytes }) => sum + bytes, sizeOf(pages, citedBy(pages, runs)));
}

const DAY_MS = 86_400_000;

async function divide(days: number) {
  const [runs, pages] = await Promise.all([listRuns(), readSavedPages()]);
  const limit = new Date(Date.now() - days * DAY_MS).toISOString();
  const old = runs.filter(({ id, startedAt }) => startedAt < limit && pages.ofRun.has(id));
  return { pages, old, young: runs.filter(({ startedAt }) => startedAt >= limit) };
}

/** What `expireSnapshots` would delete now. */
export async function expiring(days: number): Promise<{ count: number; bytes: number }> {
  const { pages, old, young } = await divide(days);
  const kept = citedBy(pages, young);
  const hashes = [...citedBy(pages, old)].filter((hash) => !kept.has(hash));
  return { count: hashes.length, bytes: sizeOf(pages, hashes) };
}

/** Deletes the saved pages that only runs older than this cite. */
export async function expireSnapshots(days: number): Promise<void> {
  const { pages, old } = await divide(days);
  for (const { id } of old)
    await write((transaction) => releaseSnapshots(transaction, id, pages.ofRun.get(id)!));
  if (old[0]) emit({ topic: 'runs', runId: old[0].id });
}
