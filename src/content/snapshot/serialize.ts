// A snapshot as the JSON that leaves the page, and whether it is the very snapshot that was read ahead.
import type { Snapshot, SnapshotNode } from '../../engine/tree/snapshot.ts';
import { READ_AHEAD_MS, type FrameSnapshot } from '../../protocol/page.ts';

type Serialized = Pick<FrameSnapshot, 'json' | 'aheadSerial'>;

interface Ahead {
  snapshot: Snapshot;
  /** Held only so that the browser need not make an object for each node again. */
  live: Node[];
  serialized: Serialized;
  expiry: ReturnType<typeof setTimeout>;
}

let ahead: Ahead | undefined;

function isSameNode(one: SnapshotNode, other: SnapshotNode): boolean {
  if (typeof one === 'string' || typeof other === 'string') return one === other;
  if (one.length !== other.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}

const isSame = ({ nodes, ...rest }: Snapshot, { nodes: others, ...otherRest }: Snapshot): boolean =>
  nodes.length === others.length &&
  nodes.every((node, at) => isSameNode(node, others[at]!)) &&
  JSON.stringify(rest) === JSON.stringify(otherRest);

/** With `aheadSerial`, the snapshot is kept until the next. */
export function serialize(snapshot: Snapshot, live: Node[], aheadSerial?: number): Serialized {
  const same = ahead && isSame(ahead.snapshot, snapshot) ? ahead.serialized : undefined;
  clearTimeout(ahead?.expiry);
  ahead = undefined;
  const json = same?.json ?? new Blob([JSON.stringify(snapshot)]);
  if (aheadSerial === undefined) return same ?? { json };
  const serialized = { json, aheadSerial };
  ahead = { snapshot, live, serialized, expiry: setTimeout(() => (ahead = undefined), READ_AHEAD_MS) };
  return serialized;
}
