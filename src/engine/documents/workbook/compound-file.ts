/**
 * The streams at the top of a compound file, the container of old Office files ([MS-CFB]). The `cfb` package does not
 * serve here: it follows a chain of sectors that runs in a circle until memory is full.
 */
import { viewOf } from '../bytes.ts';

const HEADER_SLOTS = 109;
const ENTRY_BYTES = 128;
const SMALL_SECTOR_BYTES = 64;
/** Shorter streams lie in small sectors, inside the stream of the root entry. */
const LEAST_LARGE_BYTES = 4096;

function joined(sectors: readonly number[], space: Uint8Array, size: number): Uint8Array {
  if (sectors.length * size > space.length + size) throw new RangeError();
  const bytes = new Uint8Array(sectors.length * size);
  for (const [index, sector] of sectors.entries()) {
    if (sector < 0 || sector * size >= space.length) throw new RangeError();
    bytes.set(space.subarray(sector * size, (sector + 1) * size), index * size);
  }
  return bytes;
}

/** `table` gives the sector that follows each, or a negative number at the end. */
function chain(start: number, table: DataView): number[] {
  const sectors: number[] = [];
  for (let sector = start; sector >= 0; sector = table.getInt32(sector * 4, true))
    if (sectors.push(sector) * 4 > table.byteLength) throw new RangeError();
  return sectors;
}

/** Returns a reader of streams by their name in lower case. Both throw a `RangeError` for a damaged file. */
export function openCompoundFile(bytes: Uint8Array): (name: string) => Uint8Array | undefined {
  const int = (at: number): number => viewOf(bytes).getInt32(at, true);
  const size = viewOf(bytes).getUint16(30, true) === 12 ? 4096 : 512;
  const space = bytes.subarray(size);
  const tableSectors = Array.from({ length: HEADER_SLOTS }, (_, slot) => int(76 + slot * 4));
  const count = int(44);
  if (count * size > bytes.length) throw new RangeError();
  // A large file lists further sectors of its table in a chain of their own.
  for (let next = int(68); tableSectors.length < count; next = tableSectors.pop()!)
    for (let at = 0; at < size; at += 4) tableSectors.push(int((next + 1) * size + at));
  const table = viewOf(joined(tableSectors.slice(0, count), space, size));
  const large = (start: number): Uint8Array => joined(chain(start, table), space, size);

  const directory = large(int(48));
  const field = (entry: number, at: number): number =>
    viewOf(directory).getInt32(entry * ENTRY_BYTES + at, true);
  const byName = new Map<string, number>();
  // The entries of one folder form a tree by their left and right links. A set visits what is added on the way.
  const entries = new Set([field(0, 76)]);
  for (const entry of entries) {
    if (entry < 0) continue;
    entries.add(field(entry, 68)).add(field(entry, 72));
    const name = new TextDecoder('utf-16le').decode(
      directory.subarray(entry * ENTRY_BYTES, entry * ENTRY_BYTES + 64),
    );
    byName.set(name.split('\0', 1)[0]!.toLowerCase(), entry);
  }
  return (name) => {
    const entry = byName.get(name);
    if (entry === undefined) return undefined;
    const [start, length] = [field(entry, 116), field(entry, 120)];
    const stream =
      length >= LEAST_LARGE_BYTES
        ? large(start)
        : joined(chain(start, viewOf(large(int(60)))), large(field(0, 116)), SMALL_SECTOR_BYTES);
    return stream.subarray(0, length);
  };
}
