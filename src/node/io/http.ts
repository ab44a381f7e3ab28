// The command's only way to the network.
import { lookup } from 'node:dns';
import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import type { LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { isPrivateHost } from '../../engine/addresses.ts';
import { HostPolicy } from '../../engine/job/host-policy.ts';
import { documentOf, followRedirects, type Fetch } from '../../engine/job/redirects.ts';
import { checkLimit } from '../../engine/limits.ts';
import { messageOf, Refusal } from '../../engine/refusal.ts';
import type { DocumentInput } from '../../engine/documents/open.ts';

export const REQUEST_TIMEOUT_MS = 30_000;
const HEADERS = { 'user-agent': 'Factpin', accept: 'text/html,*/*;q=0.8', 'accept-encoding': 'gzip, br' };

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

async function bodyOf(response: IncomingMessage): Promise<Uint8Array> {
  checkLimit('documentBytes', Number(response.headers['content-length'] ?? 0));
  const packing = response.headers['content-encoding']?.toLowerCase() ?? '';
  const unpack = packing === 'br' ? createBrotliDecompress() : /gzip|deflate/.test(packing) && createUnzip();
  // A fault in either stream surfaces in the loop below.
  const body: Readable = unpack ? pipeline(response, unpack, () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    checkLimit('documentBytes', (size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Single requests, for `followRedirects` and the crawl, which ask the policy about each address first. */
export function httpFetch(policy: HostPolicy, timeoutMs = REQUEST_TIMEOUT_MS): Fetch {
  return async (address, signal) => {
    signal?.throwIfAborted();
    const url = new URL(address);
    const guard = policy.mayBePrivate(url.hostname) ? {} : { lookup: publicLookup };
    const request = (url.protocol === 'https:' ? getHttps : getHttp)(url, {
      headers: HEADERS,
      signal,
      ...guard,
    });
    let late: Error | undefined;
    const timer = setTimeout(
      () => request.destroy((late = new Error(`No whole answer came within ${timeoutMs / 1000} s.`))),
      timeoutMs,
    );
    try {
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request.on('response', resolve).on('error', reject),
      );
      const { location, 'content-type': contentType, 'retry-after': retryAfter } = response.headers;
      // Node reads header bytes as Latin-1, and browsers read an address in them as UTF-8.
      const target = location && Buffer.from(location, 'latin1').toString();
      return {
        status: response.statusCode!,
        bytes: await bodyOf(response),
        contentType,
        location: target,
        retryAfter,
      };
    } catch (error) {
      request.destroy();
      throw late ?? error;
    } finally {
      clearTimeout(timer);
    }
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
  const { hostname } = new URL(url);
  if (policy.mayBePrivate(hostname)) return;
  const error = await new Promise((resolve) => publicLookup(hostname, {}, resolve));
  // A name that does not resolve here may do so at the browser's proxy.
  if (error instanceof Refusal) throw error;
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
