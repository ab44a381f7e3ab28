// Reads the files that a user names, and says which one a refusal is about.
import { createHash } from 'node:crypto';
import { readFile, realpath, stat } from 'node:fs/promises';
import { dirname, parse, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { compileAs, parseDefinitionText } from '../../engine/formats/compile-as.ts';
import { factpinFormat } from '../../engine/formats/factpin/factpin.ts';
import { isObject } from '../../engine/schema.ts';
import { type Definition } from '../../engine/run/definition.ts';
import { checkLimit, type Limit } from '../../engine/limits.ts';
import { messageOf, Refusal } from '../../engine/refusal.ts';
import { decodeText } from '../../engine/documents/decode.ts';
import type { SheetLoader } from '../../engine/documents/html/hiding.ts';
import { mimeTypeOfName, type DocumentInput } from '../../engine/documents/open.ts';
import type { Snapshot } from '../../engine/tree/snapshot.ts';
import { parseJsonBytes } from './json-bytes.ts';
import { readSnapshot } from './reader.ts';

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'There is no such file or folder. Check the path.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'Access was denied. Check the permissions.',
  ENOSPC: 'The disk is full. Free some space.',
};

/** Runs a step on a file, and puts the file's name before whatever is wrong with it. */
export async function inFile<T>(path: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(error.code, error.message, path);
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? new Refusal('bad_file', FILE_FAULTS[code ?? ''] ?? messageOf(error), path) : error;
  }
}

export async function readBytes(path: string, limit: Limit): Promise<Uint8Array> {
  checkLimit(limit, (await stat(path)).size);
  return readFile(path);
}

export function readDefinitionFile(path: string): Promise<Definition> {
  return inFile(path, async () => {
    const body = parseDefinitionText(decodeText(await readBytes(path, 'definitionBytes')));
    // Building the schemas of the other formats would slow the start of every command.
    const isOwn = isObject(body) && Object.hasOwn(body, factpinFormat.marker);
    const formats = isOwn ? [factpinFormat] : (await import('../../engine/formats/compile.ts')).FORMATS;
    return compileAs(formats, body, { name: parse(path).name });
  });
}

/** Parses a JSON file and hands it to `read`, which checks its shape. */
export function readJsonFile<T>(path: string, read: (json: unknown) => T): Promise<T> {
  return inFile(path, async () => read(parseJsonBytes(await readFile(path))));
}

export interface DocumentFile {
  snapshot: Snapshot;
  /** The SHA-256 of the file. */
  hash: string;
}

/** Of all the files that are read, only a document's encoding can be named. An Office part has a place. */
function adviseEncoding(error: unknown): never {
  if (!(error instanceof Refusal) || error.code !== 'bad_encoding' || error.place) throw error;
  throw new Refusal(error.code, `${error.reason} Or name its encoding, as in --encoding windows-1252.`);
}

export async function readDocumentBytes(input: DocumentInput): Promise<DocumentFile> {
  return {
    snapshot: await readSnapshot(input).catch(adviseEncoding),
    hash: createHash('sha256').update(input.bytes).digest('hex'),
  };
}

/** A page names its style sheets itself, so only `.css` files in its own folder or below it are read. */
function sheetsSavedWith(path: string): SheetLoader {
  return {
    base: pathToFileURL(path).href,
    async load(url) {
      if (!url.startsWith('file:///')) return undefined;
      try {
        const [folder, sheet] = await Promise.all([realpath(dirname(path)), realpath(fileURLToPath(url))]);
        const isSaved =
          sheet.startsWith(folder + sep) && sheet.endsWith('.css') && (await stat(sheet)).isFile();
        return isSaved ? await readBytes(sheet, 'documentBytes') : undefined;
      } catch {
        // A browser, too, shows the page without a sheet that is missing.
        return undefined;
      }
    },
  };
}

export function readDocumentFile(
  path: string,
  options: Partial<Omit<DocumentInput, 'bytes'>>,
): Promise<DocumentFile> {
  return inFile(path, async () => {
    const bytes = await readBytes(path, 'documentBytes');
    const { snapshot, hash } = await readDocumentBytes({
      mimeType: mimeTypeOfName(path),
      savedSheets: sheetsSavedWith(path),
      ...options,
      bytes,
      url: options.url ?? pathToFileURL(path).href,
    });
    // A snapshot brings an address of its own, which the user's word outranks.
    return { snapshot: { ...snapshot, url: options.url ?? snapshot.url }, hash };
  });
}
