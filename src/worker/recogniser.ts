// Text recognition in the extension, from the files that the build packages. Nothing is loaded until a scan is met.
import { BROWSER_CANVASES } from '../engine/documents/image/canvases.ts';
import { lineReader } from '../engine/documents/pdf/ocr/readers.ts';
import type { Recogniser } from '../engine/documents/pdf/ocr/recogniser.ts';

const FOLDER = `${location.origin}/ocr`;

export const recogniser: Recogniser = {
  readLine: lineReader(navigator.hardwareConcurrency, () => ({
    workerPath: `${FOLDER}/worker.min.js`,
    corePath: `${FOLDER}/tesseract-core-simd-lstm.js`,
    langPath: FOLDER,
  })),
  ...BROWSER_CANVASES,
};
