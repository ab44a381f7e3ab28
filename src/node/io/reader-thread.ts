// The thread that reads PDFs. pdf.js replaces built-in methods and takes over the console wherever it is loaded.
import { parentPort } from 'node:worker_threads';
import { readDocument, type DocumentInput } from '../../engine/documents/open.ts';
import { Refusal } from '../../engine/refusal.ts';
import { openingDeadline } from './deadline.ts';
import { pdfAssets } from './pdf-assets.ts';
import type { ReaderAnswer } from './reader.ts';

async function answer(input: DocumentInput): Promise<ReaderAnswer> {
  try {
    return { snapshot: await readDocument({ ...input, pdfAssets }, openingDeadline()) };
  } catch (error) {
    // A message keeps neither the class of an error nor its own properties.
    return error instanceof Refusal
      ? { refusal: [error.code, error.reason, error.place, error.nextStep] }
      : { error };
  }
}

parentPort!.on(
  'message',
  (input: DocumentInput) => void answer(input).then((each) => parentPort!.postMessage(each)),
);
