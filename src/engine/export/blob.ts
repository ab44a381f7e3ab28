// An export can be longer than the longest string that JavaScript allows, so writers yield it in pieces.

const CHUNK_LENGTH = 1 << 18;

/** Joins small pieces into chunks. No piece is split, and so no surrogate pair. */
export function* chunksOf(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

export function blobOf(pieces: Iterable<string>, type: string): Blob {
  // A blob for each chunk moves its text off the heap at once.
  const parts = Array.from(chunksOf(pieces), (chunk) => new Blob([chunk]));
  return new Blob(parts, { type });
}
