// A saved PDF or picture file, as pages that can be drawn.
import { BROWSER_CANVASES } from '../../engine/documents/image/canvases.ts';
import { imageTypeOf } from '../../engine/documents/image/type.ts';
import type { ImageType } from '../../engine/tree/snapshot.ts';
import { type DrawnPage, drawPage, loadPdf } from './pdf-drawing.ts';

export interface PagedFile {
  noun: 'PDF' | 'picture';
  count: number;
  draw(number: number): Promise<DrawnPage>;
  close(): void;
}

async function openImage(bytes: Uint8Array, type: ImageType): Promise<PagedFile> {
  const { imagePages } = await import('../../engine/documents/image/decode.ts');
  const pages = imagePages(bytes, type, BROWSER_CANVASES);
  return {
    noun: 'picture',
    count: pages.length,
    async draw(number) {
      const { canvas: decoded, aspect } = await pages[number - 1]!();
      const { width, height } = decoded;
      const canvas = Object.assign(document.createElement('canvas'), { width, height: height * aspect });
      canvas.getContext('2d')!.drawImage(decoded, 0, 0, canvas.width, canvas.height);
      return { canvas, width, height, isImage: true };
    },
    close() {},
  };
}

export async function openPagedFile(file: Blob, password: string | undefined): Promise<PagedFile> {
  const data = await file.arrayBuffer();
  const imageType = imageTypeOf(new Uint8Array(data));
  if (imageType) return openImage(new Uint8Array(data), imageType);
  const task = loadPdf(data, password);
  const close = (): void => void task.destroy();
  const pdf = await task.promise.catch((error: unknown) => {
    close();
    throw error;
  });
  return { noun: 'PDF', count: pdf.numPages, draw: (number) => drawPage(pdf, number), close };
}
