// pdf.js as a painter. It has a Worker of its own here, so that a heavy page does not hold up the panel.
import {
  getDocument,
  GlobalWorkerOptions,
  VerbosityLevel,
  type PDFDocumentLoadingTask,
  type PDFDocumentProxy,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
// oxlint-disable-next-line import/default -- only the address of the built file
import workerAddress from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';

GlobalWorkerOptions.workerSrc = workerAddress;

/** Sharp at the size at which a page is shown in a full tab. */
const PIXELS_PER_POINT = 2;
const MAX_PIXELS = 12_000_000;

export interface DrawnPage {
  canvas: HTMLCanvasElement;
  /** In points, as the page is shown, and so turned as the boxes of evidence are. */
  width: number;
  height: number;
  /** Its size and its boxes are then in pixels, from the top left. */
  isImage?: true;
}

export function loadPdf(data: ArrayBuffer, password: string | undefined): PDFDocumentLoadingTask {
  const assets = `${location.origin}/pdfjs`;
  return getDocument({
    data,
    password,
    cMapUrl: `${assets}/cmaps/`,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    wasmUrl: `${assets}/wasm/`,
    useWorkerFetch: true,
    useWasm: false,
    verbosity: VerbosityLevel.ERRORS,
  });
}

export async function drawPage(pdf: PDFDocumentProxy, number: number): Promise<DrawnPage> {
  const page = await pdf.getPage(number);
  const { width, height } = page.getViewport({ scale: 1 });
  const scale = Math.min(PIXELS_PER_POINT * devicePixelRatio, Math.sqrt(MAX_PIXELS / (width * height)));
  const viewport = page.getViewport({ scale });
  const canvas = document.createElement('canvas');
  [canvas.width, canvas.height] = [Math.round(viewport.width), Math.round(viewport.height)];
  await page.render({ canvas, viewport }).promise;
  page.cleanup();
  return { canvas, width, height };
}
