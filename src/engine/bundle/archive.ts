// The zip around a bundle. Files are written and read one at a time, so a long run is never unpacked whole.
import { Zip, ZipDeflate } from 'fflate';
import { blobOf } from '../export/blob.ts';
import { hashOf } from '../hash.ts';
import { checkLimit } from '../limits.ts';
import { contentOf, zipEntries, type ZipEntry } from '../documents/zip.ts';
import { Refusal } from '../refusal.ts';
import { damagedArchive } from '../documents/unpack.ts';
import { FILES } from './format.ts';

const STEP_BYTES = 1 << 20;
/** Batches pack about 40 to 1. A large file that packs better than this was made to exhaust memory. */
const [LARGE_BYTES, MAX_RATIO] = [120_000_000, 250];
/** Folders, and what a file manager adds when a bundle is unpacked and packed again. */
const LITTER = /\/$|^__MACOSX\/|(^|\/)(\.DS_Store|Thumbs\.db)$/;

export async function bytesOf(pieces: Iterable<string>): Promise<Uint8Array> {
  const blob = blobOf(pieces, '');
  checkLimit('bundleFileBytes', blob.size);
  return new Uint8Array(await blob.arrayBuffer());
}

export class ArchiveWriter {
  readonly hashes = new Map<string, string>();
  readonly #parts: Blob[] = [];
  readonly #zip = new Zip((error, bytes) => {
    if (error) throw error;
    this.#parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  });
  #unpacked = 0;

  async add(path: string, bytes: Uint8Array): Promise<void> {
    checkLimit('bundleBytes', (this.#unpacked += bytes.length));
    if (this.hashes.has(path)) return;
    this.hashes.set(path, await hashOf(bytes));
    const file = new ZipDeflate(path, { level: 1 });
    this.#zip.add(Object.assign(file, { mtime: '2000-01-01T00:00:00' }));
    for (let at = 0; at < bytes.length; at += STEP_BYTES)
      file.push(bytes.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= bytes.length);
  }

  end(): Blob {
    this.#zip.end();
    return new Blob(this.#parts, { type: 'application/zip' });
  }
}

export class ArchiveReader {
  /** In the archive's order, with repeats. */
  readonly paths: string[];
  readonly #entries: Map<string, ZipEntry>;
  #unpacked = 0;

  constructor(bytes: Uint8Array) {
    const notBundle = (cause: string): Refusal =>
      new Refusal(
        'not_a_bundle',
        `This is not an evidence bundle: ${cause}. Choose a zip that Factpin made.`,
      );
    if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) throw notBundle('it is no zip file');
    const entries = zipEntries(bytes)
      .map((entry) => ({ ...entry, name: entry.name.replaceAll('\\', '/') }))
      .filter(({ name }) => !LITTER.test(name));
    const manifests = entries
      .map(({ name }) => name)
      .filter((name) => `/${name}`.endsWith(`/${FILES.manifest}`));
    const folder = manifests.sort((a, b) => a.length - b.length)[0]?.slice(0, -FILES.manifest.length);
    if (folder === undefined) throw notBundle(`it has no ${FILES.manifest}`);
    this.paths = entries.map(({ name }) =>
      name.startsWith(folder) ? name.slice(folder.length) : `../${name}`,
    );
    this.#entries = new Map(entries.map((entry, index) => [this.paths[index]!, entry]));
  }

  read(path: string): Uint8Array | undefined {
    const entry = this.#entries.get(path);
    if (!entry) return undefined;
    checkLimit('bundleFileBytes', entry.size);
    checkLimit('bundleBytes', (this.#unpacked += entry.size));
    if (entry.size > LARGE_BYTES && entry.size > entry.packed.length * MAX_RATIO)
      throw new Refusal(
        'limit',
        'It would unpack to far more than a file of a bundle does, and was not opened.',
      );
    return contentOf(entry, (size) => {
      if (size > entry.size) throw damagedArchive('it unpacks to more than it says');
    });
  }
}
