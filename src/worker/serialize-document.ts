import { type DocumentInput, readDocument, mimeTypeOfName, MIME_TYPES } from '../engine/documents/open.ts';
import { sheetLoaderOf } from '../engine/documents/folder.ts';
import { hashOf } from '../engine/hash.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';
import type { ReadAs, FileContent } from '../protocol/documents.ts';
import type { ReadLine } from '../engine/documents/pdf/ocr/readers.ts';
import type { Recogniser } from '../engine/documents/pdf/ocr/recogniser.ts';
import { Refusal } from '../engine/refusal.ts';
import type { WorkerProgress } from '../protocol/engine.ts';
import { emit, onEvent } from '../store/events.ts';
import { recogniser } from './recogniser.ts';
import { checkLimit } from '../engine/limits.ts';

export interface SerializedDocument {
  snapshot: Snapshot;
  json: Blob;
  hash: string;
  /** A PDF or a picture is kept, so that its pages can be drawn. The snapshot has all that other kinds show. */
  original?: Blob;
}

/** For following and stopping text recognition, the one slow part of opening a file. */
type Watching = { signal?: AbortSignal } & Pick<Recogniser, 'onPage'>;

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

/** A file's snapshot, with all that is stored for it. */
export async function serializeDocument(
  input: DocumentInput,
  { signal, onPage }: Watching = {},
): Promise<SerializedDocument> {
  const readLine: ReadLine = (picture, language, mode) =>
    recogniser.readLine(picture, language, mode, signal);
  const snapshot = await readDocument({
    ...input,
    recogniser: { ...recogniser, readLine, onPage },
    pdfAssets: { cmaps: `${location.origin}/pdfjs/cmaps/`, decoders: `${location.origin}/pdfjs/wasm/` },
  });
  const json = new Blob([JSON.stringify(snapshot)]);
  const hash = await hashOf(await bytesOf(json));
  const original = snapshot.kind === 'pdf' ? new Blob([input.bytes as BufferSource]) : undefined;
  return { snapshot, json, hash, original };
}

/** A name that promises a PDF or an Office file outranks the header, which a sign-in page sets to HTML. */
function mimeTypeOf(url: string, header: string | undefined): string | undefined {
  const named = mimeTypeOfName(new URL(url).pathname);
  return !named || (header && [MIME_TYPES.html, MIME_TYPES.xml].includes(named)) ? header : named;
}

export async function serializeFile(
  { file, mimeType, saved, ...input }: ReadAs & FileContent & { url: string },
  signal?: AbortSignal,
): Promise<SerializedDocument> {
  checkLimit('documentBytes', file.size);
  const { url } = input;
  const stopping = new AbortController();
  const stop = (): void => stopping.abort(new Refusal('stopped', 'Text recognition was stopped.'));
  signal?.addEventListener('abort', stop, { once: true });
  const unlisten = onEvent((event) => event.topic === 'stopRecognition' && event.url === url && stop());
  const onPage: Watching['onPage'] = (progress) => {
    stopping.signal.throwIfAborted();
    emit({ topic: 'recognition', url, ...progress });
    postMessage({ isAdvancing: true } satisfies WorkerProgress);
  };
  return serializeDocument(
    {
      ...input,
      bytes: await bytesOf(file),
      mimeType: mimeTypeOf(input.url, mimeType),
      savedSheets: saved && sheetLoaderOf(saved.name, saved.sheets, ({ file: sheet }) => bytesOf(sheet)),
    },
    { signal: stopping.signal, onPage },
  ).finally(unlisten);
}
