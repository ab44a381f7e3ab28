import { type DocumentInput, readDocument } from '../engine/documents/open.ts';
import { hashOf } from '../engine/hash.ts';
import type { Snapshot } from '../engine/tree/snapshot.ts';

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
