import { checkLimit } from '../limits.ts';
import { decodeText } from './decode.ts';
import { readHtml } from './html.ts';
import type { Snapshot } from './snapshot.ts';

export interface DocumentInput {
  bytes: Uint8Array;
  url: string;
  /** The Content-Type header, or what the file's name implies. */
  mimeType?: string;
  /** An encoding label that overrides what the document declares. */
  encoding?: string;
}

/** The one way in for a file or a fetched body of any kind. */
export async function readDocument({ bytes, url, encoding }: DocumentInput): Promise<Snapshot> {
  checkLimit('documentBytes', bytes.length);
  return readHtml(decodeText(bytes, encoding), url);
}
