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
