import { createContext, Script } from 'node:vm';
import { LIMITS, overLimit, type Watchdog } from '../../engine/limits.ts';

const CALL = new Script('work()');
const context = createContext();

/** Runs synchronous work under the evaluation limit. Only the VM's watchdog can stop a runaway pattern. */
export function withinDeadline<T>(work: () => T, timeoutMs: number = LIMITS.evaluationMs): T {
  try {
    context.work = work;
    return CALL.runInContext(context, { timeout: timeoutMs }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? overLimit('evaluationMs')
      : error;
  } finally {
    context.work = undefined;
  }
}

/** A watchdog for opening a file, which comes in pieces. Their time together runs from the first of them. */
export function openingDeadline(timeoutMs: number = LIMITS.openingMs): Watchdog {
  let end: number | undefined;
  return (work) => {
    end ??= performance.now() + timeoutMs;
    if (performance.now() >= end) throw overLimit('openingMs');
    return withinDeadline(work);
  };
}

/** Rejects with the signal's reason as soon as it aborts, for work that cannot be told to stop. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
