// The thread that reads PDFs and pictures. pdf.js replaces built-in methods and takes over the console wherever it is loaded.
import { parentPort } from 'node:worker_threads';
import { readDocument, type DocumentInput } from '../../engine/documents/open.ts';
import type { RecognitionProgress } from '../../engine/documents/pdf/ocr/recogniser.ts';
import { Refusal } from '../../engine/refusal.ts';
import { openingDeadline } from './deadline.ts';
import { pdfAssets } from './pdf-assets.ts';
import { recogniser } from './recogniser.ts';
import type { ReaderAnswer, ReaderMessage } from './reader.ts';

async function answer(input: DocumentInput): Promise<ReaderAnswer> {
  try {
    let deadline = openingDeadline();
    // The time that a scan takes grows with its pages, so each has the limit to itself.
    const onPage = (progress: RecognitionProgress): void => {
      deadline = openingDeadline();
      parentPort!.postMessage({ progress } satisfies ReaderMessage);
    };
    const means = { pdfAssets, recogniser: { ...recogniser, onPage } };
    return { snapshot: await readDocument({ ...input, ...means }, (work) => deadline(work)) };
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
