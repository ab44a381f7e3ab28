import { navigate } from '../kit/navigation.ts';

/** Opens the user's files as what their names say: definitions, a backup, a bundle, or documents to read. */
export function openFiles(files: File[]): void {
  const [file] = files;
  if (!file) return;
  if (files.every(({ name }) => /\.json$/i.test(name))) navigate('library', { dropped: files });
  else if (files.length > 1) navigate('files', { dropped: files });
  else if (/\.factpin$/i.test(file.name)) navigate('settings', { backup: file });
  else if (/\.zip$/i.test(file.name)) navigate('checkBundle', { dropped: file });
  else navigate('file', { source: { file, name: file.name } });
}
