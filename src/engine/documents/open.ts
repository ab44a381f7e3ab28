import { checkLimit, unwatched, type Watchdog } from '../limits.ts';
import type { PdfAssets } from './pdf/open.ts';
import { decodeText } from './decode.ts';
import { readHtml } from './html/read.ts';
import { requireKind } from '../tree/kind.ts';
import type { DocumentKind, Snapshot } from '../tree/snapshot.ts';
import { sniffKind, unsupported } from './sniff.ts';
import { readStoredSnapshot } from '../tree/stored.ts';
import { readXml } from './xml.ts';

export interface DocumentInput {
  bytes: Uint8Array;
  url: string;
  /** The Content-Type header, or what the file's name implies. */
  mimeType?: string;
  /** An encoding label that overrides what the document declares. */
  encoding?: string;
  /** For a definition that fixes the parser. A document of another kind is refused. */
  kind?: DocumentKind;
  /** Opens a protected PDF. */
  password?: string;
  /** Every host that may meet a PDF passes these: without them, one in Chinese, Japanese or Korean may be refused. */
  pdfAssets?: PdfAssets;
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';

export const MIME_TYPES: Record<DocumentKind, string> = {
  html: 'text/html',
  xml: 'application/xml',
  pdf: 'application/pdf',
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
};

/** What a file's name implies, so that a sign-in page saved as `statement.pdf` is not read as if it were that. */
export function mimeTypeOfName(name: string): string | undefined {
  const lower = name.toLowerCase();
  return Object.entries(MIME_TYPES).find(([ending]) => lower.endsWith(`.${ending}`))?.[1];
}

async function readAnyKind(input: DocumentInput, watched: Watchdog, unpacked = false): Promise<Snapshot> {
  const { bytes, url, mimeType, encoding, kind } = input;
  // PDF, Office and gzip code is loaded on demand, so that reading a page does not pay for it.
  switch (sniffKind(bytes, mimeType, kind === 'html' || kind === 'xml' ? kind : undefined)) {
    case 'html':
      return watched(() => readHtml(decodeText(bytes, { encoding, mimeType, markup: true }), url));
    case 'xml':
      return watched(() => readXml(decodeText(bytes, { encoding, mimeType, markup: true }), url));
    case 'snapshot':
      return readStoredSnapshot(decodeText(bytes));
    case 'zip':
      return (await import('./office/read.ts')).readOffice(bytes, url, watched);
    case 'gzip':
      if (unpacked) throw unsupported('This file is packed twice. Unpack it first.');
      return readAnyKind(
        { ...input, bytes: (await import('./unpack.ts')).unpack(bytes, 'gzip') },
        watched,
        true,
      );
    case 'pdf':
      return (await import('./pdf/read.ts')).readPdf(bytes, {
        url,
        password: input.password,
        assets: input.pdfAssets,
        watched,
      });
  }
}

/** The one way in for a file or a fetched body of any kind. */
export async function readDocument(input: DocumentInput, watched: Watchdog = unwatched): Promise<Snapshot> {
  checkLimit('documentBytes', input.bytes.length);
  const snapshot = await readAnyKind(input, watched);
  requireKind(input.kind, snapshot);
  return snapshot;
}
