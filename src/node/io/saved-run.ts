/**
 * Reads the JSON of a run for comparing. Nine tenths of it are evidence, of which a comparison cites little. So a large
 * file is read one fact at a time, and a fact keeps only its value and its place in the file.
 */
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { ComparedRun } from '../../engine/diff/diff.ts';
import { readOutcome } from '../../engine/diff/outcomes.ts';
import type { Evidence, Fact } from '../../engine/plan/batch.ts';
import { CheckedFacts, readFact, readFactValue } from '../../engine/run/read.ts';
import { inFile, readJsonFile } from './files.ts';
import { parseJsonBytes, parseUtf8Json } from './json-bytes.ts';
import { withoutFacts } from './fact-scanner.ts';

const LARGE_BYTES = 20_000_000;

interface PlacedFact extends Fact {
  start: number;
  length: number;
}

/** Each overwrites the one before. */
function* chunksOf(file: number, size: number): Generator<Buffer> {
  const chunk = Buffer.allocUnsafe(size);
  for (;;) {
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

/** Facts mostly repeat what the one before has, and then share it. */
const same = <T>(earlier: T | undefined, value: T): T =>
  isDeepStrictEqual(earlier, value) ? earlier! : value;

const NO_EVIDENCE: Evidence[] = [];

function readLarge(path: string, chunkBytes: number): ComparedRun {
  const lists = new Map<number | undefined, CheckedFacts>();
  const keep = (bytes: Uint8Array, start: number, batch: number | undefined): void => {
    const { facts } = lists.get(batch) ?? lists.set(batch, new CheckedFacts()).get(batch)!;
    const place = batch === undefined ? ['facts', facts.length] : ['batches', batch, 'facts', facts.length];
    const { field, value, groupKey, currency, operations, evidence } = readFactValue(
      parseUtf8Json(bytes),
      place,
    );
    const { url, sourceId } = evidence;
    const last = facts.at(-1);
    const isOfLast = last?.evidence.url === url && last.evidence.sourceId === sourceId;
    const fact: PlacedFact = {
      field: last?.field === field ? last.field : field,
      value,
      groupKey,
      // Where it came from is still checked against its batch.
      evidence: isOfLast ? last.evidence : { url, sourceId, observedAt: '', wording: '' },
      evidences: NO_EVIDENCE,
      start,
      length: bytes.length,
    };
    // Most facts have neither, and a key takes room even without a value.
    facts.push(
      currency || operations
        ? Object.assign(fact, { currency, operations: same(last?.operations, operations) })
        : fact,
    );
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
    return readFact(parseUtf8Json(bytes)).evidences;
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
