// These run in the page's own world by `executeScript`, which sends a function's source. So they use nothing around them.
import type { PageRequest } from '../../engine/job/host.ts';
import type { ProbedData } from '../../protocol/page.ts';

/** The addresses and times of our own repeats, which resource timing lists among the page's requests. */
type Repeats = [url: string, startedAt: number][];

export interface Listed {
  requests: PageRequest[];
  timeZone: string;
  /** The page shows a canvas or a drawing that is large enough to be a chart. */
  hasPicture: boolean;
  /** Tells this load of the page from others. */
  loadedAt: number;
}

/** Resource timing names the requests from before the probe came, but has neither their methods nor their answers. */
export function listRequests(event: string): Listed {
  const probed: Partial<ProbedData> = {};
  dispatchEvent(new CustomEvent(event, { detail: probed }));
  const { kept = [] } = probed;
  const repeats = (Reflect.get(window, Symbol.for(event)) ?? []) as Repeats;
  const entries = performance.getEntriesByType('resource') as (PerformanceResourceTiming & {
    contentType?: string;
  })[];
  const timed = entries.filter(
    ({ name, initiatorType, responseStatus, contentType, startTime }) =>
      /^(fetch|xmlhttprequest)$/.test(initiatorType) &&
      responseStatus === 200 &&
      /json/.test(contentType ?? 'json') &&
      !kept.some(({ url }) => url === name) &&
      !repeats.some(([url, at]) => url === name && startTime >= at - 1 && startTime < at + 50),
  );
  const isLarge = (picture: Element): boolean => {
    const { width, height } = picture.getBoundingClientRect();
    const isDrawing = picture.localName === 'canvas' || picture.querySelectorAll('text').length > 3;
    return width >= 200 && height >= 100 && isDrawing && picture.checkVisibility();
  };
  return {
    requests: [
      ...timed.map(({ name, decodedBodySize }) => ({ url: name, size: decodedBodySize || undefined })),
      ...kept.map(({ id, url, method, body }) => ({ id, url, method, size: body.length })),
    ],
    timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    hasPicture: [...Document.prototype.querySelectorAll.call(document, 'canvas, svg')].some(isLarge),
    loadedAt: performance.timeOrigin,
  };
}

export async function readAnswer(
  event: string,
  { url, id, size }: PageRequest,
  maxBytes: number,
): Promise<{ text: string } | 'refused' | null> {
  const probed: Partial<ProbedData> = {};
  dispatchEvent(new CustomEvent(event, { detail: probed }));
  const body = probed.kept?.find((each) => each.id === id)?.body;
  // A request that was watched may have been a POST, and is never sent again.
  if (id !== undefined) return body === undefined || body.length > maxBytes ? null : { text: body };
  const key = Symbol.for(event);
  if (!Reflect.has(window, key)) Object.defineProperty(window, key, { value: [] });
  const send = probed.get ?? fetch;
  const isOwn = new URL(url).origin === location.origin;
  // The cache has the very answer that the page drew, and only ever that to a GET.
  const ways: RequestInit[] = [
    ...(isOwn && size ? [{ cache: 'only-if-cached', mode: 'same-origin' } as const] : []),
    { cache: 'no-store' },
  ];
  for (const way of ways) {
    (Reflect.get(window, key) as Repeats).push([url, performance.now()]);
    const init = {
      credentials: 'include',
      redirect: 'error',
      headers: { accept: 'application/json' },
    } as const;
    const reply = await send(url, { ...init, ...way, signal: AbortSignal.timeout(25_000) }).catch(
      () => undefined,
    );
    if (way.cache === 'no-store' && !reply?.ok) return 'refused';
    const bytes = reply?.ok ? await new Response(reply.body).bytes().catch(() => undefined) : undefined;
    if (bytes && bytes.length <= maxBytes && bytes.length === (size ?? bytes.length))
      return { text: new TextDecoder().decode(bytes) };
  }
  return null;
}
