import { TextDecoder } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { Refusal } from '../refusal.ts';

/** Bytes to text, by the byte-order mark, else `label` (a header or the user), else the document, else UTF-8. */
export function decodeText(bytes: Uint8Array, label?: string): string {
  const encoding = sniffEncoding(bytes, { transportLayerEncodingLabel: label, defaultEncoding: 'UTF-8' });
  try {
    return new TextDecoder(encoding, { fatal: encoding === 'UTF-8' }).decode(bytes);
  } catch {
    throw new Refusal(
      'bad_encoding',
      `The text is not valid ${encoding}. Save it as UTF-8, or name its encoding, as in --encoding windows-1252.`,
    );
  }
}
