import type { Envelope } from '../protocol/rpc.ts';
import type { Problem, Result } from '../model/result.ts';
import type { WorkerAnswer, WorkerProgress } from '../protocol/engine.ts';

export const overrun = (limitMs: number): Problem => ({
  code: 'limit',
  message: `The work was ended at the limit of ${limitMs / 1000} s.`,
  nextStep: 'Simplify the patterns and selectors of the definition.',
});

export const CRASHED: Problem = {
  code: 'engine_stopped',
  message: 'The engine stopped unexpectedly.',
  nextStep: 'Try again, with fewer rows on the page if it is very large.',
};

/** One Worker that takes one job at a time, so that an overrun ends only the job that caused it. */
export class WorkerQueue {
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();

  run(envelope: Envelope, limitMs: number): Promise<Result<unknown>> {
    const result = this.#last.then(() => this.#start(envelope, limitMs));
    this.#last = result.catch(() => undefined);
    return result;
  }

  #start(envelope: Envelope, limitMs: number): Promise<Result<unknown>> {
    const worker = (this.#worker ??= new Worker(new URL('../worker/worker.ts', import.meta.url), {
      type: 'module',
    }));
    return new Promise((resolve) => {
      const abandon = (problem: Problem): void => {
        clearTimeout(timer);
        worker.terminate();
        this.#worker = undefined;
        resolve({ ok: false, problem });
      };
      const startTimer = (): ReturnType<typeof setTimeout> =>
        setTimeout(() => abandon(overrun(limitMs)), limitMs);
      let timer = startTimer();
      worker.onerror = () => abandon(CRASHED);
      worker.onmessage = ({ data }: MessageEvent<Partial<WorkerAnswer & WorkerProgress> | null>) => {
        if (data?.isAdvancing) {
          clearTimeout(timer);
          timer = startTimer();
        }
        if (!data?.answer) return;
        clearTimeout(timer);
        resolve(data.answer);
      };
      worker.postMessage(envelope);
    });
  }
}
