import { createContext, Script } from 'node:vm';
import { LIMITS, overLimit } from '../engine/limits.ts';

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
