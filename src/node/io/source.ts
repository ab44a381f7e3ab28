// Gets the document that a rules config names as its source, unless that takes a browser.
import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Definition } from '../../engine/run/definition.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { DocumentInput } from '../../engine/documents/open.ts';
import { inFile, readDocumentBytes, readDocumentFile, type DocumentFile } from './files.ts';
import { download } from './http.ts';

export interface SourceOptions extends Pick<DocumentInput, 'encoding' | 'password'> {
  /** The definition's folder, which a file source is relative to. */
  folder: string;
  /** File sources stay under this folder. The default is `folder`. */
  root?: string;
  allowHost?: readonly string[];
}

/** Links are followed first, so that one cannot lead out of the root. */
async function confined(path: string, { folder, root = folder }: SourceOptions): Promise<string> {
  const [base, real] = await Promise.all(
    [root, resolve(folder, path)].map((each) => inFile(each, () => realpath(each))),
  );
  const way = relative(base!, real!);
  if (way.split(sep)[0] !== '..' && !isAbsolute(way)) return real!;
  throw new Refusal(
    'outside_root',
    `"${path}" is outside ${base}. Move the file, or widen that with --root.`,
    'source.path',
  );
}

export async function readSource(
  { source, documentKind: kind }: Definition,
  options: SourceOptions,
): Promise<DocumentFile> {
  if (!source)
    throw new Refusal('no_document', 'The definition names no source. Give the document after it.');
  if (source.type === 'file')
    return readDocumentFile(await confined(source.path, options), { ...options, kind });
  const fetched = await download(source.url, { allowHost: options.allowHost, timeoutMs: source.timeoutMs });
  return inFile(source.url, () => readDocumentBytes({ ...options, ...fetched, kind }));
}
