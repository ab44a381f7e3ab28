import { navigate } from '../kit/navigation.ts';
import { documentsAmong } from '../../engine/documents/folder.ts';
import type { LocalFile } from '../../protocol/documents.ts';
import { toast } from '../kit/toast.tsx';
import { attempt } from '../../model/result.ts';
import { LIMITS, checkLimit } from '../../engine/limits.ts';
import { messageOf } from '../../engine/refusal.ts';

/** Opens the user's files as what their names say: definitions, a backup, a bundle, or documents to read. */
export function openFiles(files: File[]): void {
  const [file] = files;
  if (!file) return;
  if (files.every(({ name }) => /\.json$/i.test(name))) navigate('library', { dropped: files });
  else if (files.length > 1)
    openDocuments(files.map((each) => ({ file: each, name: each.webkitRelativePath || each.name })));
  else if (/\.factpin$/i.test(file.name)) navigate('settings', { backup: file });
  else if (/\.zip$/i.test(file.name)) void openZip(file);
  else navigate('file', { source: { file, name: file.name } });
}

export function openDocuments(files: LocalFile[]): void {
  const sources = documentsAmong(files);
  if (sources.length > 1) navigate('manyFiles', { sources });
  else if (sources[0]) navigate('file', { source: sources[0] });
  else toast('There is no file to read in it.');
}

/** A bundle has a manifest. A zip that cannot be opened goes to the bundle check too, which says what is wrong with it. */
async function openZip(zip: File): Promise<void> {
  const unpacked = await attempt(async () => {
    const { filesInZip } = await import('../../engine/documents/zip-folder.ts');
    if (zip.size > LIMITS.documentBytes) return undefined;
    const files = filesInZip(new Uint8Array(await zip.arrayBuffer()));
    if (files.some(({ name }) => /(^|\/)(manifest|run)\.json$/.test(name))) return undefined;
    let size = 0;
    return files.map(({ name, read }) => {
      const file = new Blob([read() as BufferSource]);
      checkLimit('documentBytes', (size += file.size));
      return { name, file };
    });
  });
  if (unpacked.ok && unpacked.value) openDocuments(unpacked.value);
  else if (!unpacked.ok && unpacked.problem.code === 'limit') toast(unpacked.problem.message);
  else navigate('checkBundle', { dropped: zip });
}

async function filesUnder(entry: FileSystemEntry): Promise<LocalFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ file, name: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: LocalFile[] = [];
  // A folder's entries come a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!entries.length) return files;
    files.push(...(await Promise.all(entries.map(filesUnder))).flat());
  }
}

export function openDropped({ items, files }: DataTransfer): void {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return openFiles([...files]);
  Promise.all(entries.map(filesUnder)).then(
    (found) => openDocuments(found.flat()),
    (error: unknown) => toast(messageOf(error)),
  );
}
