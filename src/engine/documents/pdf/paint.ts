/** Draws parts of a PDF's pages as pictures, for text recognition. */
import type { PDFDocumentLoadingTask } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { LIMITS } from '../../limits.ts';
import { greyOf, MAX_PAGE_PIXELS, type Picture, PIXELS_PER_POINT } from './ocr/picture.ts';
import type { Recogniser } from './ocr/recogniser.ts';
import { heightOf, type Matrix, type Rect, widthOf } from './text/geometry.ts';

export interface Painted {
  picture: Picture;
  /** From its pixels to the points of the page. */
  toPage: Matrix;
}

interface Surface {
  canvas: OffscreenCanvas;
  context: OffscreenCanvasRenderingContext2D | null;
}

/** The options with which pdf.js draws where there is no `document`. */
export function paintingOptions({ createCanvas }: Recogniser): object {
  class CanvasFactory {
    create(width: number, height: number): Surface {
      const canvas = createCanvas(width, height);
      return { canvas, context: canvas.getContext('2d', { willReadFrequently: true }) };
    }
    getNoAlphaContext = (canvas: OffscreenCanvas): Surface['context'] =>
      canvas.getContext('2d', { alpha: false, willReadFrequently: true });
    reset = ({ canvas }: Surface, width: number, height: number): unknown =>
      Object.assign(canvas, { width, height });
    destroy = (surface: Surface): unknown => this.reset(surface, 1, 1);
  }
  // Filters only adjust colours, and are made of SVG elements.
  const none = (): string => 'none';
  class FilterFactory {
    addFilter = none;
    addHCMFilter = none;
    addAlphaFilter = none;
    addLuminosityFilter = none;
    addKnockoutFilter = none;
    destroy = none;
  }
  return { CanvasFactory, FilterFactory, maxImageSize: LIMITS.picturePixels };
}

export async function paint(
  task: PDFDocumentLoadingTask,
  number: number,
  part: Rect,
  { createCanvas }: Recogniser,
): Promise<Painted> {
  const page = await (await task.promise).getPage(number);
  const scale = Math.min(PIXELS_PER_POINT, Math.sqrt(MAX_PAGE_PIXELS / (widthOf(part) * heightOf(part))));
  const [width, height] = [Math.round(widthOf(part) * scale), Math.round(heightOf(part) * scale)];
  const viewport = page.getViewport({ scale, offsetX: -part.left * scale, offsetY: -part.top * scale });
  const canvas = createCanvas(width, height);
  // For the screen, pdf.js would wait for animation frames.
  await page.render({ canvas: canvas as never, viewport, intent: 'print' }).promise;
  page.cleanup();
  const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height);
  return { picture: greyOf(data, width, height), toPage: [1 / scale, 0, 0, 1 / scale, part.left, part.top] };
}
