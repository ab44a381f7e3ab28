/**
 * Reads the JSON of a run for comparing. Nine tenths of it are evidence, of which a comparison cites little. So a large
 * file is read one fact at a time, and a fact keeps only its value and its place in the file.
 */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { ComparedRun } from '../../engine/diff/diff.ts';
import { readOutcome } from '../../engine/diff/outcomes.ts';
import type { Evidence, Fact } from '../../engine/plan/batch.ts';
import { CheckedFacts, readFact } from '../../engine/run/read.ts';
import { inFile, readJsonFile } from './files.ts';
import { parseJsonBytes } from './json-bytes.ts';
import { withoutFacts } from './fact-scanner.ts';

const LARGE_BYTES = 20_000_000;

interface PlacedFact extends Fact {
  start: number;
  length: number;
}

function* chunksOf(file: number, size: number): Generator<Buffer> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(size);
    const length = readSync(file, chunk);
    if (!length) return;
    yield chunk.subarray(0, length);
  }
}

function withFile<T>(path: string, use: (file: number) => T): T {
  const file = openSync(path, 'r');
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Equal values become one object. */
function sharing(): <T>(value: T) => T {
  const known = new Map<string, unknown>();
  return <T>(value: T): T => {
    const key = JSON.stringify(value);
    return (known.get(key) ?? known.set(key, value).get(key)) as T;
  };
}

function readLarge(path: string, chunkBytes: number): ComparedRun {
  const shared = sharing();
  const lists = new Map<number | undefined, CheckedFacts>();
  const keep = (bytes: Uint8Array, start: number, batch: number | undefined): void => {
    const { facts } = lists.get(batch) ?? lists.set(batch, new CheckedFacts()).get(batch)!;
    const place = [...(batch === undefined ? [] : ['batches', batch]), 'facts', facts.length];
    const { field, value, groupKey, currency, operations, evidence, evidences } = readFact(
      parseJsonBytes(bytes),
      place,
    );
    // Where the evidence came from is still checked against its batch.
    const origins = shared(
      [evidence, ...evidences].map(({ url, observedAt, sourceId }) => ({
        url,
        observedAt,
        sourceId,
        wording: '',
      })),
    );
    const fact: PlacedFact = {
      field: shared(field),
      value,
      groupKey,
      currency,
      operations: operations && shared(operations),
      evidence: origins[0]!,
      evidences: origins,
      start,
      length: bytes.length,
    };
    facts.push(fact);
  };
  const json = parseJsonBytes(withFile(path, (file) => withoutFacts(chunksOf(file, chunkBytes), keep)));
  for (const [batch, checkedFacts] of lists)
    Object.assign(batch === undefined ? json! : (json as { batches: object[] }).batches[batch]!, {
      checkedFacts,
    });

  function evidencesOf(fact: Fact | PlacedFact): Evidence[] {
    if (!('start' in fact)) return fact.evidences;
    const bytes = Buffer.alloc(fact.length);
    withFile(path, (file) => readSync(file, bytes, { position: fact.start }));
    return readFact(parseJsonBytes(bytes), []).evidences;
  }
  return { ...readOutcome(json), evidencesOf };
}

export async function readSavedRun(
  path: string,
  largeBytes = LARGE_BYTES,
  chunkBytes = 1 << 20,
): Promise<ComparedRun> {
  // A pipe, which cannot be read twice, has no size.
  const { size } = await inFile(path, () => statSync(path));
  return size > largeBytes
    ? inFile(path, () => readLarge(path, chunkBytes))
    : readJsonFile(path, readOutcome);
}
