/**
 * Waits for a tab to settle. Three witnesses are needed, since each misses something:
 * - the content script sees the DOM change, but no request;
 * - the probe sees requests to any host, but none that began before it came or that go round it;
 * - webRequest sees every request from a new page's first moment, but only to hosts that we have access to.
 */
import { DISCONNECTED, pause } from '../../protocol/rpc.ts';
import { PROBE_EVENTS, type SettleState } from '../../protocol/page.ts';
import { getTab, isOnSite, requireSite } from './access.ts';
import { callPage, fromPage, runInFrames, sendToPage } from './pages.ts';
import { probe } from './probe.ts';

const CHECK_MS = 50;

const watches = new Map<number, TabWatch>();

class TabWatch {
  readonly #tabId: number;
  readonly #frameIds = new Set([0]);
  readonly #openRequests = new Set<string>();
  #endedRequests = 0;

  readonly #onStart = ({ requestId, type }: { requestId: string; type: string }): undefined => {
    // If access goes with the old page, we never hear how its requests ended.
    if (type === 'main_frame') this.#openRequests.clear();
    this.#openRequests.add(requestId);
  };
  readonly #onEnd = ({ requestId }: { requestId: string }): void => {
    if (this.#openRequests.delete(requestId)) this.#endedRequests++;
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
  }

  get #endings() {
    const { onBeforeRedirect, onCompleted, onErrorOccurred } = chrome.webRequest;
    return [onBeforeRedirect, onCompleted, onErrorOccurred] as (typeof onErrorOccurred)[];
  }

  /** Readies the page before something is done to it. A new document needs this again. */
  async arm(frameId = 0): Promise<void> {
    const tabId = this.#tabId;
    this.#frameIds.add(frameId);
    await Promise.all(
      [...this.#frameIds].map((id) => callPage({ tabId, frameId: id }, 'watch', { on: true })),
    );
    await runInFrames({
      target: { tabId, allFrames: true },
      world: 'MAIN',
      func: probe as () => void,
      args: [PROBE_EVENTS],
    });
  }

  /** The frames of a page go with it. */
  forgetFrames(): void {
    this.#frameIds.clear();
    this.#frameIds.add(0);
  }

  /** Follows the tab through navigations within `site`. */
  async settle(site: string, timeoutMs: number): Promise<SettleState> {
    const deadline = Date.now() + timeoutMs;
    const left = (): number => Math.max(0, deadline - Date.now());
    for (;;) {
      while (left() && (await this.#isLoading())) {
        // A new page gets the probe as early as can be, ahead of the scripts that will fetch its data.
        const { url, status } = await getTab(this.#tabId);
        if (status === 'loading' && isOnSite(site, url)) await this.arm();
        await pause(CHECK_MS);
      }
      requireSite(site, (await getTab(this.#tabId)).url);
      const ended = this.#endedRequests;
      await this.arm();
      const calm = await this.#settleFrames(left());
      const loading = !calm || (await this.#isLoading());
      if (!loading && ended === this.#endedRequests) return calm;
      if (!left()) return loading ? 'loading' : 'changing';
    }
  }

  async end(): Promise<void> {
    const tabId = this.#tabId;
    chrome.webRequest.onBeforeRequest.removeListener(this.#onStart);
    chrome.webRequest.onResponseStarted.removeListener(this.#onHeaders);
    for (const event of this.#endings) event.removeListener(this.#onEnd);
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

  async #isLoading(): Promise<boolean> {
    return this.#openRequests.size > 0 || (await getTab(this.#tabId)).status === 'loading';
  }

  /** Nothing, if the page was replaced meanwhile. */
  async #settleFrames(timeoutMs: number): Promise<SettleState | undefined> {
    const settle = (frameId: number) => sendToPage({ tabId: this.#tabId, frameId }, 'settle', { timeoutMs });
    const [top, ...frames] = await Promise.all([...this.#frameIds].map(settle));
    if (!top!.ok && top!.problem.code === DISCONNECTED) return pause(CHECK_MS).then(() => undefined);
    const calms = [fromPage(top!), ...frames.flatMap((answer) => (answer.ok ? answer.value : []))];
    return calms.find((calm) => calm === 'loading') ?? calms.find((calm) => calm === 'changing') ?? 'settled';
  }
}

export function watchTab(tabId: number): TabWatch {
  return watches.get(tabId) ?? watches.set(tabId, new TabWatch(tabId)).get(tabId)!;
}

export async function stopWatchingTab(tabId: number): Promise<void> {
  const watch = watches.get(tabId);
  watches.delete(tabId);
  await watch?.end();
}
