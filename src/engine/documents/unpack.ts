import { Gunzip, Inflate } from 'fflate';
import { checkLimit } from '../limits.ts';
import { messageOf, Refusal } from '../refusal.ts';

/** Deflate packs at most about 1,000 to 1, so one step overshoots the limit by some 16 MB at worst. */
const STEP_BYTES = 16_384;

export function damagedArchive(cause: string): Refusal {
  return new Refusal('bad_archive', `The file is damaged or cut off (${cause}). Download or save it again.`);
}

/** Unpacks in steps and counts what comes out, since the size that a file claims may be a lie. */
export function unpack(
  packed: Uint8Array,
  format: 'gzip' | 'deflate',
  checkSize = (size: number): void => checkLimit('documentBytes', size),
): Uint8Array {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new (format === 'gzip' ? Gunzip : Inflate)((chunk) => {
    size += chunk.length;
    checkSize(size);
    chunks.push(chunk);
  });
  try {
    for (let start = 0; start < packed.length; start += STEP_BYTES)
      stream.push(packed.subarray(start, start + STEP_BYTES), start + STEP_BYTES >= packed.length);
  } catch (error) {
    throw error instanceof Refusal ? error : damagedArchive(messageOf(error));
  }
  const bytes = new Uint8Array(size);
  let filled = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes;
}
