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

/** Empty if the document declares none. */
function declaredEncoding(bytes: Uint8Array): string {
  const head = new TextDecoder('latin1').decode(bytes.subarray(0, LONGEST_HEAD));
  const label = XML_DECLARATION.exec(head)?.[1];
  // A declaration that could be read a byte at a time is not in UTF-16, whatever it says.
  if (label !== undefined) return /^utf-?16/i.test(label) ? 'UTF-8' : known(label);
  // The sniffer looks at 1,024 bytes, but browsers honour a `<meta>` anywhere in the head.
  for (const { index, 1: tag } of head.matchAll(HEAD_PARTS))
    if (tag) return sniffEncoding(bytes.subarray(index), { defaultEncoding: '' });
  return '';
}

/** By the byte-order mark, else the user, else the header, else the document. Empty if none of them says. */
function encodingOf(bytes: Uint8Array, { encoding, mimeType = '', markup }: EncodingHints): string {
  const label = encoding === undefined ? HEADER_CHARSET.exec(mimeType)?.[1] : known(encoding);
  return (
    sniffEncoding(bytes, { xml: true, transportLayerEncodingLabel: label, defaultEncoding: '' }) ||
    (markup ? declaredEncoding(bytes) : '')
  );
}

export interface DecodedText {
  text: string;
  /** Some bytes were not valid in the declared encoding. Each stands in the text as U+FFFD. */
  hasStrayBytes: boolean;
}

function notValid(encoding: string): Refusal {
  return new Refusal('bad_encoding', `The text is not valid ${encoding}. Save it as UTF-8.`);
}

/** Text that declares no encoding must be UTF-8 throughout, since a fault may mean that it is in another. */
export function decodeDocument(bytes: Uint8Array, hints: EncodingHints = {}): DecodedText {
  const declared = encodingOf(bytes, hints);
  try {
    return {
      text: new TextDecoder(declared || 'UTF-8', { fatal: true }).decode(bytes),
      hasStrayBytes: false,
    };
  } catch {
    if (!declared) throw notValid('UTF-8');
    return { text: new TextDecoder(declared).decode(bytes), hasStrayBytes: true };
  }
}

/** For text that must be right in every byte, such as a definition. */
export function decodeText(bytes: Uint8Array, hints: EncodingHints = {}): string {
  const { text, hasStrayBytes } = decodeDocument(bytes, hints);
  if (hasStrayBytes) throw notValid(encodingOf(bytes, hints));
  return text;
}
