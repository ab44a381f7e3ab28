// Reads a PNG, JPEG or TIFF as the scanned PDF that it might as well be, so that one definition serves for both.
import type { Watchdog } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import type { ImageType, Snapshot } from '../../tree/snapshot.ts';
import { greyOf, warped } from '../pdf/ocr/picture.ts';
import { recognise } from '../pdf/ocr/recognise.ts';
import type { Recogniser } from '../pdf/ocr/recogniser.ts';
import { Pages } from '../pdf/pages.ts';
import type { Matrix } from '../pdf/text/geometry.ts';
import { PdfWriter } from '../pdf/write.ts';
import { imagePages } from './decode.ts';

export async function readImage(
  bytes: Uint8Array,
  { url, imageType, recogniser }: { url: string; imageType: ImageType; recogniser: Recogniser },
  watched: Watchdog,
): Promise<Snapshot> {
  const pages = new Pages(new PdfWriter(url, imageType), watched);
  const sources = watched(() => imagePages(bytes, imageType, recogniser, watched));
  for (const [index, source] of sources.entries()) {
    recogniser.onPage?.({ page: index + 1, pages: sources.length });
    const { canvas, aspect } = await source();
    const { width, height } = canvas;
    const grey = greyOf(canvas.getContext('2d')!.getImageData(0, 0, width, height).data, width, height);
    const toPage: Matrix = [1, 0, 0, 1 / aspect, 0, 0];
    const picture = aspect === 1 ? grey : warped(grey, toPage, width, Math.round(height * aspect));
    const reading = recognise(picture, toPage, recogniser.readLine, 'text');
    await pages.add(
      reading.then((text) => ({ width, height, isScan: true, recognised: text ? [text] : [] })),
    );
  }
  const snapshot = await pages.finish();
  if (snapshot) return snapshot;
  throw new Refusal(
    'no_text',
    'No text could be recognised in this picture. Scan the page again at 300 dpi.',
  );
}
