// The pages of a picture file as canvases, for recognising them and for showing them.
import { unwatched, type Watchdog } from '../../limits.ts';
import { messageOf, Refusal } from '../../refusal.ts';
import type { ImageType } from '../../tree/snapshot.ts';
import type { Canvases } from '../pdf/ocr/recogniser.ts';
import { checkJpeg, checkPng, damagedImage } from './integrity.ts';
import { tiffPages } from './tiff.ts';

export interface ImagePage {
  canvas: OffscreenCanvas;
  /** The height of a pixel in its widths. */
  aspect: number;
}

function refuse(error: unknown): never {
  throw error instanceof Refusal ? error : damagedImage(messageOf(error));
}

/** Each page is decoded when it is called for. */
export function imagePages(
  bytes: Uint8Array,
  type: ImageType,
  { createCanvas, decodeImage }: Canvases,
  watched: Watchdog = unwatched,
): (() => Promise<ImagePage>)[] {
  const only = async (): Promise<ImagePage> => {
    (type === 'image/png' ? checkPng : checkJpeg)(bytes);
    const image = await decodeImage(bytes);
    const canvas = createCanvas(image.width, image.height);
    canvas.getContext('2d', { willReadFrequently: true })!.drawImage(image, 0, 0);
    return { canvas, aspect: 1 };
  };
  const pages =
    type === 'image/tiff'
      ? tiffPages(bytes).map(({ width, height, aspect, decode }) => async () => {
          const canvas = createCanvas(width, height);
          const context = canvas.getContext('2d', { willReadFrequently: true })!;
          const pixels = context.createImageData(width, height);
          pixels.data.set(watched(decode));
          context.putImageData(pixels, 0, 0);
          return { canvas, aspect };
        })
      : [only];
  return pages.map((page) => () => page().catch(refuse));
}
