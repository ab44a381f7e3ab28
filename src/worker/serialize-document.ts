import { type DocumentInput, readDocument, mimeTypeOfName, MIME_TYPES } from '../engine/documents/open.ts';
import { hashOf } from '../engine/hash.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';
import type { ReadAs, FileContent } from '../protocol/documents.ts';
import { checkLimit } from '../engine/limits.ts';

export interface SerializedDocument {
  snapshot: Snapshot;
  json: Blob;
  hash: string;
  /** A PDF is kept, so that its pages can be drawn. The snapshot has all that other kinds show. */
  original?: Blob;
}

/** A file's snapshot, with all that is stored for it. */
export async function serializeDocument(input: DocumentInput): Promise<SerializedDocument> {
  const snapshot = await readDocument({ ...input, pdfAssets: { cmaps: `${location.origin}/pdfjs/cmaps/` } });
  const json = new Blob([JSON.stringify(snapshot)]);
  const hash = await hashOf(new Uint8Array(await json.arrayBuffer()));
  const original = snapshot.kind === 'pdf' ? new Blob([input.bytes as BufferSource]) : undefined;
  return { snapshot, json, hash, original };
}

/** A name that promises a PDF or an Office file outranks the header, which a sign-in page sets to HTML. */
function mimeTypeOf(url: string, header: string | undefined): string | undefined {
  const named = mimeTypeOfName(new URL(url).pathname);
  return !named || (header && [MIME_TYPES.html, MIME_TYPES.xml].includes(named)) ? header : named;
}

export async function serializeFile({
  file,
  mimeType,
  ...input
}: ReadAs & FileContent & { url: string }): Promise<SerializedDocument> {
  checkLimit('documentBytes', file.size);
  return serializeDocument({
    ...input,
    bytes: new Uint8Array(await file.arrayBuffer()),
    mimeType: mimeTypeOf(input.url, mimeType),
  });
}
