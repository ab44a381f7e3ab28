import type { Canvases } from '../pdf/ocr/recogniser.ts';

export const BROWSER_CANVASES: Canvases = {
  createCanvas: (width, height) => new OffscreenCanvas(width, height),
  decodeImage: (bytes) => createImageBitmap(new Blob([bytes as BufferSource])),
};
