// The browser as a crawl's host: fetches with the user's cookies, tabs, the Worker and the store.
import { isSignIn } from '../../engine/crawl/addresses.ts';
import type { Course, PageReading } from '../../engine/crawl/course.ts';
import type { Progress } from '../../engine/crawl/crawl.ts';
import type { CrawlHost, Place, Source, Step } from '../../engine/crawl/host.ts';
import { HostPolicy } from '../../engine/crawl/policy.ts';
import { followRedirects, type Fetch } from '../../engine/crawl/redirects.ts';
import { pause } from '../../protocol/calls.ts';
import type { CrawlSettings } from '../../protocol/crawl.ts';
import type { TabReading } from '../../protocol/engine.ts';
import { hostOfPattern, isWithin } from '../../protocol/site.ts';
import { saveStep } from '../../store/crawls.ts';
import type { DefinitionSummary } from '../../store/registry.ts';
import { pageOf } from '../../store/series.ts';
import { callBrowser, callWorker, notGranted, until } from './calls.ts';
import { OTHER_ROWS, showsOtherRows } from './open-page.ts';
import { TabSession } from './session.ts';

const WAIT_MS = 15_000;

export class BrowserHost implements CrawlHost<TabReading> {
  readonly policy: HostPolicy;
  /** The tab that was last opened or scrolled. */
  lastTab: number | undefined;
  /** Whether the work in hand should end. */
  isCalledOff = (): boolean => false;
  progress: Progress | undefined;
  readonly #hosts: string[];
  readonly #snapshots = new WeakMap<
    Source<TabReading>,
    { snapshot: Blob; original?: Blob; count: PageReading['count'] }
  >();
  /** Our own tabs between two pages. Moving one on costs far less than opening another. */
  readonly #idleTabs: number[] = [];

  /** `untouched` says that the user's tab is as they left it, and need not be loaded anew. */
  constructor(
    private readonly runId: string,
    private readonly definition: DefinitionSummary,
    private readonly course: Course,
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

  async read(stage: string, source: Source<TabReading>): Promise<PageReading> {
    const { reading, ...files } = await callWorker('readStage', {
      definition: this.definition,
      stage,
      source,
    });
    this.#snapshots.set(source, { ...files, count: reading.count });
    return reading;
  }

  async save({ entry, batch, source }: Step<TabReading>): Promise<void> {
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
    return this.course.stages.get(this.course.start)!.control;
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

  async #findSignIn(url: string): Promise<Place | undefined> {
    const arrival = await followRedirects(url, this.policy, this.fetch);
    const isWall = 'barred' in arrival || arrival.status === 401 || isSignIn(new URL(arrival.url));
    return isWall ? arrival : undefined;
  }
}
