// A snapshot as the JSON that leaves the page, and whether that is the JSON which was read ahead.
import type { Snapshot } from '../../engine/tree/snapshot.ts';
import { READ_AHEAD_MS, type FrameSnapshot } from '../../protocol/page.ts';

type Serialized = Pick<FrameSnapshot, 'json' | 'aheadSerial'>;

let ahead: { text: string; serialized: Serialized; expiry: ReturnType<typeof setTimeout> } | undefined;

/** With `aheadSerial`, the JSON is kept until the next snapshot. */
export function serialize(snapshot: Snapshot, aheadSerial?: number): Serialized {
  const text = JSON.stringify(snapshot);
  const same = ahead?.text === text ? ahead.serialized : undefined;
  clearTimeout(ahead?.expiry);
  ahead = undefined;
  const json = same?.json ?? new Blob([text]);
  if (aheadSerial === undefined) return same ?? { json };
  const serialized = { json, aheadSerial };
  ahead = { text, serialized, expiry: setTimeout(() => (ahead = undefined), READ_AHEAD_MS) };
  return serialized;
}
