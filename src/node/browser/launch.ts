// A real browser with the built extension in it, for the demo, the tests, the benchmarks and the command.
import { resolve } from 'node:path';
import { chromium, type BrowserContext, type CDPSession, type Page, type Worker } from 'playwright-core';
import { Refusal } from '../../engine/refusal.ts';
import { pause, type AnswerOf, type Envelope, type RequestOf } from '../../protocol/rpc.ts';
import type { PanelCalls } from '../../protocol/calls/panel.ts';
import type { Result } from '../../model/result.ts';
import { sitePatternOf } from '../../protocol/site.ts';
import { findBrowsers, isRecentEnough, OLDEST_CHROME } from './find.ts';

export interface LaunchOptions {
  /** The folder of the built extension. */
  extension: string;
  /** Left out, a temporary profile is made, and removed on closing. */
  profile?: string;
  headless?: boolean;
  args?: string[];
  /** The caller answers Ctrl-C itself. Otherwise Playwright closes the browser and ends the process. */
  ownSignals?: boolean;
}

// Chrome draws parts of its toolbar as web pages, which is a third of the cost of a start and of each tab.
const TOOLBAR_PAGES = [
  'InitialWebUI',
  'PreloadTopChromeWebUI',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxFullPopup',
  'WebUIOmniboxPopup',
  'WebUIReloadButton',
];
// Chrome heeds only the last --disable-features, so those that Playwright turns off are named again.
const OFF_FOR_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
];

/** For a browser that nobody looks at. */
export const WITHOUT_TOOLBAR = `--disable-features=${[...OFF_FOR_PLAYWRIGHT, ...TOOLBAR_PAGES].join(',')}`;

const START_MS = 120_000;

/** A profile that was used before may have service workers of sites, or the one that loading replaces. */
async function awaitServiceWorker(context: BrowserContext, id: string): Promise<void> {
  const isListening = (worker: Worker): Promise<boolean> =>
    worker.evaluate(() => globalThis.chrome?.action?.onClicked.hasListeners()).catch(() => false);
  for (
    const deadline = Date.now() + START_MS;
    Date.now() < deadline && context.browser()?.isConnected();
    await pause(20)
  )
    for (const worker of context.serviceWorkers())
      if (worker.url().startsWith(`chrome-extension://${id}/`) && (await isListening(worker))) return;
  throw new Error("The extension's service worker did not start.");
}

/** Starts the first browser that does start. If none does, the fault of the best one is thrown. */
export async function launchBrowser(options: LaunchOptions): Promise<ExtensionBrowser> {
  const faults: unknown[] = [];
  for (const executablePath of findBrowsers()) {
    const browser = await launchAt(executablePath, options).catch(
      (error: unknown) => void faults.push(error),
    );
    if (browser) return browser;
  }
  throw (
    faults[0] ??
    new Refusal(
      'no_browser',
      `No Chrome or Chromium ${OLDEST_CHROME} or later was found. Install one, or set FACTPIN_CHROME.`,
    )
  );
}

async function launchAt(executablePath: string, options: LaunchOptions): Promise<ExtensionBrowser> {
  // Playwright then gives the side panel and the offscreen document as pages.
  process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';
  const { headless = true, args = [] } = options;
  const context = await chromium.launchPersistentContext(options.profile ?? '', {
    executablePath,
    headless,
    viewport: null,
    handleSIGINT: !options.ownSignals,
    handleSIGTERM: !options.ownSignals,
    // Chromium does not start as root with its sandbox on.
    chromiumSandbox: process.getuid?.() !== 0,
    ignoreDefaultArgs: ['--disable-extensions'],
    args: ['--enable-unsafe-extension-debugging', ...(headless ? [WITHOUT_TOOLBAR] : []), ...args],
  });
  try {
    const version = context.browser()!.version();
    if (!isRecentEnough(version))
      throw new Refusal(
        'no_browser',
        `This is version ${version}, and Factpin needs ${OLDEST_CHROME} or later. Update it, or name another in FACTPIN_CHROME.`,
        executablePath,
      );
    // Branded Chrome ignores --load-extension.
    const session = await context.browser()!.newBrowserCDPSession();
    const { id } = await session.send('Extensions.loadUnpacked', { path: resolve(options.extension) });
    await awaitServiceWorker(context, id);
    return new ExtensionBrowser(context, session, id);
  } catch (error) {
    await context.close();
    throw error;
  }
}

export class ExtensionBrowser {
  readonly #session: CDPSession;
  #control: Promise<Page> | undefined;

  constructor(
    readonly context: BrowserContext,
    session: CDPSession,
    readonly extensionId: string,
  ) {
    this.#session = session;
  }

  urlOf(path: string): string {
    return `chrome-extension://${this.extensionId}/${path}`;
  }

  /** An empty page of the extension, in a tab behind the others, where `chrome.*` can be evaluated. */
  controlPage(): Promise<Page> {
    return (this.#control ??= this.#openBehind(this.urlOf('control.html')));
  }

  /** Sends what the panel would send. A Blob in the answer does not survive the way here. */
  async call<Name extends keyof PanelCalls>(
    name: Name,
    request: RequestOf<PanelCalls, Name>,
  ): Promise<Result<AnswerOf<PanelCalls, Name>>> {
    const envelope: Envelope = { channel: 'panel', name, request };
    // As JSON text, since Playwright's own serialization is slow and drops `__proto__` keys.
    const send = async (text: string): Promise<string> =>
      JSON.stringify(await chrome.runtime.sendMessage(JSON.parse(text)));
    const answer = await (await this.controlPage()).evaluate(send, JSON.stringify(envelope));
    return JSON.parse(answer) as Result<AnswerOf<PanelCalls, Name>>;
  }

  /** Grants the site of an address, as the user would at Chrome's prompt. A relaunch forgets it. */
  grantSite(url: string): Promise<void> {
    return this.grantSites([sitePatternOf(url)]);
  }

  async grantSites(patterns: string[]): Promise<void> {
    if (!patterns.length) return;
    const settings = await this.#openBehind('chrome://extensions/');
    // This only approves the request in advance; the extension must still make it.
    for (const pattern of patterns)
      await settings.evaluate(
        `chrome.developerPrivate.addHostPermission(...${JSON.stringify([this.extensionId, pattern])})`,
      );
    await settings.close();
    const control = await this.controlPage();
    await control.evaluate((origins) => chrome.permissions.request({ origins }), patterns);
  }

  /** Brings the page to the front, and gives its tab's id. */
  async tabIdOf(page: Page): Promise<number> {
    const control = await this.controlPage();
    await page.bringToFront();
    const [tab] = await control.evaluate(() => chrome.tabs.query({ active: true, lastFocusedWindow: true }));
    return tab!.id!;
  }

  /** Clicks the toolbar button, which gives access to the page's tab. Returns the side panel. */
  async clickToolbar(page: Page): Promise<Page> {
    await page.bringToFront();
    const { targetInfos } = await this.#session.send('Target.getTargets', { filter: [{ type: 'tab' }] });
    const tabs = targetInfos.filter((target) => target.url === page.url());
    if (tabs.length !== 1) throw new Error(`Expected one tab at ${page.url()}, and found ${tabs.length}.`);
    await this.#session.send('Extensions.triggerAction', {
      id: this.extensionId,
      targetId: tabs[0]!.targetId,
    });
    return this.#pageAt(this.urlOf('src/ui/panel.html'));
  }

  close(): Promise<void> {
    return this.context.close();
  }

  async #openBehind(url: string): Promise<Page> {
    const marked = `${url}#${crypto.randomUUID()}`;
    await this.#session.send('Target.createTarget', { url: marked, background: true });
    return this.#pageAt(marked);
  }

  // Playwright reports a page before it has its address, so no single event says that the panel is open.
  async #pageAt(url: string): Promise<Page> {
    for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
      const page = this.context.pages().find((each) => each.url() === url);
      if (page) return page.waitForLoadState().then(() => page);
      await pause(20);
    }
    throw new Error(`${url} did not open.`);
  }
}
