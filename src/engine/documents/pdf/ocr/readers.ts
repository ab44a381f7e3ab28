/** The Workers in which Tesseract runs. They start on first use, and end when they have had nothing to do for a while. */
import type { ImageLike, PSM, Worker, WorkerOptions } from 'tesseract.js';
import type { Language } from './language.ts';
import { asPgm, type Picture } from './picture.ts';

/** A word as Tesseract reads it. `left` and `right` are rough. */
export interface ReadWord {
  text: string;
  /** From 0 to 100. */
  confidence: number;
  left: number;
  right: number;
}

/** As a line, Tesseract first finds the baseline and the size of the print. Raw, it takes the picture as it is. */
export type Mode = 'line' | 'raw';
export type ReadLine = (
  picture: Picture,
  language: Language,
  mode: Mode,
  signal?: AbortSignal,
) => Promise<ReadWord[]>;

const MODES = { line: '7', raw: '13' } as Record<Mode, PSM>;
/** Each takes some 100 MB, and more than this would wait for the page to be prepared. */
const MAX_WORKERS = 4;
const IDLE_MS = 5000;
/** How many pixels may wait in one Worker: about a second's work, so that it has some while the next page is prepared. */
const BACKLOG = 800_000;

interface Lane {
  workers: Map<Language, Promise<Worker>>;
  backlog: number;
}

async function startWorker(language: Language, files: Partial<WorkerOptions>): Promise<Worker> {
  const { default: tesseract } = await import('tesseract.js');
  const worker = await new Promise<Worker>((resolve, reject) => {
    // A failure to load the language is told only to the handler.
    const options = { ...files, cacheMethod: 'none', workerBlobURL: false, errorHandler: reject };
    tesseract.createWorker(language, tesseract.OEM.LSTM_ONLY, options).then(resolve, reject);
  });
  await worker.setParameters({
    tessedit_pageseg_mode: MODES.line,
    user_defined_dpi: '300',
    tessedit_do_invert: '0',
    debug_file: '/dev/null',
  });
  return worker;
}

async function readWith(worker: Worker, picture: Picture, mode: Mode): Promise<ReadWord[]> {
  // An option is set for this one picture, which costs time, so the usual mode is the worker's own.
  const options: object = mode === 'line' ? {} : { tessedit_pageseg_mode: MODES[mode] };
  const { data } = await worker.recognize(asPgm(picture) as ImageLike, options, {
    text: false,
    blocks: true,
  });
  return (data.blocks ?? [])
    .flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines.flatMap(({ words }) => words)))
    .map(({ text, confidence, bbox }) => ({ text: text.trim(), confidence, left: bbox.x0, right: bbox.x1 }))
    .filter(({ text }) => text);
}

/** `filesOf` says where the packaged files are: without that, tesseract.js would fetch them. */
export function lineReader(cores: number, filesOf: (language: Language) => Partial<WorkerOptions>): ReadLine {
  const lanes = Array.from({ length: Math.min(cores, MAX_WORKERS) }, (): Lane => ({
    workers: new Map(),
    backlog: 0,
  }));
  const waiting: { size: number; start(lane: Lane): void }[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const endAll = (): void => {
    for (const { workers } of lanes) {
      for (const worker of workers.values()) worker.then((started) => started.terminate()).catch(() => {});
      workers.clear();
    }
  };
  const dispatch = (): void => {
    clearTimeout(timer);
    while (waiting.length) {
      const lane = lanes.reduce((a, b) => (b.backlog < a.backlog ? b : a));
      if (lane.backlog >= BACKLOG) return;
      const next = waiting.shift()!;
      lane.backlog += next.size;
      next.start(lane);
    }
    if (lanes.every(({ backlog }) => !backlog)) timer = setTimeout(endAll, IDLE_MS);
  };
  return async (picture, language, mode, signal) => {
    const size = picture.pixels.length;
    const lane = await new Promise<Lane>((start) => {
      waiting.push({ size, start });
      dispatch();
    });
    try {
      signal?.throwIfAborted();
      if (!lane.workers.has(language)) lane.workers.set(language, startWorker(language, filesOf(language)));
      return await readWith(await lane.workers.get(language)!, picture, mode);
    } finally {
      lane.backlog -= size;
      dispatch();
    }
  };
}
