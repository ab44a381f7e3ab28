// What kind of file some bytes are. A kind that cannot be read is refused by name, with a way forward.
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { html } from 'parse5';
import { Refusal } from '../refusal.ts';
import type { ImageType } from '../tree/snapshot.ts';
import { imageTypeOf } from './image/type.ts';
import { isBlank } from '../tree/spaces.ts';

export type FileKind =
  | 'html'
  | 'mhtml'
  | 'xml'
  | 'xml-workbook'
  | 'csv'
  | 'json'
  | 'snapshot'
  | 'pdf'
  | 'xls'
  | 'zip'
  | 'gzip'
  | ImageType;

const SAMPLE_BYTES = 8192;
const READABLE = 'Factpin reads web pages, PDF, scans, spreadsheets, CSV, JSON, XML, DOCX and PPTX.';

/** First bytes, as windows-1252 shows them. */
const UNREADABLE: [start: RegExp, reason: string][] = [
  [/^\t\p{Cc}{2}\0\p{Cc}{3}\0/u, 'This is a sheet of Excel 4 or earlier. Save it as .xlsx.'],
  [
    /^(GIF8[79]a|RIFF[^]{4}WEBP|[^]{4}ftyp(hei[cx]|avif))/,
    'This kind of picture cannot be read. Save it as PNG or JPEG.',
  ],
  [/^\{\\rtf/, 'This is an RTF file. Save it as .docx.'],
];

const MIME_HEAD = /^([\w-]+:.*[\r\n]+([ \t].*[\r\n]+)*)*?content-type:\s*multipart\//i;
/** Excel's 2003 XML, and OpenDocument's flat form. */
const XML_WORKBOOK =
  /<(\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet|<office:document\s[^>]*opendocument\.spreadsheet/;
const JSON_START = /^\s*(\{\s*["}]|\[\s*([{["\]]|-?[\d.]+\s*(,|\]\s*$)))/;

export function unsupported(reason: string): Refusal {
  return new Refusal('unsupported_document', reason);
}

function kindByMagic(start: string): FileKind | undefined {
  if (start.startsWith('PK\x03\x04') || start.startsWith('PK\x05\x06')) return 'zip';
  if (start.startsWith('\x1f‹')) return 'gzip';
  if (start.startsWith('ÐÏ\x11à¡±')) return 'xls';
  if (MIME_HEAD.test(start)) return 'mhtml';
  // Servers sometimes print a few bytes ahead of a PDF, but a page that speaks of one is a page.
  if (/^[^<{]{0,1024}%PDF-/.test(start)) return 'pdf';
  const unreadable = UNREADABLE.find(([magic]) => magic.test(start));
  if (unreadable) throw unsupported(unreadable[1]);
  return undefined;
}

function kindOfMarkup(text: string, type: string): 'html' | 'xml' | undefined {
  const tags = text.replace(/<!--[^]*?(-->|$)/g, '');
  const root = /<([\p{L}_][^\s/>]*)/u.exec(tags)?.[1]!.toLowerCase() ?? '';
  const declared = /^\s*<\?xml\s+version/.test(text);
  const isHtmlName = html.getTagID(root) !== html.TAG_ID.UNKNOWN;
  if (/csv|tab-separated/.test(type) && !/^\s*</.test(text)) return undefined;
  // Feeds are often sent as text/html, and the HTML parser would lose their links without a word.
  if (type.includes('html')) return declared && root && !isHtmlName ? 'xml' : 'html';
  if (root === 'html' || /<!doctype\s+html/i.test(tags)) return 'html';
  if (/[/+]xml$/.test(type) || declared || /^\s*<!DOCTYPE\s+\S+\s+(SYSTEM|\[)/.test(tags)) return 'xml';
  if (/^\s*</.test(text)) return isHtmlName || !root ? 'html' : 'xml';
  return isHtmlName ? 'html' : undefined;
}

/** By the first bytes, else by `expected`, else by the media type, else by the content. */
export function sniffKind(bytes: Uint8Array, mimeType = '', expected?: 'html' | 'xml'): FileKind {
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const magic = imageTypeOf(sample) ?? kindByMagic(new TextDecoder('windows-1252').decode(sample));
  if (magic) return magic;
  const text = new TextDecoder(getBOMEncoding(sample) ?? 'utf-8').decode(sample);
  if (bytes.length <= SAMPLE_BYTES && isBlank(text))
    throw new Refusal('empty_document', 'The document is empty. Save or download it again.');
  if (text.slice(0, 1024).includes('\0'))
    throw unsupported(`This is a binary file, or UTF-16 text without a byte-order mark. ${READABLE}`);

  const type = mimeType.split(';', 1)[0]!.trim().toLowerCase();
  const isJson = JSON_START.test(text);
  if (isJson && /"snapshotVersion"\s*:|"nodes"\s*:\s*\[\s*\[\s*"/.test(text)) return 'snapshot';
  if (!expected && XML_WORKBOOK.test(text)) return 'xml-workbook';
  const kind = isJson ? 'json' : (expected ?? kindOfMarkup(isBlank(text) ? '<' : text, type));
  if (
    /pdf$|officedocument|opendocument/.test(type) ||
    (/csv|tab-separated|json/.test(type) && /<html|<!doctype html/i.test(text) && kind === 'html')
  ) {
    const named = type.endsWith('pdf')
      ? 'a PDF'
      : type.includes('document')
        ? 'an Office file'
        : 'a data file';
    const found =
      kind === 'html' ? 'a web page. If the file is behind a login, sign in and' : 'something else. Please';
    throw new Refusal('wrong_document', `This should be ${named}, but it is ${found} download it again.`);
  }
  if (kind) return kind;
  if (type.includes('json')) return 'json';
  // Without a name that says so, it takes two lines with a separator to tell a table from a message.
  if (
    /csv|tab-separated|ms-excel/.test(type) ||
    text.split(/[\r\n]/).filter((line) => /[,;|\t]/.test(line)).length > 1
  )
    return 'csv';
  throw unsupported(`This is plain text without columns. ${READABLE}`);
}
