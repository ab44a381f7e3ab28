import { hexDigest } from '#sha256';
import { bytesToHex } from '@noble/hashes/utils.js';

/** Lower-case hex SHA-256; text is hashed as UTF-8. */
export function sha256(content: string | Uint8Array): string {
  return hexDigest(content);
}

/** Native, and so many times faster than `sha256` on a large file. */
export async function hashOf(bytes: Uint8Array): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)));
}

/** UTF-8 byte order is code point order, which differs from JavaScript's for astral characters. */
function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** The spelling that hashes are taken over; see "Hashes" in docs/reference/other-formats.md. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (value === null || typeof value !== 'object') {
    return JSON.stringify(value ?? null).replace(
      /[\u2028\u2029]/g,
      (mark) => `\\u${mark.charCodeAt(0).toString(16)}`,
    );
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  if (members.every(([key], index) => key === String(index)))
    return canonicalJson(members.map(([, item]) => item));
  members.sort(([a], [b]) => byCodePoint(a, b));
  return `{${members.map(([key, member]) => `${canonicalJson(key)}:${canonicalJson(member)}`).join(',')}}`;
}
