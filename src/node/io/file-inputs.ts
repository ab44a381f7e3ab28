// The files that a user names for one run: single ones, and those in folders and zips.
import { readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type DocumentFile, readDocumentFile, inFile, readBytes, readDocumentBytes } from './files.ts';
import { mimeTypeOfName } from '../../engine/documents/open.ts';
import { documentsAmong, sheetLoaderOf } from '../../engine/documents/folder.ts';
import type { FileInput } from '../../engine/run/run-on-files.ts';
import { withinDeadline } from './deadline.ts';
import { buildTree } from '../../engine/tree/tree.ts';

export interface NamedFile {
  name: string;
  url: string;
  read(): Promise<DocumentFile>;
}

type ReadOptions = Parameters<typeof readDocumentFile>[1];

const isZip = (path: string): boolean => /\.zip$/i.test(path);
const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** Whether these are more than one plain file, and so make a run with a column for the file. */
export const areManyFiles = async (paths: readonly string[]): Promise<boolean> =>
  paths.length > 1 || (paths.length === 1 && (isZip(paths[0]!) || (await isFolder(paths[0]!))));

async function inZip(path: string, options: ReadOptions): Promise<NamedFile[]> {
  const { filesInZip } = await import('../../engine/documents/zip-folder.ts');
  const zipped = await inFile(path, async () => filesInZip(await readBytes(path, 'documentBytes')));
  return documentsAmong(zipped).map(({ name, read, sheets = [] }) => {
    const savedSheets = sheetLoaderOf(name, sheets, async (sheet) => sheet.read());
    const url = pathToFileURL(join(path, name.replaceAll('..', '_'))).href;
    return {
      name,
      url,
      read: async () =>
        readDocumentBytes({ mimeType: mimeTypeOfName(name), savedSheets, ...options, bytes: read(), url }),
    };
  });
}

async function filesAt(path: string, name: string, options: ReadOptions): Promise<NamedFile[]> {
  const url = pathToFileURL(path).href;
  // A zip that cannot be opened is one bad file among the others.
  if (isZip(path))
    return inZip(path, options).catch((error: unknown) => [{ name, url, read: () => Promise.reject(error) }]);
  if (!(await isFolder(path))) return [{ name, url, read: () => readDocumentFile(path, options) }];
  const entries = await inFile(path, () => readdir(path, { recursive: true, withFileTypes: true }));
  const names = entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => ({ name: relative(path, join(entry.parentPath, entry.name)).replaceAll(sep, '/') }));
  const files: NamedFile[] = [];
  for (const { name: each } of documentsAmong(names))
    files.push(...(await filesAt(join(path, each), each, options)));
  return files;
}

export async function listFiles(paths: readonly string[], options: ReadOptions): Promise<NamedFile[]> {
  const files: NamedFile[] = [];
  for (const path of paths) files.push(...(await filesAt(path, path, options)));
  return files;
}

export const fileInputOf = (file: NamedFile, onRead?: (read: DocumentFile) => void): FileInput => ({
  name: file.name,
  url: file.url,
  async open() {
    const read = await file.read();
    onRead?.(read);
    return { tree: withinDeadline(() => buildTree(read.snapshot)), hash: read.hash };
  },
});
