import { labelToName, TextDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { Refusal } from '../refusal.ts';

export interface EncodingHints {
  /** The user's word, which only a byte-order mark outranks. */
  encoding?: string;
  /** The Content-Type header. */
  mimeType?: string;
  /** Set for HTML and XML, which may declare their own encoding. */
  markup?: boolean;
}

const HEADER_CHARSET = /;\s*charset\s*=\s*["']?([^\s;"']+)/i;
const XML_DECLARATION = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)/;
const HEAD_PARTS = /<!--[^]*?(?:-->|$)|<script[^]*?(?:<\/script|$)|(<body|<meta\s[^<>]*charset)/gi;
const LONGEST_HEAD = 500_000;

function known(label: string): string {
  if (!['replacement', null].includes(labelToName(label))) return label;
  throw new Refusal('bad_encoding', `"${label}" is not a known encoding. Save the file as UTF-8.`);
}

function declaredEncoding(bytes: Uint8Array): string {
  const head = new TextDecoder('latin1').decode(bytes.subarray(0, LONGEST_HEAD));
  const label = XML_DECLARATION.exec(head)?.[1];
  // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
  if (label !== undefined) return /^utf-?16/i.test(label) ? 'UTF-8' : known(label);
  // The sniffer looks at 1,024 bytes, but browsers honour a `<meta>` anywhere in the head.
  for (const { index, 1: tag } of head.matchAll(HEAD_PARTS))
    if (tag) return sniffEncoding(bytes.subarray(index), { defaultEncoding: 'UTF-8' });
  return 'UTF-8';
}

/** Bytes to text, by the byte-order mark, else the user, else the header, else the document, else UTF-8. */
export function decodeText(
  bytes: Uint8Array,
  { encoding, mimeType = '', markup }: EncodingHints = {},
): string {
  const label = encoding === undefined ? HEADER_CHARSET.exec(mimeType)?.[1] : known(encoding);
  const name =
    sniffEncoding(bytes, { xml: true, transportLayerEncodingLabel: label, defaultEncoding: '' }) ||
    (markup ? declaredEncoding(bytes) : 'UTF-8');
  try {
    return new TextDecoder(name, { fatal: labelToName(name) === 'UTF-8' }).decode(bytes);
  } catch {
    throw new Refusal('bad_encoding', `The text is not valid ${name}. Save it as UTF-8.`);
  }
}
