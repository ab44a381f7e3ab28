// The browser as a crawl's host: fetches with the user's cookies, tabs, the Worker and the store.
import { isSignIn } from '../../engine/addresses.ts';
import type { CrawlPlan, PageResult } from '../../engine/run/crawl-plan.ts';
import type { Progress } from '../../engine/job/job.ts';
import type { CrawlHost, TabLocation, Source, Step } from '../../engine/job/host.ts';
import { HostPolicy } from '../../engine/job/host-policy.ts';
import { followRedirects, type Fetch } from '../../engine/job/redirects.ts';
import { pause } from '../../protocol/rpc.ts';
import type { CrawlSettings } from '../../model/run-header.ts';
import type { TabSnapshot } from '../../protocol/engine.ts';
import { hostOfPattern, isWithin } from '../../protocol/site.ts';
import { saveStep } from '../../store/runs/crawls.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { pageOf } from '../../model/run-history.ts';
import { callBrowser, callWorker, notGranted, until } from './calls.ts';
import { OTHER_ROWS, showsOtherRows } from './open-page.ts';
import { TabSession } from './session.ts';

const WAIT_MS = 15_000;

export class BrowserHost implements CrawlHost<TabSnapshot> {
  readonly policy: HostPolicy;
  /** The tab that was last opened or scrolled. */
  lastTab: number | undefined;
  /** Whether the work in hand should end. */
  isCalledOff = (): boolean => false;
  progress: Progress | undefined;
  readonly #hosts: string[];
  readonly #snapshots = new WeakMap<
    Source<TabSnapshot>,
    { snapshot: Blob; original?: Blob; count: PageResult['count'] }
  >();
  /** Our own tabs between two pages. Moving one on costs far less than opening another. */
  readonly #idleTabs: number[] = [];

  /** `untouched` says that the user's tab is as they left it, and need not be loaded anew. */
  constructor(
    private readonly runId: string,
    private readonly definition: DefinitionSummary,
    private readonly course: CrawlPlan,
    private readonly settings: CrawlSettings,
    private untouched: boolean,
  ) {
    const start = new URL(settings.url).hostname;
    // Chrome's grants are checked at each request. A site that was granted for another purpose is not allowed here.
    const granted = [...course.allowedHosts.filter((host) => host !== start), ...settings.allowed].filter(
      (host) => !settings.sites || settings.sites.map(hostOfPattern).includes(host),
    );
    this.policy = new HostPolicy({ start: settings.url, granted });
    this.#hosts = [start, ...granted];
  }

  now = Date.now;

  sleep(ms: number, signal: AbortSignal): Promise<void> {
    return until(signal, pause(ms));
  }

  fetch: Fetch = async (url, signal) => {
    if (!isWithin(this.settings.sites, url)) notGranted(url);
    const fetching = callBrowser('fetch', { url });
    const { body, ...answer } = (await (signal ? until(signal, fetching) : fetching)) ?? notGranted(url);
    return { ...answer, bytes: await body.bytes() };
  };

  async read(stage: string, source: Source<TabSnapshot>): Promise<PageResult> {
    const { reading, ...files } = await callWorker('readStage', {
      definition: this.definition,
      stage,
      source,
    });
    this.#snapshots.set(source, { ...files, count: reading.count });
    return reading;
  }

  async save({ entry, batch, source }: Step<TabSnapshot>): Promise<void> {
    const { count, ...files } = (source && this.#snapshots.get(source)) ?? {};
    const isFirst = batch && entry.kind === 'step' && entry.page?.visit === 0 && entry.page.step === 0;
    // A tab that was closed or cannot be read shows nothing to differ from.
    const differs =
      isFirst &&
      (await showsOtherRows(this.definition, this.course, this.settings, { batch, count }).catch(
        () => false,
      ));
    const { progress } = this;
    await saveStep(
      this.runId,
      { entry, batch, ...files },
      { ...(progress && { progress }), ...(differs && { warning: OTHER_ROWS }) },
    );
  }

  async open(url: string): Promise<TabSession> {
    if (!isWithin(this.settings.sites, url)) notGranted(url);
    const lent = await this.#usersTab(url);
    const tabId =
      lent ?? this.#idleTabs.pop() ?? (await callBrowser('openTab', { sites: this.settings.sites }));
    const tab = { tabId, hosts: this.#hosts, waitMs: this.settings.waitMs ?? WAIT_MS };
    const leave = (): Promise<void> => callBrowser('leaveTab', { tabId, close: lent === undefined });
    const asItIs = lent !== undefined && this.untouched;
    this.untouched = false;
    this.lastTab = tabId;
    try {
      const landing = await (asItIs ? callBrowser('settle', tab) : callBrowser('visit', { ...tab, url }));
      const session = new TabSession(
        {
          tab,
          definition: this.definition,
          findSignIn: () => this.#findSignIn(url),
          isCalledOff: () => this.isCalledOff(),
          release: async () => (lent === undefined ? this.#keep(tabId) : leave()),
        },
        landing ?? notGranted(url),
      );
      if (asItIs && landing?.calm && !landing.isFile) await session.scroll(this.#list?.selector, true);
      return session;
    } catch (error) {
      await leave();
      throw error;
    }
  }

  /** Closes the tabs that no page is open in. */
  async tidy(): Promise<void> {
    const tabIds = this.#idleTabs.splice(0);
    await Promise.allSettled(tabIds.map((tabId) => callBrowser('leaveTab', { tabId, close: true })));
  }

  get #list() {
    return this.course.pageTypes.get(this.course.start)!.control;
  }

  /** Only a visible tab loads rows as it is scrolled, and the one that the user started from is in front. */
  async #usersTab(url: string): Promise<number | undefined> {
    const { tabId } = this.settings;
    if (tabId === undefined || this.#list?.type !== 'scroll') return undefined;
    const shown = await callBrowser('addressOf', { tabId }).catch(() => '');
    return pageOf(shown) === url && url === pageOf(this.settings.url) ? tabId : undefined;
  }

  /** A tab that the user has closed, or that went to another site, is not used again. */
  async #keep(tabId: number): Promise<void> {
    const url = await callBrowser('addressOf', { tabId }).catch(() => '');
    if (url) this.#idleTabs.push(tabId);
    else await callBrowser('leaveTab', { tabId, close: true });
  }

  async #findSignIn(url: string): Promise<TabLocation | undefined> {
    const arrival = await followRedirects(url, this.policy, this.fetch);
    const isWall = 'barred' in arrival || arrival.status === 401 || isSignIn(new URL(arrival.url));
    return isWall ? arrival : undefined;
  }
}
