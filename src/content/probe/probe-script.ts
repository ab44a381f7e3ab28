// Runs in the page's own world, where its requests and timers can be seen. It takes itself out again.
import { PROBE_EVENTS } from '../../protocol/page.ts';
import { answerWhenIdle } from './idle.ts';
import { runOverdueCallbacks } from './overdue.ts';
import { reportRequests } from './requests.ts';
import { keepResponses } from './responses.ts';

/** A probe that came with the start of a document may be in a tab that no job is reading. */
const UNCLAIMED_MS = 10_000;

// A probe that is there already answers the ping.
if (dispatchEvent(new Event(PROBE_EVENTS.ping, { cancelable: true }))) {
  const removal = new AbortController();
  const { signal } = removal;
  const unclaimed =
    document.readyState === 'loading' ? setTimeout(() => removal.abort(), UNCLAIMED_MS) : undefined;
  addEventListener(PROBE_EVENTS.ping, (event) => event.preventDefault(), { signal });
  for (const type of [PROBE_EVENTS.watching, PROBE_EVENTS.tick])
    addEventListener(type, () => clearTimeout(unclaimed), { signal, once: true });
  for (const type of [PROBE_EVENTS.remove, 'pagehide'])
    addEventListener(type, () => removal.abort(), { signal });
  const hasShortCallbacks = runOverdueCallbacks(signal);
  // At the very start, a document has not even a head.
  if (!document.head && !document.body) answerWhenIdle(signal, hasShortCallbacks);
  keepResponses(signal);
  reportRequests(signal);
}
