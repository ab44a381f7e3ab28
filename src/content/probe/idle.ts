// Whether the page's scripts have left nothing behind that could soon change it. Only a probe that came before them can say.
import { PROBE_EVENTS } from '../../protocol/page.ts';
import { LONGEST_TIMER_MS } from './overdue.ts';
import { onUse, wrap } from './wrap.ts';

/** A longer timer is a time limit or a refresh, and no wait for the page would outlast it. */
const LONGEST_DELAY_MS = 3000;
/** A page that has used one of these may hear from it at any moment. */
const UNFORESEEN = 'WebSocket EventSource Worker SharedWorker BroadcastChannel requestIdleCallback'.split(
  ' ',
);

// An element of the page may be named `querySelector`, and so hide the document's.
const hasFrame = (): boolean => !!Document.prototype.querySelector.call(document, 'iframe, frame');

export function answerWhenIdle(signal: AbortSignal, hasShortCallbacks: () => boolean): void {
  let busyUntil = 0;
  const neverIdle = (): void => void (busyUntil = Infinity);
  for (const name of UNFORESEEN) onUse(signal, window, name, neverIdle);
  onUse(signal, IDBFactory.prototype, 'open', neverIdle);
  onUse(signal, Scheduler.prototype, 'postTask', neverIdle);
  onUse(signal, ReadableStream.prototype, 'getReader', neverIdle);
  for (const name of ['setTimeout', 'setInterval'])
    wrap(signal, window, name, (call, given) => {
      const delayMs = Number(given[1]) || 0;
      const isUntracked = delayMs >= LONGEST_TIMER_MS || typeof given[0] !== 'function';
      if (isUntracked && delayMs <= LONGEST_DELAY_MS)
        busyUntil =
          name === 'setInterval'
            ? Infinity
            : Math.max(busyUntil, performance.now() + delayMs + LONGEST_TIMER_MS);
      return call(given);
    });
  const answer = (event: Event): void => {
    if (performance.now() > busyUntil && !hasShortCallbacks() && !hasFrame()) event.preventDefault();
  };
  addEventListener(PROBE_EVENTS.idle, answer, { signal });
}
