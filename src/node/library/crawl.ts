import type { Pace } from '../../engine/job/requests/retry.ts';
import type { Progress } from '../../engine/job/job.ts';
import { gather } from '../../engine/job/gather.ts';
import type { Answer, Fetch } from '../../engine/job/requests/redirects.ts';
import type { Definition } from '../../engine/run/definition.ts';
import type { GivenInputs } from '../../engine/run/for-each.ts';
import { checkLimit } from '../../engine/limits.ts';
import type { Run } from '../../engine/run/run.ts';
import { handedOut, type KeepTokens } from '../../engine/run/tokens.ts';
import { Refusal } from '../../engine/refusal.ts';
import { nodeHost } from '../io/job-host.ts';
import { commandPolicy, httpFetch, REQUEST_TIMEOUT_MS } from '../io/http.ts';
import { grantedHosts, startOf } from '../io/start.ts';
import { Documents } from '../io/kept-documents.ts';
import { isProvisional, settled } from '../io/settle.ts';
import { requireCompiled } from '../io/compile.ts';

/** Like the global `fetch`. Pass `init` on: it keeps redirects from being followed before they are checked. */
export type OwnFetch = (url: string, init: { redirect: 'manual'; signal: AbortSignal }) => Promise<Response>;

export interface CrawlOptions extends Partial<Pace>, KeepTokens {
  /** Where to start. The default is the definition's `url`. */
  url?: string;
  /** Addresses or search terms to read one after another, in place of the definition's own. */
  inputs?: GivenInputs;
  /** For cookies, a proxy or a cache of your own. */
  fetch?: OwnFetch;
  /** Hosts that may be requested besides the start's. */
  allowHosts?: readonly string[];
  /** Aborting it ends the run with what was gathered. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

async function answerOf(response: Response): Promise<Answer> {
  // The rows would be cited to an address that they did not come from.
  if (response.redirected)
    throw new Refusal('bad_fetch', 'Your fetch followed a redirect. Pass on the options that it is given.');
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    checkLimit('documentBytes', (size += chunk.length));
    chunks.push(chunk);
  }
  const header = (name: string): string | undefined => response.headers.get(name) ?? undefined;
  const location = header('location');
  return {
    status: response.status,
    bytes: Buffer.concat(chunks),
    contentType: header('content-type'),
    // Header bytes come as Latin-1, and browsers read an address in them as UTF-8.
    location: location && Buffer.from(location, 'latin1').toString(),
    retryAfter: header('retry-after'),
  };
}

function singleRequests(fetch: OwnFetch): Fetch {
  return async (url, stop) => {
    // Node 20 may collect an `AbortSignal.timeout` that only `AbortSignal.any` refers to.
    const late = new AbortController();
    const timer = setTimeout(
      () => late.abort(new Error('No whole answer came in time.')),
      REQUEST_TIMEOUT_MS,
    );
    const signal = stop ? AbortSignal.any([stop, late.signal]) : late.signal;
    try {
      return await answerOf(await fetch(url, { redirect: 'manual', signal }));
    } finally {
      clearTimeout(timer);
    }
  };
}

/** Runs a definition over all its pages, without a browser. */
export async function crawl(definition: Definition, options: CrawlOptions = {}): Promise<Run> {
  requireCompiled(definition);
  const { fetch, inputs, allowHosts, delayMs, concurrency, signal, onProgress } = options;
  const url = startOf(definition, options.url, 'as "url"', inputs);
  const allowHost = grantedHosts(definition, allowHosts, inputs);
  const policy = commandPolicy(url, { allowHost, typed: options.url !== undefined });
  const [node, documents] = [nodeHost(), new Documents()];
  const openDocument = isProvisional(definition) ? documents.keeping(node.openDocument) : node.openDocument;
  const host = { ...node, openDocument, fetch: fetch ? singleRequests(fetch) : httpFetch(policy) };
  const run = await gather(definition, host, {
    ...inputs,
    delayMs,
    concurrency,
    signal,
    onProgress,
    input: { url },
    policy,
  });
  return handedOut((await settled({ run, definition, snapshotOf: documents.snapshotOf })).run, options);
}
