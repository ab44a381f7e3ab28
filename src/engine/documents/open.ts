import { checkLimit, unwatched, type Watchdog } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import type { Recogniser } from './pdf/ocr/recogniser.ts';
import type { PdfAssets } from './pdf/open.ts';
import { decodeDocument, decodeText } from './decode.ts';
import { obeyStyles, type SheetLoader } from './html/hiding.ts';
import { readHtml } from './html/read.ts';
import { requireKind } from '../tree/kind.ts';
import type { DocumentKind, Snapshot } from '../tree/snapshot.ts';
import { sniffKind, unsupported } from './sniff.ts';
import { readStoredSnapshot } from '../tree/stored.ts';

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
  /** Gives the style sheets that were saved with a page. */
  savedSheets?: SheetLoader;
  /** Without it, scans and pictures are refused. */
  recogniser?: Recogniser;
}

/** Within the limits on nodes and levels, such a page is parsed in seconds at worst. Starting a watchdog takes longer than most do. */
const SHORT_PAGE_BYTES = 50_000;

const OFFICE = 'application/vnd.openxmlformats-officedocument';

export const MIME_TYPES: Record<DocumentKind, string> = {
  html: 'text/html',
  xml: 'application/xml',
  pdf: 'application/pdf',
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
  xls: 'application/vnd.ms-excel',
  ods: 'application/vnd.oasis.opendocument.spreadsheet',
  csv: 'text/csv',
  json: 'application/json',
};

const TYPES_BY_ENDING = Object.entries({
  ...MIME_TYPES,
  tsv: 'text/tab-separated-values',
  jsonl: 'application/jsonl',
});

/** What a file's name implies, so that a sign-in page saved as `statement.pdf` is not read as if it were that. */
export function mimeTypeOfName(name: string): string | undefined {
  const lower = name.toLowerCase();
  return TYPES_BY_ENDING.find(([ending]) => lower.endsWith(`.${ending}`))?.[1];
}

async function readAnyKind(input: DocumentInput, watched: Watchdog, unpacked = false): Promise<Snapshot> {
  const { bytes, url, mimeType, encoding, kind, recogniser } = input;
  const fromText = (read: (text: string) => Snapshot, markup = false, guard = watched): Snapshot =>
    guard(() => {
      const { text, hasStrayBytes } = decodeDocument(bytes, { encoding, mimeType, markup });
      return hasStrayBytes ? { ...read(text), hasStrayBytes } : read(text);
    });
  // All but the HTML reader are loaded on demand, so that reading a page does not pay for them.
  const found = sniffKind(bytes, mimeType, kind === 'html' || kind === 'xml' ? kind : undefined);
  switch (found) {
    case 'html': {
      const snapshot = fromText(
        (text) => readHtml(text, url),
        true,
        bytes.length < SHORT_PAGE_BYTES ? unwatched : watched,
      );
      // The format of a rules config lets only attributes hide text in saved HTML.
      return kind ? snapshot : obeyStyles(snapshot, watched, input.savedSheets);
    }
    case 'mhtml':
      return (await import('./html/mhtml.ts')).readMhtml(bytes, { url, encoding }, watched);
    case 'xml': {
      const { readXml } = await import('./xml.ts');
      return fromText((text) => readXml(text, url), true);
    }
    case 'xml-workbook': {
      const { readXmlWorkbook } = await import('./workbook/xml-workbook.ts');
      return fromText((text) => readXmlWorkbook(text, url), true);
    }
    case 'csv': {
      const { readCsv } = await import('./data/csv.ts');
      return fromText((text) => readCsv(text, url));
    }
    case 'json': {
      const { readJson } = await import('./data/json.ts');
      return fromText((text) => readJson(text, url));
    }
    case 'xls': {
      const { readXls } = await import('./workbook/xls.ts');
      return watched(() => readXls(bytes, url));
    }
    case 'snapshot':
      return readStoredSnapshot(decodeText(bytes));
    case 'zip':
      return (await import('./zipped.ts')).readZipped(bytes, url, watched);
    case 'gzip':
      if (unpacked) throw unsupported('This file is packed twice. Unpack it first.');
      return readAnyKind(
        { ...input, bytes: (await import('./unpack.ts')).unpack(bytes, 'gzip') },
        watched,
        true,
      );
    case 'image/png':
    case 'image/jpeg':
    case 'image/tiff':
      if (kind)
        throw new Refusal(
          'wrong_document',
          `The definition is for ${kind.toUpperCase()}, but this is an image.`,
        );
      if (!recogniser) throw unsupported('This is an image, and its text cannot be recognised here.');
      return (await import('./image/read.ts')).readImage(
        bytes,
        { url, imageType: found, recogniser },
        watched,
      );
    case 'pdf':
      return (await import('./pdf/read.ts')).readPdf(bytes, {
        url,
        password: input.password,
        assets: input.pdfAssets,
        recogniser,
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
