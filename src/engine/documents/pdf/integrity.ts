/** pdf.js rebuilds what it can of a cut-off or corrupted file, and the rest would pass for the whole. */
import { Inflate } from 'fflate';
import { checkLimit } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import { unpack } from '../unpack.ts';
import { viewOf } from '../bytes.ts';

/** Small pieces keep what one step unpacks small too. */
const PIECE = 16_384;
const ADLER_BASE = 65_521;
/** Pictures, embedded fonts, attachments and metadata hold none of the text. */
const HOLDS_NO_TEXT =
  /\/(?:Image|EmbeddedFile|Metadata|Length1|Type1C|CIDFontType0C|OpenType|N \d\s*\/Alternate)\b/;
const DEFLATED = /\/Filter\s*\[?\s*\/FlateDecode/;

export function damaged(cause: string, place?: string): Refusal {
  return new Refusal('bad_pdf', `The PDF is damaged (${cause}). Download it again.`, place);
}

/** The Adler-32 sum of what deflated data unpacks to, or nothing if it does not unpack. */
function checksumOf(deflated: Uint8Array): number | undefined {
  let [low, high, size] = [1, 0, 0];
  const inflate = new Inflate((chunk) => {
    checkLimit('documentBytes', (size += chunk.length));
    for (const byte of chunk) {
      low = (low + byte) % ADLER_BASE;
      high = (high + low) % ADLER_BASE;
    }
  });
  try {
    for (let start = 0; start < deflated.length; start += PIECE) {
      inflate.push(deflated.subarray(start, start + PIECE), start + PIECE >= deflated.length);
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return undefined;
  }
  return high * 0x10000 + low;
}

/** `stream` has a header of two bytes, and ends in the sum and perhaps a line end. */
function isIntact(stream: Uint8Array): boolean {
  if (stream.length < 9) return true;
  const sum = checksumOf(stream.subarray(2));
  if (sum === undefined) return false;
  const view = viewOf(stream);
  if ([4, 5, 6, 7].some((back) => [sum, 0].includes(view.getUint32(stream.length - back)))) return true;
  // Some writers leave the sum out: then the data reaches into the last four bytes.
  return checksumOf(stream.subarray(2, -4)) === undefined;
}

/** Each further layer of packing hides another factor of 1,000 from the check above. */
function checkInnerLayers(stream: Uint8Array, dictionary: string): void {
  const layers = /(?:\/FlateDecode\s*){2,}/.exec(dictionary)?.[0].match(/\//g) ?? [];
  layers.reduce((packed) => unpack(packed.subarray(2), 'deflate'), stream);
}

export function checkIntegrity(bytes: Uint8Array): void {
  // One character for each byte, so that positions in the text are positions in the file.
  const text = new TextDecoder('latin1').decode(bytes);
  if (!text.slice(0, 1024).includes('%PDF-')) {
    throw new Refusal('bad_pdf', 'This is not a PDF file. If it is behind a login, sign in and try again.');
  }
  // Servers append padding or a whole web page to some downloads, so the end mark need not come last.
  const end = text.lastIndexOf('%%EOF');
  if (end < 0 || /\d \d+ obj\b/.test(text.slice(end))) throw damaged('its end is cut off');
  if (/\/Encrypt\s*(?:\d|<<)/.test(text)) return;
  const starts = />>\s*stream\r?\n/g;
  for (let from = 0, match = starts.exec(text); match; match = starts.exec(text)) {
    const before = text.slice(from, match.index);
    const dictionary = before.slice(before.lastIndexOf(' obj') + 1);
    const stop = text.indexOf('endstream', starts.lastIndex);
    const matters = DEFLATED.test(dictionary) && !HOLDS_NO_TEXT.test(dictionary);
    const framed = stop >= 0 && /\d\s+\d+\s+obj\b/.test(before) && dictionary.includes('/Length');
    if (!framed || (matters && !isIntact(bytes.subarray(starts.lastIndex, stop)))) {
      throw damaged('part of its content is corrupted', `byte ${starts.lastIndex}`);
    }
    if (matters) checkInnerLayers(bytes.subarray(starts.lastIndex, stop), dictionary);
    from = starts.lastIndex = stop;
  }
}
