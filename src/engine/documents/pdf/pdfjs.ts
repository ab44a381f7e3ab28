/**
 * Loads pdf.js to run in this thread, and hears what it has to say.
 *
 * pdf.js reads past damage and tells of it only through `console.warn`. So while it works its warnings are
 * taken off the console, where they would spoil the command's output, and handed to the reader, which must
 * know when content was lost. Jobs take turns, so that each hears its own.
 */
export type PdfJs = typeof import('pdfjs-dist/legacy/build/pdf.mjs');

let queue: Promise<unknown> = Promise.resolve();

function withResolvers(): object {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

/** pdf.js uses it only to trim a buffer of its own, so a copy will do. */
function transferToFixedLength(this: ArrayBuffer, length: number): ArrayBuffer {
  return this.slice(0, length);
}

function supply(owner: object, name: string, value: unknown): void {
  if (!(name in owner)) Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

async function load(): Promise<PdfJs> {
  // Node 20 lacks these, and even the legacy build counts on them.
  supply(Promise, 'withResolvers', withResolvers);
  supply(ArrayBuffer.prototype, 'transferToFixedLength', transferToFixedLength);
  const { push } = Array.prototype;
  const { parse, stringify } = JSON;
  const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
  // With this global set, pdf.js starts no Worker of its own.
  Object.assign(globalThis, { pdfjsWorker: await import('pdfjs-dist/legacy/build/pdf.worker.mjs') });
  // Its polyfills replace these for the whole program with far slower ones, for corner cases that it never meets.
  Object.assign(Array.prototype, { push });
  Object.assign(JSON, { parse, stringify });
  return pdfjs;
}

export function withPdfJs<T>(job: (pdfjs: PdfJs, warnings: string[]) => Promise<T>): Promise<T> {
  const result = queue.then(async () => {
    const warnings: string[] = [];
    const { warn } = console;
    console.warn = (...parts: unknown[]) => {
      if (typeof parts[0] === 'string' && parts[0].startsWith('Warning: ')) warnings.push(parts[0]);
      else warn(...parts);
    };
    try {
      return await job(await load(), warnings);
    } finally {
      console.warn = warn;
    }
  });
  queue = result.catch(() => undefined);
  return result;
}
