// The command's only way to the network.
import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import type { CookieJar } from 'tough-cookie';
import type { Dispatcher } from 'undici';
import { isPrivateHost } from '../../engine/addresses.ts';
import { HostPolicy } from '../../engine/job/requests/host-policy.ts';
import {
  documentOf,
  followRedirects,
  isRedirect,
  type Answer,
  type Fetch,
} from '../../engine/job/requests/redirects.ts';
import { messageOf, Refusal } from '../../engine/refusal.ts';
import type { DocumentInput } from '../../engine/documents/open.ts';
import { bodyOf } from './http-body.ts';
import { untilAborted } from '../../protocol/rpc.ts';

export const REQUEST_TIMEOUT_MS = 30_000;
const HEADERS = { 'user-agent': 'Factpin', accept: 'text/html,*/*;q=0.8', 'accept-encoding': 'gzip, br' };
/** As much as Chrome accepts. */
const MAX_HEADER_BYTES = 256 * 1024;
/** Chrome never sends these to a proxy, which would take them for its own machine. */
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The connection uses the very addresses that were checked, so a name cannot change its answer in between. */
const publicLookup: LookupFunction = (host, options, done) =>
  lookup(host, { ...options, all: true }, (error, found) => {
    if (error) return done(error, []);
    if (
      found.some(({ address, family }) =>
        isPrivateHost(family === 6 ? (URL.parse(`http://[${address}]`)?.hostname ?? '[::]') : address),
      )
    )
      return done(
        new Refusal(
          'private_address',
          `${host} leads to a private address. Add --allow-host ${host} if you trust it.`,
        ),
        [],
      );
    return options.all ? done(null, found) : done(null, found[0]!.address, found[0]!.family);
  });

/** A proxy or a browser resolves a name itself. One that does not resolve here may do so there. */
async function requirePublic(host: string, policy: HostPolicy): Promise<void> {
  if (policy.mayBePrivate(host)) return;
  const error = await new Promise((resolve) => publicLookup(host, {}, resolve));
  if (error instanceof Refusal) throw error;
}

/** The connections and cookies of one run. */
interface Client {
  direct: Dispatcher;
  /** Follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
  proxied: Dispatcher;
  cookies: CookieJar;
}

async function openClient(policy: HostPolicy): Promise<Client> {
  // Whichever undici loads first serves the global `fetch`. This loads Node's own, so the program's stays as it is.
  Reflect.construct(Headers, []);
  const [{ Agent, EnvHttpProxyAgent }, { CookieJar }] = await Promise.all([
    import('undici'),
    import('tough-cookie'),
  ]);
  const guarded: LookupFunction = (host, options, done) =>
    (policy.mayBePrivate(host) ? (lookup as LookupFunction) : publicLookup)(host, options, done);
  // The request's own timer limits the wait for an answer.
  const options = {
    maxHeaderSize: MAX_HEADER_BYTES,
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: { lookup: guarded },
  };
  try {
    return {
      direct: new Agent(options),
      // Many proxies open a tunnel only for https.
      proxied: new EnvHttpProxyAgent({ ...options, proxyTunnel: false }),
      cookies: new CookieJar(undefined, { looseMode: true }),
    };
  } catch {
    // The address may hold a password, so the message does not repeat it.
    throw new Refusal('bad_option', 'Give HTTP_PROXY and HTTPS_PROXY as http://HOST:PORT, or unset them.');
  }
}

async function get({ direct, proxied, cookies }: Client, url: URL, signal: AbortSignal): Promise<Answer> {
  const cookie = await cookies.getCookieString(url.href);
  const {
    statusCode: status,
    headers,
    body,
  } = await (LOOPBACK.test(url.hostname) ? direct : proxied).request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: 'GET',
    headers: { ...HEADERS, ...(cookie && { cookie }) },
    signal,
  });
  const valuesOf = (name: string): string[] => [headers[name] ?? []].flat();
  try {
    for (const line of valuesOf('set-cookie')) await cookies.setCookie(line, url.href, { ignoreError: true });
    const [location] = valuesOf('location');
    // A browser does not read the body of a redirect, so a fault in it does not count.
    const isPassed = isRedirect(status) && location !== undefined;
    return {
      status,
      bytes: isPassed
        ? new Uint8Array()
        : await bodyOf(body, valuesOf('content-length')[0], valuesOf('content-encoding').join()),
      contentType: valuesOf('content-type').at(-1),
      // Header bytes are read as Latin-1, and browsers read an address in them as UTF-8.
      location: location && Buffer.from(location, 'latin1').toString(),
      retryAfter: valuesOf('retry-after')[0],
    };
  } finally {
    body.on('error', () => {}).destroy();
  }
}

/** Single requests, for `followRedirects` and the crawl, which ask the policy about each address first. */
export function httpFetch(policy: HostPolicy, timeoutMs = REQUEST_TIMEOUT_MS): Fetch {
  let client: Promise<Client> | undefined;
  const publicHosts = new Set<string>();
  return async (address, signal) => {
    signal?.throwIfAborted();
    const url = new URL(address);
    if (!publicHosts.has(url.hostname)) await requirePublic(url.hostname, policy);
    publicHosts.add(url.hostname);
    const opened = await (client ??= openClient(policy));
    const late = new AbortController();
    const timer = setTimeout(
      () => late.abort(new Error(`No whole answer came within ${timeoutMs / 1000} s.`)),
      timeoutMs,
    );
    const either = AbortSignal.any([late.signal, ...(signal ? [signal] : [])]);
    // undici does not heed the signal while it connects.
    return untilAborted(get(opened, url, either), either).finally(() => clearTimeout(timer));
  };
}

export interface DownloadOptions {
  /** The hosts of `--allow-host`. */
  allowHost?: readonly string[];
  /** The user typed the address, so its name may lead to a private network. */
  typed?: boolean;
  timeoutMs?: number;
}

export function commandPolicy(start: string, { allowHost = [], typed }: DownloadOptions): HostPolicy {
  const host = URL.parse(start)?.hostname;
  return new HostPolicy({
    start,
    granted: typed && host && !isPrivateHost(host) ? [...allowHost, host] : allowHost,
  });
}

/** The checks of a request, for an address that a browser will open. */
export async function requireReachable(url: string, policy: HostPolicy): Promise<void> {
  const barred = policy.check(url);
  if (barred) throw new Refusal(barred.code, barred.reason, 'url');
  await requirePublic(new URL(url).hostname, policy);
}

/** One document, ready for `readDocument`. Anything but success is a refusal. */
export async function download(url: string, options: DownloadOptions = {}): Promise<DocumentInput> {
  const policy = commandPolicy(url, options);
  const result = await followRedirects(url, policy, httpFetch(policy, options.timeoutMs)).catch(
    (error: unknown) => {
      throw error instanceof Refusal
        ? error
        : new Refusal('fetch_failed', `It could not be fetched. ${messageOf(error)}`, url);
    },
  );
  if ('barred' in result) {
    const { code, reason } = result.barred;
    const advice = code === 'host_not_allowed' ? ` Use --allow-host ${new URL(result.url).hostname}.` : '';
    throw new Refusal(code, reason + advice, code === 'credentials' ? undefined : result.url);
  }
  if (result.status < 200 || result.status > 299)
    throw new Refusal(
      'fetch_failed',
      `The site answered with status ${result.status}. Check the address.`,
      result.url,
    );
  return documentOf(result);
}
