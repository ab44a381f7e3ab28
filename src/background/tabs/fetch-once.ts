// One GET with the user's cookies. A redirect is not followed, so that its target can be judged first.
import type { Answer } from '../../engine/job/requests/redirects.ts';
import { checkLimit } from '../../engine/limits.ts';
import { pause } from '../../protocol/rpc.ts';

/** The event may come a moment after the answer. It never comes for a site that is not granted. */
const LOCATION_MS = 2000;

/** As in a tab: some sites answer with JSON to a request that accepts anything. */
const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';

async function bytesOf({ body, headers }: Response): Promise<Uint8Array> {
  checkLimit('documentBytes', Number(headers.get('content-length')));
  let size = 0;
  const chunks: BlobPart[] = [];
  const write = (chunk: Uint8Array<ArrayBuffer>): void => {
    checkLimit('documentBytes', (size += chunk.length));
    chunks.push(chunk);
  };
  await body?.pipeTo(new WritableStream({ write }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export async function fetchOnce(url: string, signal?: AbortSignal): Promise<Answer> {
  // `fetch` hides where a redirect leads, and webRequest does not.
  let hear!: (location: string | undefined) => void;
  const heard = new Promise<string | undefined>((resolve) => (hear = resolve));
  const listen = (details: chrome.webRequest.OnHeadersReceivedDetails): undefined => {
    if (details.url === url && details.initiator === location.origin)
      hear(details.responseHeaders?.find(({ name }) => /^location$/i.test(name))?.value);
  };
  // A redirect that the browser makes itself, as from http to https, has no headers.
  const listenInside = (details: chrome.webRequest.OnBeforeRedirectDetails): void => {
    if (details.url === url && details.initiator === location.origin) hear(details.redirectUrl);
  };
  const { onHeadersReceived, onBeforeRedirect } = chrome.webRequest;
  onBeforeRedirect.addListener(listenInside, { urls: ['<all_urls>'], types: ['xmlhttprequest'] });
  onHeadersReceived.addListener(listen, { urls: ['<all_urls>'], types: ['xmlhttprequest'] }, [
    'responseHeaders',
  ]);
  try {
    const response = await fetch(url, {
      redirect: 'manual',
      credentials: 'include',
      cache: 'no-cache',
      headers: { accept: ACCEPT },
      signal,
    });
    if (response.type === 'opaqueredirect') {
      const target = await Promise.race([heard, pause(LOCATION_MS)]);
      return { status: 302, bytes: new Uint8Array(), location: target ?? undefined };
    }
    const header = (name: string): string | undefined => response.headers.get(name) ?? undefined;
    const [contentType, retryAfter] = [header('content-type'), header('retry-after')];
    return { status: response.status, bytes: await bytesOf(response), contentType, retryAfter };
  } finally {
    onHeadersReceived.removeListener(listen);
    onBeforeRedirect.removeListener(listenInside);
  }
}
