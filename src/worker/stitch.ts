// Joins the snapshots of a tab's frames into one.
import { hashOf } from '../engine/hash.ts';
import { checkLimit } from '../engine/limits.ts';
import { Flag, type DrawnGrid, type Snapshot, type SnapshotElement } from '../engine/tree/snapshot.ts';
import { buildTree, type Tree } from '../engine/tree/tree.ts';
import type { TabSnapshot } from '../protocol/engine.ts';
import { withoutSecrets, type MayRead } from '../engine/bundle/redact/at-capture.ts';

export interface FramePosition {
  frame: number;
  position: number;
}

export interface Stitched {
  snapshot: Snapshot;
  /** Maps a position in the joined snapshot to its frame and the position there. */
  framePosition(this: void, position: number): FramePosition;
}

/** `owners[i]` is the element that shows `parts[i]`. The parts are modified, and must not be used again. */
function stitch(parts: Snapshot[], owners: (FramePosition | undefined)[]): Stitched {
  const whole: Snapshot = { ...parts[0]!, nodes: [], values: [], frames: [] };
  const grids: DrawnGrid[] = [];
  const frames: number[] = [];
  const positions: number[] = [];
  const append = (frame: number, hidden: number): void => {
    const part = parts[frame]!;
    const shown = new Map(
      owners.flatMap((owner, child) => (owner?.frame === frame ? [[owner.position, child]] : [])),
    );
    const moved = part.nodes.map((node, position) => {
      const at = whole.nodes.push(node) - 1;
      frames.push(frame);
      positions.push(position);
      if (typeof node !== 'string') node[1] |= hidden;
      if (shown.has(position)) {
        (node as SnapshotElement)[1] |= Flag.frame;
        append(shown.get(position)!, (node as SnapshotElement)[1] & Flag.hidden);
      }
      return at;
    });
    moved.push(whole.nodes.length);
    for (const node of part.nodes) if (typeof node !== 'string') node[2] = moved[node[2]]!;
    for (const [position, value] of part.values) whole.values.push([moved[position]!, value]);
    if (frame && part.omittedRows) whole.omittedRows = (whole.omittedRows ?? 0) + part.omittedRows;
    const move = (rows: number[][]): number[][] => rows.map((row) => row.map((at) => moved[at] ?? -1));
    for (const { position, header, rows, ...grid } of part.grids ?? [])
      grids.push({ position: moved[position]!, header: move(header), rows: move(rows), ...grid });
    for (const each of part.frames) {
      const child = parts[shown.get(each.position) ?? -1];
      whole.frames.push({
        position: moved[each.position]!,
        url: child?.url ?? each.url,
        read: each.read || !!child,
      });
    }
  };
  append(0, 0);
  if (grids.length) whole.grids = grids;
  whole.values.sort(([a], [b]) => a - b);
  whole.frames.sort((a, b) => a.position - b.position);
  return { snapshot: whole, framePosition: (at) => ({ frame: frames[at]!, position: positions[at]! }) };
}

const inTopFrame = (position: number): FramePosition => ({ frame: 0, position });

const parse = async (json: Blob): Promise<Snapshot> => JSON.parse(await json.text()) as Snapshot;

export async function stitchFrames(reading: TabSnapshot): Promise<Stitched> {
  checkLimit(
    'documentBytes',
    reading.reduce((sum, { json }) => sum + json.size, 0),
  );
  const parts = await Promise.all(reading.map(({ json }) => parse(json)));
  if (parts.length > 1)
    return stitch(
      parts,
      reading.map(({ owner }) => owner),
    );
  return { snapshot: parts[0]!, framePosition: inTopFrame };
}

export interface Serialized {
  tree: Tree;
  json: Blob;
  hash: string;
}

/** The page as a run stores it, if that is less than the whole. */
export async function forStorage(whole: Tree, mayRead: MayRead): Promise<Serialized | undefined> {
  const less = withoutSecrets(whole, mayRead);
  if (!less) return undefined;
  const bytes = new TextEncoder().encode(less.json);
  const digest = hashOf(bytes);
  return { tree: buildTree(less.snapshot), json: new Blob([bytes]), hash: await digest };
}

/** The tree, with its JSON and the hash of that. */
export async function serializeAndHash(
  frames: TabSnapshot,
): Promise<Pick<Stitched, 'framePosition'> & Serialized> {
  const stitched = frames.length > 1 ? await stitchFrames(frames) : undefined;
  const json = stitched ? new Blob([JSON.stringify(stitched.snapshot)]) : frames[0].json;
  checkLimit('documentBytes', json.size);
  const bytes = new Uint8Array(await json.arrayBuffer());
  // The browser hashes on another thread while this one parses.
  const digest = hashOf(bytes);
  const tree = buildTree(stitched?.snapshot ?? (JSON.parse(new TextDecoder().decode(bytes)) as Snapshot));
  return { tree, json, hash: await digest, framePosition: stitched?.framePosition ?? inTopFrame };
}
