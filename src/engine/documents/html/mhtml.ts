/**
 * A page that was saved as one file (RFC 2557). Mail libraries do not serve here: they join the HTML of all frames,
 * drop each part's address, and decode the text without looking at its `<meta>`.
 */
import { fromBase64 } from '@exodus/bytes/base64.js';
import { latin1fromString, latin1toString } from '@exodus/bytes/single-byte.js';
import type { Watchdog } from '../../limits.ts';
import type { Snapshot } from '../../tree/snapshot.ts';
import { decodeDocument } from '../decode.ts';
import { unsupported } from '../sniff.ts';
import { damagedArchive } from '../unpack.ts';
import { obeyStyles } from './hiding.ts';
import { readHtml } from './read.ts';

interface Part {
  /** By name in lower case. */
  headers: Map<string, string>;
  /** One character a byte. */
  body: string;
}

function partOf(text: string): Part {
  const blank = /\r?\n[ \t]*\r?\n/.exec(text);
  const head = text.slice(0, blank?.index).replace(/\r?\n[ \t]+/g, ' ');
  return {
    headers: new Map(
      Array.from(head.matchAll(/^([\w-]+):(.*)/gm), ([, name, value]) => [
        name!.toLowerCase(),
        value!.trim(),
      ]),
    ),
    body: blank ? text.slice(blank.index + blank[0].length) : '',
  };
}

function bytesOf({ headers, body }: Part): Uint8Array {
  const encoding = headers.get('content-transfer-encoding')?.toLowerCase();
  if (encoding === 'quoted-printable')
    return latin1fromString(
      body.replace(/=(?:[ \t]*(?:\r?\n|\r?$)|([\da-f]{2}))/gi, (_, code?: string) =>
        code ? String.fromCharCode(Number.parseInt(code, 16)) : '',
      ),
    );
  try {
    return encoding === 'base64' ? fromBase64(body.replace(/\s/g, '')) : latin1fromString(body);
  } catch {
    throw damagedArchive('a part is not valid Base64');
  }
}

function partsOf(bytes: Uint8Array): Part[] {
  const { headers, body } = partOf(latin1toString(bytes));
  const boundary = /boundary\s*=\s*(?:"([^"]+)"|([^\s;]+))/i.exec(headers.get('content-type') ?? '');
  const pieces = boundary ? `\n${body}`.split(`\n--${boundary[1] ?? boundary[2]}`) : [];
  if (!pieces.at(-1)?.startsWith('--')) throw damagedArchive('its last part does not end');
  return pieces.slice(1, -1).map(partOf);
}

export function readMhtml(
  bytes: Uint8Array,
  { url, encoding }: { url: string; encoding?: string },
  watched: Watchdog,
): Promise<Snapshot> {
  const byAddress = new Map<string | undefined, Part>();
  const { read, base } = watched(() => {
    const parts = partsOf(bytes);
    const page = parts.find(({ headers }) =>
      /^(text\/html|application\/xhtml)/i.test(headers.get('content-type') ?? ''),
    );
    if (!page)
      throw unsupported('This message or archive holds no web page. Save its attachments, and open those.');
    for (const part of parts) byAddress.set(part.headers.get('content-location'), part);
    const mimeType = page.headers.get('content-type');
    const { text, hasStrayBytes } = decodeDocument(bytesOf(page), { encoding, mimeType, markup: true });
    // The file knows where it was saved from, which its relative links need.
    const location = page.headers.get('content-location') ?? '';
    const isWebAddress = /^https?:/.test(location) && URL.canParse(location);
    const snapshot = readHtml(text, isWebAddress && url.startsWith('file:') ? location : url);
    return {
      read: hasStrayBytes ? { ...snapshot, hasStrayBytes } : snapshot,
      base: URL.canParse(location) ? location : url,
    };
  });
  const load = (address: string): Promise<Uint8Array | undefined> => {
    const part = byAddress.get(address);
    return Promise.resolve(part && bytesOf(part));
  };
  return obeyStyles(read, watched, { base, load });
}
