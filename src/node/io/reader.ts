// Reads a document in Node, and leaves the globals of the calling program as they are.
import { EventEmitter, on } from 'node:events';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { readDocument, type DocumentInput } from '../../engine/documents/open.ts';
import type { RecognitionProgress } from '../../engine/documents/pdf/ocr/recogniser.ts';
import { sniffKind } from '../../engine/documents/sniff.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { Snapshot } from '../../engine/tree/snapshot.ts';
import { openingDeadline } from './deadline.ts';

export type ReaderAnswer =
  { snapshot: Snapshot } | { refusal: ConstructorParameters<typeof Refusal> } | { error: unknown };

export type ReaderMessage = ReaderAnswer | { progress: RecognitionProgress };

/** Tells of each page whose text is about to be recognised. */
export const recognition: EventEmitter<{ page: [RecognitionProgress] }> = new EventEmitter();

let thread: Worker | undefined;
let queue: Promise<unknown> = Promise.resolve();

function startThread(): Worker {
  // The program's own flags, such as --input-type, may not suit the thread.
  const options = { execArgv: [] };
  const root = dirname(createRequire(import.meta.url).resolve('factpin/package.json'));
  // Tests and scripts run this file as it is written, and Node 20 loads no TypeScript by itself.
  const fromSource = `import('tsx/esm/api').then(({ tsImport }) => tsImport('./reader-thread.ts', ${JSON.stringify(import.meta.url)}))`;
  const started = import.meta.url.endsWith('.ts')
    ? new Worker(fromSource, { ...options, eval: true })
    : new Worker(join(root, 'dist', 'node', 'reader-thread.js'), options);
  // The next document gets a new thread. One that is being read hears of the error itself.
  return started.on('error', () => (thread = undefined));
}

async function answerOf(reader: Worker): Promise<ReaderAnswer> {
  for await (const [message] of on(reader, 'message') as AsyncIterable<[ReaderMessage]>) {
    if (!('progress' in message)) return message;
    recognition.emit('page', message.progress);
  }
  throw new Error('The reader has ended.');
}

async function readInThread({
  bytes,
  url,
  mimeType,
  encoding,
  kind,
  password,
}: DocumentInput): Promise<Snapshot> {
  const reader = (thread ??= startThread());
  reader.ref();
  reader.postMessage({ bytes, url, mimeType, encoding, kind, password } satisfies DocumentInput);
  // An idle thread must not keep the program from ending.
  const answer = await answerOf(reader).finally(() => reader.unref());
  if ('snapshot' in answer) return answer.snapshot;
  throw 'refusal' in answer ? new Refusal(...answer.refusal) : answer.error;
}

export async function readSnapshot(input: DocumentInput): Promise<Snapshot> {
  const { bytes, mimeType, kind } = input;
  const found = sniffKind(bytes, mimeType, kind === 'html' || kind === 'xml' ? kind : undefined);
  // A packed file may hold a PDF.
  if (found !== 'pdf' && found !== 'gzip' && !found.startsWith('image/'))
    return readDocument(input, openingDeadline());
  const reading = queue.then(() => readInThread(input));
  queue = reading.catch(() => {});
  return reading;
}
