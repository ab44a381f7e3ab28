import type { ReadLine } from './readers.ts';

export type Canvases = Pick<Recogniser, 'createCanvas' | 'decodeImage'>;

/** What a host supplies so that scans and pictures can be read. */
export interface Recogniser {
  readLine: ReadLine;
  createCanvas(this: void, width: number, height: number): OffscreenCanvas;
  /** A PNG or JPEG, turned as its Exif data says. */
  decodeImage(this: void, bytes: Uint8Array): Promise<ImageBitmap>;
  /** Is told of each page before it is recognised. */
  onPage?(this: void, progress: RecognitionProgress): void;
}

export interface RecognitionProgress {
  page: number;
  pages: number;
}
