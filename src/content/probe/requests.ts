import { PROBE_EVENTS as events } from '../../protocol/page.ts';
import { REDIRECTED, UNANSWERED } from '../../engine/job/host.ts';
import { wrap as wrapUntil, type Around, type Call } from './wrap.ts';

/** Reports when each request of the page starts and ends, whatever host it goes to. */
export function reportRequests(signal: AbortSignal): void {
  // A timer that an event handler sets is the action's delayed effect, such as a debounced search.
  const LONGEST_TIMER_MS = 2000;
  // A longer one may as well hide a notice, and a socket's message may get no answer.
  const [LONGEST_EXPECTED_MS, SOCKET_MS] = [10_000, 5000];
  const USER_EVENTS = /^(click|input|change|submit|scroll|key|pointer(down|up)|mouse(down|up))/;

  const send = (type: string): boolean => dispatchEvent(new Event(type, { cancelable: true }));
  const wrap = (owner: object, name: string, around: Around): void => wrapUntil(signal, owner, name, around);

  let openCount = 0;
  const begin = (isSure = true): (() => void) => {
    let isOpen = true;
    if (isSure) openCount++;
    send(isSure ? events.started : events.expected);
    return () => {
      if (isOpen && isSure) openCount--;
      if (isOpen) send(isSure ? events.ended : events.arrived);
      isOpen = false;
    };
  };
  // A watcher that comes later than the probe is told of what is under way.
  const repeatOpen = (): void => Array.from({ length: openCount }).forEach(() => send(events.started));
  addEventListener(events.watching, repeatOpen, { signal });

  const untilAnswered = (call: Call, given: unknown[]): unknown => {
    const answer = call(given);
    return answer instanceof Promise ? answer.finally(begin()) : answer;
  };

  const tell = (status: number, url: string): boolean =>
    dispatchEvent(new CustomEvent(events.answered, { detail: `${status} ${url}` }));
  const noteMethod = (method: unknown): unknown =>
    typeof method === 'string' && !/^(get|head)$/i.test(method) && send(events.wrote);
  wrap(window, 'fetch', (call, given) => {
    noteMethod(
      (given[1] as RequestInit | undefined)?.method ?? (given[0] as Partial<Request> | null)?.method,
    );
    const answer = untilAnswered(call, given);
    if (!(answer instanceof Promise)) return answer;
    const url = given[0] instanceof Request ? given[0].url : String(given[0]);
    return answer.then(
      (reply: Response) => {
        if (reply instanceof Response && reply.status)
          tell(reply.redirected ? REDIRECTED : reply.status, url);
        return reply;
      },
      (error: unknown) => {
        if (error instanceof TypeError) tell(UNANSWERED, url);
        throw error;
      },
    );
  });
  const asked = new WeakMap<object, string>();
  wrap(XMLHttpRequest.prototype, 'open', (call, given, self) => {
    call(given);
    noteMethod(given[0]);
    asked.set(self as object, URL.parse(String(given[1]), document.baseURI)?.href.split('#')[0] ?? '');
  });
  for (const name of ['json', 'text', 'blob', 'arrayBuffer']) wrap(Response.prototype, name, untilAnswered);
  wrap(XMLHttpRequest.prototype, 'send', (call, given, self) => {
    const request = self as XMLHttpRequest;
    call(given);
    if (request.readyState === request.DONE) return;
    const end = begin();
    let aborted = false;
    request.addEventListener('abort', () => (aborted = true), { once: true });
    const onEnd = (): void => {
      const { status, responseURL } = request;
      const url = asked.get(request) ?? responseURL;
      if (url && !aborted) tell(status && url !== responseURL ? REDIRECTED : status, url);
      end();
    };
    request.addEventListener('loadend', onEnd, { once: true });
  });

  const timers = new Map<unknown, () => void>();
  const later = setTimeout.bind(window);
  const endTimer = (id: unknown): void => {
    timers.get(id)?.();
    timers.delete(id);
  };
  wrap(window, 'setTimeout', (call, given) => {
    const id = call(given);
    const delay = Number(given[1]);
    if (delay > 0 && delay <= LONGEST_EXPECTED_MS && USER_EVENTS.test(window.event?.type ?? '')) {
      timers.set(id, begin(delay <= LONGEST_TIMER_MS));
      later(() => endTimer(id), delay);
    }
    return id;
  });
  wrap(window, 'clearTimeout', (call, given) => {
    endTimer(given[0]);
    return call(given);
  });

  wrap(WebSocket.prototype, 'send', (call, given, self) => {
    call(given);
    send(events.wrote);
    const end = begin(false);
    (self as WebSocket).addEventListener('message', end, { once: true, signal });
    later(end, SOCKET_MS);
  });

  const followScriptLink = (event: Event): void => {
    const [target] = event.composedPath();
    if (!(target instanceof Element) || !target.closest('a[href^="javascript:" i]')) return;
    event.preventDefault();
    target.dispatchEvent(new PointerEvent('click', { bubbles: true, cancelable: true, composed: true }));
  };
  addEventListener(events.click, followScriptLink, { signal });
}
