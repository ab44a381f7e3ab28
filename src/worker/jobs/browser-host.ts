// The browser as a job's host: fetches with the user's cookies, and tabs.
import type { DocumentInput } from '../../engine/documents/open.ts';
import { HostPolicy } from '../../engine/job/requests/host-policy.ts';
import type { JobHost, LoadedPage, PageData, Tab, TabStep, TabView } from '../../engine/job/host.ts';
import { documentOf, followRedirects, type Fetch } from '../../engine/job/requests/redirects.ts';
import { BlockedError } from '../../engine/job/requests/retry.ts';
import { hashOf } from '../../engine/hash.ts';
import { LIMITS, type Watchdog } from '../../engine/limits.ts';
import { buildTree } from '../../engine/tree/tree.ts';
import { PAGE_WAIT_MS, type LiveNodeRef, type LiveStep, type StepAnswer } from '../../protocol/job.ts';
import { pause, untilAborted } from '../../protocol/rpc.ts';
import { hostOfPattern, isWithin } from '../../protocol/site.ts';
import { forStorage, serializeAndHash } from '../stitch.ts';
import { callBrowser, startLimit } from './port.ts';
import { readOriginal } from '../../store/snapshots.ts';
import { readersOf, type MayRead } from '../../engine/bundle/redact/at-capture.ts';

export interface BrowserSettings {
  url: string;
  /** Hosts besides the start's. Chrome's grants are checked at each request all the same. */
  allowed: string[];
  /** For a program's run: the only sites that it may read. */
  sites?: string[];
  waitMs?: number;
  evaluationMs?: number;
  /** For a command, which acts at most once however often it is sent. Its steps name no node. */
  commandId?: string;
}

/** What is stored for a page. A PDF is kept as its `original`. */
export interface PageFiles {
  snapshot: Blob;
  original?: Blob;
}

function notGranted(url: string): never {
  const cause = `Factpin has no access to ${new URL(url).hostname}.`;
  throw new BlockedError({
    reason: 'elsewhere',
    message: `${cause} Allow that site, then resume.`,
    cause,
    leadsTo: url,
  });
}

export class BrowserHost implements Omit<JobHost, 'save'> {
  readonly policy: HostPolicy;
  readonly hosts: string[];
  readonly files = new WeakMap<LoadedPage, PageFiles>();
  /** The tab that took the last step. */
  lastTab: BrowserTab | undefined;
  /** Our own tabs between two pages. Moving one on costs far less than opening another. */
  readonly #idleTabs: number[] = [];

  readonly mayRead: MayRead;

  /** `bodies` are those of the definitions that will read the pages. */
  constructor(
    readonly settings: BrowserSettings,
    bodies: unknown[],
    readonly call = callBrowser,
  ) {
    this.mayRead = readersOf(bodies);
    const { url, allowed, sites, commandId } = settings;
    const start = URL.parse(url)?.hostname ?? '';
    const others = allowed.filter((host) => !sites || sites.map(hostOfPattern).includes(host));
    // A command stays on its tab's site, whatever the port.
    this.policy = new HostPolicy({ start: url, granted: commandId ? [start] : others });
    this.hosts = [start, ...others];
  }

  now = Date.now;

  sleep = (ms: number, signal: AbortSignal): Promise<void> => untilAborted(pause(ms), signal);

  guard: Watchdog = (work) => {
    const end = startLimit(this.settings.evaluationMs ?? LIMITS.evaluationMs);
    try {
      return work();
    } finally {
      end();
    }
  };

  fetch: Fetch = async (url, signal) => {
    if (!isWithin(this.settings.sites, url)) notGranted(url);
    const { body, ...answer } = (await untilAborted(this.call('fetch', { url }), signal)) ?? notGranted(url);
    return { ...answer, bytes: await body.bytes() };
  };

  openDocument = async (document: DocumentInput): Promise<LoadedPage> => {
    const { serializeDocument } = await import('../serialize-document.ts');
    let endLimit = startLimit(LIMITS.openingMs);
    // Each page of a scan has the limit to itself.
    const onPage = (): void => {
      endLimit();
      endLimit = startLimit(LIMITS.openingMs);
    };
    const { snapshot, original, ...file } = await serializeDocument(document, { onPage }).finally(() =>
      endLimit(),
    );
    const whole = { ...file, tree: buildTree(snapshot) };
    const { tree, json, hash } = (await forStorage(whole.tree, this.mayRead)) ?? whole;
    const page = { tree, hash, document };
    this.files.set(page, { snapshot: json, original });
    return page;
  };

  openTab = async ({ visible }: { visible: boolean }): Promise<BrowserTab> => {
    const { sites, commandId: id = crypto.randomUUID() } = this.settings;
    const tabId =
      (visible ? undefined : this.#idleTabs.pop()) ?? (await this.call('openTab', { id, sites, visible }));
    return new BrowserTab(this, tabId, false, async (url) => {
      // A tab that the user has closed, or that went to another site, is not used again.
      if (url && !visible) this.#idleTabs.push(tabId);
      else await this.call('leaveTab', { tabId, close: true });
    });
  };

  /** This host, with the place where one job's steps go. */
  savingTo(save: JobHost['save']): JobHost {
    const { now, sleep, guard, fetch, openDocument, openTab } = this;
    return { now, sleep, guard, fetch, openDocument, openTab, save };
  }

  usersTab(tabId: number): BrowserTab {
    const tab: BrowserTab = new BrowserTab(this, tabId, true, async () => {
      if (tab.steps) await this.call('leaveTab', { tabId, close: false });
    });
    return tab;
  }

  /** Closes the tabs that no page is open in. */
  async tidy(): Promise<void> {
    const tabIds = this.#idleTabs.splice(0);
    await Promise.allSettled(tabIds.map((tabId) => this.call('leaveTab', { tabId, close: true })));
  }
}

export class BrowserTab implements Tab {
  readonly waitMs: number;
  /** The last view. */
  view: TabView | undefined;
  steps = 0;
  #nodeAt: ((position: number) => LiveNodeRef) | undefined;

  constructor(
    private readonly host: BrowserHost,
    readonly id: number,
    readonly isUsers: boolean,
    private readonly release: (lastUrl: string | undefined) => Promise<void>,
  ) {
    this.waitMs = host.settings.waitMs ?? PAGE_WAIT_MS;
  }

  readonly data: PageData = {
    requests: async () => {
      const { hosts, settings } = this.host;
      const listed = await this.host.call('pageRequests', { tabId: this.id, hosts });
      return { ...listed, requests: listed.requests.filter(({ url }) => isWithin(settings.sites, url)) };
    },
    read: async (request) => {
      const answer = await this.host.call('pageAnswer', { tabId: this.id, hosts: this.host.hosts, request });
      return answer instanceof Blob ? { text: await answer.text() } : (answer ?? undefined);
    },
    open: async (snapshot) => {
      const bytes = new TextEncoder().encode(JSON.stringify(snapshot));
      const page = { tree: buildTree(snapshot), hash: await hashOf(bytes) };
      this.host.files.set(page, { snapshot: new Blob([bytes]) });
      return page;
    },
  };

  async step(step: TabStep): Promise<TabView> {
    const { settings, hosts } = this.host;
    const { commandId, sites } = settings;
    const { view } = this;
    // Nothing more will come of a file.
    if (step.type === 'wait' && view?.page?.document) return pause(step.ms).then(() => view);
    if (step.type === 'load' && !isWithin(sites, step.url)) notGranted(step.url);
    this.view = undefined;
    this.host.lastTab = this;
    this.steps++;
    const id = commandId && step.type !== 'sweep' ? `${commandId}/act` : crypto.randomUUID();
    const request = {
      id,
      tabId: this.id,
      hosts,
      waitMs: this.waitMs,
      hold: !commandId,
      step: this.#live(step),
    };
    const answer = (await this.host.call('step', request)) ?? notGranted((step as { url: string }).url);
    if (step.type !== 'sweep') return this.viewOf(answer);
    // The page still holds the nodes of the view before.
    const nodeAt = this.#nodeAt;
    return this.viewOf(answer).finally(() => (this.#nodeAt = nodeAt));
  }

  async viewOf({ snapshot, isFile, ...view }: StepAnswer): Promise<TabView> {
    if (isFile) {
      const arrival = await followRedirects(view.url, this.host.policy, this.host.fetch);
      const page = 'barred' in arrival ? undefined : await this.host.openDocument(documentOf(arrival));
      return (this.view = { ...view, url: arrival.url, page });
    }
    if (!snapshot) return (this.view = view);
    const { framePosition, ...whole } = await serializeAndHash(snapshot);
    const { tree, json, hash } = (await forStorage(whole.tree, this.host.mayRead)) ?? whole;
    const page = { tree, hash };
    // A PDF that was opened earlier is stored with the first run that reads it.
    const original = tree.snapshot.kind === 'pdf' ? await readOriginal(hash) : undefined;
    this.host.files.set(page, { snapshot: json, original });
    this.#nodeAt = (at) => {
      const { frame, position } = framePosition(at);
      const { frameId, documentId, serial } = snapshot[frame]!;
      return { frameId, snapshot: { documentId, serial }, position };
    };
    const documentId = snapshot.map((frame) => frame.documentId).join();
    return (this.view = { ...view, page, documentId });
  }

  close(): Promise<void> {
    return this.release(this.view?.url);
  }

  #live(step: TabStep): LiveStep {
    if (step.type === 'sweep') return { ...step, grid: this.#nodeAt!(step.grid) };
    if (step.type !== 'click' && step.type !== 'scroll') return step;
    const list = this.#nodeAt!(step.list);
    const stored = step.stored
      ?.map(this.#nodeAt!)
      .flatMap((row) => (row.frameId === list.frameId ? row.position : []));
    return step.type === 'click'
      ? { ...step, target: this.#nodeAt!(step.target), list, stored }
      : { ...step, list, stored };
  }
}
