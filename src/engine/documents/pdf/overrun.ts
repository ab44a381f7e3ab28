/**
 * A few bytes can draw a form a billion times, and pdf.js gives no timer a turn meanwhile. The one place to
 * count is the private method that its operators arrive through, which is a reason why its version is pinned.
 */
import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { checkLimit, type Watchdog } from '../../limits.ts';
import { Refusal } from '../../refusal.ts';
import type { PdfJs } from './pdfjs.ts';

/** Opening a form costs pdf.js far more time and memory than any other operator. */
const FORM_STEPS = 20;

interface Reader {
  read(): Promise<{ done: boolean }>;
}

interface Arrival {
  _renderPageChunk: (chunk: { fnArray: number[] }, state: { streamReader: Reader | null }) => void;
}

async function drain(reader: Reader): Promise<void> {
  while (!(await reader.read()).done);
}

/** Rejects once the page is past the limit of operators or of time, and otherwise never settles. */
export function overrunOf({ OPS }: PdfJs, page: PDFPageProxy, watched: Watchdog): Promise<never> {
  const arrival = page as unknown as Arrival;
  const receive = arrival._renderPageChunk.bind(page);
  let count = 0;
  return new Promise((_resolve, reject) => {
    arrival._renderPageChunk = (chunk, state) => {
      for (const operator of chunk.fnArray) count += operator === OPS.paintFormXObjectBegin ? FORM_STEPS : 1;
      try {
        watched(() => checkLimit('pdfOperators', count));
      } catch (error) {
        // Closing the document would cancel the stream, which leaves an unhandled rejection inside pdf.js. So
        // the stream is taken from it, and emptied until its work has ended.
        if (state.streamReader) drain(state.streamReader).catch(() => {});
        state.streamReader = null;
        const { code, reason } = error as Refusal;
        return reject(new Refusal(code, reason, `page ${page.pageNumber}`));
      }
      receive(chunk, state);
    };
  });
}
