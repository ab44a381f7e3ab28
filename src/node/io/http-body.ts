// Reads an answer's body. `fetch` unpacks what it can of a stream that was cut off, and part of a page would then
// pass for the whole. Here a cut is an error, and the request is made again.
import { promisify } from 'node:util';
import { brotliDecompress, inflateRaw, unzip } from 'node:zlib';
import { checkLimit, LIMITS, overLimit } from '../../engine/limits.ts';

const BOUNDED = { maxOutputLength: LIMITS.documentBytes };

const hasZlibHeader = (bytes: Buffer): boolean =>
  bytes.length > 1 && (bytes[0]! & 0x0f) === 8 && bytes.readUInt16BE() % 31 === 0;

async function unpack(bytes: Buffer, coding: string): Promise<Buffer> {
  if (coding === 'br') return promisify(brotliDecompress)(bytes, BOUNDED);
  // Some servers send "deflate" without the zlib wrapping that the name stands for.
  if (coding === 'deflate' && !hasZlibHeader(bytes)) return promisify(inflateRaw)(bytes, BOUNDED);
  return /^(x-gzip|gzip|deflate)$/.test(coding) ? promisify(unzip)(bytes, BOUNDED) : bytes;
}

function explain(error: NodeJS.ErrnoException): never {
  if (error.code === 'ERR_BUFFER_TOO_LARGE') throw overLimit('documentBytes');
  throw new Error('The answer was cut off or damaged on its way.', { cause: error });
}

/** `length` and `codings` are the Content-Length and Content-Encoding headers. */
export async function bodyOf(
  stream: AsyncIterable<Buffer>,
  length: string | undefined,
  codings: string,
): Promise<Uint8Array> {
  checkLimit('documentBytes', Number(length ?? 0));
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    checkLimit('documentBytes', (size += chunk.length));
    chunks.push(chunk);
  }
  let bytes: Buffer = Buffer.concat(chunks);
  for (const coding of codings.toLowerCase().split(',').reverse())
    if (bytes.length) bytes = await unpack(bytes, coding.trim()).catch(explain);
  return bytes;
}
