/**
 * The container of a backup: a first line, then blocks, then an empty block. A block is its length (4 bytes), a hash
 * (32) and its content. Each hash covers the one before, so a block that is changed, moved or lost is noticed.
 */
import { Refusal } from '../../engine/refusal.ts';
import { figure } from '../../engine/wording.ts';

const NAME = 'Factpin backup ';
const FIRST_LINE = `${NAME}1\n`;
const [LENGTH_BYTES, HASH_BYTES] = [4, 32];
const HEAD_BYTES = LENGTH_BYTES + HASH_BYTES;
/** Far above the largest snapshot. A damaged length must not be believed. */
export const MAX_BLOCK_BYTES = 500_000_000;

export const damaged = (cause: string): Refusal =>
  new Refusal('bad_backup', `The backup is damaged: ${cause}. Try another copy of it.`);

async function chained(before: Uint8Array, content: Blob): Promise<Uint8Array> {
  const own = new Uint8Array(await crypto.subtle.digest('SHA-256', await content.arrayBuffer()));
  return new Uint8Array(await crypto.subtle.digest('SHA-256', Uint8Array.of(...before, ...own)));
}

/** The file refers to its blobs and does not copy them, so it may be larger than memory. */
export class BlockWriter {
  readonly #parts: BlobPart[] = [FIRST_LINE];
  #hash: Uint8Array = new Uint8Array(HASH_BYTES);

  async add(content: Blob): Promise<void> {
    this.#hash = await chained(this.#hash, content);
    const head = new Uint8Array(HEAD_BYTES);
    new DataView(head.buffer).setUint32(0, content.size);
    head.set(this.#hash, LENGTH_BYTES);
    this.#parts.push(head, content);
  }

  async end(): Promise<Blob> {
    await this.add(new Blob());
    return new Blob(this.#parts, { type: 'application/octet-stream' });
  }
}

export class BlockReader {
  position = FIRST_LINE.length;
  #hash: Uint8Array = new Uint8Array(HASH_BYTES);

  private constructor(readonly file: Blob) {}

  static async open(file: Blob): Promise<BlockReader> {
    const line = await file.slice(0, FIRST_LINE.length).text();
    if (line === FIRST_LINE) return new BlockReader(file);
    if (FIRST_LINE.startsWith(line)) throw damaged('it is cut off');
    if (new RegExp(`^${NAME}([2-9]|1\\d)`).test(line))
      throw new Refusal('bad_backup', 'This backup is from a later version. Update Factpin.');
    if (line.startsWith(NAME)) throw damaged('its first line was changed');
    throw new Refusal('bad_backup', 'This is not a backup of Factpin. Choose a file that ends in .factpin.');
  }

  /** A checked slice of the file. */
  async next(): Promise<Blob> {
    const start = this.position + HEAD_BYTES;
    if (start > this.file.size) throw damaged('it is cut off');
    const head = await this.file.slice(this.position, start).arrayBuffer();
    const length = new DataView(head).getUint32(0);
    if (start + length > this.file.size) throw damaged('it is cut off');
    const content = this.file.slice(start, start + length);
    const hash = length <= MAX_BLOCK_BYTES && (await chained(this.#hash, content));
    if (!hash || new Uint8Array(head, LENGTH_BYTES).some((byte, at) => byte !== hash[at]))
      throw damaged(`the part at byte ${figure(this.position)} was changed`);
    this.#hash = hash;
    this.position = start + length;
    return content;
  }

  /** Called after the empty block. */
  end(): void {
    if (this.position !== this.file.size) throw damaged('something was added at its end');
  }
}
