/**
 * Waits for a tab to settle. Three witnesses are needed, since each misses something:
 * - the content script sees the DOM change, but no request;
 * - the probe sees requests to any host, but none that began before it came or that go round it;
 * - webRequest sees every request from a new page's first moment, but only to hosts that we have access to.
 */
import { DISCONNECTED, pause, type RequestOf } from '../../protocol/rpc.ts';
import { PROBE_EVENTS, type PageActivity, type PageCalls } from '../../protocol/page.ts';
import { getTab, isOnSite, requireSite } from './access.ts';
import { callPage, fromPage, runInFrames, sendToPage } from './pages.ts';
// oxlint-disable-next-line import/default -- only the name of the built file
import probeScript from '../../content/probe/probe-script.ts?script&iife';
import type { PageState } from '../../engine/job/host.ts';

const CHECK_MS = 25;
/** Chrome tells when a page arrives and when it has loaded, so a tab that is loading is seldom asked. */
const LOADING_CHECK_MS = 250;
/** How long the content must keep still. The short time is for a caller that checks the rows itself. */
const QUIET_MS = { full: 300, quick: 30 };
/** `idle` is quick in a page whose scripts have nothing left to do, and full in any other. */
export type Patience = keyof typeof QUIET_MS | 'idle';
/** How long a page may go on changing, with nothing to wait for, before we stop expecting an end. */
const RESTLESS_MS = 5000;
/** A page that has waited this long for its site, and has drawn nothing meanwhile, is taken to be polling. */
const POLLING_MS = 4000;
/** A frame of another origin changes without the top one knowing, so the page is read this often anyway. */
const LOOK_AGAIN_MS = 1000;

const watches = new Map<number, TabWatch>();

class TabWatch {
  readonly #tabId: number;
  readonly #frameIds = new Set([0]);
  readonly #openRequests = new Set<string>();
  #endedRequests = 0;
  /** The frames and documents that `arm` has been asked for. */
  readonly #armed = new Set<string>();
  /** The page is known to keep a request open, so that is not waited for again. */
  #isPolling = false;
  /** The page is known never to keep still, so that is not waited for again either. */
  #isRestless = false;
  /** The request for the latest page. */
  #navigation = '';
  /** How often the tab's loading has moved on, and how often that was the arrival of a document. */
  #updates = 0;
  #arrivals = 0;
  #wake: (() => void) | undefined;
  /** The page has asked for a frame. */
  #hasFrames = false;
  requestCount = 0;
  /** The connection broke while the page was coming. Chrome shows what had arrived, as if that were all. */
  isCutOff = false;

  readonly #onStart = ({ requestId, type }: { requestId: string; type: string }): undefined => {
    // If access goes with the old page, we never hear how its requests ended.
    if (type === 'main_frame') {
      this.#openRequests.clear();
      this.#isPolling = this.#isRestless = this.#hasFrames = this.isCutOff = false;
      this.#navigation = requestId;
    }
    this.#hasFrames ||= type === 'sub_frame';
    this.#openRequests.add(requestId);
    this.requestCount++;
  };
  readonly #onEnd = ({ requestId }: { requestId: string }): void => {
    if (this.#openRequests.delete(requestId)) this.#endedRequests++;
    if (requestId === this.#navigation) this.#noteUpdate();
  };
  readonly #onUpdated = (tabId: number, { status }: { status?: string }): void => {
    if (tabId !== this.#tabId || !status) return;
    if (status === 'loading') this.#arrivals++;
    this.#noteUpdate();
  };
  readonly #onError = ({ requestId, error }: { requestId: string; error: string }): void => {
    // A load that was merely stopped or replaced is no failure of the site.
    if (requestId === this.#navigation) this.isCutOff = error !== 'net::ERR_ABORTED';
  };

  // A stream of events never ends, and is not something to wait for.
  readonly #onHeaders = (details: chrome.webRequest.OnResponseStartedDetails): void => {
    const isStream = ({ name, value = '' }: chrome.webRequest.HttpHeader): boolean =>
      /^content-type$/i.test(name) && /event-stream/i.test(value);
    if (details.responseHeaders?.some(isStream)) this.#onEnd(details);
  };

  constructor(tabId: number) {
    this.#tabId = tabId;
    const filter: chrome.webRequest.RequestFilter = {
      tabId,
      urls: ['<all_urls>'],
      types: ['main_frame', 'sub_frame', 'script', 'xmlhttprequest'],
    };
    chrome.webRequest.onBeforeRequest.addListener(this.#onStart, filter);
    chrome.webRequest.onResponseStarted.addListener(this.#onHeaders, filter, ['responseHeaders']);
    // A redirect to a host that we may not see has no visible end. One that we may see starts anew.
    for (const event of this.#endings) event.addListener(this.#onEnd, filter);
    chrome.webRequest.onErrorOccurred.addListener(this.#onError, filter);
    chrome.tabs.onUpdated.addListener(this.#onUpdated);
  }

  get #endings() {
    const { onBeforeRedirect, onCompleted, onErrorOccurred } = chrome.webRequest;
    return [onBeforeRedirect, onCompleted, onErrorOccurred] as (typeof onErrorOccurred)[];
  }

  get hasOpenRequests(): boolean {
    return this.#isPolling ? this.#openRequests.has(this.#navigation) : this.#openRequests.size > 0;
  }

  /** Readies the page before something is done to it. A new document needs this again, and a known one does not. */
  async arm(frameId = 0, documentId?: string): Promise<void> {
    if (documentId && this.#armed.has(documentId)) return;
    if (documentId) this.#armed.add(documentId);
    const tabId = this.#tabId;
    this.#frameIds.add(frameId);
    const [top] = await Promise.all(
      [...this.#frameIds].map((id) => callPage({ tabId, frameId: id }, 'watch', { on: true })),
    );
    if (top!.ok && top!.value.isProbed && !this.#hasFrames && this.#frameIds.size === 1) return;
    await runInFrames({ target: { tabId, allFrames: true }, world: 'MAIN', files: [probeScript] });
  }

  /** The frames of a page go with it. */
  forgetFrames(): void {
    this.#frameIds.clear();
    this.#frameIds.add(0);
  }

  /** Waits at most so long for the page to differ from its last snapshot. */
  async awaitChange(timeoutMs: number): Promise<void> {
    await sendToPage({ tabId: this.#tabId, frameId: 0 }, 'awaitChange', {
      timeoutMs: Math.min(timeoutMs, LOOK_AGAIN_MS),
    });
  }

  /** Follows the tab through navigations within `site`. */
  async settle(site: string, timeoutMs: number, patience: Patience = 'full'): Promise<PageState> {
    const deadline = Date.now() + timeoutMs;
    const left = (): number => Math.max(0, deadline - Date.now());
    const quietMs = QUIET_MS[patience === 'quick' ? 'quick' : 'full'];
    const idleMs = patience === 'idle' ? QUIET_MS.quick : undefined;
    let [start, lastWork, isArmed] = [Date.now(), Date.now(), false];
    for (;;) {
      let tab = await getTab(this.#tabId);
      for (let armedAt = -1; left() && this.#isLoading(tab); tab = await getTab(this.#tabId)) {
        const updates = this.#updates;
        // A new page gets the probe as early as can be, ahead of the scripts that will fetch its data.
        if (tab.status === 'loading' && isOnSite(site, tab.url) && armedAt !== this.#arrivals) {
          armedAt = this.#arrivals;
          await this.arm();
        }
        if (updates === this.#updates) await this.#nextUpdate(Math.min(left(), LOADING_CHECK_MS));
        [start, lastWork, isArmed] = [Date.now(), Date.now(), false];
      }
      requireSite(site, tab.url);
      const ended = this.#endedRequests;
      if (!isArmed) await this.arm();
      const page = await this.#activity({
        quietMs,
        idleMs,
        waitedMs: Date.now() - start,
        timeoutMs: Math.min(left(), LOOK_AGAIN_MS),
        ignoresWork: this.#isPolling,
      });
      isArmed = !!page;
      if (!page || this.#isLoading(await getTab(this.#tabId))) {
        if (!left()) return 'loading';
        continue;
      }
      const isWorking = page.isWorking || this.#openRequests.size > 0 || ended !== this.#endedRequests;
      if (!isWorking && page.isStill) return patience === 'quick' || page.isEarly ? 'drawn' : 'settled';
      this.#isPolling ||=
        isWorking && page.isStill && Math.min(page.stillMs, Date.now() - start) >= POLLING_MS;
      if (this.#isPolling && page.isStill) return 'polling';
      if (isWorking) lastWork = Date.now();
      if (!left() || Date.now() - lastWork >= (this.#isRestless ? LOOK_AGAIN_MS : RESTLESS_MS)) {
        this.#isRestless ||= !isWorking;
        return !isWorking ? 'changing' : page.isStill ? 'polling' : 'loading';
      }
      await pause(CHECK_MS);
    }
  }

  async end(): Promise<void> {
    const tabId = this.#tabId;
    chrome.webRequest.onBeforeRequest.removeListener(this.#onStart);
    chrome.webRequest.onResponseStarted.removeListener(this.#onHeaders);
    for (const event of this.#endings) event.removeListener(this.#onEnd);
    chrome.webRequest.onErrorOccurred.removeListener(this.#onError);
    chrome.tabs.onUpdated.removeListener(this.#onUpdated);
    const remove = (type: string): boolean => dispatchEvent(new Event(type));
    await Promise.all([
      ...[...this.#frameIds].map((frameId) => sendToPage({ tabId, frameId }, 'watch', { on: false })),
      runInFrames({
        target: { tabId, allFrames: true },
        func: remove as () => boolean,
        args: [PROBE_EVENTS.remove],
      }),
    ]);
  }

  #isLoading({ status }: { status?: string }): boolean {
    return this.#openRequests.has(this.#navigation) || status === 'loading';
  }

  #nextUpdate(timeoutMs: number): Promise<void> {
    return Promise.race([new Promise<void>((resolve) => (this.#wake = resolve)), pause(timeoutMs)]);
  }

  #noteUpdate(): void {
    this.#updates++;
    this.#wake?.();
  }

  /** Nothing, if the page was replaced meanwhile. */
  async #activity(request: RequestOf<PageCalls, 'settle'>): Promise<PageActivity | undefined> {
    const ask = (frameId: number) => sendToPage({ tabId: this.#tabId, frameId }, 'settle', request);
    const [top, ...others] = await Promise.all([...this.#frameIds].map(ask));
    if (!top!.ok && top!.problem.code === DISCONNECTED) return pause(CHECK_MS).then(() => undefined);
    const frames = [fromPage(top!), ...others.flatMap((answer) => (answer.ok ? answer.value : []))];
    return {
      isWorking: frames.some(({ isWorking }) => isWorking),
      isStill: frames.every(({ isStill }) => isStill),
      stillMs: Math.min(...frames.map(({ stillMs }) => stillMs)),
      isEarly: frames.some(({ isEarly }) => isEarly),
    };
  }
}

export const isWatched = (tabId: number): boolean => watches.has(tabId);

export function watchTab(tabId: number): TabWatch {
  return watches.get(tabId) ?? watches.set(tabId, new TabWatch(tabId)).get(tabId)!;
}

export async function stopWatchingTab(tabId: number): Promise<void> {
  const watch = watches.get(tabId);
  watches.delete(tabId);
  await watch?.end();
}
