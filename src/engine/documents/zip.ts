/**
 * The entries of a ZIP file. fflate's own readers do not serve here: `unzipSync` decodes a bomb to its end when
 * its size is understated, and the streaming one loses its place in an archive that embeds another.
 */
import { checkLimit } from '../limits.ts';
import { damagedArchive, unpack } from './unpack.ts';
import { viewOf } from './bytes.ts';

const END_SIGNATURE = 0x06054b50;
const ZIP64_LOCATOR_SIGNATURE = 0x07064b50;
const ENTRY_SIGNATURE = 0x02014b50;
const LONGEST_END_RECORD = 22 + 0xffff;
/** Stands for a number that is kept in a ZIP64 field. */
const ELSEWHERE = 0xffffffff;

export interface ZipEntry {
  name: string;
  stored: boolean;
  size: number;
  packed: Uint8Array;
}

function entriesOf(bytes: Uint8Array): ZipEntry[] {
  const view = viewOf(bytes);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));
  let end = bytes.length - 22;
  while (u32(end) !== END_SIGNATURE) if (bytes.length - --end > LONGEST_END_RECORD) throw new RangeError();
  const isZip64 = end >= 20 && u32(end - 20) === ZIP64_LOCATOR_SIGNATURE;

  const entries: ZipEntry[] = [];
  const names = new TextDecoder();
  for (let at = isZip64 ? u64(u64(end - 12) + 48) : u32(end + 16); u32(at) === ENTRY_SIGNATURE;) {
    const extras = at + 46 + u16(at + 28);
    let field = extras;
    const widened = (value: number): number => {
      if (value !== ELSEWHERE) return value;
      if (field === extras) {
        while (u16(field) !== 1) field += 4 + u16(field + 2);
        field += 4;
      }
      return u64((field += 8) - 8);
    };
    const [size, packedSize, header] = [widened(u32(at + 24)), widened(u32(at + 20)), widened(u32(at + 42))];
    const start = header + 30 + u16(header + 26) + u16(header + 28);
    const name = names.decode(bytes.subarray(at + 46, extras));
    entries.push({
      name,
      stored: u16(at + 10) === 0,
      size,
      packed: bytes.subarray(start, start + packedSize),
    });
    at = extras + u16(at + 30) + u16(at + 32);
  }
  // Entries that share their bytes would let a small archive unpack without end.
  if (entries.reduce((sum, { packed }) => sum + packed.length, 0) > bytes.length)
    throw damagedArchive('its files overlap');
  return entries;
}

/** Office ignores the letter case of part names, and some writers use backslashes. */
const keyOf = (name: string): string => name.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();

/** In the order of the archive's own list. A name may come twice. */
export function zipEntries(bytes: Uint8Array): ZipEntry[] {
  try {
    return entriesOf(bytes);
  } catch (error) {
    throw error instanceof RangeError ? damagedArchive('its list of contents is missing') : error;
  }
}

/** `checkSize` throws for a size that is too much, whether the entry claims it or turns out to have it. */
export function contentOf(
  { name, stored, size, packed }: ZipEntry,
  checkSize: (size: number) => void,
): Uint8Array {
  checkSize(size);
  const content = stored ? packed : unpack(packed, 'deflate', checkSize);
  if (content.length !== size) throw damagedArchive(`${name} has the wrong size`);
  return content;
}

/** Returns a reader of entries by name. All that it unpacks counts toward one limit. */
export function openZip(bytes: Uint8Array): (name: string) => Uint8Array | undefined {
  const entries = new Map(zipEntries(bytes).map((entry) => [keyOf(entry.name), entry]));
  let unpacked = 0;
  return (name) => {
    const entry = entries.get(keyOf(name));
    if (!entry) return undefined;
    const content = contentOf(entry, (size) => checkLimit('documentBytes', unpacked + size));
    unpacked += content.length;
    return content;
  };
}
