/** Opens a PDF and hands over what is drawn on each page, or refuses the file with its cause. */
import type { PDFDocumentLoadingTask, PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { checkLimit, unwatched, type Watchdog } from '../../limits.ts';
import { messageOf, Refusal } from '../../refusal.ts';
import { type Drawing, interpret } from './text/drawing.ts';
import { checkIntegrity, damaged } from './integrity.ts';
import { overrunOf } from './overrun.ts';
import type { Recogniser } from './ocr/recogniser.ts';
import { paint, type Painted, paintingOptions } from './paint.ts';
import type { Rect } from './text/geometry.ts';
import { type PdfJs, withPdfJs } from './pdfjs.ts';

export interface PdfAssets {
  /** Where pdf.js's `cmaps/` folder is, ending in a slash: an address in a browser, a path in Node. */
  cmaps: string;
  /** The address of its `wasm/` folder, which has the decoders of scanned pictures. */
  decoders: string;
}

export interface OpenOptions {
  password?: string;
  assets?: PdfAssets;
  /** Is given the reading piece by piece, since pdf.js works in many turns. */
  watched?: Watchdog;
  /** Without it, scanned pages are not read. */
  recogniser?: Recogniser;
}

/** The warnings after which text is missing. Others are about looks, or about damage that was repaired. */
const CONTENT_LOST =
  /ignoring (errors|XObject|sub-stream)|Error during font loading|Invalid stream|Empty "FlateDecode"/;

/** After these, a drawn page lacks a picture or a part of one. */
const PICTURE_LOST = /Unable to decode image|Image exceeded|Dependent image|ignoring (errors|XObject)/;

/** After these, a page with nothing on it has more likely lost its content than been left blank. */
const REPAIRED = /Indexing all PDF objects|Unknown command|XRef|not supported/;

const isBare = ({ glyphs, pictures, strokes, fills, figures }: Drawing): boolean =>
  [glyphs, pictures, strokes, fills, figures].every(({ length }) => length === 0);

function refusalFor(error: unknown, password: string | undefined): Refusal {
  if (!(error instanceof Error && error.name === 'PasswordException')) return damaged(messageOf(error));
  return password
    ? new Refusal('password_wrong', 'The password does not open this PDF. Check it and try again.')
    : new Refusal('password_needed', 'This PDF is protected. Give its password to read it.');
}

async function draw(pdfjs: PdfJs, page: PDFPageProxy, watched: Watchdog): Promise<Drawing> {
  // Annotations are drawn too, since they hold what is filled into a form.
  const operators = await Promise.race([overrunOf(pdfjs, page, watched), page.getOperatorList()]);
  const fonts = new Map<string, unknown>();
  for (const [index, operator] of operators.fnArray.entries()) {
    if (operator !== pdfjs.OPS.dependency) continue;
    for (const name of operators.argsArray[index] as string[]) {
      if (!/_f\w+$/.test(name) || fonts.has(name)) continue;
      fonts.set(name, await new Promise((resolve) => page.commonObjs.get(name, resolve)));
    }
  }
  const drawing = interpret(operators, pdfjs.OPS, fonts, page.getViewport({ scale: 1 }));
  page.cleanup();
  return drawing;
}

/** Pages are handed over one by one, so that memory does not grow with every glyph of the file. */
export async function forEachPage(
  bytes: Uint8Array,
  { password, assets, recogniser, watched = unwatched }: OpenOptions,
  read: (drawing: Drawing, paint: (parts: Rect[]) => Promise<Painted[]>) => Promise<void>,
): Promise<void> {
  checkLimit('documentBytes', bytes.length);
  return withPdfJs(async (pdfjs, warnings) => {
    // Inside the job, so that the wait for other files does not count against this one.
    watched(() => checkIntegrity(bytes));
    const load = (more: object): PDFDocumentLoadingTask =>
      pdfjs.getDocument({
        // A copy, because pdf.js takes the buffer away from its owner.
        data: new Uint8Array(bytes),
        password,
        cMapUrl: assets?.cmaps,
        useWorkerFetch: assets?.cmaps.includes('://') ?? false,
        wasmUrl: assets?.decoders,
        disableFontFace: true,
        useSystemFonts: false,
        useWasm: false,
        isOffscreenCanvasSupported: false,
        verbosity: pdfjs.VerbosityLevel.WARNINGS,
        ...more,
      });
    // Decoding every picture would take most of the time, so those that are needed come from a second copy.
    const task = load({ maxImageSize: 0 });
    let withPictures: PDFDocumentLoadingTask | undefined;
    const refuse = (error: unknown): never => {
      throw refusalFor(error, password);
    };
    try {
      const document = await task.promise.catch(refuse);
      checkLimit('pdfPages', document.numPages);
      let repaired = false;
      for (let number = 1; number <= document.numPages; number++) {
        const drawing = await draw(pdfjs, await document.getPage(number).catch(refuse), watched);
        const heard = warnings.splice(0);
        repaired ||= heard.some((warning) => REPAIRED.test(warning));
        if (heard.some((warning) => CONTENT_LOST.test(warning)) || (repaired && isBare(drawing))) {
          throw damaged('part of this page cannot be decoded', `page ${number}`);
        }
        await read(drawing, async (parts) => {
          if (!recogniser || !parts.length) return [];
          recogniser.onPage?.({ page: number, pages: document.numPages });
          withPictures ??= load(paintingOptions(recogniser));
          const painted: Painted[] = [];
          for (const part of parts) painted.push(await paint(withPictures, number, part, recogniser));
          return warnings.splice(0).some((warning) => PICTURE_LOST.test(warning)) ? [] : painted;
        });
      }
    } finally {
      await task.destroy();
      await withPictures?.destroy();
    }
  });
}
