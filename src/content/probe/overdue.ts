/**
 * Chrome gives a hidden tab no frames and one timer a second, so a page that draws its rows in portions looks finished
 * long before it is. While a job waits for such a page, the content script ticks, and each tick runs the frame
 * callbacks and timers that a visible tab would have run by then.
 */
import { PROBE_EVENTS } from '../../protocol/page.ts';
import { wrap } from './wrap.ts';

/** A visible tab runs its own callbacks well within this. */
const FRAME_LATE_MS = 50;
/** Longer timers are hardly held back. */
export const LONGEST_TIMER_MS = 1000;

interface Pending {
  dueAt: number;
  run(): void;
}

/** Returns the test of whether any such callback is waiting. */
export function runOverdueCallbacks(signal: AbortSignal): () => boolean {
  const frames = new Map<unknown, Pending>();
  const timers = new Map<unknown, Pending>();
  const [cancelFrame, cancelTimer] = [cancelAnimationFrame.bind(window), clearTimeout.bind(window)];

  wrap(signal, window, 'requestAnimationFrame', (call, [callback]) => {
    if (typeof callback !== 'function') return call([callback]);
    const fire = (time: number): void => {
      frames.delete(id);
      callback(time);
    };
    const id = call([fire]) as number;
    const run = (): void => (cancelFrame(id), fire(performance.now()));
    frames.set(id, { dueAt: performance.now() + (document.hidden ? 0 : FRAME_LATE_MS), run });
    return id;
  });
  for (const name of ['setTimeout', 'setInterval'])
    wrap(signal, window, name, (call, given) => {
      const [callback, delay, ...rest] = given;
      const delayMs = Number(delay) || 0;
      if (typeof callback !== 'function' || delayMs >= LONGEST_TIMER_MS) return call(given);
      const repeats = name === 'setInterval';
      const fire = (): void => {
        if (repeats) pending.dueAt = performance.now() + delayMs;
        else timers.delete(id);
        Reflect.apply(callback, window, rest);
      };
      const id = call([fire, delay]) as number;
      const pending = { dueAt: performance.now() + delayMs, run: () => (repeats || cancelTimer(id), fire()) };
      timers.set(id, pending);
      return id;
    });
  wrap(signal, window, 'cancelAnimationFrame', (call, given) => (frames.delete(given[0]), call(given)));
  for (const name of ['clearTimeout', 'clearInterval'])
    wrap(signal, window, name, (call, given) => (timers.delete(given[0]), call(given)));

  const runDue = (callbacks: Map<unknown, Pending>): void => {
    const now = performance.now();
    const due = [...callbacks]
      .filter(([, { dueAt }]) => dueAt <= now)
      .sort(([, a], [, b]) => a.dueAt - b.dueAt);
    for (const [id, pending] of due) {
      try {
        // An earlier callback may have cancelled this one.
        if (callbacks.has(id)) pending.run();
      } catch (error) {
        reportError(error);
      }
    }
  };
  const onTick = (): void => {
    if (document.hidden) runDue(timers);
    runDue(frames);
  };
  addEventListener(PROBE_EVENTS.tick, onTick, { signal });
  return () => frames.size + timers.size > 0;
}
