// Text recognition in Node. Its libraries are loaded when the first scan is met.
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { lineReader } from '../../engine/documents/pdf/ocr/readers.ts';
import type { Recogniser } from '../../engine/documents/pdf/ocr/recogniser.ts';

const require = createRequire(import.meta.url);
const canvases = (): typeof import('@napi-rs/canvas') => require('@napi-rs/canvas');

export const recogniser: Recogniser = {
  readLine: lineReader(availableParallelism(), (language) => ({
    langPath: join(dirname(require.resolve(`@tesseract.js-data/${language}/package.json`)), '4.0.0_best_int'),
  })),
  // The library follows the browser's interfaces, under types of its own.
  createCanvas: (width, height) => canvases().createCanvas(width, height) as unknown as OffscreenCanvas,
  decodeImage: async (bytes) => (await canvases().loadImage(bytes)) as unknown as ImageBitmap,
};
