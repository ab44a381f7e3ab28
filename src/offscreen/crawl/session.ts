// One page of a crawl in a tab.
import type { Control } from '../../engine/run/crawl-plan.ts';
import type { Advance, TabLocation, Preparation, Session } from '../../engine/job/host.ts';
import type { Snapshot } from '../../engine/tree/snapshot.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { LiveNodeRef, InTab, NavigationResult, NodeRef } from '../../protocol/crawl.ts';
import type { TabSnapshot } from '../../protocol/engine.ts';
import { REDIRECTED } from '../../protocol/page.ts';
import type { DefinitionSummary } from '../../model/registry.ts';
import { callBrowser, callWorker } from './calls.ts';

export interface Setting {
  tab: InTab;
  definition: DefinitionSummary;
  /** Where a fetch of the page ends up now, if that is a sign-in page. */
  findSignIn(): Promise<TabLocation | undefined>;
  /** Whether the work on the page should end. */
  isCalledOff(): boolean;
  release(): Promise<void>;
}

/** A frame of another origin changes without the top one knowing, so the page is read this often anyway. */
const LOOK_AGAIN_MS = 1000;
/** How often an element may be replaced between finding and using it. */
const MAX_MISSES = 5;

function blankPage(url: string): TabSnapshot {
  const snapshot: Snapshot = {
    snapshotVersion: 1,
    kind: 'html',
    url,
    nodes: [['html', 0, 1]],
    values: [],
    frames: [],
  };
  return [
    {
      frameId: 0,
      documentId: '',
      serial: 0,
      url,
      json: new Blob([JSON.stringify(snapshot)]),
      remoteFrames: [],
    },
  ];
}

export class TabSession implements Session<TabSnapshot> {
  readonly #tabId: number;
  /** When the page last settled after something was done to it. */
  #doneAt = Date.now();
  /** The frame whose content script knows the list. */
  #listFrame: number | undefined;
  /** A reading that is still what the page shows. */
  #fresh: TabSnapshot | undefined;

  constructor(
    private readonly setting: Setting,
    private landing: NavigationResult,
  ) {
    this.#tabId = setting.tab.tabId;
  }

  async where(): Promise<TabLocation> {
    const { landing } = this;
    if (landing.isFile) return landing;
    const url = await callBrowser('addressOf', { tabId: this.#tabId });
    // A script may write the place of a list into the address, and the user may have gone on in the tab.
    return url === landing.url || (!url && !landing.calm) ? landing : this.#settle();
  }

  async prepare({ actions, ready, again }: Preparation): Promise<string | undefined> {
    if (this.landing.isFile) return undefined;
    const acts =
      actions.length > 0 && (!again || (!!ready && !(await this.#awaitShown(ready, LOOK_AGAIN_MS))));
    try {
      for (const action of acts ? actions : []) {
        const { tabId, waitMs } = this.setting.tab;
        await callBrowser('act', { id: crypto.randomUUID(), tabId, action, waitMs });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.message;
    }
    if (acts) await this.#done();
    if (ready) await this.#awaitShown(ready, Infinity);
    return undefined;
  }

  async snapshot(): Promise<TabSnapshot> {
    const fresh = this.#fresh;
    this.#fresh = undefined;
    if (this.landing.isFile) return blankPage(this.landing.url);
    return fresh ?? callBrowser('read', { tabId: this.#tabId, hold: false });
  }

  advance(control: Control): Promise<Advance> {
    return control.type === 'scroll' ? this.scroll(control.selector) : this.#click(control.selector);
  }

  async awaitChange(patienceMs: number): Promise<boolean> {
    const leftMs = this.#doneAt + Math.min(patienceMs, this.setting.tab.waitMs) - Date.now();
    if (leftMs <= 0 || this.landing.isFile) return false;
    await this.#settle(Math.min(leftMs, LOOK_AGAIN_MS));
    return true;
  }

  async refusal(): Promise<TabLocation | undefined> {
    if (this.landing.isFile) return undefined;
    const status = await callBrowser('refusedStatus', { tabId: this.#tabId });
    if (status === null) return undefined;
    if (status > REDIRECTED) return { url: this.landing.url, status };
    const signIn = await this.setting.findSignIn();
    if (signIn || status === REDIRECTED) return signIn;
    throw new Error('The page could not load more rows.');
  }

  close(): Promise<void> {
    return this.setting.release();
  }

  /** With `rewind`, goes back to the head of the list. */
  async scroll(selector: string | undefined, rewind = false): Promise<Advance> {
    const { definition } = this.setting;
    for (let misses = 0; misses < MAX_MISSES; misses++) {
      let list: LiveNodeRef | undefined;
      if (this.#listFrame === undefined) {
        list = await this.#hold((reading) => callWorker('findList', { reading, definition, selector }));
        if (!list && rewind) return 'end';
        if (!list) throw new Refusal('target_missing', `The page shows nothing that matches "${selector}".`);
        this.#listFrame = list.frameId;
      }
      const step = { tabId: this.#tabId, frameId: this.#listFrame, step: crypto.randomUUID(), list, rewind };
      const outcome = await callBrowser('scroll', step);
      if (outcome === 'lost' && !list) break;
      if (outcome === 'lost') this.#listFrame = undefined;
      else if (outcome === 'hidden') return outcome;
      else {
        // A page that draws its rows from memory has nothing to wait for.
        if (outcome === 'drawn') this.#doneAt = Date.now();
        else await this.#done();
        return outcome === 'end' ? 'end' : 'moved';
      }
    }
    // The engine judges where the tab is before it opens the page anew.
    throw new Error('The page was replaced while its list was scrolled.');
  }

  async #click(selector: string): Promise<Advance> {
    for (let misses = 0; misses < MAX_MISSES; misses++) {
      const target = await this.#hold((reading) => callWorker('findControl', { reading, selector }));
      if (!target) return 'gone';
      const clicked = await callBrowser('click', { tabId: this.#tabId, step: crypto.randomUUID(), target });
      await this.#done();
      if (clicked) return 'moved';
    }
    throw new Error(`The page keeps replacing "${selector}".`);
  }

  async #hold(find: (reading: TabSnapshot) => Promise<NodeRef | null>): Promise<LiveNodeRef | undefined> {
    const reading = await callBrowser('read', { tabId: this.#tabId, hold: true });
    const spot = await find(reading);
    if (!spot) return undefined;
    const { frameId, documentId, serial } = reading[spot.frame]!;
    return { frameId, reading: { documentId, serial }, position: spot.position };
  }

  async #awaitShown(selector: string, patienceMs: number): Promise<boolean> {
    do {
      // The tab may have been sent to sign in, on a site that is not ours to read.
      if (!this.landing.calm) break;
      const reading = await this.snapshot();
      if (!(await callWorker('find', { reading, selector }))) continue;
      this.#fresh = reading;
      return true;
    } while (!this.setting.isCalledOff() && (await this.awaitChange(patienceMs)));
    return false;
  }

  async #settle(changeMs?: number): Promise<NavigationResult> {
    this.#fresh = undefined;
    return (this.landing = await callBrowser('settle', { ...this.setting.tab, changeMs }));
  }

  async #done(): Promise<void> {
    await this.#settle();
    this.#doneAt = Date.now();
  }
}
