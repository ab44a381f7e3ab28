/**
 * Keeps the latest JSON that the page has fetched, and sends a GET again with the headers that the page gave it.
 * All of it stays in the page's memory, and goes with the probe.
 */
import { PROBE_EVENTS, type ProbedData } from '../../protocol/page.ts';
import { wrap } from './wrap.ts';

const MAX_KEPT = 24;
const JSON_TYPE = /[/+]json\s*(;|$)/i;

interface Sent {
  url: string;
  method: string;
  headers: Headers;
  credentials: RequestCredentials;
}

/** Must come before the other wrappers, so that they do not take its reading and its requests for the page's. */
export function keepResponses(signal: AbortSignal): void {
  const kept: (Sent & ProbedData['kept'][number])[] = [];
  const [pageFetch, { text }] = [fetch.bind(window), Response.prototype as { text: () => Promise<string> }];
  let count = Math.floor(performance.now() * 1000);
  const keep = (sent: Sent, body: string): void => {
    if (kept.push({ ...sent, id: count++, body }) > MAX_KEPT) kept.shift();
  };
  const absolute = (url: unknown): string =>
    URL.parse(String(url), document.baseURI)?.href.split('#')[0] ?? '';

  wrap(signal, window, 'fetch', (call, given) => {
    const answer = call(given);
    if (!(answer instanceof Promise)) return answer;
    const [input, init] = given as [unknown, RequestInit | undefined];
    const request = input instanceof Request ? input : undefined;
    const note = async (reply: Response): Promise<void> => {
      if (!reply.ok || !JSON_TYPE.test(reply.headers.get('content-type') ?? '')) return;
      const sent = {
        url: absolute(request?.url ?? input),
        method: (init?.method ?? request?.method ?? 'GET').toUpperCase(),
        headers: new Headers(init?.headers ?? request?.headers),
        credentials: init?.credentials ?? request?.credentials ?? 'same-origin',
      };
      keep(sent, await text.call(reply.clone()));
    };
    return answer.then((reply: Response) => (void note(reply).catch(() => undefined), reply));
  });

  const opened = new WeakMap<object, Omit<Sent, 'credentials'>>();
  const { prototype } = XMLHttpRequest;
  wrap(signal, prototype, 'open', (call, given, self) => {
    call(given);
    opened.set(self as object, {
      url: absolute(given[1]),
      method: String(given[0]).toUpperCase(),
      headers: new Headers(),
    });
  });
  wrap(signal, prototype, 'setRequestHeader', (call, given, self) => {
    call(given);
    opened.get(self as object)?.headers.append(String(given[0]), String(given[1]));
  });
  wrap(signal, prototype, 'send', (call, given, self) => {
    const request = self as XMLHttpRequest;
    const sent = opened.get(request);
    const onLoad = (): void => {
      const { status, responseType, withCredentials } = request;
      if (!sent || status >= 300 || !JSON_TYPE.test(request.getResponseHeader('content-type') ?? '')) return;
      const body: unknown = responseType === 'json' ? JSON.stringify(request.response) : request.response;
      if (typeof body === 'string')
        keep({ ...sent, credentials: withCredentials ? 'include' : 'same-origin' }, body);
    };
    request.addEventListener('load', onLoad, { once: true, signal });
    return call(given);
  });

  const get: ProbedData['get'] = (url, init) => {
    const { origin, pathname } = new URL(url);
    const own = kept.filter((each) => each.method === 'GET' && each.url.startsWith(`${origin}/`));
    const like = own.findLast((each) => new URL(each.url).pathname === pathname) ?? own.at(-1);
    return pageFetch(url, {
      ...init,
      ...(like && { headers: like.headers, credentials: like.credentials }),
      method: 'GET',
    });
  };
  const tell = ({ detail }: CustomEventInit<Partial<ProbedData>>): void => {
    Object.assign(detail ?? {}, {
      get,
      kept: kept.map(({ id, url, method, body }) => ({ id, url, method, body })),
    });
  };
  addEventListener(PROBE_EVENTS.data, tell as EventListener, { signal });
}
