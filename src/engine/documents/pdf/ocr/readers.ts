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

async function startWorker(language: Language, files: Partial<WorkerOptions>): Promise<Worker> {
  const { default: tesseract } = await import('tesseract.js');
  const worker = await new Promise<Worker>((resolve, reject) => {
    // A failure to load the language is told only to the handler.
    const options = { ...files, cacheMethod: 'none', workerBlobURL: false, errorHandler: reject };
    tesseract.createWorker(language, tesseract.OEM.LSTM_ONLY, options).then(resolve, reject);
  });
  await worker.setParameters({ user_defined_dpi: '300', tessedit_do_invert: '0', debug_file: '/dev/null' });
  return worker;
}

async function readWith(worker: Worker, picture: Picture, mode: Mode): Promise<ReadWord[]> {
  await worker.setParameters({ tessedit_pageseg_mode: MODES[mode] });
  const { data } = await worker.recognize(asPgm(picture) as ImageLike, {}, { text: false, blocks: true });
  return (data.blocks ?? [])
    .flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines.flatMap(({ words }) => words)))
    .map(({ text, confidence, bbox }) => ({ text: text.trim(), confidence, left: bbox.x0, right: bbox.x1 }))
    .filter(({ text }) => text);
}

/** `filesOf` says where the packaged files are: without that, tesseract.js would fetch them. */
export function lineReader(cores: number, filesOf: (language: Language) => Partial<WorkerOptions>): ReadLine {
  const lanes = Array.from(
    { length: Math.min(cores, MAX_WORKERS) },
    () => new Map<Language, Promise<Worker>>(),
  );
  const free = [...lanes];
  const waiting: ((lane: (typeof lanes)[number]) => void)[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const endAll = (): void => {
    for (const lane of lanes) {
      for (const worker of lane.values()) worker.then((started) => started.terminate()).catch(() => {});
      lane.clear();
    }
  };
  return async (picture, language, mode, signal) => {
    clearTimeout(timer);
    const lane =
      free.pop() ?? (await new Promise<(typeof lanes)[number]>((resolve) => waiting.push(resolve)));
    try {
      signal?.throwIfAborted();
      if (!lane.has(language)) lane.set(language, startWorker(language, filesOf(language)));
      return await readWith(await lane.get(language)!, picture, mode);
    } finally {
      const next = waiting.shift();
      if (next) next(lane);
      else if (free.push(lane) === lanes.length) timer = setTimeout(endAll, IDLE_MS);
    }
  };
}
